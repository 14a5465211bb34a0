//! Works out a layer or a mask over the whole terrain, to lay it on the ground as a colour.
//!
//! A thread takes the tiles in turn, the nearest first, so the ground in view follows each keystroke on any terrain.

use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use glam::DVec2;
use sward_files::ScenePart;
use sward_runtime::grassmap::{GrassMap, Mask};
use sward_runtime::{Flora, Rect, Terrain, World};

use super::document::Document;

/// Linear, with the opacity at a full mask.
pub const COLOR: [f32; 4] = [1.0, 0.05, 0.6, 0.75];
/// A picture has at most so many pixels a side. A larger terrain has a pixel for every few samples.
const MOST_PIXELS: usize = 2049;

#[derive(Default)]
pub struct MaskView {
    /// A layer, a named mask or a grass type.
    pub shown: Option<ScenePart>,
    pub picture: Option<Picture>,
    /// Counts the changes to the picture.
    pub version: u64,
    source: Option<Source>,
    /// The tiles whose pixels are out of date.
    dirty: BTreeSet<[i32; 2]>,
    /// Dropping it stops the thread.
    drawn: Option<Receiver<GrassMap>>,
}

/// All that decides the picture.
struct Source {
    part: ScenePart,
    revision: u64,
    terrain: Terrain,
    rules: Flora,
}

pub struct Picture {
    /// Where its first and last pixel lie.
    pub area: [DVec2; 2],
    pub size: [usize; 2],
    pub values: Vec<u8>,
    /// The layer sample of its first pixel.
    first: [i32; 2],
    /// Layer samples from one pixel to the next.
    step: usize,
}

fn mask_of(world: &World, part: &ScenePart) -> Option<Mask> {
    match part {
        ScenePart::Grass(name) => world.grass_mask(name),
        _ => world.named_mask(part.name()?),
    }
}

impl MaskView {
    pub fn is_busy(&self) -> bool {
        self.drawn.is_some()
    }

    /// Takes in what has been drawn, and starts again on what the document has changed since.
    pub fn update(&mut self, document: &Document, near: DVec2) {
        let world = document.world();
        self.receive();
        let Some(part) = self.shown.clone().filter(|part| part.is_in(world)) else {
            let version = self.version + u64::from(self.picture.is_some());
            return *self = Self { version, ..Self::default() };
        };
        if self
            .source
            .as_ref()
            .is_some_and(|source| source.part == part && source.revision == document.revision())
        {
            return;
        }
        let mut rules = world.flora().clone();
        rules.foliage.clear();
        rules.grass.retain(|grass| part == ScenePart::Grass(grass.name.clone()));
        rules.grass.iter_mut().for_each(|grass| grass.varieties.clear());
        let terrain = world.terrain();
        let Some((mask, extent)) = mask_of(world, &part).zip(terrain.extent()) else { return };

        let source = Source { part, revision: document.revision(), terrain: terrain.clone(), rules };
        let old = self.source.take().filter(|old| old.terrain.extent() == Some(extent));
        let change = old.and_then(|mut old| Some((old.terrain.restore(terrain).ok()?, old)));
        let changed = match change {
            Some((change, old)) if old.part == source.part && old.rules == source.rules => {
                if change.is_empty() { Rect::EMPTY } else { change.quads().grown(mask.margin() as i32 + 1) }
            }
            Some(_) => extent,
            None => {
                self.picture = Some(Picture::new(terrain, extent));
                self.dirty.clear();
                extent
            }
        };
        if !changed.is_empty() {
            self.dirty.extend(terrain.tiles_over(changed).map(|tile| tile.index()));
            self.start(&source, near);
        }
        self.source = Some(source);
    }

    fn start(&mut self, Source { part, terrain, rules, .. }: &Source, near: DVec2) {
        let mut tiles: Vec<Rect> =
            self.dirty.iter().filter_map(|&index| Some(terrain.get_tile(index)?.rect())).collect();
        let distance = |tile: &Rect| {
            let [min, max] =
                [tile.min, tile.max].map(|sample| DVec2::from(terrain.layout().sample_position(sample)));
            near.distance(min.midpoint(max))
        };
        tiles.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let (sender, receiver) = mpsc::sync_channel(256);
        self.drawn = Some(receiver);
        let (part, terrain, rules) = (part.clone(), terrain.clone(), rules.clone());
        std::thread::spawn(move || {
            let world = World::new(terrain, rules).ok()?;
            let masks = [mask_of(&world, &part)?];
            tiles.into_iter().try_for_each(|tile| sender.send(world.draw_masks(&masks, tile).ok()?).ok())
        });
    }

    fn receive(&mut self) {
        let (Some(drawn), Some(picture), Some(source)) = (&self.drawn, &mut self.picture, &self.source)
        else {
            return;
        };
        loop {
            match drawn.try_recv() {
                Ok(map) => {
                    picture.take(&map);
                    self.dirty.remove(&source.terrain.layout().tile_of(map.rect().min));
                    self.version += 1;
                }
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => return self.drawn = None,
            }
        }
    }
}

impl Picture {
    fn new(terrain: &Terrain, extent: Rect) -> Self {
        let settings = terrain.layout().settings();
        let samples = extent.samples(settings.detail);
        let step = (samples[0].max(samples[1]) - 1).div_ceil(MOST_PIXELS - 1);
        let size = samples.map(|side| (side - 1) / step + 1);
        let min = DVec2::from(terrain.layout().sample_position(extent.min));
        let pixel = DVec2::from(settings.spacing) * step as f64 / f64::from(settings.detail);
        Self {
            area: [min, min + pixel * DVec2::from(size.map(|side| (side - 1) as f64))],
            size,
            values: vec![0; size[0] * size[1]],
            first: extent.min.map(|sample| sample * settings.detail as i32),
            step,
        }
    }

    fn take(&mut self, map: &GrassMap) {
        let [width, _] = map.rect().samples(map.detail());
        let [left, top] =
            [0, 1].map(|axis| (map.rect().min[axis] * map.detail() as i32 - self.first[axis]) as usize);
        let is_kept = |(sample, _): &(usize, _)| sample.is_multiple_of(self.step);
        for (z, row) in (top..).zip(map.mask(0).chunks_exact(width)).filter(is_kept) {
            for (x, &value) in (left..).zip(row).filter(|(x, _)| x.is_multiple_of(self.step)) {
                self.values[z / self.step * self.size[0] + x / self.step] = value;
            }
        }
    }

    /// From 0 to 1, at the pixel nearest to a place.
    pub fn at(&self, place: DVec2) -> f32 {
        let [min, max] = self.area;
        let share = ((place - min) / (max - min)).clamp(DVec2::ZERO, DVec2::ONE);
        let [x, z] = [0, 1].map(|axis| (share[axis] * (self.size[axis] - 1) as f64).round() as usize);
        f32::from(self.values[z * self.size[0] + x]) / 255.0
    }
}
