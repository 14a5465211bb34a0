//! What a host calls each frame: the tick and the cull.

use crate::argument::{Argument, Varieties};
use crate::object::{array, object};
use crate::world::World;
use crate::{Result, batch};
use js_sys::Uint32Array;
use std::collections::{HashMap, HashSet};
use sward_runtime::{Batch, BatchId, Event, Variety, View};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl World {
    /// Does one frame's share of the growing around the viewers, and gives the events since the last call.
    #[wasm_bindgen(unchecked_return_type = "T.WorldEvent[]")]
    pub fn tick(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "readonly T.Point[]")] viewers: JsValue,
    ) -> Result<JsValue> {
        let events = self.runtime.tick(&Argument::new("viewers", viewers).list(Argument::numbers)?)?;
        Ok(array(events.filter_map(|event| tell(event, &mut self.live))))
    }

    /// As `tick`, but goes on until everything is grown. It suits a loading screen.
    #[wasm_bindgen(unchecked_return_type = "T.WorldEvent[]")]
    pub fn flush(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "readonly T.Point[]")] viewers: JsValue,
    ) -> Result<JsValue> {
        let events = self.runtime.flush(&Argument::new("viewers", viewers).list(Argument::numbers)?)?;
        Ok(array(events.filter_map(|event| tell(event, &mut self.live))))
    }

    /// A copy of every live batch, for a renderer that has missed the events so far.
    #[wasm_bindgen(unchecked_return_type = "T.Batch[]")]
    pub fn batches(&self) -> JsValue {
        array(self.runtime.batches().map(|batch| batch::copy(batch.live_index(), batch)))
    }

    /// The ranges of instances to draw. Each is four numbers: its batch's id, its first instance, how many it has, and
    /// their level of detail.
    pub fn cull(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.View")] view: JsValue,
    ) -> Result<Uint32Array> {
        let given = Argument::new("view", view);
        let [eye, planes, varieties, _] = given.fields(["eye", "planes", "varieties", "distanceScale"])?;
        let planes = planes.given().map_or(Ok(Vec::new()), |planes| planes.list(Argument::numbers))?;
        let mut scale = 1.0;
        given.set("distanceScale", &mut scale, Argument::number)?;
        let view = View::new(&planes, eye.finite()?).with_distance_scale(scale);

        let varieties = Varieties::read(varieties.value)?;
        let chosen = varieties.0.iter().map(|name| Ok(self.variety(name)?.name.as_str()));
        let chosen: HashSet<&str> = chosen.collect::<Result<_>>()?;
        let shows = |_, variety: &Variety| chosen.is_empty() || chosen.contains(variety.name.as_str());
        let mut ranges = Vec::new();
        self.runtime.cull_views(&[view], shows, |_, batch, range, lod| {
            ranges.extend([batch.live_index(), range.start, range.end - range.start, lod as u32]);
        });
        Ok(Uint32Array::from(&ranges[..]))
    }

    /// How much is still to do within sight of the last tick's viewers.
    #[wasm_bindgen(unchecked_return_type = "T.Status")]
    pub fn status(&self) -> JsValue {
        let status = self.runtime.status();
        object(&[
            ("complete", status.is_complete().into()),
            ("wanted", status.wanted.into()),
            ("missing", status.missing.into()),
            ("outdated", status.outdated.into()),
            ("overBudget", status.over_budget.into()),
            ("failed", status.failed.into()),
        ])
    }

    /// Figures for a debug overlay or a log.
    #[wasm_bindgen(unchecked_return_type = "T.Counters")]
    pub fn counters(&self) -> JsValue {
        let counters = self.runtime.counters();
        object(&[
            ("batches", counters.batches.into()),
            ("instances", counters.instances.into()),
            ("liveBytes", counters.live_bytes.into()),
            ("buildTime", (counters.build_time.as_secs_f64() * 1000.0).into()),
            ("lastTick", (counters.last_tick.as_secs_f64() * 1000.0).into()),
        ])
    }
}

fn tell(event: Event, live: &mut HashMap<BatchId, u32>) -> Option<JsValue> {
    let mut arrival = |kind: &str, batch: Batch| {
        live.insert(batch.id(), batch.live_index());
        object(&[("type", kind.into()), ("batch", batch::copy(batch.live_index(), &batch))])
    };
    Some(match event {
        Event::Added(batch) => arrival("added", batch),
        Event::Replaced(batch) => arrival("replaced", batch),
        Event::Removed(id) => object(&[("type", "removed".into()), ("id", live.remove(&id)?.into())]),
        Event::Failed { variety, error, .. } => object(&[
            ("type", "failed".into()),
            ("variety", variety.into()),
            ("message", error.to_string().into()),
        ]),
        // There is no GPU to lose.
        _ => return None,
    })
}
