//! Finds the neighbours' plants that some survivors stand near, and drops those survivors.
//!
//! It halves a neighbour's ground again and again, the nearer half first. It leaves a piece alone if that is barren, or if
//! no survivor is left within reach of it.

use super::grown::{BlockKey, Candidate, Grown};
use super::{Clearance, Neighbour, Proximity, Rules};
use crate::axes::both;
use crate::exclusion::SLACK;
use crate::kernel::{CIRCLES_AT_ONCE, Survivors};
use crate::lattice::Piece;
use crate::{Circle, Simd};

/// A piece is tested for barren ground only if it has at least so many blocks.
const LEAST_BLOCKS_TO_TEST: i64 = 16;

/// What a search cannot go on without.
pub(super) enum Need {
    Block(BlockKey),
    /// Those of some of a block's candidates.
    Fates(BlockKey, Vec<Candidate>),
}

pub(super) struct Search<'a> {
    /// Those that have not been started.
    clearances: std::slice::Iter<'a, Clearance>,
    /// Whether it follows the clearances that keep plants near, and not the others.
    seeks_company: bool,
    /// That of the clearance at hand.
    proximity: Proximity,
    /// What is left of the clearance at hand, the nearest piece last.
    pieces: Vec<(&'a Clearance, Piece)>,
    /// The block whose plants come next, once their fates are known.
    at_hand: Option<(&'a Clearance, BlockKey)>,
    /// Those of its candidates that would drop a survivor, while their fates are worked out.
    touching: Option<Vec<(Candidate, Circle)>>,
    /// Found, and not yet applied.
    circles: Vec<Circle>,
}

impl<'a> Search<'a> {
    pub(super) fn new(clearances: &'a [Clearance], seeks_company: bool) -> Self {
        Self {
            seeks_company,
            proximity: Proximity::Avoid,
            clearances: clearances.iter(),
            pieces: Vec::new(),
            at_hand: None,
            touching: None,
            circles: Vec::new(),
        }
    }

    /// Drops survivors until it has a need, or until it is done.
    pub(super) fn advance(
        &mut self,
        simd: Simd,
        neighbours: &[Neighbour<'_>],
        grown: &Grown,
        survivors: &mut Survivors,
    ) -> Option<Need> {
        survivors.locate();
        while survivors.len() > 0 {
            if let Some((clearance, key)) = self.at_hand {
                let rules = neighbours[key.neighbour].rules();
                if let Some(need) = self.take_block(simd, rules, (key, clearance.radius), grown, survivors) {
                    return Some(need);
                }
                self.at_hand = None;
            } else if let Some((clearance, piece)) = self.pieces.pop() {
                let rules = neighbours[clearance.neighbour].rules();
                if distance(simd, rules, piece, clearance, survivors).is_none() {
                    continue;
                }
                if blocks_in(piece) > 1 {
                    self.split(simd, rules, piece, clearance, survivors);
                } else {
                    let key = BlockKey { neighbour: clearance.neighbour, at: both(|k| piece[k][0]) };
                    self.at_hand = Some((clearance, key));
                }
            } else if let Some(clearance) = self.clearances.next() {
                if self.seeks_company != (clearance.proximity == Proximity::Avoid) {
                    self.start(simd, clearance, &neighbours[clearance.neighbour], survivors);
                }
            } else {
                break;
            }
        }
        self.apply(simd, survivors);
        None
    }

    /// Adds the circles around a block's plants, unless it has a need first.
    fn take_block(
        &mut self,
        simd: Simd,
        rules: &Rules<'_>,
        (key, radius): (BlockKey, f64),
        grown: &Grown,
        survivors: &mut Survivors,
    ) -> Option<Need> {
        let fates = grown.fates(key);
        let touching = match self.touching.take() {
            Some(touching) => touching,
            None => {
                let Some((block, candidates)) = grown.candidates(key) else { return Some(Need::Block(key)) };
                let axes = rules.placement.lattice.axes(&rules.ground.frame);
                let circle = |it: &Candidate| Circle { center: block.in_world(&axes, it.at), radius };
                if rules.clearances.is_empty() {
                    self.add(simd, candidates.iter().map(circle), survivors);
                    return None;
                }
                let possible = candidates.iter().filter(|it| fates.is_open(it) || fates.stands(it));
                let circles: Vec<Circle> = possible.clone().map(circle).collect();
                let are_hit = survivors.stand_in(simd, &circles);
                let hits = possible.copied().zip(circles).zip(are_hit);
                let touching: Vec<_> = hits.filter_map(|(it, is_hit)| is_hit.then_some(it)).collect();
                let open: Vec<_> =
                    touching.iter().map(|(it, _)| *it).filter(|it| fates.is_open(it)).collect();
                if !open.is_empty() {
                    self.touching = Some(touching);
                    return Some(Need::Fates(key, open));
                }
                touching
            }
        };
        let standing = touching.into_iter().filter(|(it, _)| fates.stands(it));
        self.add(simd, standing.map(|(_, circle)| circle), survivors);
        self.apply(simd, survivors);
        None
    }

    fn start(
        &mut self,
        simd: Simd,
        clearance: &'a Clearance,
        neighbour: &Neighbour<'_>,
        survivors: &mut Survivors,
    ) {
        if clearance.proximity != self.proximity {
            self.apply(simd, survivors);
            self.proximity = clearance.proximity;
        }
        let Some([min, max]) = survivors.area().filter(|_| clearance.radius >= 0.0) else { return };
        let reach = reach(clearance);
        let [min, max] = [both(|k| min[k] - reach), both(|k| max[k] + reach)];
        match neighbour {
            Neighbour::Listed(points) => {
                let rows = points[points.partition_point(|point| point[1] < min[1])..].iter().copied();
                let near =
                    rows.take_while(|[_, z]| *z <= max[1]).filter(|[x, _]| (min[0]..=max[0]).contains(x));
                self.add(simd, near.map(|center| Circle { center, radius: clearance.radius }), survivors);
            }
            Neighbour::Grown(rules) => {
                let Rules { placement, ground, .. } = &**rules;
                let [low, high] = ground.frame.area_of(both(|k| [ground.min[k], ground.max[k]]));
                let near = [both(|k| min[k].max(low[k])), both(|k| max[k].min(high[k]))];
                if (0..2).all(|k| near[0][k] <= near[1][k]) {
                    placement.pieces_under(&ground.frame, near, |piece| {
                        self.pieces.extend((blocks_in(piece) > 0).then_some((clearance, piece)));
                    });
                }
            }
        }
    }

    fn split(
        &mut self,
        simd: Simd,
        rules: &Rules<'_>,
        piece: Piece,
        clearance: &'a Clearance,
        survivors: &mut Survivors,
    ) {
        if is_barren(rules, piece) {
            return;
        }
        let longer = usize::from(piece[1][1] - piece[1][0] > piece[0][1] - piece[0][0]);
        let middle = piece[longer][0].midpoint(piece[longer][1]);
        let mut halves = [piece; 2];
        halves[0][longer][1] = middle;
        halves[1][longer][0] = middle;
        let distances = both(|half| distance(simd, rules, halves[half], clearance, survivors));
        let farther_first = if distances[0] > distances[1] { [0, 1] } else { [1, 0] };
        let near = farther_first.into_iter().filter(|&half| distances[half].is_some());
        self.pieces.extend(near.map(|half| (clearance, halves[half])));
    }

    fn add(&mut self, simd: Simd, circles: impl Iterator<Item = Circle>, survivors: &mut Survivors) {
        for circle in circles {
            self.circles.push(circle);
            if self.circles.len() == CIRCLES_AT_ONCE {
                self.apply(simd, survivors);
            }
        }
    }

    fn apply(&mut self, simd: Simd, survivors: &mut Survivors) {
        match self.proximity {
            Proximity::Avoid => survivors.keep_out_of(simd, &self.circles),
            Proximity::Near { fade } => survivors.strike_near(&self.circles, fade),
        }
        self.circles.clear();
    }
}

/// The radius, with room for the rounding of both plants' positions.
fn reach(clearance: &Clearance) -> f64 {
    clearance.radius + 2.0 * SLACK
}

fn blocks_in(piece: Piece) -> i64 {
    (piece[0][1] - piece[0][0]) * (piece[1][1] - piece[1][0])
}

fn area(rules: &Rules<'_>, piece: Piece) -> [[f64; 2]; 2] {
    rules.placement.area_of(&rules.ground.frame, piece)
}

/// How far the nearest survivor is from a piece, if it is within reach.
fn distance(
    simd: Simd,
    rules: &Rules<'_>,
    piece: Piece,
    clearance: &Clearance,
    survivors: &mut Survivors,
) -> Option<f64> {
    survivors.distance_to(simd, area(rules, piece), reach(clearance))
}

/// False also where finding out would cost more than growing the piece: where it has more samples than candidates.
fn is_barren(rules: &Rules<'_>, piece: Piece) -> bool {
    let Rules { placement, ground, obstacles, .. } = rules;
    let samples = ground.frame.spacing.map(|spacing| f64::from(ground.detail) / spacing);
    let is_dense = placement.settings.points_per_square_metre() >= samples[0] * samples[1];
    is_dense
        && blocks_in(piece) >= LEAST_BLOCKS_TO_TEST
        && !placement.may_grow(ground, area(rules, piece), obstacles)
}
