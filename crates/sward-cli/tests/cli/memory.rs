//! A bake's memory does not grow with its plants.
#![cfg(target_os = "linux")]

use std::time::Duration;

use image::{ImageBuffer, Luma, Rgba};

use crate::support::Folder;

/// Bakes a terrain with four layers. Gives the plants and the peak resident memory in MiB.
fn bake(side: u32, densities: &[f64]) -> Vec<(u64, u64)> {
    let folder = Folder::new();
    ImageBuffer::from_fn(side, side, |x, z| Luma([(x + 3 * z) as u16]))
        .save(folder.path("height.png"))
        .unwrap();
    ImageBuffer::from_fn(side, side, |x, z| Rgba([255, x as u8, z as u8, 9]))
        .save(folder.path("splat.png"))
        .unwrap();
    let layers = ["r", "g", "b", "a"]
        .map(|name| format!("{name} = {{ file = 'splat.png', channel = '{name}' }}\n"))
        .concat();
    let run = |density: &f64| {
        let terrain = "[terrain]\nheightmap = 'height.png'\nheight_range = [0, 500]\n";
        let grass =
            "[[grass]]\nname = 'meadow'\nlayers = ['r', 'g', 'b', 'a']\n[[grass.variety]]\nname = 'tuft'\n";
        folder.write("scene.toml", format!("{terrain}[layers]\n{layers}{grass}density = {density}\n"));
        let line = "bake scene.toml --out x.sward --grassmap cpu --threads 2 --stats stats.json";
        let (mut child, mut peak) = (folder.command(line).spawn().unwrap(), 0);
        let status = format!("/proc/{}/status", child.id());
        while child.try_wait().unwrap().is_none() {
            let text = std::fs::read_to_string(&status).unwrap_or_default();
            let kibibytes =
                text.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
            peak = kibibytes.unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(1));
        }
        assert!(child.wait().unwrap().success() && peak > 0);
        (folder.json("stats.json")["instances"].as_u64().unwrap(), peak >> 10)
    };
    densities.iter().map(run).collect()
}

#[test]
fn eight_times_the_plants_take_far_less_than_their_own_size_in_memory() {
    let [(few, low), (many, high)] = bake(1009, &[1.0, 8.0])[..] else { unreachable!() };
    // The 7 million more take 217 MiB in the file.
    assert!(many - few > 7_000_000 && high < low + 40, "{low} MiB, then {high} MiB");
}

#[test]
#[ignore = "writes 3 GiB"]
fn a_hundred_million_plants_on_8129_squared_peak_under_1_gib() {
    let [(plants, peak)] = bake(8129, &[1.53])[..] else { unreachable!() };
    eprintln!("{plants} plants peaked at {peak} MiB");
    assert!(plants > 100_000_000 && peak < 1024);
}
