//! `bench-scale` runs, and its memory stays in proportion. Nothing here depends on how long anything takes.

use std::collections::BTreeMap;
use std::process::Command;

#[test]
fn ten_times_the_size_takes_at_most_about_ten_times_the_memory() {
    let mut bench = Command::new(env!("CARGO_BIN_EXE_sward-bench"));
    let output = bench.args(["bench-scale", "--rounds=1", "--json"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures: BTreeMap<String, f64> = serde_json::from_slice(&output.stdout).unwrap();
    let ending = |end| figures.iter().filter(move |(name, _)| name.ends_with(end));
    assert_eq!(ending("_memory_ratio").count(), 10);
    assert!(ending("_memory_ratio").all(|(_, ratio)| *ratio < 13.0), "{figures:#?}");
    assert!(ending("_mb").all(|(_, megabytes)| *megabytes < 40.0), "{figures:#?}");
    assert!(figures["avoided_density_mb"] < 4.0, "{figures:#?}");
}
