//! `sward info`: describes a scene or a baked file.

mod baked;
mod cost;
mod scene;

use std::path::{Path, PathBuf};

use sward_files::{BakedError, BakedReader, Format};

use crate::console::UsageError;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, or a .sward file, whose every checksum is then checked
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Measure what each of a scene's varieties costs to grow, and to keep around a viewer
    #[arg(long)]
    cost: bool,
}

pub fn run(Args { file, json, cost }: Args) -> anyhow::Result<()> {
    let format = Format::from_path(&file);
    let is_baked = matches!(format, Ok(Format::Sward)) || starts_as_baked(&file);
    match format {
        _ if is_baked && cost => {
            Err(UsageError(format!("--cost needs a scene, and {} is a baked file", file.display())).into())
        }
        _ if is_baked => baked::describe(&file, json),
        Ok(format) => anyhow::bail!(
            "cannot describe {}: `sward info` reads scene files and .sward files, not .{} files",
            file.display(),
            format.extension()
        ),
        Err(_) => scene::describe(&file, json, cost),
    }
}

/// Content wins over a wrong extension. A pipe is not looked into, as that would use up its start.
fn starts_as_baked(path: &Path) -> bool {
    use BakedError::{CutOff, Io, NotBaked};
    path.is_file() && !matches!(BakedReader::open(path), Err(NotBaked | Io(_) | CutOff { offset: 0 }))
}
