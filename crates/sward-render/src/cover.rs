//! What a host's ground needs to look like the plants that have faded out over it.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec3};
use sward_mesh::Silhouette;
use sward_runtime::grassmap::Mask;
use sward_runtime::grassmap::cpu::Probe;
use sward_runtime::{
    Exclusion, ExclusionId, Flora, Limits, Path, Region, Sampler, Scale, Terrain, Variety, World,
};

use crate::Renderer;
use crate::meshes::wrap;

/// How one variety looks from afar where it grows at its thickest. It is `Cover` in [`COVER_WGSL`](crate::COVER_WGSL).
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[non_exhaustive]
pub struct Cover {
    /// From the side, from 30° above and from straight above: the plants' mean linear colour, and then their area for
    /// each square metre of the map.
    pub views: [[f32; 4]; 3],
    /// What the colour of their tops has over the mean.
    pub rise: [f32; 3],
    /// In metres.
    pub height: f32,
    /// How far their mean normal points up, and how far towards the viewer.
    pub normal: [f32; 2],
    /// Where the first of them is gone, and where the last is. Scale them if the runtime's quality setting does.
    pub cull: [f32; 2],
    /// What `frame_shade` takes.
    pub wrap: f32,
    /// The variety's `align`.
    pub alignment: f32,
    /// The variety's `ground_tint`.
    pub ground_tint: f32,
    /// The mean luminance of its mesh.
    pub brightness: f32,
}

/// What decides how much of a variety grows at a place.
#[derive(Clone, PartialEq)]
struct Rules {
    variety: String,
    /// Among the masks.
    mask: usize,
    mask_range: [f32; 2],
    scale_by_mask: f32,
    slope: Limits,
    altitude: Limits,
}

/// The varieties of a world that fade out with distance, as the ground under them should show them.
///
/// It leaves out those that are placed by hand, follow a path or grow `near` others, and takes no account of `avoid`.
#[derive(Clone)]
pub struct GroundCover {
    covers: Vec<Cover>,
    rules: Vec<Rules>,
    masks: Vec<Mask>,
    /// Each with the indices of the covers that it keeps out.
    exclusions: BTreeMap<ExclusionId, (Exclusion, Vec<usize>)>,
    paths: BTreeMap<String, Path>,
}

impl GroundCover {
    /// The most covers. Of a flora with more, those that hide the most ground are taken.
    pub const MAX_COVERS: usize = 64;

    /// Takes the varieties that have meshes in the renderer. A mesh is measured only once, so this is cheap enough for
    /// every frame.
    pub fn new(renderer: &Renderer, world: &World) -> Self {
        let flora = world.flora();
        let (mut masks, mut all) = (Vec::new(), Vec::new());
        for grass in &flora.grass {
            let cover = |variety| Some((variety, cover_of(renderer, flora, variety)?));
            let covers: Vec<(&Variety, Cover)> = grass.varieties.iter().filter_map(cover).collect();
            if let Some(mask) = world.grass_mask(&grass.name).filter(|_| !covers.is_empty()) {
                all.extend(
                    covers.into_iter().map(|(variety, cover)| (cover, Rules::of(variety, masks.len()))),
                );
                masks.push(mask);
            }
        }
        if all.len() > Self::MAX_COVERS {
            all.sort_by(|(a, _), (b, _)| b.views[1][3].total_cmp(&a.views[1][3]));
            all.truncate(Self::MAX_COVERS);
        }
        all.sort_by(|(a, _), (b, _)| b.height.total_cmp(&a.height));
        let (covers, rules): (Vec<Cover>, Vec<Rules>) = all.into_iter().unzip();
        let exclusions = world.exclusions().map(|(id, exclusion, names)| {
            let is_kept_out =
                |&index: &usize| names.is_empty() || names.contains(&rules[index].variety.as_str());
            (id, (exclusion.clone(), (0..rules.len()).filter(is_kept_out).collect()))
        });
        Self { exclusions: exclusions.collect(), covers, rules, masks, paths: flora.paths.clone() }
    }

    /// The covers in the order that `cover_add` takes them, which is the tallest first, each with its variety's name.
    pub fn covers(&self) -> impl ExactSizeIterator<Item = (&str, Cover)> {
        self.rules.iter().zip(&self.covers).map(|(rules, cover)| (rules.variety.as_str(), *cover))
    }

    /// For each cover, its weight at each of some places, from 0 to 1. The places are world x and z, and should lie close
    /// together. `world` must be the one that this was made from.
    pub fn weights(&self, world: &World, places: &[[f64; 2]]) -> Vec<Vec<f32>> {
        let terrain = world.terrain();
        let masks: Vec<Vec<f32>> = self.masks.iter().map(|mask| mask_at(world, mask, places)).collect();
        let mut lands = vec![None; places.len()];
        let mut weights = Vec::new();
        for rules in &self.rules {
            let is_limited = rules.slope != Limits::default() || rules.altitude != Limits::default();
            let places = places.iter().zip(&masks[rules.mask]).zip(&mut lands);
            let own = places.map(|((&place, &mask), land)| {
                let weight = rules.weight(mask);
                if weight == 0.0 || !is_limited {
                    return weight;
                }
                let [slope, altitude] = *land.get_or_insert_with(|| land_at(terrain, place));
                weight * inside(rules.slope, slope) * inside(rules.altitude, altitude)
            });
            weights.push(own.collect::<Vec<f32>>());
        }
        let (min, max) = bounds(places);
        for (exclusion, covers) in self.exclusions.values() {
            if !covers.is_empty() && exclusion.touches([min.into(), max.into()]) {
                let mut left = vec![1.0; places.len()];
                exclusion.thin(places, &mut left);
                for &cover in covers {
                    weights[cover].iter_mut().zip(&left).for_each(|(weight, left)| *weight *= left);
                }
            }
        }
        weights
    }

    /// The quads around an edit of the terrain in which weights can change.
    pub fn margin(&self) -> u32 {
        self.masks.iter().map(Mask::margin).max().unwrap_or(0)
    }

    /// Where the weights may differ from those of an earlier one on the same terrain. `None` is everywhere.
    pub fn changes_since(&self, earlier: &Self) -> Option<Vec<Region>> {
        if (&self.rules, &self.masks) != (&earlier.rules, &earlier.masks) {
            return None;
        }
        let mut regions = Vec::new();
        for (own, other) in [(self, earlier), (earlier, self)] {
            let exclusions =
                own.exclusions.iter().filter(|&(id, held)| other.exclusions.get(id) != Some(held));
            regions.extend(exclusions.map(|(_, (it, _))| Region::new(it.area()[0], it.area()[1])));
            for (name, path) in own.paths.iter().filter(|&(name, path)| other.paths.get(name) != Some(path)) {
                let reach = own.masks.iter().filter_map(|mask| mask.reach_from_path(name)).reduce(f64::max);
                let (min, max) = bounds(&path.outline().ok()?);
                regions.extend(reach.map(|reach| Region::new((min - reach).into(), (max + reach).into())));
            }
        }
        Some(regions)
    }
}

impl Rules {
    fn of(Variety { name, placement, .. }: &Variety, mask: usize) -> Self {
        let mut slope = placement.slope;
        // These limits keep nothing out, and so have no fade.
        slope.min = if slope.min <= 0.0 { f64::NEG_INFINITY } else { slope.min };
        slope.max = if slope.max >= 90.0 { f64::INFINITY } else { slope.max };
        let (mask_range, scale_by_mask) = (placement.mask_range, placement.scale_by_mask);
        Self { variety: name.clone(), mask, mask_range, scale_by_mask, slope, altitude: placement.altitude }
    }

    /// The mask thins the plants, and shrinks each both ways.
    fn weight(&self, mask: f32) -> f32 {
        let scale = 1.0 - self.scale_by_mask * (1.0 - mask);
        if (self.mask_range[0]..=self.mask_range[1]).contains(&mask) { mask * scale * scale } else { 0.0 }
    }
}

fn cover_of(renderer: &Renderer, flora: &Flora, variety: &Variety) -> Option<Cover> {
    let placement = &variety.placement;
    let [start, end] =
        variety.cull.filter(|_| variety.near.is_empty() && placement.sampler != Sampler::Path)?;
    let meshes = renderer.meshes.get(&variety.name)?;
    let is_impostor = variety.impostor.is_some_and(|distance| distance <= start);
    let lod = if is_impostor { 0 } else { variety.lod.iter().filter(|&&distance| distance <= start).count() };
    let Silhouette { areas, colors, brightness, rise, height, normal, double_sided, .. } =
        *meshes.silhouette(lod.min(meshes.lods.len() - 1));

    let [x, y, z] = placement.scale.ranges().map(|[least, most]| least.midpoint(most));
    let width = x.midpoint(z);
    // One draw for all the axes makes the mean of a square more than the square of the mean.
    let spread =
        if let Scale::Uniform([least, most]) = placement.scale { (most - least).powi(2) / 12.0 } else { 0.0 };
    let scales = [width * y, width * (0.75 * y + 0.25 * width), x * z].map(|area| area + spread);
    let density = placement.points_per_square_metre() as f32 * placement.amount * share_of(flora, variety);
    Some(Cover {
        views: [0, 1, 2]
            .map(|view| Vec3::from(colors[view]).extend(areas[view] * scales[view] * density).into()),
        rise,
        height: (height * y).max(1e-3),
        normal,
        // `amount` has taken the ranks that would go first.
        cull: [end - (end - start) * placement.amount, end],
        wrap: wrap(double_sided),
        alignment: placement.align,
        ground_tint: variety.ground_tint,
        brightness: brightness.max(1e-4),
    })
}

/// The variety's part of its lattice.
fn share_of(flora: &Flora, variety: &Variety) -> f32 {
    let grown = flora.grass.iter().flat_map(|grass| &grass.varieties);
    let sharers = grown.filter(|other| other.lattice_name() == variety.lattice_name());
    let total: f32 = sharers.map(|other| other.share).sum();
    variety.share / total.max(f32::MIN_POSITIVE)
}

/// From 0 to 1, and bilinear.
fn mask_at(world: &World, mask: &Mask, places: &[[f64; 2]]) -> Vec<f32> {
    let terrain = world.terrain();
    let settings = terrain.layout().settings();
    let probe = Probe::within(&world.surroundings(), terrain, mask);
    let (Ok(probe), Some(extent)) = (probe, terrain.extent()) else { return vec![0.0; places.len()] };
    let detail = f64::from(settings.detail);
    let origin = DVec2::new(settings.origin[0], settings.origin[2]);
    let [first, last] = [extent.min, extent.max].map(|quad| DVec2::from(quad.map(f64::from)) * detail);
    let in_samples =
        |&place: &[f64; 2]| (DVec2::from(place) - origin) / DVec2::from(settings.spacing) * detail;
    let samples = || places.iter().map(in_samples).map(|sample| sample.clamp(first, last - 1e-3));
    let squares: Vec<[i32; 2]> = samples().map(|sample| sample.floor().as_ivec2().into()).collect();
    let mut corners = vec![[0; 4]; places.len()];
    probe.masks(&squares, &mut corners);
    let bilinear = |(sample, corners): (DVec2, [u8; 4])| {
        let [u, v] = (sample - sample.floor()).as_vec2().into();
        let [a, b, c, d] = corners.map(f32::from);
        let [near, far] = [a + (b - a) * u, c + (d - c) * u];
        (near + (far - near) * v) / 255.0
    };
    samples().zip(corners).map(bilinear).collect()
}

/// The slope in degrees, and the height.
fn land_at(terrain: &Terrain, [x, z]: [f64; 2]) -> [f64; 2] {
    let slope = terrain.normal_at(x, z).map_or(0.0, |normal| normal[1].min(1.0).acos().to_degrees());
    [slope, terrain.height_at(x, z).unwrap_or(0.0)]
}

/// The share of the plants that limits let through.
fn inside(limits: Limits, value: f64) -> f32 {
    (((value - limits.min).min(limits.max - value) + 1e-9) / limits.fade.max(1e-9)).clamp(0.0, 1.0) as f32
}

fn bounds(places: &[[f64; 2]]) -> (DVec2, DVec2) {
    places.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &at| (min.min(at.into()), max.max(at.into())))
}
