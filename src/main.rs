//! The `undercroft` program.

fn main() -> std::process::ExitCode {
    undercroft::run_command_line()
}
