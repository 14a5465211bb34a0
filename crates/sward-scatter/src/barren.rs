//! Tells ground on which nothing can grow, at a cost that goes with its samples and not with its cells.

use crate::axes::both;
use crate::exclusion::SLACK;
use crate::{Frame, Ground, Obstacles, Placement};

/// How many places a probe is asked about at once. The search ends with the first run that can have a plant.
const RUN: usize = 32;

impl Placement {
    /// False only where no plant can grow in an area of the world, whatever the candidates there are like.
    ///
    /// It looks at `amount`, the share, the mask and its range, holes, the slope, the altitude, and exclusions that cover
    /// the whole area. On a dense lattice, that is far cheaper than trying the candidates.
    #[doc(hidden)]
    pub fn may_grow(&self, ground: &Ground<'_>, area: [[f64; 2]; 2], obstacles: &Obstacles<'_>) -> bool {
        let has_candidates = self.settings.amount > 0.0 && self.share.is_none_or(|[from, to]| from < to);
        if !has_candidates || obstacles.exclusions.iter().any(|exclusion| exclusion.covers(area)) {
            return false;
        }
        let detail = ground.detail as i32;
        let [columns, rows] = both(|k| {
            let frame = &ground.frame;
            let quad = |metres: f64| ((metres - frame.origin[2 * k]) / frame.spacing[k]).floor() as i32;
            // A plant may be rounded a little way out of its block.
            let slack = SLACK.min(frame.spacing[k]);
            let first = quad(area[0][k] - slack).max(ground.min[k]);
            let end = quad(area[1][k] + slack).saturating_add(1).min(ground.max[k]);
            i64::from(first) * i64::from(detail)..i64::from(end) * i64::from(detail)
        });
        let mut places = rows.flat_map(|z| columns.clone().map(move |x| [x, z]));
        let mut run = Vec::with_capacity(RUN);
        loop {
            run.clear();
            run.extend(places.by_ref().take(RUN));
            if run.is_empty() || self.may_grow_at(ground, &run) {
                return !run.is_empty();
            }
        }
    }

    /// `places` are squares of the mask.
    fn may_grow_at(&self, ground: &Ground<'_>, places: &[[i64; 2]]) -> bool {
        let mut asked = [[0; 2]; RUN];
        let mut masks = [[0; 4]; RUN];
        for (asked, place) in asked.iter_mut().zip(places) {
            *asked = both(|k| place[k] as i32);
        }
        ground.probe().masks(&asked[..places.len()], &mut masks[..places.len()]);

        let mut len = 0;
        for (place, _) in places.iter().zip(masks).filter(|(_, mask)| self.allows_mask(*mask)) {
            asked[len] = both(|k| (place[k] >> ground.detail.ilog2()) as i32);
            len += 1;
        }
        let mut heights = [[0; 4]; RUN];
        ground.probe().heights(&asked[..len], &mut heights[..len]);
        heights[..len].iter().any(|&heights| self.allows_heights(&ground.frame, heights))
    }

    fn allows_mask(&self, corners: [u8; 4]) -> bool {
        if corners == [0; 4] {
            return false;
        }
        let [least, most] = hull(corners.map(f64::from));
        let [low, high] = both(|end| f64::from(self.settings.mask_range[end]) * 255.0);
        // The hundredth covers the rounding of the kernel's interpolation.
        most >= low - 0.01 && least <= high + 0.01 && high > 0.0
    }

    fn allows_heights(&self, frame: &Frame, corners: [u16; 4]) -> bool {
        let step = frame.metres_per_step();
        let [a, b, c, d] = corners.map(|height| (f64::from(height) - f64::from(Frame::MIDDLE)) * step);
        let [lowest, highest] = hull([a, b, c, d]).map(|height| height + frame.middle_height());

        // On every surface, the rise along an axis lies between those of the quad's two edges.
        let rises = [hull([b - a, d - c]), hull([c - a, d - b])];
        let least = both(|k| 0f64.clamp(rises[k][0], rises[k][1]) / frame.spacing[k]);
        let most = both(|k| rises[k][1].max(-rises[k][0]) / frame.spacing[k]);
        // The platform's trigonometry will do, since the margins below are far wider than its error.
        let [gentlest, steepest] = [least, most].map(|[x, z]| x.hypot(z).atan().to_degrees());

        let (altitude, slope) = (self.settings.altitude, self.settings.slope);
        highest + step >= altitude.min
            && lowest - step <= altitude.max
            && steepest + 0.01 >= slope.min
            && gentlest - 0.01 <= slope.max
    }
}

/// The least and the greatest.
fn hull<const N: usize>(values: [f64; N]) -> [f64; 2] {
    values.iter().fold([f64::MAX, f64::MIN], |[least, most], &value| [least.min(value), most.max(value)])
}
