//! `cargo xtask platforms`.

#[derive(clap::Args)]
pub struct Options {}

pub fn run(_: &xshell::Shell, _: &Options) -> anyhow::Result<()> {
    anyhow::bail!("this task is not built yet")
}
