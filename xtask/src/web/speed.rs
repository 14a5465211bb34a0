//! The package's scatter against the native code that has vectors of the same width.

use super::Trial;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

const ROW: &str = "sward_grid_sse4.2";
const MOST_TIMES_AS_LONG: f64 = 3.0;

pub fn compare(shell: &Shell, trial: &Trial) -> Result<()> {
    let bench =
        cmd!(shell, "cargo run --profile=host --package=sward-bench -- bench-scatter --json --only {ROW}");
    let rows: Value = serde_json::from_str(&bench.read()?)?;
    let native = rows[ROW].as_f64().context("this processor has no SSE4.2")?;
    let web = trial.time()?;
    println!("native, SSE4.2: {native:.1} ns per plant");
    println!("WebAssembly:    {web:.1} ns per plant, which is {:.2} times as long", web / native);
    ensure!(web <= MOST_TIMES_AS_LONG * native, "the target is at most {MOST_TIMES_AS_LONG} times");
    Ok(())
}
