//! Paths and exclusions as lines on the map, with handles to drag.

use std::f64::consts::TAU;

use anyhow::Context;
use glam::DVec2;
use sward_files::ScenePart;
use sward_runtime::{Exclusion, ExclusionId, Path, Shape, World};

use super::document::Document;

/// Of a scene with more exclusions, only the nearest are drawn and can be clicked.
const MOST_SHOWN: usize = 300;
/// A long line is laid on the ground in about so many steps.
const MOST_STEPS: f64 = 600.0;

#[derive(Clone)]
pub enum Figure {
    Path(String, Path),
    Exclusion(ExclusionId, Exclusion),
}

/// To the centimetre, which reads well in the scene's file.
pub fn rounded(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}

pub fn point(place: DVec2) -> [f64; 2] {
    place.to_array().map(rounded)
}

/// The way that +x points on the map after a turn about the up axis.
pub fn direction(yaw: f64) -> DVec2 {
    DVec2::from_angle(-yaw.to_radians())
}

/// The degrees by which +x must be turned to point this way.
pub fn yaw_of(direction: DVec2) -> f64 {
    -direction.to_angle().to_degrees()
}

impl Figure {
    pub fn of(world: &World, part: &ScenePart) -> Option<Self> {
        match part {
            ScenePart::Path(name) => Some(Self::Path(name.clone(), world.flora().paths.get(name)?.clone())),
            ScenePart::Exclusion(id) => world
                .exclusions()
                .find(|(own, ..)| own == id)
                .map(|(_, own, _)| Self::Exclusion(*id, own.clone())),
            _ => None,
        }
    }

    /// Every path, and then the exclusions nearest to a place.
    pub fn near(world: &World, place: DVec2) -> Vec<Self> {
        let distance = |exclusion: &Exclusion| {
            let [min, max] = exclusion.area().map(DVec2::from);
            place.distance(place.clamp(min, max))
        };
        let mut exclusions: Vec<_> =
            world.exclusions().map(|(id, own, _)| (distance(own), id, own)).collect();
        if exclusions.len() > MOST_SHOWN {
            exclusions.select_nth_unstable_by(MOST_SHOWN, |a, b| a.0.total_cmp(&b.0));
            exclusions.truncate(MOST_SHOWN);
        }
        let paths = world.flora().paths.iter().map(|(name, path)| Self::Path(name.clone(), path.clone()));
        paths.chain(exclusions.into_iter().map(|(_, id, own)| Self::Exclusion(id, own.clone()))).collect()
    }

    pub fn part(&self) -> ScenePart {
        match self {
            Self::Path(name, _) => ScenePart::Path(name.clone()),
            Self::Exclusion(id, _) => ScenePart::Exclusion(*id),
        }
    }

    /// Its points, and whether the last is joined to the first. One that follows a path has none of its own.
    fn chain(&self) -> Option<(&[[f64; 2]], bool)> {
        match self {
            Self::Path(_, path) => Some((&path.points, path.closed)),
            Self::Exclusion(_, own) => match own.shape() {
                Shape::Polygon(corners) => Some((corners, true)),
                Shape::Path { points, .. } if own.path_name().is_none() => Some((points, false)),
                _ => None,
            },
        }
    }

    pub fn has_points(&self) -> bool {
        self.chain().is_some()
    }

    /// A circle has its centre and its rim. A box has its centre, a corner, and one beside it that turns it.
    pub fn handles(&self) -> Vec<DVec2> {
        match self.shape() {
            Some(&Shape::Circle { center, radius }) => {
                vec![center.into(), DVec2::from(center) + DVec2::X * radius]
            }
            Some(&Shape::Box { center, size, yaw }) => {
                let half = DVec2::from(size) / 2.0;
                let offsets = [DVec2::ZERO, half, DVec2::X * (half.x + half.y / 2.0)];
                offsets.map(|offset| DVec2::from(center) + direction(yaw).rotate(offset)).into()
            }
            _ => {
                self.chain().iter().flat_map(|(points, _)| points.iter().copied().map(DVec2::from)).collect()
            }
        }
    }

    fn shape(&self) -> Option<&Shape> {
        if let Self::Exclusion(_, own) = self { Some(own.shape()) } else { None }
    }

    /// The line that shows it. Its points lie about `step` metres apart, or farther on a long one.
    pub fn line(&self, step: f64) -> Vec<DVec2> {
        let of = |points: &[[f64; 2]]| points.iter().copied().map(DVec2::from).collect::<Vec<_>>();
        let closed = |mut corners: Vec<DVec2>| {
            corners.extend(corners.first().copied());
            corners
        };
        let line = match (self, self.shape()) {
            (Self::Path(_, path), _) => of(&path.outline().unwrap_or_default()),
            (_, Some(&Shape::Circle { center, radius })) => {
                arc(center.into(), DVec2::X * radius, TAU).collect()
            }
            (_, Some(&Shape::Box { center, size, yaw })) => {
                let corner = |sides: [f64; 2]| {
                    DVec2::from(center) + direction(yaw).rotate(DVec2::from(size) * DVec2::from(sides))
                };
                closed([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(corner).into())
            }
            (_, Some(Shape::Polygon(corners))) => closed(of(corners)),
            (_, Some(Shape::Path { points, width })) => closed(around(&of(points), width / 2.0)),
            _ => Vec::new(),
        };
        evenly(&line, step)
    }

    /// The centre and the radius of a circle around it.
    pub fn extent(&self) -> (DVec2, f64) {
        let points = self.line(f64::MAX);
        let min = points.iter().copied().reduce(DVec2::min).unwrap_or_default();
        let max = points.iter().copied().reduce(DVec2::max).unwrap_or_default();
        (min.midpoint(max), min.distance(max) / 2.0)
    }

    pub fn with_handle(&self, handle: usize, to: DVec2) -> anyhow::Result<Self> {
        let Some(mut shape) = self.shape().filter(|_| !self.has_points()).cloned() else {
            return self.with_points(|points| points[handle] = point(to));
        };
        match (&mut shape, handle) {
            (Shape::Circle { center, .. } | Shape::Box { center, .. }, 0) => *center = point(to),
            (Shape::Circle { center, radius }, _) => *radius = rounded(to.distance((*center).into())),
            (Shape::Box { center, size, yaw }, 1) => {
                *size = point(2.0 * direction(-*yaw).rotate(to - DVec2::from(*center)).abs());
            }
            (Shape::Box { center, yaw, .. }, _) => *yaw = yaw_of(to - DVec2::from(*center)).round(),
            _ => {}
        }
        self.with_shape(shape)
    }

    pub fn shifted(&self, by: DVec2) -> anyhow::Result<Self> {
        match self.handles().first() {
            Some(&center) if !self.has_points() => self.with_handle(0, center + by),
            _ => self
                .with_points(|points| points.iter_mut().for_each(|own| *own = point(DVec2::from(*own) + by))),
        }
    }

    /// Where among its points a new one makes it longer by the least.
    pub fn place_for(&self, new: DVec2) -> usize {
        let Some((points, is_closed)) = self.chain() else { return 0 };
        let count = points.len();
        let detour = |place: usize| {
            let [before, after] = [place + count - 1, place].map(|index| DVec2::from(points[index % count]));
            match place {
                0 if !is_closed => new.distance(after),
                _ if place == count && !is_closed => new.distance(before),
                _ => new.distance(before) + new.distance(after) - before.distance(after),
            }
        };
        (0..=count).min_by(|&a, &b| detour(a).total_cmp(&detour(b))).unwrap_or(0)
    }

    pub fn with_points(&self, edit: impl FnOnce(&mut Vec<[f64; 2]>)) -> anyhow::Result<Self> {
        let mut points = self.chain().context("It has no points of its own.")?.0.to_vec();
        edit(&mut points);
        match (self, self.shape()) {
            (Self::Path(name, path), _) => {
                let mut path = path.clone();
                path.points = points;
                Ok(Self::Path(name.clone(), path))
            }
            (_, Some(&Shape::Path { width, .. })) => self.with_shape(Shape::Path { points, width }),
            _ => self.with_shape(Shape::Polygon(points)),
        }
    }

    fn with_shape(&self, shape: Shape) -> anyhow::Result<Self> {
        let Self::Exclusion(id, own) = self else { return Ok(self.clone()) };
        Ok(Self::Exclusion(*id, Exclusion::new(shape, own.fade())?))
    }

    /// `verb` names the step for undo.
    pub fn store(self, document: &mut Document, verb: &str) -> anyhow::Result<()> {
        document.edit(&format!("{verb} the {}", self.part()), |_, world| {
            match self {
                Self::Path(name, path) => world.set_path(&name, path)?,
                Self::Exclusion(id, exclusion) => _ = world.set_exclusion(id, exclusion),
            }
            anyhow::Ok(())
        })
    }
}

pub fn arc(center: DVec2, first: DVec2, radians: f64) -> impl Iterator<Item = DVec2> {
    let steps = (radians.abs() / TAU * 48.0).ceil() as u32;
    (0..=steps).map(move |step| {
        center + DVec2::from_angle(radians * f64::from(step) / f64::from(steps)).rotate(first)
    })
}

/// The edge of a strip: out along one side, around the end, and back along the other.
fn around(middle: &[DVec2], radius: f64) -> Vec<DVec2> {
    let side = |points: Vec<DVec2>| {
        let sideways = |edge: &[DVec2]| (edge[1] - edge[0]).normalize_or_zero().perp() * radius;
        let mut side: Vec<DVec2> =
            points.windows(2).flat_map(|edge| [edge[0], edge[1]].map(|end| end + sideways(edge))).collect();
        side.extend(
            points
                .windows(2)
                .next_back()
                .into_iter()
                .flat_map(|edge| arc(edge[1], sideways(edge), -TAU / 2.0)),
        );
        side
    };
    [side(middle.into()), side(middle.iter().rev().copied().collect())].concat()
}

/// Adds points along the long edges, so that the line can follow the ground, and leaves out those that crowd.
fn evenly(line: &[DVec2], step: f64) -> Vec<DVec2> {
    let length: f64 = line.windows(2).map(|edge| edge[0].distance(edge[1])).sum();
    let step = step.max(length / MOST_STEPS);
    let mut points = Vec::from_iter(line.first().copied());
    for (index, &next) in line.iter().enumerate().skip(1) {
        let last = points[points.len() - 1];
        if last.distance(next) >= length / MOST_STEPS / 4.0 || index + 1 == line.len() {
            let steps = (last.distance(next) / step).ceil().max(1.0) as u32;
            points.extend((1..=steps).map(|share| last.lerp(next, f64::from(share) / f64::from(steps))));
        }
    }
    points
}
