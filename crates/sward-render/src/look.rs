//! What decides how a batch is drawn, whether a runtime grew it or a file held it.

use sward_baked::BakedVariety;
use sward_runtime::Batch;

/// The share of a level's distance that its cross-fade takes, unless a list is told otherwise.
pub const CROSS_FADE: f32 = 0.2;

/// The span of a level that shows at every distance. See `level_share` in `levels.wgsl`.
pub(crate) const WHOLE_SPAN: [f32; 2] = [-1.0, 1e30];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    pub variety: String,
    pub lod: Vec<f32>,
    pub cull: Option<[f32; 2]>,
    pub impostor: Option<f32>,
    pub ground_tint: f32,
}

/// What a plant is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// One of its variety's meshes; 0 is the finest.
    Mesh(usize),
    /// A picture of the finest mesh.
    Impostor,
}

#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub detail: Detail,
    /// Where it starts to come in, and where the next does.
    pub span: [f32; 2],
}

impl Look {
    pub fn of(batch: &Batch) -> Self {
        let variety = batch.variety();
        Self {
            variety: variety.name.clone(),
            lod: variety.lod.clone(),
            cull: batch.cull_distances(),
            impostor: variety.impostor,
            ground_tint: variety.ground_tint,
        }
    }

    /// A file is not checked as a flora is, so its levels are put in order here.
    pub fn of_baked(variety: &BakedVariety) -> Self {
        let distance = |metres: f32| if metres > 0.0 { metres.min(1e20) } else { 0.0 };
        let mut lod: Vec<f32> = variety.lod.iter().copied().map(distance).collect();
        lod.sort_by(f32::total_cmp);
        Self {
            variety: variety.name.clone(),
            lod,
            cull: variety.cull.map(|[start, end]| [start.min(end), end].map(distance)),
            impostor: variety.impostor.map(distance),
            ground_tint: distance(variety.ground_tint).min(1.0),
        }
    }

    /// From near to far, for a variety with so many meshes. There is at least one.
    pub fn levels(&self, meshes: usize) -> Vec<Level> {
        let impostor = self.impostor.unwrap_or(f32::INFINITY);
        let starts = [0.0].into_iter().chain(self.lod.iter().copied()).take(meshes);
        let meshes = starts.take_while(|&start| start < impostor).enumerate();
        let starts = meshes.map(|(lod, start)| (Detail::Mesh(lod), start));
        let mut levels: Vec<Level> = Vec::new();
        for (detail, start) in starts.chain(self.impostor.map(|start| (Detail::Impostor, start))) {
            let mut span = WHOLE_SPAN;
            if let Some(last) = levels.last_mut() {
                (last.span[1], span[0]) = (start, start);
            }
            levels.push(Level { detail, span });
        }
        levels
    }
}

impl Level {
    /// Whether it shows on any plant between two distances. For one distance, it is the twin of `level_share`.
    pub fn shows(&self, [near, far]: [f32; 2], cross_fade: f32) -> bool {
        far > self.span[0] && near <= self.span[1] * (1.0 + cross_fade)
    }
}

/// A share that a host gave, made usable.
pub(crate) fn cross_fade(share: f32) -> f32 {
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}
