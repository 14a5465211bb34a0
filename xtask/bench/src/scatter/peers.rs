//! Published crates on the same workload.

use super::suite::Suite;
use super::workload::{Component, QUADS, SAMPLES, Workload};
use super::{plain, trees};
use anyhow::Result;
use map_scatter::prelude::*;
use obvhs::{BvhBuildParams, aabb::Aabb, bvh2::builder::build_bvh2};
use rand09::{SeedableRng, rngs::SmallRng};
use std::hint::black_box;

/// The peers take seconds over the whole terrain, and their cost for each plant does not depend on its size.
const COMPONENTS: usize = 8;

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    let components = || workload.components.iter().take(COMPONENTS);
    suite.add("map_scatter_positions_only", "less work than ours: no heights, transforms or tree", || {
        Ok(move |_: &mut _| Ok(components().map(|component| place(component, workload.density)).sum()))
    })?;
    suite.add("obvhs_tree_only", "no scatter, but more tree than culling needs: small leaves", || {
        let boxes_of = |component| -> Vec<_> {
            let mut plants = Vec::new();
            plain::scatter(component, workload.density, &mut plants);
            plants
                .iter()
                .map(|plant| trees::bounds(plant.w_axis.truncate().into()))
                .map(|[min, max]| Aabb::new(min.into(), max.into()))
                .collect()
        };
        let boxes: Vec<_> = components().map(boxes_of).collect();
        Ok(move |_: &mut _| {
            for boxes in &boxes {
                black_box(build_bvh2(boxes, BvhBuildParams::fastest_build(), &mut Default::default()));
            }
            Ok(boxes.iter().map(Vec::len).sum())
        })
    })
}

/// A component's mask, read at the nearest sample. map_scatter's domain is centred on zero.
struct NearestMask(Vec<u8>);

impl Texture for NearestMask {
    fn sample(&self, _: TextureChannel, point: glam030::Vec2) -> f32 {
        let [x, z] = point.to_array().map(|metres| ((metres + SAMPLES as f32 / 2.0) as usize).min(QUADS));
        f32::from(self.0[z * SAMPLES + x]) / 255.0
    }
}

fn place(component: &Component, density: f64) -> usize {
    let mut textures = TextureRegistry::new();
    textures.register("mask", NearestMask(component.mask.clone()));
    let mut fields = FieldGraphSpec::default();
    fields.add_with_semantics(
        "chance",
        NodeSpec::texture("mask", TextureChannel::R),
        FieldSemantics::Probability,
    );
    let grid = JitterGridSampling::new(1.0, density.sqrt().recip() as f32);
    let plan = Plan::new().with_layer(Layer::new_with("meadow", vec![Kind::new("tuft", fields)], grid));

    let side = QUADS as f32;
    let config = RunConfig::new([side; 2].into()).with_chunk_extent(side / 2.0).with_raster_cell_size(1.0);
    let programs = FieldProgramCache::new();
    ScatterRunner::new(config, &textures, &programs)
        .run(&plan, &mut SmallRng::seed_from_u64(0))
        .placements
        .len()
}
