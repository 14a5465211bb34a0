//! `sward view`: the command line of the viewer, which a build may leave out.

use std::path::PathBuf;

/// Opens a window to fly over a scene, paint it and tune its plants.
#[derive(clap::Args)]
pub struct Args {
    /// The scene file [default: the built-in scene]
    scene: Option<PathBuf>,
}

#[cfg(feature = "viewer")]
pub fn run(args: Args) -> anyhow::Result<()> {
    crate::viewer::open(args.scene.as_deref())
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!(
        "this sward was built without the viewer. To get it, run this in sward's source folder:
    cargo install --path crates/sward-cli --features viewer
  `sward preview --out picture.png` draws a scene with no window."
    )
}
