//! Grows plants in every way that must give the same bytes on all platforms, and prints a hash for each.
//!
//! It runs at the top of the checkout. Its first line lists the SIMD levels, and each other is a hash and its case.
//! Given a folder of bakes of the recorded scenes, it checks those instead.

mod bakes;
mod digest;
mod flight;
mod gameplay;
#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../bench/src/highlands.rs"]
mod highlands;
mod mirror;
#[allow(dead_code, reason = "the recorded tests use the rest")]
#[path = "../../../tests/recorded/plants.rs"]
mod plants;
#[cfg_attr(target_family = "wasm", path = "system/node.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "system/native.rs")]
mod system;

use anyhow::{Context, Result};
use digest::Digest;
use sward_baked::BakedReader;
use sward_runtime::Simd;

fn main() {
    system::start();
    if let Err(error) = run() {
        system::fail(&format!("error: {error:#}"));
    }
}

fn run() -> Result<()> {
    if let Some(folder) = std::env::args().nth(1) {
        return bakes::check_files(&folder);
    }
    system::print(&Simd::available().iter().map(Simd::name).collect::<Vec<_>>().join(" "));
    let mut total = Digest::default();
    let mut report = |case: &str, digest: Result<Digest>| {
        let line = format!("{} {case}", digest.context(case.to_owned())?);
        system::print(&line);
        total.add(line.as_bytes());
        anyhow::Ok(())
    };
    for name in bakes::names()? {
        report(&format!("the recorded bake `{name}`"), bakes::check(&name))?;
    }
    report("the flight over the open world", flight::fly())?;
    report("edits", gameplay::edit())?;
    report("queries", gameplay::query())?;
    system::print(&format!("{total} in all"));
    Ok(())
}
