//! The `ropewalk` executable.

fn main() -> std::process::ExitCode {
    ropewalk::cli::main()
}
