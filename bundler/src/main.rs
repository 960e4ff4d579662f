//! The `cargo solo` command.

fn main() -> std::process::ExitCode {
    bundler::run()
}
