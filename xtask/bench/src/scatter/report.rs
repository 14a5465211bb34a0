//! The table of figures, and the ratios that sward aims for.

use super::Options;
use super::suite::Figure;
use super::workload::Workload;
use crate::machine;
use Goal::{AtLeast, AtMost};

#[derive(Clone, Copy)]
enum Goal {
    AtLeast(f64),
    AtMost(f64),
}

/// One row's time over another's, and its goal on the standard workload.
const RATIOS: [(&str, &str, Goal); 29] = [
    ("plain_scatter_and_tree", "sward_grid", AtLeast(11.0)),
    ("plain_scatter_and_tree", "sward_grid_avx2", AtLeast(24.0)),
    ("plain_scatter_and_tree", "sward_builtin_scene", AtLeast(8.0)),
    ("sward_builtin_scene", "sward_builtin_scene_2_threads", AtLeast(1.7)),
    ("sward_grid", "yardstick_spike", AtMost(1.2)),
    ("plain_scatter_and_tree", "yardstick_plain", AtMost(1.15)),
    ("sward_halton", "sward_grid", AtMost(1.25)),
    ("sward_poisson", "sward_grid", AtMost(1.25)),
    ("plain_scatter_and_tree", "sward_grid_scalar", AtLeast(2.0)),
    ("sward_grid", "sward_grid_2_threads", AtLeast(1.8)),
    // Where the plain port misses this too, the machine cannot show the line above.
    ("plain_scatter_and_tree", "plain_2_threads", AtLeast(1.8)),
    ("grassmap_cpu", "sward_grid", AtMost(0.1)),
    ("sward_grid_zero_mask", "sward_grid_full_mask", AtMost(0.02)),
    ("sward_grid_ten_times_the_area", "sward_grid", AtMost(1.15)),
    ("sward_grid_rules", "sward_grid", AtMost(1.5)),
    ("mask_expression", "mask_plain", AtMost(1.2)),
    ("mask_blur_wide", "mask_blur_narrow", AtMost(1.2)),
    ("mask_relief_wide", "mask_relief_narrow", AtMost(1.2)),
    ("mask_distance_wide", "mask_distance_narrow", AtMost(1.2)),
    ("mask_path_wide", "mask_path_narrow", AtMost(1.2)),
    ("mask_named_for_ten", "mask_named_for_one", AtMost(1.5)),
    ("sparse_land_drawn", "sparse_land", AtLeast(3.0)),
    ("tree_plain", "tree_general", AtLeast(3.0)),
    ("tree_plain_shuffled", "tree_general_shuffled", AtLeast(3.0)),
    ("cull_brute_force", "cull_trees", AtLeast(100.0)),
    ("cull_brute_force_far", "cull_trees_far", AtLeast(100.0)),
    ("foliage_add_among_many", "foliage_add_among_few", AtMost(2.0)),
    ("foliage_rebuild_among_many", "foliage_rebuild_among_few", AtMost(2.0)),
    ("sward_bake_2_threads", "plain_scatter_and_tree", AtMost(0.25)),
];

pub fn print(options: &Options, subject: &str, figures: &[Figure]) {
    if options.json {
        let object = figures.iter().map(|figure| (figure.name.clone(), figure.nanoseconds.into())).collect();
        return println!("{:#}", serde_json::Value::Object(object));
    }
    println!("{}\n{subject}; the least of {} interleaved rounds\n", machine::describe(), options.rounds);
    println!("{:32} {:>10} {:>9}", "row", "ns/plant", "plants");
    for Figure { name, about, nanoseconds, plants } in figures {
        println!("{name:32} {:>10} {plants:9}  {about}", three_digits(*nanoseconds));
    }
    let is_standard =
        (options.size, options.density) == (Workload::STANDARD_SIZE, Workload::STANDARD_DENSITY);
    print_ratios(figures, is_standard);
}

fn print_ratios(figures: &[Figure], has_goals: bool) {
    let time = |name| figures.iter().find(|figure| figure.name == name).map(|figure| figure.nanoseconds);
    let ratios = RATIOS
        .iter()
        .filter_map(|&(over, under, goal)| Some((over, under, time(over)? / time(under)?, goal)));
    for (line, (over, under, ratio, goal)) in ratios.enumerate() {
        if line == 0 {
            println!("\n{:56} {:>8}{}", "ratio of times", "measured", if has_goals { "  goal" } else { "" });
        }
        let (goal, is_met) = match goal {
            AtLeast(least) => (format!("at least {least}"), ratio >= least),
            AtMost(most) => (format!("at most {most}"), ratio <= most),
        };
        let verdict = format!("  {goal:13} {}", if is_met { "met" } else { "MISSED" });
        let verdict = if has_goals { &verdict[..] } else { "" };
        println!("{:56} {:>8}{verdict}", format!("{over} / {under}"), three_digits(ratio));
    }
}

fn three_digits(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}
