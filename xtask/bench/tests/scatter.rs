//! `bench-scatter` runs, on a small workload. Nothing here depends on how long anything takes.

use std::collections::BTreeMap;
use std::process::{Command, Output};

fn bench_scatter(flags: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_sward-bench"))
        .arg("bench-scatter")
        .args(flags.split(' '))
        .output()
        .unwrap()
}

fn printed(flags: &str) -> String {
    let output = bench_scatter(flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_json_is_one_object_of_times_with_the_promised_keys() {
    let times: BTreeMap<String, f64> =
        serde_json::from_str(&printed("--size 1 --density 1 --rounds 2 --json")).unwrap();
    for key in [
        "plain_scatter_and_tree",
        "sward_grid",
        "sward_halton",
        "sward_poisson",
        "sward_grid_scalar",
        "sward_builtin_scene",
    ] {
        assert!(times[key] > 0.0, "{key}");
    }
}

#[test]
fn sward_and_the_plain_port_grow_as_many_plants() {
    let table = printed("--size 2 --density 2 --rounds 2 --only plain_scatter,grid_2_threads,halton,poisson");
    let rows =
        table.lines().skip_while(|line| !line.starts_with("row")).skip(1).take_while(|line| !line.is_empty());
    let plants: Vec<f64> = rows.map(|row| row.split_whitespace().nth(2).unwrap().parse().unwrap()).collect();
    assert_eq!(plants.len(), 5, "{table}");
    assert!(plants.iter().all(|count| (count / plants[0] - 1.0).abs() < 0.02), "{table}");
}

#[test]
fn a_workload_that_cannot_run_is_refused_with_its_cause() {
    for (flags, cause) in
        [("--density NaN", "density"), ("--size 200", "--size"), ("--size 1 --only oak", "oak")]
    {
        let output = bench_scatter(flags);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
