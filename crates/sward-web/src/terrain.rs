//! Reading and editing a world's terrain.

use crate::argument::Argument;
use crate::object::{array, object};
use crate::world::World;
use crate::{Result, ground};
use sward_runtime::{Brush, Change, Layout, Terrain, TerrainError};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl World {
    /// The ground's y, or undefined where there is no ground.
    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] x: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] z: JsValue,
    ) -> Result<Option<f64>> {
        let [x, z] = read_place(x, z)?;
        Ok(self.terrain().height_at(x, z))
    }

    /// A layer's weight from 0 to 1, or undefined where there is no ground.
    #[wasm_bindgen(js_name = weightAt)]
    pub fn weight_at(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] layer: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] x: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] z: JsValue,
    ) -> Result<Option<f32>> {
        let [x, z] = read_place(x, z)?;
        Ok(self.terrain().weight_at(self.layer(layer)?, x, z))
    }

    /// Where a ray first meets the ground, whatever plants are in its way.
    #[wasm_bindgen(js_name = groundHit, unchecked_return_type = "T.Hit | undefined")]
    pub fn ground_hit(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Ray")] ray: JsValue,
    ) -> Result<JsValue> {
        let [origin, direction, reach] =
            Argument::new("ray", ray).fields(["origin", "direction", "maxDistance"])?;
        // The terrain would take each of these mistakes for a miss.
        let heading = direction.finite()?;
        if heading == [0.0; 3] {
            return Err(direction.fault("must not be zero"));
        }
        let metres = reach.number()?;
        if metres < 0.0 {
            return Err(reach.must_be("0 or more"));
        }
        let hit = self.terrain().raycast(origin.finite()?, heading, metres);
        let describe = |hit: sward_runtime::terrain::Hit| {
            object(&[
                ("distance", hit.distance.into()),
                ("point", array(hit.position)),
                ("normal", array(hit.normal)),
            ])
        };
        Ok(hit.map(describe).into())
    }

    /// Moves a layer's weights under a brush towards `weight`, from 0 to 1. Other layers keep theirs.
    pub fn paint(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] layer: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Brush")] brush: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] weight: JsValue,
    ) -> Result<()> {
        let layer = self.layer(layer)?;
        let brush = read_brush(brush)?;
        let weight = Argument::new("weight", weight).single()?;
        self.edit(&|terrain| terrain.paint(layer, &brush, weight))
            .map_err(|it| it.renamed("`target`", "`weight`"))
    }

    /// Raises the ground in a brush's middle by so many metres, or lowers it. It stops at the ends of `heightRange`.
    pub fn sculpt(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Brush")] brush: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] metres: JsValue,
    ) -> Result<()> {
        let brush = read_brush(brush)?;
        let metres = Argument::new("metres", metres).number()?;
        self.edit(&|terrain| terrain.sculpt(&brush, metres))
    }

    /// Moves the ground under a brush towards a height.
    pub fn flatten(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Brush")] brush: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] y: JsValue,
    ) -> Result<()> {
        let brush = read_brush(brush)?;
        let y = Argument::new("y", y).number()?;
        self.edit(&|terrain| terrain.flatten(&brush, y)).map_err(|it| it.renamed("`metres`", "`y`"))
    }

    /// Replaces the heights of an area. Samples off the terrain are passed over.
    #[wasm_bindgen(js_name = writeHeights)]
    pub fn write_heights(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Area")] area: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Heights")] heights: JsValue,
    ) -> Result<()> {
        let rect = ground::area(&Argument::new("area", area))?;
        let heights = ground::stored_heights(&Argument::new("heights", heights), self.layout())?;
        self.edit(&|terrain| terrain.write_heights(rect, &heights))
    }

    /// Replaces a layer's weights in an area. Samples off the terrain are passed over.
    #[wasm_bindgen(js_name = writeLayer)]
    pub fn write_layer(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] layer: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Area")] area: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] weights: JsValue,
    ) -> Result<()> {
        let layer = self.layer(layer)?;
        let rect = ground::area(&Argument::new("area", area))?;
        let weights = Argument::new("weights", weights).bytes()?;
        self.edit(&|terrain| terrain.write_layer(layer, rect, &weights))
    }

    /// Adds a tile to the terrain, or replaces the one in its square. Neighbours must have equal samples on their common edge.
    #[wasm_bindgen(js_name = insertTile)]
    pub fn insert_tile(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Tile")] tile: JsValue,
    ) -> Result<()> {
        let tile = ground::tile(&Argument::new("tile", tile), self.layout())?;
        self.edit(&|terrain| terrain.insert_tile(tile.clone()))
    }

    /// Takes away the tile that holds the quad which begins at a sample, with its plants.
    #[wasm_bindgen(js_name = removeTile)]
    pub fn remove_tile(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Pair")] sample: JsValue,
    ) -> Result<()> {
        let tile = self.layout().tile_of(Argument::new("sample", sample).whole_pair()?);
        self.edit(&|terrain| Ok(terrain.remove_tile(tile)))
    }
}

type Edit<'a> = &'a dyn Fn(&mut Terrain) -> std::result::Result<Change, TerrainError>;

impl World {
    fn terrain(&self) -> &Terrain {
        self.runtime.world().terrain()
    }

    fn layout(&self) -> &Layout {
        self.terrain().layout()
    }

    fn layer(&self, name: JsValue) -> Result<usize> {
        ground::layer_index(&Argument::new("layer", name).text()?, self.layout())
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        Ok(self.runtime.world_mut().edit_terrain(edit).map(drop)?)
    }
}

fn read_place(x: JsValue, z: JsValue) -> Result<[f64; 2]> {
    Ok([Argument::new("x", x).number()?, Argument::new("z", z).number()?])
}

fn read_brush(value: JsValue) -> Result<Brush> {
    let given = Argument::new("brush", value);
    let [center, radius, ..] = given.fields(["center", "radius", "falloff", "strength"])?;
    let mut brush = Brush::new(center.numbers()?, radius.number()?);
    given.set("falloff", &mut brush.falloff, Argument::number)?;
    given.set("strength", &mut brush.strength, Argument::number)?;
    Ok(brush)
}
