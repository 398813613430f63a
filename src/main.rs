//! The `undercroft` program.

/// A rebuild makes thousands of small buffers on several threads. The system's allocator is slower
/// at that, and gives their pages back between rebuilds.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    undercroft::run_command_line()
}
