//! Felling and mowing, and the bytes that save them or send them.

use crate::argument::{Argument, Varieties};
use crate::object::array;
use crate::world::World;
use crate::{Result, shapes};
use sward_runtime::{Delta, Removals};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl World {
    /// Fells one plant. It gives false if that was felled already, or if the variety can have no such id.
    #[wasm_bindgen(js_name = removePlant)]
    pub fn remove_plant(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] variety: JsValue,
        #[wasm_bindgen(unchecked_param_type = "bigint")] id: JsValue,
    ) -> Result<bool> {
        let variety = Argument::new("variety", variety).text()?;
        Ok(self.runtime.world_mut().remove_plant(&variety, Argument::new("id", id).plant_id()?)?)
    }

    /// Brings one plant back, and says whether it was felled.
    #[wasm_bindgen(js_name = restorePlant)]
    pub fn restore_plant(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] variety: JsValue,
        #[wasm_bindgen(unchecked_param_type = "bigint")] id: JsValue,
    ) -> Result<bool> {
        let variety = Argument::new("variety", variety).text()?;
        Ok(self.runtime.world_mut().restore_plant(&variety, Argument::new("id", id).plant_id()?)?)
    }

    /// Fells the grown plants in a shape, of the named varieties or of all.
    pub fn mow(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Shape")] shape: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<()> {
        Ok(self.runtime.world_mut().mow(&shapes::read(shape)?, &Varieties::read(varieties)?.names())?)
    }

    /// Brings back the felled plants in a shape, of the named varieties or of all.
    #[wasm_bindgen(js_name = restorePlants)]
    pub fn restore_plants(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "T.Shape")] shape: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "readonly string[]")] varieties: JsValue,
    ) -> Result<()> {
        Ok(self
            .runtime
            .world_mut()
            .restore_plants(&shapes::read(shape)?, &Varieties::read(varieties)?.names())?)
    }

    /// All that is felled, as bytes for a saved game.
    #[wasm_bindgen(js_name = saveRemovals)]
    pub fn save_removals(&self) -> Vec<u8> {
        self.runtime.world().removals().to_bytes()
    }

    /// Replaces all that is felled. It gives a note for each lattice that has changed since, whose removals are kept but
    /// have no effect.
    #[wasm_bindgen(js_name = loadRemovals, unchecked_return_type = "string[]")]
    pub fn load_removals(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] bytes: JsValue,
    ) -> Result<JsValue> {
        let removals = Removals::from_bytes(&Argument::new("bytes", bytes).bytes()?)?;
        Ok(array(self.runtime.world_mut().set_removals(removals).iter().map(ToString::to_string)))
    }

    /// What was felled and restored since the last call, as bytes to send, or undefined if nothing was. The first call
    /// gives every removal.
    #[wasm_bindgen(js_name = takeDelta)]
    pub fn take_delta(&mut self) -> Option<Vec<u8>> {
        let delta = self.runtime.world_mut().take_delta();
        (!delta.is_empty()).then(|| delta.to_bytes())
    }

    /// Fells and restores what another world's delta says.
    #[wasm_bindgen(js_name = applyDelta)]
    pub fn apply_delta(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] bytes: JsValue,
    ) -> Result<()> {
        let delta = Delta::from_bytes(&Argument::new("bytes", bytes).bytes()?)?;
        Ok(self.runtime.world_mut().apply_delta(&delta)?)
    }
}
