//! The whole `sward bake` process on the workload: start, load, grass map, scatter, tree and file.

use super::suite::Suite;
use super::workload::{self, HEIGHT_RANGE, SCALE, Workload};
use crate::programs;
use anyhow::{Context, Result};
use std::path::Path;
use std::process::Command;

const RAM_DISK: &str = "/dev/shm";

pub fn add_row<'a>(
    suite: &mut Suite<'a>,
    workload: &Workload,
    program: Option<&Path>,
    threads: usize,
) -> Result<()> {
    let (parent, about) = if Path::new(RAM_DISK).is_dir() {
        (RAM_DISK.into(), "the whole process, CPU grass map, to a .sward file on a RAM disk")
    } else {
        (std::env::temp_dir(), "the whole process, CPU grass map, to the temporary folder (no RAM disk)")
    };
    suite.add(&format!("sward_bake_{threads}_threads"), about, || {
        let program = match program {
            Some(program) => std::path::absolute(program)?,
            None => {
                programs::build(programs::cargo().args(["--package=sward-cli", "--no-default-features"]))?
            }
        };
        let folder = tempfile::tempdir_in(parent)?;
        write_scene(workload, folder.path())?;
        let mut round = 0;
        Ok(move |_: &mut _| {
            // A new name each round, or the time would include freeing the pages of the last file.
            round += 1;
            let mut bake = Command::new(&program);
            bake.current_dir(&folder).args(["bake", "scene.toml", "--grassmap=cpu", "--stats=stats.json"]);
            programs::output(bake.arg(format!("--threads={threads}")).arg(format!("--out={round}.sward")))?;
            let stats: serde_json::Value =
                serde_json::from_slice(&std::fs::read(folder.path().join("stats.json"))?)?;
            Ok(stats["instances"].as_u64().context("the statistics lack `instances`")? as usize)
        })
    })
}

fn write_scene(workload: &Workload, folder: &Path) -> Result<()> {
    let samples = workload.samples();
    let write_png = |name: &str, depth, bytes: &[u8]| -> Result<()> {
        let file = std::fs::File::create(folder.join(name))?;
        let mut encoder = png::Encoder::new(file, samples[0] as u32, samples[1] as u32);
        encoder.set_depth(depth);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytes)?;
        Ok(writer.finish()?)
    };
    let heights = workload::sample([0, 0], samples, |x, z| workload::height(x, z).to_be_bytes());
    write_png("height.png", png::BitDepth::Sixteen, heights.as_flattened())?;
    write_png("mask.png", png::BitDepth::Eight, &workload::sample([0, 0], samples, workload::weight))?;
    let scene = format!(
        "[terrain]\nheightmap = 'height.png'\nheight_range = {HEIGHT_RANGE:?}\n\
         [layers]\nlush = {{ file = 'mask.png' }}\n\
         [[grass]]\nname = 'meadow'\nlayers = ['lush']\n\
         [[grass.variety]]\nname = 'tuft'\ndensity = {:?}\nscale = {SCALE:?}\n",
        workload.density
    );
    Ok(std::fs::write(folder.join("scene.toml"), scene)?)
}
