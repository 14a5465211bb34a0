//! The keys of a variety's `collider`.

use sward_runtime::Collider;

use crate::table::forms::{array, float, table};
use crate::table::{Form, key_table};

pub fn collider() -> Form<Collider> {
    let keys = key_table! {
        ColliderKeys = ColliderKeys::default();
        /// An upright cylinder that stands on the mesh's origin.
        "cylinder" => shape: cylinder().optional(), alternative();
        /// A ball.
        "sphere" => shape: sphere().optional(), alternative();
        /// A box along the mesh's axes.
        "box" => shape: cuboid().optional(), alternative();
    };
    table(keys).try_map(
        |keys, node| keys.shape.ok_or_else(|| node.fault("needs a shape")),
        |shape| Some(ColliderKeys { shape: Some(*shape) }),
    )
}

#[derive(Default)]
struct ColliderKeys {
    shape: Option<Collider>,
}

fn length() -> Form<f32> {
    float().within(0.0, 1e4)
}

fn point() -> Form<[f32; 3]> {
    array("[x, y, z]", float().within(-1e4, 1e4))
}

#[derive(Default)]
struct CylinderKeys {
    radius: f32,
    height: f32,
}

fn cylinder() -> Form<Collider> {
    let keys = key_table! {
        CylinderKeys = CylinderKeys::default();
        /// In metres. It takes the larger of a plant's x and z scales.
        "radius" => radius: length(), required();
        /// In metres.
        "height" => height: length(), required();
    };
    table(keys).map(
        |CylinderKeys { radius, height }| Collider::Cylinder { radius, height },
        |shape| match *shape {
            Collider::Cylinder { radius, height } => Some(CylinderKeys { radius, height }),
            _ => None,
        },
    )
}

#[derive(Default)]
struct SphereKeys {
    radius: f32,
    center: [f32; 3],
}

fn sphere() -> Form<Collider> {
    let keys = key_table! {
        SphereKeys = SphereKeys::default();
        /// In metres. It takes the largest of a plant's scales.
        "radius" => radius: length(), required();
        /// [x, y, z].
        "center" => center: point();
    };
    table(keys).map(
        |SphereKeys { radius, center }| Collider::Sphere { radius, center },
        |shape| match *shape {
            Collider::Sphere { radius, center } => Some(SphereKeys { radius, center }),
            _ => None,
        },
    )
}

#[derive(Default)]
struct BoxKeys {
    min: [f32; 3],
    max: [f32; 3],
}

fn cuboid() -> Form<Collider> {
    let keys = key_table! {
        BoxKeys = BoxKeys::default();
        /// The lowest corner.
        "min" => min: point(), required();
        /// The highest corner.
        "max" => max: point(), required();
    };
    table(keys).map(
        |BoxKeys { min, max }| Collider::Box { min, max },
        |shape| match *shape {
            Collider::Box { min, max } => Some(BoxKeys { min, max }),
            _ => None,
        },
    )
}
