//! What a frame costs with the plugin, and with one entity for each plant. It runs on Linux.
//!
//! Each case runs in a process of its own, so that it has the memory to itself.

mod cases;
#[path = "../../../../xtask/bench/src/heap.rs"]
#[allow(dead_code)]
mod heap;
#[path = "../../../../xtask/bench/src/highlands.rs"]
#[allow(dead_code)]
mod highlands;
#[path = "../../../../xtask/bench/src/draw/looks.rs"]
mod looks;
mod measure;

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use cases::CASES;
use measure::Cost;

const TARGET: f64 = 1.0 / 20.0;
/// The cases that are compared run in turn so many times, and the quickest run of each counts.
const ROUNDS: usize = 5;
const COMPARED: usize = 3;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args());
    if let Some((_, set_up)) = CASES.iter().find(|(name, _)| arguments.iter().any(|it| it == name)) {
        println!("{}", measure::run(*set_up)?.map(|figure| figure.to_string()).join(" "));
        return Ok(());
    }

    println!("{:12}{:>10}{:>10}{:>10}{:>10}{:>10}", "", "plants", "entities", "CPU ms", "heap MB", "GPU MB");
    let mut costs = CASES.iter().map(|(name, _)| in_own_process(name)).collect::<Result<Vec<_>>>()?;
    for case in (1..ROUNDS).flat_map(|_| 0..COMPARED) {
        let again = in_own_process(CASES[case].0)?;
        costs[case] = std::cmp::min_by(costs[case], again, |[_, _, a, ..], [_, _, b, ..]| a.total_cmp(b));
    }
    for ((name, _), [plants, entities, time, heap, gpu]) in CASES.iter().zip(&costs) {
        println!("{name:12}{plants:10.0}{entities:10.0}{time:10.2}{heap:10.1}{gpu:10.1}");
    }

    let [empty, theirs, ours] = [0, 1, 2].map(|case| {
        let [_, _, time, heap, gpu] = costs[case];
        [time, heap, heap + gpu]
    });
    println!("\nThe plugin as a share of the entities; the target is {TARGET}.");
    println!("{:22}{:>10}{:>24}", "", "whole app", "beyond the empty scene");
    for (index, name) in ["CPU time", "heap", "heap and GPU memory"].into_iter().enumerate() {
        let beyond = (ours[index] - empty[index]) / (theirs[index] - empty[index]);
        println!("{name:22}{:10.3}{beyond:24.3}", ours[index] / theirs[index]);
    }
    Ok(())
}

fn in_own_process(case: &str) -> Result<Cost> {
    let output = Command::new(std::env::current_exe()?).arg(case).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the case {case} failed");
    let figures = String::from_utf8(output.stdout)?
        .split_whitespace()
        .map(str::parse)
        .collect::<Result<Vec<_>, _>>()?;
    figures.try_into().ok().with_context(|| format!("the case {case} gave other figures"))
}
