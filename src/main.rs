//! The `glyphlog` command.

fn main() -> std::process::ExitCode {
    glyphlog::cli::main()
}
