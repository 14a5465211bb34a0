//! The terrain crate alone: make a hill, paint and sculpt it, see what each edit dirtied, and undo.

use sward_terrain::{Brush, Layout, Rect, Terrain, TerrainError, TerrainSettings};

fn main() -> Result<(), TerrainError> {
    let mut settings = TerrainSettings::default();
    settings.height_range = [0.0, 100.0];
    settings.layers = vec!["lush".into(), "dirt".into()];
    settings.detail = 2;
    let layout = Layout::new(settings)?;
    let mut terrain = Terrain::flat(layout.clone(), Rect::new([-300, -300], [300, 300]), 10.0)?;

    terrain.sculpt(&Brush::new([0.0, 0.0], 200.0).with_falloff(1.0), 40.0)?;
    let hit = terrain.raycast([-150.0, 80.0, 60.0], [1.0, -0.5, 0.0], 1000.0).expect("it points at the hill");
    let [x, y, z] = hit.position;
    println!("The cursor is at ({x:.1}, {y:.1}, {z:.1}).");

    // A clone shares every texture until one is written.
    let before = terrain.clone();
    let dirt = layout.layer("dirt").expect("it is named above");
    let change = terrain.paint(dirt, &Brush::new([x, z], 8.0), 1.0)?;
    let dirty: Vec<_> = layout.components_in(change.quads()).collect();
    println!("A dab of dirt changed the quads {}, in the components {dirty:?}.", change.quads());
    assert!(change.has_layer(dirt) && !change.heights());
    assert_eq!(terrain.weight_at(dirt, x, z), Some(1.0));

    assert_eq!(terrain.restore(&before)?, change);
    assert_eq!(terrain.weight_at(dirt, x, z), Some(0.0));
    println!("Undoing it changed the same quads.");
    Ok(())
}
