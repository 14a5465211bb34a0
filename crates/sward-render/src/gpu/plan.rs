//! The CPU's part of a view: which batches the compute pass looks at, and where it puts their plants.
//!
//! Every level gets room for all the plants of every branch of a batch whose box reaches into it, so no buffer can overflow. When
//! that is more than a buffer holds, the rest goes on another *sheet*, which has a buffer and bins of its own.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, DVec4};
use sward_runtime::View;

use super::Outline;
use crate::Counters;
use crate::index::{Bounds, Entry, Group, distances};
use crate::look::{Level, Look};

/// `Job` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Job {
    origin: [f32; 3],
    pub end: u32,
    to_slot: u32,
    first_bin: u32,
    bins: u32,
    padding: u32,
}

/// One level of one look on one sheet.
pub struct Bin {
    pub look: Arc<Look>,
    pub outline: Outline,
    pub level: Level,
    pub sheet: usize,
    pub slots: Range<u32>,
}

#[derive(Default)]
pub struct Sheet {
    pub slots: u32,
    /// For each page of the renderer's pool.
    pub jobs: Vec<Vec<Job>>,
}

#[derive(Default)]
pub struct Plan {
    pub sheets: Vec<Sheet>,
    pub bins: Vec<Bin>,
    /// What the CPU knows of them.
    pub counters: Counters,
}

/// Decides boxes for one view.
pub struct Sight {
    pub eye: DVec3,
    /// From the eye. Each has a unit normal, or none if it keeps everything.
    pub planes: [DVec4; 6],
    pub scale: f32,
    pub cross_fade: f32,
    /// The most metres by which a plant bends out of its box.
    margin: f64,
}

/// What a view makes of a box that it sees.
#[derive(Clone)]
struct Seen {
    levels: Range<usize>,
    /// Whether all that is inside the box is seen in just the same way.
    is_whole: bool,
}

impl Plan {
    /// A sheet has up to `capacity` slots.
    pub fn new<'a>(
        groups: impl Iterator<Item = (&'a Group, Option<Outline>)>,
        sight: &Sight,
        capacity: u32,
    ) -> Self {
        let mut plan = Self { sheets: vec![Sheet::default()], ..Self::default() };
        for (group, outline) in groups {
            plan.add_group(group, outline, sight, capacity);
        }
        let mut taken = vec![0; plan.sheets.len()];
        for Bin { sheet, slots, .. } in &mut plan.bins {
            *slots = taken[*sheet]..taken[*sheet] + slots.end;
            taken[*sheet] = slots.end;
        }
        plan
    }

    fn add_group(
        &mut self,
        Group { look, cells }: &Group,
        outline: Option<Outline>,
        sight: &Sight,
        capacity: u32,
    ) {
        let levels = look.levels(outline.map_or(1, |outline| outline.lods));
        let mut first_bin = None;
        let mut last_batch = None;
        for cell in cells.values() {
            let Some(all) = sight.see(cell.bounds, look, &levels) else { continue };
            for entry in &cell.entries {
                let seen =
                    if all.is_whole { Some(all.clone()) } else { sight.see(entry.bounds, look, &levels) };
                let Some(Seen { levels: shown, .. }) = seen else { continue };
                let Some(outline) = outline else {
                    self.counters.without_mesh += entry.span.slots.len();
                    continue;
                };
                self.counters.batches += usize::from(last_batch.replace(entry.batch) != Some(entry.batch));
                let mut slots = entry.span.slots.clone();
                while !slots.is_empty() {
                    let free = capacity.saturating_sub(self.sheet().slots);
                    let count = (slots.len() as u32).min(free / shown.len() as u32);
                    if count == 0 && self.sheet().slots > 0 {
                        self.sheets.push(Sheet::default());
                        first_bin = None;
                        continue;
                    }
                    let first = *first_bin.get_or_insert_with(|| self.add_bins(look, outline, &levels));
                    let piece = slots.start..slots.start + count.max(1);
                    slots.start = piece.end;
                    self.add_job(entry, sight.eye, piece, first + shown.start..first + shown.end);
                }
            }
        }
    }

    fn sheet(&mut self) -> &mut Sheet {
        self.sheets.last_mut().expect("a plan starts with a sheet")
    }

    /// Gives the index of the first.
    fn add_bins(&mut self, look: &Arc<Look>, outline: Outline, levels: &[Level]) -> usize {
        let sheet = self.sheets.len() - 1;
        self.bins.extend(levels.iter().map(|&level| Bin {
            look: look.clone(),
            outline,
            level,
            sheet,
            slots: 0..0,
        }));
        self.bins.len() - levels.len()
    }

    fn add_job(&mut self, entry: &Entry, eye: DVec3, slots: Range<u32>, bins: Range<usize>) {
        let count = slots.len() as u32;
        self.bins[bins.clone()].iter_mut().for_each(|bin| bin.slots.end += count);
        let sheet = self.sheet();
        sheet.slots += count * bins.len() as u32;
        if sheet.jobs.len() <= entry.span.page {
            sheet.jobs.resize(entry.span.page + 1, Vec::new());
        }
        let jobs = &mut sheet.jobs[entry.span.page];
        let first_thread = jobs.last().map_or(0, |job| job.end);
        jobs.push(Job {
            // The subtraction is in f64. Only its small result goes to the GPU.
            origin: (entry.origin - eye).as_vec3().into(),
            end: first_thread + count,
            to_slot: slots.start.wrapping_sub(first_thread),
            first_bin: bins.start as u32,
            bins: bins.len() as u32,
            padding: 0,
        });
    }
}

impl Sight {
    pub fn new(view: &View<'_>, margin: f64, cross_fade: f32) -> Self {
        let eye = DVec3::from(view.eye());
        let from_eye = |plane: &[f64; 4]| {
            let plane = DVec4::from(*plane);
            let moved = plane.with_w(plane.dot(eye.extend(1.0))) / plane.truncate().length();
            moved.is_finite().then_some(moved)
        };
        let planes = std::array::from_fn(|index| view.planes().get(index).and_then(from_eye));
        let scale = view.distance_scale().min(1e12) as f32;
        Self { eye, planes: planes.map(|plane| plane.unwrap_or(DVec4::W)), scale, cross_fade, margin }
    }

    fn see(&self, [min, max]: Bounds, look: &Look, levels: &[Level]) -> Option<Seen> {
        let (min, max) = (min - self.eye, max - self.eye);
        let [near, far] = distances([min, max], self.scale);
        let gone = look.cull.map_or(f32::INFINITY, |[_, end]| end);
        if near >= gone {
            return None;
        }
        let (center, half_size) = (min.midpoint(max).extend(1.0), (max - min) / 2.0);
        let mut is_whole = far < gone;
        for plane in &self.planes {
            let (inside, reach) = (plane.dot(center) + self.margin, plane.truncate().abs().dot(half_size));
            if inside < -reach {
                return None;
            }
            is_whole &= inside >= reach;
        }
        let shows = |level: &Level| level.shows([near, far.min(gone)], self.cross_fade);
        let levels = levels.iter().position(shows)?..levels.iter().rposition(shows)? + 1;
        Some(Seen { is_whole: is_whole && levels.len() == 1, levels })
    }
}
