//! What slope, altitude and exclusions cost.

use super::grow::{Grower, standard_plants};
use super::plain::unit;
use super::suite::Suite;
use super::workload::Workload;
use anyhow::Result;
use rand_pcg::Pcg32;
use sward_scatter::{Exclusion, Limits, Sampler, Shape, Simd};

pub fn add_rows<'a>(suite: &mut Suite<'a>, workload: &'a Workload) -> Result<()> {
    suite.add("sward_grid_rules", "slope, altitude and 100 exclusions, for each plant without them", || {
        // Each rule bites and fades somewhere, yet most plants stay, or the rules would pay for themselves.
        let mut settings = workload.settings(Sampler::Grid);
        settings.slope = Limits::new(0.0, 40.0, 5.0);
        settings.altitude = Limits::new(214.0, 298.0, 5.0);
        let mut grower = Grower::new(&settings, Simd::best(), 1)?;
        grower.exclusions = exclusions(workload)?;
        // The candidates are the same with and without rules, so the ratio to the grid's row is by candidate.
        let plants = standard_plants(workload)?;
        Ok(move |batches: &mut _| grower.grow(&workload.components, batches).map(|_| plants))
    })
}

/// Clearings, houses, yards and lanes, 25 of each, with a fade of 2 m.
fn exclusions(workload: &Workload) -> Result<Vec<Exclusion>> {
    let mut random = Pcg32::new(1, 0);
    let exclusion = |index: u32| {
        let center = workload.quads().map(|metres| f64::from(unit(&mut random)) * metres as f64);
        let around =
            |offsets: &[[f64; 2]]| offsets.iter().map(|[x, z]| [center[0] + x, center[1] + z]).collect();
        let shape = match index % 4 {
            0 => Shape::Circle { center, radius: 8.0 },
            1 => Shape::Box { center, size: [16.0, 10.0], yaw: f64::from(index) * 7.0 },
            2 => {
                Shape::Polygon(around(&[[-10.0, -6.0], [2.0, -11.0], [12.0, -2.0], [5.0, 9.0], [-7.0, 8.0]]))
            }
            _ => Shape::Path {
                points: around(&[[-30.0, -12.0], [-8.0, -7.0], [9.0, 8.0], [30.0, 14.0]]),
                width: 4.0,
            },
        };
        Ok(Exclusion::new(shape, 2.0)?)
    };
    (0..100).map(exclusion).collect()
}
