//! The `undercroft` program.

/// A rebuild makes thousands of small buffers on several threads. The system's allocator is slower
/// at that, and gives their pages back between rebuilds.
#[cfg(not(target_family = "wasm"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    undercroft::run_command_line()
}

/// There is no command line there, so only the library is of use.
#[cfg(target_family = "wasm")]
fn main() {}
