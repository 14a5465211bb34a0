//! Carries sculpting and painting over to a terrain whose images were read again.

use sward_runtime::{Change, Rect, Terrain, TerrainError};

use super::{EditError, Result};

/// `edited` came from `old` by brushes. Whatever they touched must read the same in `new` as it did in `old`.
pub fn carried_over(old: &Terrain, edited: &Terrain, new: &Terrain) -> Result<Terrain> {
    let change = old
        .clone()
        .restore(edited)
        .map_err(|_| EditError::new("the terrain is not the one in the files; save it first"))?;
    let mut carrier = Carrier { old, edited, new: new.clone() };
    if change.heights() {
        carrier.carry("the heights", Terrain::read_heights, Terrain::write_heights)?;
    }
    if change.holes() {
        carrier.carry("the holes", Terrain::read_holes, Terrain::write_quad_holes)?;
    }
    let names = &old.layout().settings().layers;
    for (layer, name) in names.iter().enumerate().filter(|(layer, _)| change.has_layer(*layer)) {
        carrier.carry(
            &format!("the layer {name:?}"),
            |terrain, rect| terrain.read_layer(layer, rect),
            |terrain, rect, weights| terrain.write_layer(layer, rect, weights),
        )?;
    }
    Ok(carrier.new)
}

struct Carrier<'a> {
    old: &'a Terrain,
    edited: &'a Terrain,
    new: Terrain,
}

impl Carrier<'_> {
    fn carry<T: PartialEq>(
        &mut self,
        what: &str,
        read: impl Fn(&Terrain, Rect) -> std::result::Result<Vec<T>, TerrainError>,
        write: impl Fn(&mut Terrain, Rect, &[T]) -> std::result::Result<Change, TerrainError>,
    ) -> Result<()> {
        let mut is_same = self.old.extent() == self.new.extent();
        for tile in self.old.tiles() {
            is_same = is_same && read(self.old, tile.rect())? == read(&self.new, tile.rect())?;
        }
        if !is_same {
            return Err(EditError::new(format_args!(
                "this would discard your unsaved work on {what}; save it first"
            )));
        }
        for tile in self.old.tiles() {
            write(&mut self.new, tile.rect(), &read(self.edited, tile.rect())?)?;
        }
        Ok(())
    }
}
