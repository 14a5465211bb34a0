//! `sward info`: describes a scene or a baked file.

mod baked;
mod scene;

use std::path::{Path, PathBuf};

use sward_files::{BakedError, BakedReader, Format};

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, or a .sward file, whose every checksum is then checked
    file: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(Args { file, json }: Args) -> anyhow::Result<()> {
    match Format::from_path(&file) {
        Ok(Format::Sward) => baked::describe(&file, json),
        _ if starts_as_baked(&file) => baked::describe(&file, json),
        Ok(format) => anyhow::bail!(
            "cannot describe {}: `sward info` reads scene files and .sward files, not .{} files",
            file.display(),
            format.extension()
        ),
        Err(_) => scene::describe(&file, json),
    }
}

/// Content wins over a wrong extension. A pipe is not looked into, as that would use up its start.
fn starts_as_baked(path: &Path) -> bool {
    use BakedError::{CutOff, Io, NotBaked};
    path.is_file() && !matches!(BakedReader::open(path), Err(NotBaked | Io(_) | CutOff { offset: 0 }))
}
