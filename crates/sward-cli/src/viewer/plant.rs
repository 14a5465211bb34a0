//! One plant: finding it under the pointer, its handles, and what they do to it.

use anyhow::Context;
use eframe::egui::Pos2;
use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_runtime::foliage::Plant;
use sward_runtime::{Runtime, Variety, World};

use super::camera::SPREAD;
use super::document::Document;
use super::figure::{direction, yaw_of};
use super::lens::Lens;

/// The radius of the ring that a plant's handles lie on, in points of the window.
const RING: f64 = 46.0;

/// Names a plant, grown or placed by hand.
#[derive(Clone, Debug, PartialEq)]
pub struct PlantId {
    pub variety: String,
    pub id: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Turn,
    Scale,
}

/// The ring around a hand-placed plant.
#[derive(Clone, Copy)]
pub struct Ring {
    pub center: DVec3,
    pub radius: f64,
    yaw: f64,
}

impl PlantId {
    /// The nearest plant of these varieties whose bounds show at a point of the window.
    pub fn under<'a>(
        runtime: &Runtime,
        lens: &Lens,
        at: Pos2,
        varieties: impl Iterator<Item = &'a Variety>,
    ) -> Option<Self> {
        let world = runtime.world();
        let to_ground = lens.pick(world.terrain(), at).map_or(1e5, |ground| ground.distance(lens.eye));
        let hits = varieties.filter_map(|variety| {
            let seen_to = variety
                .cull
                .map_or(f64::MAX, |[_, end]| f64::from(end) * f64::from(runtime.quality().cull_scale));
            let hit =
                world.raycast(lens.eye.into(), lens.ray(at).into(), to_ground.min(seen_to), &[&variety.name]);
            hit.ok()?.filter(|hit| matches!(runtime.instance(&hit.variety, hit.id), Ok(Some(_))))
        });
        let nearest = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(Self { variety: nearest.variety.to_string(), id: nearest.id })
    }

    /// Its id among the hand-placed plants, and its values, if it is one of them.
    pub fn placed(&self, world: &World) -> Option<(u32, Plant)> {
        let id = u32::try_from(self.id).ok()?;
        let (variety, plant) = world.foliage().get(id)?;
        let is_placed = world.flora().foliage.iter().any(|own| own.name == self.variety);
        (is_placed && variety == self.variety).then_some((id, *plant))
    }

    pub fn is_in(&self, world: &World) -> bool {
        self.placed(world).is_some() || matches!(world.plant(&self.variety, self.id), Ok(Some(_)))
    }

    pub fn ring(&self, world: &World, lens: &Lens) -> Option<Ring> {
        let (_, plant) = self.placed(world)?;
        let center = DVec3::from(world.plant(&self.variety, self.id).ok()??.position);
        let radius = RING * SPREAD * center.distance(lens.eye) / f64::from(lens.rect.height());
        Some(Ring { center, radius, yaw: plant.yaw().into() })
    }

    /// Gives a hand-placed plant new values. `verb` is for undo.
    pub fn replace(&self, document: &mut Document, verb: &str, plant: Plant) -> anyhow::Result<()> {
        let (id, _) = self.placed(document.world()).context("The plant is gone.")?;
        let label = format!("{verb} a plant of {}", self.variety);
        Ok(document.edit(&label, |_, world| world.edit_foliage(|foliage, _| foliage.replace(id, plant)))?)
    }

    /// Deletes a hand-placed plant, and fells a grown one.
    pub fn remove(&self, document: &mut Document) -> anyhow::Result<()> {
        let label = format!("removing a plant of {}", self.variety);
        document.edit(&label, |_, world| {
            match self.placed(world) {
                Some((id, _)) => drop(world.edit_foliage(|foliage, _| foliage.remove(id))),
                None => drop(world.remove_plant(&self.variety, self.id)?),
            }
            Ok(())
        })
    }
}

impl Ring {
    /// The one that turns the plant lies where its mesh's +x points, and the other opposite.
    pub fn handles(&self) -> [(Handle, DVec3); 2] {
        let along = (direction(self.yaw) * self.radius).extend(0.0).xzy();
        [(Handle::Turn, self.center + along), (Handle::Scale, self.center - along)]
    }

    /// The plant after a handle was dragged from one place on the map to another.
    pub fn dragged(&self, plant: Plant, handle: Handle, [from, to]: [DVec2; 2]) -> Plant {
        let [from, to] = [from, to].map(|place| place - self.center.xz());
        match handle {
            Handle::Turn => plant.turned((yaw_of(to) - yaw_of(from)) as f32),
            Handle::Scale => {
                let factor = (to.length() / from.length()) as f32;
                plant.with_scale(plant.scale().map(|scale| (scale * factor).clamp(0.01, 1e3)))
            }
        }
    }
}
