//! What grows, and how it looks.

use crate::Result;
use crate::argument::Argument;
use crate::object::{array, object};
use crate::world::World;
use js_sys::{Float32Array, JSON, Uint32Array};
use std::collections::BTreeMap;
use std::sync::Arc;
use sward_mesh::{Mesh, Part, Vertex};
use sward_runtime::{Error, Path, Quality, Variety};
use sward_scene::{Vegetation, tint_of};
use wasm_bindgen::prelude::*;

pub struct Looks {
    /// By variety and level of detail.
    pub meshes: BTreeMap<String, Vec<Arc<Mesh>>>,
    pub version: u32,
}

pub fn read(text: &Argument, files: Argument) -> Result<Vegetation> {
    let mut assets = BTreeMap::new();
    if let Some(files) = files.given() {
        for path in files.keys()? {
            let bytes = files.field(&path).bytes()?;
            assets.insert(path, bytes);
        }
    }
    Ok(Vegetation::from_text_with(&text.text()?, &assets)?)
}

#[wasm_bindgen]
impl World {
    /// The flora's varieties, in its order.
    #[wasm_bindgen(unchecked_return_type = "T.Variety[]")]
    pub fn varieties(&self) -> JsValue {
        array(self.runtime.world().flora().varieties().map(describe))
    }

    /// A variety's built-in mesh in its colour, at each level of detail from the finest on. Any further level uses the last.
    #[wasm_bindgen(unchecked_return_type = "T.MeshPart[][]")]
    pub fn meshes(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] variety: JsValue,
    ) -> Result<JsValue> {
        let variety = self.variety(&Argument::new("variety", variety).text()?)?;
        let tint = tint_of(variety).unwrap_or([1.0; 3]);
        let levels = self.looks.meshes.get(&variety.name).into_iter().flatten();
        Ok(array(levels.map(|mesh| array(mesh.tinted(tint).merged().parts().iter().map(mesh_part)))))
    }

    /// Takes a new flora, and regrows only the varieties that differ. The world keeps its own exclusions, hand-placed
    /// plants and removals.
    #[wasm_bindgen(js_name = setFlora)]
    pub fn set_flora(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] flora: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "T.Files")] files: JsValue,
    ) -> Result<()> {
        let vegetation = read(&Argument::new("flora", flora), Argument::new("files", files))?;
        vegetation.set_flora_of(self.runtime.world_mut())?;
        self.looks = Looks { meshes: vegetation.meshes().clone(), version: self.looks.version + 1 };
        Ok(())
    }

    /// Rises with each `setFlora`, so that a renderer knows when to ask for the varieties and meshes again.
    #[wasm_bindgen(getter, js_name = floraVersion)]
    pub fn flora_version(&self) -> u32 {
        self.looks.version
    }

    /// Adds a path to the flora, or moves the one of this name.
    #[wasm_bindgen(js_name = setPath)]
    pub fn set_path(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Path")] path: JsValue,
    ) -> Result<()> {
        let given = Argument::new("path", path);
        let [points, ..] = given.fields(["points", "curved", "closed"])?;
        let mut path = Path::new(points.list(Argument::numbers)?);
        given.set("curved", &mut path.curved, Argument::flag)?;
        given.set("closed", &mut path.closed, Argument::flag)?;
        Ok(self.runtime.world_mut().set_path(&Argument::new("name", name).text()?, path)?)
    }

    /// Changes the player's graphics setting. A key that is left out is 1.
    #[wasm_bindgen(js_name = setQuality)]
    pub fn set_quality(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Quality")] quality: JsValue,
    ) -> Result<()> {
        let given = Argument::new("quality", quality);
        let mut quality = Quality::default();
        given.allow_only(&["densityScale", "cullScale"])?;
        given.set("densityScale", &mut quality.density_scale, Argument::single)?;
        given.set("cullScale", &mut quality.cull_scale, Argument::single)?;
        Ok(self.runtime.set_quality(quality)?)
    }
}

impl World {
    pub(crate) fn variety(&self, name: &str) -> Result<&Variety> {
        let variety = self.runtime.world().flora().varieties().find(|variety| variety.name == name);
        Ok(variety.ok_or_else(|| Error::UnknownVariety(name.into()))?)
    }
}

fn describe(variety: &Variety) -> JsValue {
    object(&[
        ("name", (&variety.name).into()),
        ("bounds", array(variety.bounds.map(array))),
        ("lod", array(variety.lod.iter().copied())),
        ("cull", variety.cull.map(array).into()),
        ("user", JSON::parse(&variety.user.to_string()).expect("serde_json writes JSON")),
    ])
}

fn mesh_part(part: &Part) -> JsValue {
    let triples = |of: fn(&Vertex) -> &[f32]| {
        let values: Vec<f32> = part.vertices().iter().flat_map(of).copied().collect();
        Float32Array::from(&values[..]).into()
    };
    let material = part.material();
    object(&[
        ("positions", triples(|vertex| &vertex.position)),
        ("normals", triples(|vertex| &vertex.normal)),
        ("colors", triples(|vertex| &vertex.color[..3])),
        ("indices", Uint32Array::from(part.indices()).into()),
        ("color", array(material.base_color[..3].iter().copied())),
        ("doubleSided", material.double_sided.into()),
    ])
}
