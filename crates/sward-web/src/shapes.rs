//! Shapes on the map, and the exclusions that are made of them.

use crate::Result;
use crate::argument::{Argument, Varieties};
use crate::world::World;
use sward_runtime::{Exclusion, ExclusionId, Shape};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl World {
    /// Keeps the named varieties out of a shape, or all that are grown. It gives the exclusion's id.
    #[wasm_bindgen(js_name = addExclusion)]
    pub fn add_exclusion(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Shape")] shape: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<f64> {
        let id =
            self.runtime.world_mut().add_exclusion(read(shape)?, &Varieties::read(varieties)?.names())?;
        Ok(id.to_bits() as f64)
    }

    /// Moves or reshapes an exclusion, and says whether there was one with this id.
    #[wasm_bindgen(js_name = setExclusion)]
    pub fn set_exclusion(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: JsValue,
        #[wasm_bindgen(unchecked_param_type = "T.Shape")] shape: JsValue,
    ) -> Result<bool> {
        Ok(self.runtime.world_mut().set_exclusion(exclusion_id(id)?, read(shape)?))
    }

    /// Lets the plants back, and says whether there was an exclusion with this id.
    #[wasm_bindgen(js_name = removeExclusion)]
    pub fn remove_exclusion(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: JsValue,
    ) -> Result<bool> {
        Ok(self.runtime.world_mut().remove_exclusion(exclusion_id(id)?))
    }
}

fn exclusion_id(id: JsValue) -> Result<ExclusionId> {
    Ok(ExclusionId::from_bits(Argument::new("id", id).whole()?))
}

pub fn read(value: JsValue) -> Result<Exclusion> {
    let given = Argument::new("shape", value);
    let [circle, rectangle, polygon, path, fade] =
        given.fields(["circle", "box", "polygon", "path", "fade"])?.map(Argument::given);
    let shape = match (circle, rectangle, polygon, path) {
        (Some(circle), None, None, None) => {
            let [center, radius] = circle.fields(["center", "radius"])?;
            Shape::Circle { center: center.numbers()?, radius: radius.number()? }
        }
        (None, Some(rectangle), None, None) => {
            let [center, size, yaw] = rectangle.fields(["center", "size", "yaw"])?;
            Shape::Box { center: center.numbers()?, size: size.numbers()?, yaw: or_zero(yaw.given())? }
        }
        (None, None, Some(corners), None) => Shape::Polygon(corners.list(Argument::numbers)?),
        (None, None, None, Some(path)) => {
            let [points, width] = path.fields(["points", "width"])?;
            Shape::Path { points: points.list(Argument::numbers)?, width: width.number()? }
        }
        _ => return Err(given.fault("must have exactly one of circle, box, polygon and path")),
    };
    Ok(Exclusion::new(shape, or_zero(fade)?)?)
}

fn or_zero(given: Option<Argument>) -> Result<f64> {
    given.map_or(Ok(0.0), |given| given.number())
}
