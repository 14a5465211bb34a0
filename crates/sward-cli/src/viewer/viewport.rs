//! The picture: ticks the runtime, and has the stage draw into a texture that egui shows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eframe::egui::{Color32, Rect, TextureId, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use glam::DVec2;
use sward_files::{Scene, tint_of};
use sward_mesh::Mesh;
use sward_runtime::{Event, Gpu};

use super::document::Document;
use super::mask_view::{self, MaskView};
use crate::stage::{Overlay, Quality, Shot, Stage, footprint};

/// Seconds for which nothing must change before a draft is drawn again in full.
const DRAFT_REST: f64 = 0.4;

/// What a slow adapter can do without.
#[derive(Clone, Copy, PartialEq)]
pub struct Effects {
    pub wind: bool,
    pub shadows: bool,
    pub smooth_edges: bool,
    /// Whether a picture that is changing is drawn at half the size, and not at all while input is waiting.
    pub draft: bool,
}

impl Effects {
    fn quality(self) -> Quality {
        Quality { samples: if self.smooth_edges { 4 } else { 1 }, shadow_size: self.shadows.then_some(2048) }
    }
}

/// All but the plants that decides a picture. While it stays the same, the last picture serves.
#[derive(PartialEq)]
struct Drawn {
    shot: Shot,
    size: [u32; 2],
    revision: u64,
    effects: Effects,
}

/// What the stage was given of a scene.
struct Staged {
    meshes: BTreeMap<String, Vec<Arc<Mesh>>>,
    /// Each variety's name, and the colour that its meshes are multiplied by.
    tints: Vec<(String, Option<[f32; 3]>)>,
    /// It decides the fog.
    footprint: Option<[DVec2; 2]>,
}

impl Staged {
    fn new(document: &Document) -> Self {
        let world = document.world();
        let tints =
            world.flora().varieties().map(|variety| (variety.name.clone(), tint_of(variety))).collect();
        Self { meshes: document.editor.meshes.clone(), tints, footprint: footprint(world.terrain()) }
    }

    fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|staged| staged.meshes.values().flatten().map(Arc::as_ptr));
        ours.eq(theirs) && self.tints == other.tints && self.footprint == other.footprint
    }
}

pub struct Viewport {
    pub effects: Effects,
    pub stage: Stage,
    /// The effects that the stage was made for.
    staged_effects: Effects,
    staged: Option<Staged>,
    /// The version of the mask that it holds.
    staged_mask: Option<u64>,
    gpu: Gpu,
    egui: RenderState,
    texture: Option<TextureId>,
    drawn: Option<Drawn>,
    /// When the picture was drawn, if it is a draft.
    drafted: Option<f64>,
}

impl Viewport {
    pub fn new(egui: &RenderState, gpu: &Gpu, is_software: bool) -> anyhow::Result<Self> {
        let fast = !is_software;
        let effects = Effects { wind: fast, shadows: fast, smooth_edges: fast, draft: !fast };
        Ok(Self {
            effects,
            stage: Stage::new(gpu, effects.quality())?,
            staged_effects: effects,
            staged: None,
            staged_mask: None,
            gpu: gpu.clone(),
            egui: egui.clone(),
            texture: None,
            drawn: None,
            drafted: None,
        })
    }

    /// Leaves some varieties out, and lays a mask over the ground.
    pub fn dress(&mut self, hidden: BTreeSet<String>, mask: &MaskView) {
        if self.stage.hidden != hidden {
            self.stage.hidden = hidden;
            self.drawn = None;
        }
        if self.staged_mask.replace(mask.version) != self.staged_mask {
            let overlay = mask.picture.as_ref().map(|picture| Overlay {
                area: picture.area,
                size: picture.size.map(|side| side as u32),
                values: &picture.values,
                color: mask_view::COLOR,
            });
            self.stage.set_overlay(overlay.as_ref());
            self.drawn = None;
        }
    }

    /// Ticks the runtime, and brings the stage up to date with the document.
    pub fn update(&mut self, document: &mut Document, shot: &Shot) -> anyhow::Result<()> {
        let mut outcome = self.restage(document);
        for event in document.runtime.tick(&[shot.eye.into()])? {
            self.drawn = None;
            self.stage.plants.apply(&event);
            let problem = match event {
                Event::Failed { variety, error, .. } => format!("Cannot grow {variety}: {error}"),
                Event::GpuLost { reason, .. } => {
                    format!("The CPU draws the grass maps from now on: {reason}")
                }
                _ => continue,
            };
            outcome = Err(anyhow::Error::msg(problem));
        }
        outcome
    }

    fn restage(&mut self, document: &Document) -> anyhow::Result<()> {
        let staged = std::mem::replace(&mut self.staged_effects, self.effects);
        if (staged.shadows, staged.smooth_edges) != (self.effects.shadows, self.effects.smooth_edges) {
            self.stage = Stage::new(&self.gpu, self.effects.quality())?;
            document.runtime.batches().for_each(|batch| self.stage.plants.insert(batch));
            self.staged = None;
            self.staged_mask = None;
        }
        let wanted = Staged::new(document);
        let mut outcome = Ok(());
        if !self.staged.as_ref().is_some_and(|staged| staged.is_like(&wanted)) {
            outcome = self.stage.set_scene(&Scene::new(document.world().clone(), wanted.meshes.clone()));
            self.staged = Some(wanted);
        }
        self.stage.colors.clone_from(&document.editor.colors);
        outcome
    }

    /// `is_hurried` says that input is waiting for the next frames.
    pub fn show(&mut self, ui: &Ui, rect: Rect, document: &Document, shot: &Shot, is_hurried: bool) {
        let size =
            [rect.width(), rect.height()].map(|points| (points * ui.pixels_per_point()).round() as u32);
        let wanted = Some(Drawn { shot: *shot, size, revision: document.revision(), effects: self.effects });
        if self.effects.wind {
            self.stage.environment.time += f64::from(ui.input(|input| input.stable_dt.min(0.1)));
            ui.ctx().request_repaint();
        }
        let (now, is_held) = ui.input(|input| (input.time, input.pointer.any_down()));
        let changed = self.effects.wind || self.drawn != wanted;
        let has_rested = self.drafted.is_some_and(|time| now - time >= DRAFT_REST && !is_held);
        if (changed || has_rested) && !(is_hurried && self.effects.draft) {
            self.drawn = wanted;
            self.drafted = (changed && self.effects.draft).then_some(now);
            let size = if self.drafted.is_some() { size.map(|side| side.div_ceil(2)) } else { size };
            let picture = self.stage.draw(document.world(), shot, size);
            let mut renderer = self.egui.renderer.write();
            let device = &self.egui.device;
            let filter = wgpu::FilterMode::Linear;
            match self.texture {
                Some(id) => renderer.update_egui_texture_from_wgpu_texture(device, picture, filter, id),
                None => self.texture = Some(renderer.register_native_texture(device, picture, filter)),
            }
        }
        if let Some(texture) = self.texture {
            ui.painter().image(
                texture,
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }
}
