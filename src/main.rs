//! The `mazebot` command.

fn main() -> std::process::ExitCode {
    mazebot::run_command_line()
}
