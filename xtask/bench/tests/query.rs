//! `bench-query` runs, on a small workload. Nothing here depends on how long anything takes.

use std::collections::BTreeMap;
use std::process::Command;

#[test]
fn the_open_worlds_answers_are_the_same_with_and_without_the_cache() {
    let flags = "bench-query --players 3 --queries 6 --seconds 1 --json";
    let output = Command::new(env!("CARGO_BIN_EXE_sward-bench")).args(flags.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures: BTreeMap<String, f64> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(figures["answers_that_differ"], 0.0);
    assert!(figures["tracked_trees"] > 100.0);
    assert!(figures["felled_tree_bytes"] < 64.0);
}
