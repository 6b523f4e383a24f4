//! The `ropewalk` executable.

#[global_allocator]
static ALLOCATOR: ropewalk::cli::Allocator = ropewalk::cli::Allocator;

fn main() -> std::process::ExitCode {
    ropewalk::cli::main()
}
