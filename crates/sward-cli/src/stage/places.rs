//! Finds where plants are likely, without growing any.

use glam::DVec2;
use sward_runtime::grassmap::cpu::{self, Surroundings};
use sward_runtime::grassmap::{GrassMap, Mask};
use sward_runtime::{Limits, Sampler, World};

/// A finer search follows only if the coarser finds nothing.
const PROBES: [u32; 2] = [2_000, 100_000];

pub struct Place {
    pub at: DVec2,
    /// The sum, over the varieties, of the root of the share that grows here. Roots favour a mix.
    pub richness: f64,
    /// Metres within which to expect a few dozen plants.
    pub reach: f64,
}

/// Points spread evenly over a box, in no rows that a terrain's patterns could line up with.
pub fn probes([min, max]: [DVec2; 2], count: u32) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |index| {
        let along = f64::from(index) + 0.5;
        min + (max - min) * DVec2::new((along * 0.618_033_988_749_895).fract(), along / f64::from(count))
    })
}

/// Reads a world's masks and limits at single points.
pub struct Survey<'a> {
    world: &'a World,
    surroundings: Surroundings,
    masks: Vec<Mask>,
    map: GrassMap,
}

impl<'a> Survey<'a> {
    pub fn new(world: &'a World) -> Option<Self> {
        let masks =
            world.flora().grass.iter().map(|grass| world.grass_mask(&grass.name)).collect::<Option<_>>()?;
        Some(Self { world, surroundings: world.surroundings(), masks, map: GrassMap::default() })
    }

    /// Places where the rules let something grow, or failing that, where something was placed by hand or a path runs.
    pub fn places(&mut self, whole: [DVec2; 2]) -> Vec<Place> {
        for count in PROBES {
            let found: Vec<Place> = probes(whole, count).filter_map(|at| self.place(at)).collect();
            if !found.is_empty() {
                return found;
            }
        }
        let placed = self.world.foliage().iter().map(|(.., plant)| plant.position());
        let on_paths = self.world.flora().paths.values().flat_map(|path| path.points.iter().copied());
        let spots = placed.chain(on_paths).take(PROBES[0] as usize);
        spots.map(|at| Place { at: at.into(), richness: 1.0, reach: 1.0 }).collect()
    }

    /// `None` where nothing can grow.
    pub fn place(&mut self, at: DVec2) -> Option<Place> {
        let terrain = self.world.terrain();
        let altitude = terrain.height_at(at.x, at.y)?;
        let slope = terrain.normal_at(at.x, at.y)?[1].acos().to_degrees();
        cpu::draw_within(
            &self.surroundings,
            terrain,
            &self.masks,
            terrain.layout().quads_under(at.into(), at.into()),
            &mut self.map,
        )
        .ok()?;
        let (mut richness, mut density) = (0.0, 0.0);
        for (index, grass) in self.world.flora().grass.iter().enumerate() {
            let mask = f64::from(self.map.mask(index)[0]) / 255.0;
            // Where the plants of a path or near others stand does not show in the mask.
            let free = grass
                .varieties
                .iter()
                .filter(|it| it.placement.sampler != Sampler::Path && it.near.is_empty());
            for rules in free.map(|variety| &variety.placement) {
                let share = mask
                    * f64::from(rules.amount)
                    * inside(rules.altitude, altitude)
                    * inside(rules.slope, slope);
                richness += share.sqrt();
                density += share * rules.points_per_square_metre();
            }
        }
        (density > 0.0).then(|| Place { at, richness, reach: (8.0 / density).sqrt().min(1000.0) })
    }
}

/// About the share of plants that limits let through.
fn inside(limits: Limits, value: f64) -> f64 {
    (((value - limits.min).min(limits.max - value) + 1e-6) / limits.fade.max(1e-6)).clamp(0.0, 1.0)
}
