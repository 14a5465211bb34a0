//! The scene as it is being edited.

use std::mem;
use std::sync::Arc;

use sward_files::Scene;
use sward_mesh::{Builtin, Mesh};
use sward_runtime::{Flora, FloraError, PlacementSettings, Runtime, RuntimeSettings, Scale, Variety, World};

use super::compare::{same_plants, terrains_differ};
use super::history::{Direction, History, Meshes, Other};

pub struct Document {
    /// Its world is the one being edited.
    pub runtime: Runtime,
    pub meshes: Meshes,
    /// The scene as it was last loaded or saved.
    pub stored: Scene,
    pub history: History,
    /// The revision that `stored` holds, if any does.
    pub stored_revision: Option<u64>,
    /// Whether a reload was undone or redone since the last save, which can leave exclusions that the file lacks.
    pub crossed_a_reload: bool,
    /// The revision that the control being dragged has led to.
    tuning: Option<u64>,
}

impl Document {
    pub fn new(scene: Scene, settings: RuntimeSettings) -> anyhow::Result<Self> {
        let history = History::default();
        Ok(Self {
            runtime: Runtime::new(scene.world.clone(), settings)?,
            meshes: scene.meshes.clone(),
            stored: scene,
            stored_revision: Some(history.revision()),
            history,
            crossed_a_reload: false,
            tuning: None,
        })
    }

    pub fn world(&self) -> &World {
        self.runtime.world()
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.stored_revision != Some(self.history.revision())
    }

    /// What the title and the prompts call it.
    pub fn name(&self) -> String {
        let file = self.stored.path().and_then(|path| path.file_name());
        file.map_or("the built-in scene".into(), |name| name.display().to_string())
    }

    /// Undoes or redoes one step, if there is one.
    pub fn step(&mut self, direction: Direction) -> anyhow::Result<()> {
        self.tuning = None;
        let world = self.runtime.world_mut();
        match self.history.step(direction) {
            None => {}
            Some(Other::Terrain(other)) => {
                let other = mem::replace(other, world.terrain().clone());
                world.edit_terrain(|terrain| terrain.restore(&other))?;
            }
            Some(Other::Foliage) => {
                world.edit_foliage(|foliage, _| match direction {
                    Direction::Undo => foliage.undo(),
                    Direction::Redo => foliage.redo(),
                });
            }
            Some(Other::Flora(other, meshes)) => {
                world.set_flora(mem::replace(other, world.flora().clone()))?;
                mem::swap(meshes, &mut self.meshes);
            }
            Some(Other::World(other, meshes)) => {
                self.crossed_a_reload = true;
                // A clone belongs to no runtime, so this one sees that it has a new world.
                **other = mem::replace(world, (**other).clone());
                mem::swap(meshes, &mut self.meshes);
            }
        }
        Ok(())
    }

    /// Takes the controls' values. All changes until [`Document::end_tuning`] are one step.
    pub fn tune(&mut self, flora: Flora) -> Result<(), FloraError> {
        let before = self.world().flora().clone();
        self.runtime.world_mut().set_flora(flora)?;
        if self.tuning == Some(self.history.revision()) {
            self.history.amend();
        } else {
            self.history.push("the change of settings".into(), Other::Flora(before, self.meshes.clone()));
        }
        self.tuning = Some(self.history.revision());
        Ok(())
    }

    pub fn end_tuning(&mut self) {
        self.tuning = None;
    }

    /// Adds a variety to place by hand, drawn as a built-in plant, and gives its name.
    pub fn add_foliage_variety(&mut self, plant: Builtin) -> Result<String, FloraError> {
        let before = self.world().flora().clone();
        let mut name = format!("placed_{}", plant.name());
        for number in 2.. {
            if before.varieties().all(|variety| variety.name != name) {
                break;
            }
            name = format!("placed_{}_{number}", plant.name());
        }
        let lods: Vec<_> = (0..Builtin::LODS).map(|lod| Arc::new(plant.mesh(lod))).collect();
        let variety = placed_variety(&name, plant).with_bounds(Mesh::bounds_around(&lods));
        self.runtime.world_mut().set_flora(before.clone().with_foliage(variety))?;
        self.history.push(format!("adding {name}"), Other::Flora(before, self.meshes.clone()));
        self.meshes.insert(name.clone(), lods);
        Ok(name)
    }

    /// Puts what was loaded in place of the world, as a step that can be undone, unless the two are the same.
    pub fn reload(&mut self, stored: Scene, world: World, meshes: Meshes, is_stored: bool) {
        if meshes == self.meshes
            && same_plants(&world, self.world())
            && !terrains_differ(world.terrain(), self.world().terrain())
        {
            if is_stored {
                self.stored_revision = Some(self.history.revision());
            } else if stored.meshes != self.stored.meshes || !same_plants(&stored.world, &self.stored.world) {
                // Another terrain in the files would have changed the world, or been a conflict.
                self.stored_revision = None;
            }
            self.stored = stored;
            return;
        }
        let before = Box::new(mem::replace(self.runtime.world_mut(), world));
        self.history.push("the reload".into(), Other::World(before, mem::replace(&mut self.meshes, meshes)));
        self.stored = stored;
        self.stored_revision = is_stored.then_some(self.history.revision());
    }
}

/// Spacing and distances that suit the plant's size.
fn placed_variety(name: &str, plant: Builtin) -> Variety {
    let (spacing, align, lod, cull) = match plant {
        Builtin::Tree => (6.0, 0.0, [110.0, 260.0], 2000.0),
        Builtin::Shrub => (1.8, 0.6, [40.0, 110.0], 600.0),
        _ => (0.4, 0.6, [12.0, 28.0], 120.0),
    };
    let mut placement = PlacementSettings::with_min_distance(spacing);
    placement.scale = Scale::Uniform([0.8, 1.3]);
    placement.align = align;
    let mut variety = Variety::new(name).with_placement(placement).with_cull(0.75 * cull, cull);
    variety.lod = lod.into();
    variety
}
