//! `sward view`: the command line of the viewer, which a build may leave out.

use std::path::PathBuf;

use crate::preview::CameraArgs;

/// Opens a window to fly over a scene, paint it and tune its plants.
#[derive(clap::Args)]
pub struct Args {
    /// The scene file [default: the built-in scene]
    scene: Option<PathBuf>,
    #[command(flatten)]
    camera: CameraArgs,
}

#[cfg(feature = "viewer")]
pub fn run(args: Args) -> anyhow::Result<()> {
    args.camera.check()?;
    crate::viewer::open(args.scene.as_deref(), &args.camera)
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: Args) -> anyhow::Result<()> {
    anyhow::bail!(
        "this sward was built without the viewer. To get it, run this in sward's source folder:
    cargo install --path crates/sward-cli --features viewer
  `sward preview --out picture.png` draws a scene with no window."
    )
}
