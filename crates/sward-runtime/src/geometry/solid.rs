//! Where a ray or a moving sphere first touches a convex solid.

use super::{Line, Span};
use crate::{Bounds, Collider, Instance};
use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};

/// A gap of no more metres than this is a touch.
const TOUCH: f64 = 1e-9;
/// Even a grazing approach closes three quarters of the gap with each step.
const MOST_STEPS: usize = 64;

/// From a solid's surface to a point.
pub(crate) struct Gap {
    /// Negative inside.
    pub(crate) metres: f64,
    /// The unit direction out of the solid.
    pub(crate) normal: DVec3,
}

impl Gap {
    /// From one point to another. `fallback` is the normal if they are the same.
    pub(crate) fn across(offset: DVec3, fallback: DVec3) -> Self {
        Self { metres: offset.length(), normal: offset.normalize_or(fallback) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Contact {
    /// Along the line.
    pub(crate) distance: f64,
    /// On the solid's surface.
    pub(crate) point: DVec3,
    pub(crate) normal: DVec3,
}

impl Contact {
    /// A sphere that starts in the ground touches many triangles at once, and the nearest shows the way out.
    pub(crate) fn precedes(&self, other: &Self, line: &Line) -> bool {
        let order = |contact: &Self| (contact.distance, contact.point.distance_squared(line.origin));
        order(self) < order(other)
    }
}

/// Where a sphere whose centre moves along a span first touches a convex solid, which is known by its gap to any point.
///
/// Each step goes to where the sphere meets the plane that has all of the solid behind it. That is Newton's method on a
/// convex function, so it never steps too far (van den Bergen, "Ray Casting against General Convex Objects", 2004).
pub(crate) fn first_contact(
    line: &Line,
    radius: f64,
    [mut distance, end]: Span,
    gap: impl Fn(DVec3) -> Gap,
) -> Option<Contact> {
    let mut centre = line.at(distance);
    for _ in 0..MOST_STEPS {
        let Gap { metres, normal } = gap(centre);
        if metres - radius <= TOUCH {
            return Some(Contact { distance, point: centre - normal * metres, normal });
        }
        let closing = -normal.dot(line.unit);
        let step = (metres - radius) / closing;
        distance += step;
        if closing <= 0.0 || distance > end {
            return None;
        }
        centre += line.unit * step;
    }
    None
}

/// How one plant stands.
pub(crate) struct Pose {
    position: DVec3,
    /// From the world's axes to the mesh's.
    back: DQuat,
    scale: [f32; 3],
}

impl Pose {
    pub(crate) fn new(position: DVec3, instance: &Instance) -> Self {
        let back = DQuat::from_vec4(Vec4::from(instance.quaternion()).as_dvec4()).normalize().inverse();
        Self { position, back, scale: instance.scales() }
    }

    /// The part of a span that lies in a box of the mesh's space.
    pub(crate) fn inside(&self, bounds: Bounds, line: &Line, span: Span) -> Option<Span> {
        let scale = Vec3::from(self.scale).as_dvec3();
        self.local(line).inside(bounds.map(|corner| Vec3::from(corner).as_dvec3() * scale), span)
    }

    /// Where a sphere that moves from a line's origin first touches a collider of the mesh's space.
    pub(crate) fn contact(&self, collider: Collider, line: &Line, radius: f64, end: f64) -> Option<Contact> {
        let collider = collider.scaled(self.scale);
        let local = first_contact(&self.local(line), radius, [0.0, end], |point| gap(collider, point))?;
        let turn = self.back.inverse();
        Some(Contact { point: self.position + turn * local.point, normal: turn * local.normal, ..local })
    }

    fn local(&self, line: &Line) -> Line {
        Line { origin: self.back * (line.origin - self.position), unit: self.back * line.unit }
    }
}

fn gap(collider: Collider, point: DVec3) -> Gap {
    let wide = |point: [f32; 3]| Vec3::from(point).as_dvec3();
    match collider {
        Collider::Sphere { radius, center } => {
            let to_centre = Gap::across(point - wide(center), DVec3::Y);
            Gap { metres: to_centre.metres - f64::from(radius), ..to_centre }
        }
        Collider::Box { min, max } => gap_to_box([wide(min), wide(max)], point),
        Collider::Cylinder { radius, height } => {
            // In the plane through its axis and the point, a cylinder is a rectangle.
            let outwards = point.xz().normalize_or(DVec2::X);
            let min = DVec3::new(-f64::from(radius), 0.0, f64::MIN);
            let max = DVec3::new(radius.into(), height.into(), f64::MAX);
            let Gap { metres, normal } =
                gap_to_box([min, max], DVec3::new(point.xz().length(), point.y, 0.0));
            Gap { metres, normal: DVec3::new(outwards.x * normal.x, normal.y, outwards.y * normal.x) }
        }
    }
}

fn gap_to_box([min, max]: [DVec3; 2], point: DVec3) -> Gap {
    let (below, above) = (min - point, point - max);
    let beyond = below.max(above);
    let signs = DVec3::select(above.cmpge(below), DVec3::ONE, DVec3::NEG_ONE);
    let face = DVec3::AXES[beyond.max_position()] * signs;
    if beyond.max_element() <= 0.0 {
        return Gap { metres: beyond.max_element(), normal: face };
    }
    Gap::across(beyond.max(DVec3::ZERO) * signs, face)
}
