//! Lines on the map, such as roads and rivers.

use crate::error::{SettingError, within};
use glam::DVec2;
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 100_000;
/// The most straight pieces that a curve may be cut into.
const MOST_PIECES: usize = 1 << 20;
/// The pieces stay within so many metres of the curve.
const TOLERANCE: f64 = 0.005;
/// So many pieces share a box, which a search passes over as one.
const RUN: usize = 64;

/// A line on the map through some points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Path {
    /// In world x and z: from 2 to 100,000, within 10⁹ m of zero.
    pub points: Vec<[f64; 2]>,
    /// Runs smoothly through the points, as a centripetal Catmull-Rom spline. Moving one then bends two segments on each
    /// side of it. Default false, which runs straight between them.
    pub curved: bool,
    /// Joins the last point to the first. Default false.
    pub closed: bool,
}

impl Path {
    /// A path that runs straight between its points.
    pub fn new(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { points: points.into(), ..Self::default() }
    }

    /// Makes it run smoothly through its points.
    #[must_use]
    pub fn curved(self) -> Self {
        Self { curved: true, ..self }
    }

    /// Joins its ends.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { closed: true, ..self }
    }

    /// The corners of the straight pieces that stand for it, which stay within 5 mm of a curve. Masks, exclusions and
    /// plants all follow these.
    pub fn outline(&self) -> Result<Vec<[f64; 2]>, SettingError> {
        let pieces = self.pieces()?;
        Ok([pieces[0].ends[0]]
            .into_iter()
            .chain(pieces.iter().map(|piece| piece.ends[1]))
            .map(Into::into)
            .collect())
    }

    /// Its points, without those that repeat the one before.
    fn distinct_points(&self) -> Result<Vec<DVec2>, SettingError> {
        if self.points.len() > MOST_POINTS {
            let problem = format!("may be at most {MOST_POINTS}, but are {}", self.points.len());
            return Err(SettingError::new("points", problem));
        }
        self.points.as_flattened().iter().try_for_each(|&value| within("points", value, -1e9, 1e9))?;
        let coincide = |a: DVec2, b: DVec2| a.distance(b) < 1e-6;
        let mut points: Vec<DVec2> = self.points.iter().copied().map(DVec2::from).collect();
        points.dedup_by(|a, b| coincide(*a, *b));
        while self.closed && points.len() > 1 && coincide(points[0], points[points.len() - 1]) {
            points.pop();
        }
        let least = if self.closed { 3 } else { 2 };
        if points.len() < least {
            let problem = format!("needs at least {least} different points, but has {}", points.len());
            return Err(SettingError::new("points", problem));
        }
        Ok(points)
    }

    fn pieces(&self) -> Result<Vec<Piece>, SettingError> {
        let points = self.distinct_points()?;
        let count = points.len() as isize;
        // An open path goes straight on past its ends.
        let point = |index: isize| match index {
            _ if self.closed => points[index.rem_euclid(count) as usize],
            -1 => 2.0 * points[0] - points[1],
            _ if index == count => 2.0 * points[points.len() - 1] - points[points.len() - 2],
            _ => points[index as usize],
        };
        let mut pieces = Vec::new();
        for first in 0..if self.closed { count } else { count - 1 } {
            if self.curved {
                Curve::through([-1, 0, 1, 2].map(|step| point(first + step))).cut(&mut pieces);
            } else {
                let ends = [point(first), point(first + 1)];
                pieces.push(Piece { ends, directions: [unit(ends[1] - ends[0]); 2] });
            }
            if pieces.len() > MOST_PIECES {
                let problem =
                    format!("make a curve of more than {MOST_PIECES} straight pieces: split the path");
                return Err(SettingError::new("points", problem));
            }
        }
        Ok(pieces)
    }
}

fn unit(vector: DVec2) -> DVec2 {
    vector.normalize_or(DVec2::X)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    ends: [DVec2; 2],
    /// Of travel, at each end.
    directions: [DVec2; 2],
}

/// The control points of a cubic Bézier curve.
struct Curve([DVec2; 4]);

impl Curve {
    /// The centripetal Catmull-Rom curve from `b` to `c`. Yuksel, Schaefer and Keyser (2011) show that it has no loops.
    fn through([a, b, c, d]: [DVec2; 4]) -> Self {
        let [before, own, after] = [a.distance(b), b.distance(c), c.distance(d)].map(f64::sqrt);
        let leaving = (b - a) / before - (c - a) / (before + own) + (c - b) / own;
        let arriving = (c - b) / own - (d - b) / (own + after) + (d - c) / after;
        Self([b, b + leaving * (own / 3.0), c - arriving * (own / 3.0), c])
    }

    fn point_and_direction(&self, t: f64) -> (DVec2, DVec2) {
        let [a, b, c, d] = self.0;
        let rest = 1.0 - t;
        let point = a * (rest * rest * rest) + (b * rest + c * t) * (3.0 * rest * t) + d * (t * t * t);
        (point, unit((b - a) * (rest * rest) + (c - b) * (2.0 * rest * t) + (d - c) * (t * t)))
    }

    fn cut(&self, pieces: &mut Vec<Piece>) {
        let [a, b, c, d] = self.0;
        // Wang's bound on how far a chord strays from the curve.
        let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        let count = (0.75 * bend / TOLERANCE).sqrt().ceil().clamp(1.0, MOST_PIECES as f64 + 1.0) as u32;
        pieces.extend((0..count).map(|step| {
            let [from, to] =
                [step, step + 1].map(|step| self.point_and_direction(f64::from(step) / f64::from(count)));
            Piece { ends: [from.0, to.0], directions: [from.1, to.1] }
        }));
    }
}

/// A path, measured along its length.
#[derive(Debug, PartialEq)]
pub(crate) struct Course {
    pieces: Vec<Piece>,
    /// The metres from the start to each piece, and then to the end.
    starts: Vec<f64>,
    /// Around each [`RUN`] of pieces.
    boxes: Vec<[DVec2; 2]>,
}

impl Course {
    pub(crate) fn new(path: &Path) -> Result<Self, SettingError> {
        let pieces = path.pieces()?;
        let mut starts = vec![0.0];
        for Piece { ends: [from, to], .. } in &pieces {
            starts.push(starts[starts.len() - 1] + from.distance(*to));
        }
        let boxes = pieces.chunks(RUN).map(|run| hull(run.iter().flat_map(|piece| piece.ends))).collect();
        Ok(Self { pieces, starts, boxes })
    }

    pub(crate) fn length(&self) -> f64 {
        self.starts[self.pieces.len()]
    }

    fn piece_at(&self, metres: f64) -> usize {
        self.starts[1..self.pieces.len()].partition_point(|&start| start <= metres)
    }

    /// The point so many metres from the start, or the nearer end, and the direction of travel there.
    pub(crate) fn at(&self, metres: f64) -> (DVec2, DVec2) {
        let index = self.piece_at(metres);
        let Piece { ends, directions } = self.pieces[index];
        let length = (self.starts[index + 1] - self.starts[index]).max(f64::MIN_POSITIVE);
        let t = ((metres - self.starts[index]) / length).clamp(0.0, 1.0);
        (ends[0] + (ends[1] - ends[0]) * t, unit(directions[0] + (directions[1] - directions[0]) * t))
    }

    /// The box around the stretch between two distances from the start.
    pub(crate) fn box_around(&self, [from, to]: [f64; 2]) -> [DVec2; 2] {
        let between = self.pieces[self.piece_at(from)..self.piece_at(to)].iter().map(|piece| piece.ends[1]);
        hull(between.chain([self.at(from).0, self.at(to).0]))
    }

    /// The stretches that lie in a box, in order, each as two distances from the start.
    pub(crate) fn stretches_in(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = [f64; 2]> + '_ {
        let runs = self.boxes.iter().enumerate();
        let near = runs.filter(move |(_, [low, high])| low.cmple(max).all() && high.cmpge(min).all());
        near.flat_map(|(run, _)| run * RUN..(run * RUN + RUN).min(self.pieces.len())).filter_map(
            move |index| {
                let [from, to] = self.pieces[index].ends;
                let [mut enters, mut leaves] = [0.0f64, 1.0];
                for k in 0..2 {
                    if from[k] != to[k] {
                        let [a, b] = [min[k], max[k]].map(|edge| (edge - from[k]) / (to[k] - from[k]));
                        enters = enters.max(a.min(b));
                        leaves = leaves.min(a.max(b));
                    } else if !(min[k]..=max[k]).contains(&from[k]) {
                        return None;
                    }
                }
                let length = self.starts[index + 1] - self.starts[index];
                (enters <= leaves).then(|| [enters, leaves].map(|t| self.starts[index] + t * length))
            },
        )
    }
}

/// The least and the greatest corner of the box around some points.
pub(crate) fn hull(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(point), max.max(point)])
}
