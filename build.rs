//! Generates the parser from `grammar/brackets.lalrpop`, and says how to link the binary.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Relocating the parsers' and fonts' tables would take a quarter of the time of a short query.
    if std::env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .set_in_dir("grammar")
        .set_out_dir(std::env::var("OUT_DIR")?)
        .process()
}
