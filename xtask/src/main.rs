//! The chores behind `cargo xtask`.

mod adapter;
mod cargo;
mod test;

use clap::Parser;
use xshell::Shell;

/// Chores for working on sward.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test, doctest and example, and each benchmark once, untimed.
    Test,
}

fn main() -> anyhow::Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(cargo::root());
    match task {
        Task::Test => test::run(&shell),
    }
}
