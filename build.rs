//! Says how to link the binary.

fn main() -> Result<(), std::env::VarError> {
    // Relocating the parsers' and fonts' tables would take a quarter of the time of a short query.
    if std::env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    Ok(())
}
