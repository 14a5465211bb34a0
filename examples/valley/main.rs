//! Writes the valley of `docs/valley.md` into a folder: `cargo run --example valley -- FOLDER`.

mod files;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let folder = std::env::args_os().nth(1).map_or(scratch.path().into(), std::path::PathBuf::from);
    let path = files::write(&folder)?;
    let scene = sward_files::Scene::load(&path)?;
    println!(
        "{} has {} varieties and no mask image",
        path.display(),
        scene.world.flora().varieties().count()
    );
    Ok(())
}
