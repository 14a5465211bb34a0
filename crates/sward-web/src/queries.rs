//! Finding plants. A query needs no viewer and no tick.

use crate::Result;
use crate::argument::{Argument, Varieties};
use crate::object::{array, object};
use crate::world::World;
use sward_runtime::{Cast, Found, Impact};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl World {
    /// The plant with this id, if it is there now.
    #[wasm_bindgen(unchecked_return_type = "T.Plant | undefined")]
    pub fn plant(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] variety: JsValue,
        #[wasm_bindgen(unchecked_param_type = "bigint")] id: JsValue,
    ) -> Result<JsValue> {
        let variety = Argument::new("variety", variety).text()?;
        Ok(self.runtime.world().plant(&variety, Argument::new("id", id).plant_id()?)?.map(describe).into())
    }

    /// The plant nearest to a point, among the named varieties or all.
    #[wasm_bindgen(unchecked_return_type = "T.Plant | undefined")]
    pub fn nearest(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Point")] point: JsValue,
        #[wasm_bindgen(js_name = maxDistance, unchecked_param_type = "number")] max_distance: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<JsValue> {
        let point = Argument::new("point", point).numbers()?;
        let reach = Argument::new("maxDistance", max_distance).number()?;
        Ok(self
            .runtime
            .world()
            .nearest(point, reach, &Varieties::read(varieties)?.names())?
            .map(describe)
            .into())
    }

    /// The plants whose positions lie in a sphere, nearest first.
    #[wasm_bindgen(js_name = inSphere, unchecked_return_type = "T.Plant[]")]
    pub fn in_sphere(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Point")] center: JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] radius: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<JsValue> {
        let center = Argument::new("center", center).numbers()?;
        let radius = Argument::new("radius", radius).number()?;
        let found = self.runtime.world().in_sphere(center, radius, &Varieties::read(varieties)?.names())?;
        Ok(array(found.into_iter().map(describe)))
    }

    /// The plants whose positions lie in a box, nearest to its centre first.
    #[wasm_bindgen(js_name = inBox, unchecked_return_type = "T.Plant[]")]
    pub fn in_box(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Point")] min: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Point")] max: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<JsValue> {
        let min = Argument::new("min", min).numbers()?;
        let max = Argument::new("max", max).numbers()?;
        let found = self.runtime.world().in_box(min, max, &Varieties::read(varieties)?.names())?;
        Ok(array(found.into_iter().map(describe)))
    }

    /// The first collider that a ray or a moving sphere hits, among the named varieties or all.
    #[wasm_bindgen(unchecked_return_type = "T.Impact | undefined")]
    pub fn cast(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Cast")] cast: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<JsValue> {
        let given = Argument::new("cast", cast);
        let [origin, direction, reach, ..] = given.fields([
            "origin",
            "direction",
            "maxDistance",
            "radius",
            "stopsAtTerrain",
            "fallsBackToBounds",
        ])?;
        let mut cast = Cast::ray(origin.numbers()?, direction.numbers()?, reach.number()?);
        given.set("radius", &mut cast.radius, Argument::number)?;
        given.set("stopsAtTerrain", &mut cast.stops_at_terrain, Argument::flag)?;
        given.set("fallsBackToBounds", &mut cast.falls_back_to_bounds, Argument::flag)?;
        Ok(self
            .runtime
            .world()
            .cast(&cast, &Varieties::read(varieties)?.names())?
            .map(describe_impact)
            .into())
    }

    /// The share of the sight between two points that plants block, from 0 to 1.
    pub fn cover(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.Point")] from: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Point")] to: JsValue,
    ) -> Result<f64> {
        let from = Argument::new("from", from).numbers()?;
        Ok(self.runtime.world().cover(from, Argument::new("to", to).numbers()?)?)
    }
}

fn describe(plant: Found) -> JsValue {
    object(&[
        ("variety", (&*plant.variety).into()),
        ("id", plant.id.into()),
        ("position", array(plant.position)),
        ("rotation", array(plant.rotation)),
        ("scale", array(plant.scale)),
        ("distance", plant.distance.into()),
    ])
}

fn describe_impact(impact: Impact) -> JsValue {
    object(&[
        ("plant", impact.plant.map(describe).into()),
        ("distance", impact.distance.into()),
        ("point", array(impact.point)),
        ("normal", array(impact.normal)),
    ])
}
