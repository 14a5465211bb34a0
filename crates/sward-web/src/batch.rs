//! Batches as plain objects, which own their memory and so outlive the world and can be posted to a worker.

use crate::Result;
use crate::argument::{Argument, Varieties};
use crate::object::{array, object};
use crate::world::World;
use js_sys::{BigUint64Array, Float32Array, Float64Array, Uint8Array};
use sward_runtime::{BakeSettings, Batch, Instance, Region};
use wasm_bindgen::prelude::*;

pub fn copy(id: u32, batch: &Batch) -> JsValue {
    object(&[
        ("id", id.into()),
        ("variety", (&batch.variety().name).into()),
        ("origin", array(batch.origin())),
        ("count", batch.instances().len().into()),
        ("instances", Uint8Array::from(bytemuck::cast_slice::<_, u8>(batch.instances())).into()),
        ("idBase", batch.id_base().map(array).into()),
        ("cullDistances", batch.cull_distances().map(array).into()),
    ])
}

#[wasm_bindgen]
impl World {
    /// Grows every plant of the terrain, or of a region, at full quality and with no viewer.
    #[wasm_bindgen(unchecked_return_type = "T.Batch[]")]
    pub fn bake(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "T.BakeOptions")] options: JsValue,
    ) -> Result<JsValue> {
        let mut settings = BakeSettings::default();
        if let Some(options) = Argument::new("options", options).given() {
            let [region, varieties] = options.fields(["region", "varieties"])?;
            if let Some(region) = region.given() {
                let [min, max] = region.fields(["min", "max"])?;
                settings.region = Some(Region::new(min.numbers()?, max.numbers()?));
            }
            let Varieties(names) = Varieties::read(varieties.value)?;
            if !names.is_empty() {
                settings = settings.with_varieties(names);
            }
        }
        let batches = (0..).zip(self.runtime.world().bake(&settings)?);
        Ok(array(batches.map(|(id, batch)| Ok(copy(id, &batch?))).collect::<Result<Vec<_>>>()?))
    }
}

/// Each plant's 4 × 4 matrix, by columns, from its mesh's space to the batch's origin.
#[wasm_bindgen(js_name = matricesOf)]
pub fn matrices_of(#[wasm_bindgen(unchecked_param_type = "T.Batch")] batch: JsValue) -> Result<Float32Array> {
    let by_columns = |instance: &Instance| {
        let [x, y, z] = instance.matrix();
        [x[0], y[0], z[0], 0.0, x[1], y[1], z[1], 0.0, x[2], y[2], z[2], 0.0, x[3], y[3], z[3], 1.0]
    };
    let matrices: Vec<_> = instances(&Argument::new("batch", batch))?.iter().map(by_columns).collect();
    Ok(Float32Array::from(matrices.as_flattened()))
}

/// Each plant's x, y and z in the world.
#[wasm_bindgen(js_name = positionsOf)]
pub fn positions_of(
    #[wasm_bindgen(unchecked_param_type = "T.Batch")] batch: JsValue,
) -> Result<Float64Array> {
    let batch = Argument::new("batch", batch);
    let instances = instances(&batch)?;
    let origin: [f64; 3] = batch.field("origin").numbers()?;
    let in_world =
        |instance: &Instance| [0, 1, 2].map(|axis| origin[axis] + f64::from(instance.position[axis]));
    let positions: Vec<_> = instances.iter().map(in_world).collect();
    Ok(Float64Array::from(positions.as_flattened()))
}

/// Each plant's id, which with the variety names it for as long as its lattice lasts.
#[wasm_bindgen(js_name = idsOf)]
pub fn ids_of(#[wasm_bindgen(unchecked_param_type = "T.Batch")] batch: JsValue) -> Result<BigUint64Array> {
    let batch = Argument::new("batch", batch);
    let instances = instances(&batch)?;
    let base = batch.field("idBase").given().map(|base| base.whole_pair()).transpose()?;
    let id = |instance: &Instance| base.map_or(instance.id.into(), |base| instance.wide_id(base));
    let ids: Vec<u64> = instances.iter().map(id).collect();
    Ok(BigUint64Array::from(&ids[..]))
}

fn instances(batch: &Argument) -> Result<Vec<Instance>> {
    batch.keys()?;
    let given = batch.field("instances");
    let bytes = given.byte_array()?;
    let length = bytes.length() as usize;
    if length == 0 || !length.is_multiple_of(size_of::<Instance>()) {
        return Err(given.fault(&format!("must hold 32 bytes for each plant, but has {length}")));
    }
    let mut instances = vec![Instance::default(); length / size_of::<Instance>()];
    bytes.copy_to(bytemuck::cast_slice_mut(&mut instances));
    Ok(instances)
}
