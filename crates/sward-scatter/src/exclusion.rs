//! Shapes that keep plants out.

use crate::Path;
use crate::error::{SettingError, within};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An area on the map, in world x and z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Shape {
    /// A disk.
    Circle {
        /// Its centre.
        center: [f64; 2],
        /// In metres.
        radius: f64,
    },
    /// A turned rectangle.
    Box {
        /// Its centre.
        center: [f64; 2],
        /// Its whole width and depth in metres.
        size: [f64; 2],
        /// Degrees about the up axis, right-handed: at 90 its width runs along -z.
        #[serde(default)]
        yaw: f64,
    },
    /// The inside of three or more corners, in either direction, by the even-odd rule.
    Polygon(Vec<[f64; 2]>),
    /// A line through two or more points, with round ends and corners.
    Path {
        /// The points on its middle line.
        points: Vec<[f64; 2]>,
        /// Its whole width in metres.
        width: f64,
    },
}

/// A checked shape in which nothing grows, with a band around it over which the plants come back.
/// Clones share their points.
#[derive(Clone, Debug, PartialEq)]
pub struct Exclusion {
    shape: Arc<Shape>,
    /// Every shape is a chain of edges, widened by `radius`, and filled if it is closed.
    chain: Arc<[DVec2]>,
    pub(crate) radius: f64,
    pub(crate) fade: f64,
    pub(crate) filled: bool,
    area: [[f64; 2]; 2],
    along: Option<Arc<str>>,
}

/// Covers the rounding of the kernel's `f32` distances, so that leaving a far edge out changes no plant.
pub(crate) const SLACK: f64 = 0.05;
const FARTHEST: f64 = 1e12;
const LARGEST: f64 = 1e7;

impl Exclusion {
    /// Checks a shape. `fade` is the width in metres of the band outside it.
    pub fn new(shape: Shape, fade: f64) -> Result<Self, SettingError> {
        within("fade", fade, 0.0, LARGEST)?;
        let (chain, radius, filled) = match shape.clone() {
            Shape::Circle { center, radius } => {
                within("radius", radius, 0.0, LARGEST)?;
                (points("center", &[center; 2], 2)?, radius, false)
            }
            Shape::Box { center, size, yaw } => {
                size.iter().try_for_each(|&side| within("size", side, 0.0, LARGEST))?;
                within("yaw", yaw, -1e6, 1e6)?;
                let (center, (sin, cos)) = (points("center", &[center], 1)?[0], sin_cos(yaw));
                let (x, z) = (DVec2::new(cos, -sin) * size[0] / 2.0, DVec2::new(sin, cos) * size[1] / 2.0);
                ([-x - z, x - z, x + z, z - x, -x - z].map(|corner| center + corner).to_vec(), 0.0, true)
            }
            Shape::Polygon(corners) => {
                let mut chain = points("polygon", &corners, 3)?;
                chain.push(chain[0]);
                (chain, 0.0, true)
            }
            Shape::Path { points: middle, width } => {
                within("width", width, 0.0, LARGEST)?;
                (points("points", &middle, 2)?, width / 2.0, false)
            }
        };
        let (min, max) =
            chain.iter().fold((DVec2::MAX, DVec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        let reach = radius + fade + SLACK;
        let area = [(min - reach).to_array(), (max + reach).to_array()];
        Ok(Self { shape: Arc::new(shape), chain: chain.into(), radius, fade, filled, area, along: None })
    }

    /// A strip of a whole `width` along a named path. In a world, it follows the flora's path of that name as that moves.
    pub fn along(name: &str, path: &Path, width: f64, fade: f64) -> Result<Self, SettingError> {
        Ok(Self {
            along: Some(name.into()),
            ..Self::new(Shape::Path { points: path.outline()?, width }, fade)?
        })
    }

    /// The name of the path that it runs [along](Exclusion::along), if it does.
    pub fn path_name(&self) -> Option<&str> {
        self.along.as_deref()
    }

    /// The shape that it was made from.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The width in metres of the band outside the shape.
    pub fn fade(&self) -> f64 {
        self.fade
    }

    /// The least and greatest world x and z at which this can affect a plant.
    pub fn area(&self) -> [[f64; 2]; 2] {
        self.area
    }

    /// False only where this affects no plant in an area. It follows the outline, so a long road does not touch
    /// all that its box does.
    pub fn touches(&self, area: [[f64; 2]; 2]) -> bool {
        let [min, max] = area.map(DVec2::from);
        overlap(self.area, area)
            && (self.edges().any(|edge| edge.is_near(min, max, self.reach()))
                || self.filled && encloses(self.edges(), min))
    }

    /// Multiplies each share by the share of the plants that this lets grow at the place of the same index. It is for
    /// pictures, and quickest if the places lie close together.
    #[doc(hidden)]
    pub fn thin(&self, places: &[[f64; 2]], shares: &mut [f32]) {
        let places = || places.iter().copied().map(DVec2::from);
        let (min, max) = places().fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        if !overlap(self.area, [min.into(), max.into()]) {
            return;
        }
        let near: Vec<Edge> = self.edges().filter(|edge| edge.is_near(min, max, self.reach())).collect();
        let across: Vec<Edge> = self.edges().filter(|edge| self.filled && edge.spans(min.y, max.y)).collect();
        for (at, share) in places().zip(shares) {
            let distance = near.iter().map(|edge| edge.distance(at)).fold(f64::INFINITY, f64::min);
            let outside = ((distance - self.radius) / self.fade.max(1e-9)).clamp(0.0, 1.0);
            *share *= if encloses(across.iter().copied(), at) { 0.0 } else { outside as f32 };
        }
    }

    /// True only where this leaves no plant in an area.
    pub(crate) fn covers(&self, area: [[f64; 2]; 2]) -> bool {
        let [min, max] = area.map(DVec2::from);
        let corners = [min, DVec2::new(min.x, max.y), DVec2::new(max.x, min.y), max];
        // The ground around an edge is convex, so it holds the area if it holds its corners.
        let holds = |edge: Edge| corners.iter().all(|&corner| edge.distance(corner) < self.radius - SLACK);
        let is_inside =
            || !self.edges().any(|edge| edge.is_near(min, max, SLACK)) && encloses(self.edges(), min);
        overlap(self.area, area) && if self.filled { is_inside() } else { self.edges().any(holds) }
    }

    pub(crate) fn reach(&self) -> f64 {
        self.radius + self.fade + SLACK
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = Edge> + '_ {
        self.chain.windows(2).map(|ends| Edge { from: ends[0], to: ends[1] })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) from: DVec2,
    pub(crate) to: DVec2,
}

impl Edge {
    /// Whether the edge meets a rectangle that is grown by `reach`, by their three separating axes.
    pub(crate) fn is_near(&self, min: DVec2, max: DVec2, reach: f64) -> bool {
        let (min, max, across) = (min - reach, max + reach, (self.to - self.from).perp());
        self.from.min(self.to).cmple(max).all()
            && self.from.max(self.to).cmpge(min).all()
            && across.dot(min.midpoint(max) - self.from).abs() <= across.abs().dot((max - min) / 2.0)
    }

    fn distance(&self, point: DVec2) -> f64 {
        let direction = (self.to - self.from).normalize_or(DVec2::X);
        let along = (point - self.from).dot(direction).clamp(0.0, self.from.distance(self.to));
        point.distance(self.from + direction * along)
    }

    /// Whether a line along x, between two values of z, can cross the edge.
    pub(crate) fn spans(&self, from: f64, to: f64) -> bool {
        self.from.y.min(self.to.y) <= to + SLACK && self.from.y.max(self.to.y) >= from - SLACK
    }
}

/// The even-odd rule: counts the edges that a ray from the point along +x crosses.
pub(crate) fn encloses(edges: impl Iterator<Item = Edge>, point: DVec2) -> bool {
    let crossed = edges.filter(|Edge { from, to }| {
        (from.y > point.y) != (to.y > point.y)
            && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x)
    });
    crossed.count() % 2 == 1
}

#[inline(always)]
pub(crate) fn overlap(a: [[f64; 2]; 2], b: [[f64; 2]; 2]) -> bool {
    (0..2).all(|k| a[0][k] <= b[1][k] && b[0][k] <= a[1][k])
}

fn points(field: &'static str, points: &[[f64; 2]], least: usize) -> Result<Vec<DVec2>, SettingError> {
    if points.len() < least {
        return Err(SettingError::new(
            field,
            format!("needs at least {least} points, but has {}", points.len()),
        ));
    }
    points.as_flattened().iter().try_for_each(|&value| within(field, value, -FARTHEST, FARTHEST))?;
    Ok(points.iter().copied().map(DVec2::from).collect())
}

/// From the Taylor series, since the platform's sine differs from one system to the next.
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    let angle = (degrees % 360.0).to_radians();
    let series = |first: f64, power: u32| {
        let next = |term: &mut f64, n: u32| {
            let this = *term;
            *term *= -angle * angle / f64::from((2 * n + power + 1) * (2 * n + power + 2));
            Some(this)
        };
        (0..24).scan(first, next).sum()
    };
    (series(angle, 1), series(1.0, 0))
}
