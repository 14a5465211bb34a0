//! The files that go beside an output, such as the textures of a `.usda`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sward_files::{AtomicFile, ExportSettings, Scene};

use super::args::Output;
use crate::console;
use crate::outputs::{self, cannot_write};

/// The file that an output's side files lie beside and are named after. A stream has none.
fn anchor(out: &Output) -> Option<PathBuf> {
    let target = AtomicFile::target_of(&out.path).ok()??;
    // A link's own folder is not where the export will be. Any other path is kept as short as it was given.
    Some(if out.path.is_symlink() { target } else { out.path.clone() })
}

fn stem_of(path: &Path) -> Option<String> {
    path.file_stem().map(|stem| stem.to_string_lossy().into_owned())
}

/// What [`ExportSettings::file_stem`] is for an output.
pub fn file_stem(out: &Output) -> Option<String> {
    stem_of(&anchor(out)?)
}

/// Writes the side files of every output, ready for the commit. `named` are the paths on the command line.
pub fn write(
    outs: &[Output],
    named: &[&Path],
    scene: &Scene,
    settings: &ExportSettings,
) -> Result<Vec<(PathBuf, AtomicFile)>> {
    let mut planned = Vec::new();
    for out in outs {
        let anchor = anchor(out);
        let mut settings = settings.clone();
        settings.file_stem = stem_of(anchor.as_ref().unwrap_or(&out.path));
        let files = out.format.side_files(scene, &settings);
        if let Some(anchor) = anchor {
            planned.extend(files.into_iter().map(|file| (anchor.with_file_name(file.name()), file)));
        } else if !files.is_empty() {
            console::say(format_args!(
                "note: {} is a pipe or a device, with no folder for its textures, so it has none",
                out.path.display()
            ));
        }
    }

    let paths: Vec<&Path> = planned.iter().map(|(path, _)| path.as_path()).collect();
    outputs::refuse_inputs(&paths, scene.files())?;
    if let Some(path) = outputs::named_twice(&[named, &paths].concat()) {
        anyhow::bail!("{}: it is both a texture and another output; choose another name", cannot_write(path));
    }

    let mut written = Vec::new();
    for (path, side_file) in planned {
        let mut file = outputs::create(&path)?;
        side_file.write(&mut file).and_then(|()| file.close()).with_context(|| cannot_write(&path))?;
        written.push((path, file));
    }
    Ok(written)
}
