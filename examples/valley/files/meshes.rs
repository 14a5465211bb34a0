//! The few meshes that are not built in, as OBJ text.

use std::f64::consts::TAU;

pub const MATERIALS: &str = "newmtl needles\nKd 0.018 0.062 0.028\nnewmtl bark\nKd 0.09 0.055 0.03\n\
    newmtl stone\nKd 0.3 0.285 0.26\nnewmtl cap\nKd 0.6 0.06 0.02\nnewmtl stalk\nKd 0.75 0.7 0.58\n\
    newmtl timber\nKd 0.3 0.21 0.12\nnewmtl cobble\nKd 0.25 0.225 0.18\nnewmtl water\nKd 0.06 0.16 0.24\n";

/// Each file's name and text.
pub fn all() -> [(&'static str, String); 7] {
    let mut spruce = Obj::default().turned("bark", 5, &[(0.3, -0.5), (0.2, 4.0)]);
    for tier in (0..6).map(f64::from) {
        let (radius, bottom) = (3.1 - 0.45 * tier, 1.8 + 2.3 * tier);
        spruce = spruce.turned("needles", 7, &[(radius, bottom), (0.0, bottom + 5.2 - 0.3 * tier)]);
    }
    let mushroom = Obj::default().turned("stalk", 5, &[(0.03, 0.0), (0.025, 0.2)]);
    let fence = Obj::default().cuboid("timber", [-0.06, -0.3, -0.06], [0.06, 1.2, 0.06]);
    let rail = |fence: Obj, y: f64| fence.cuboid("timber", [0.0, y, -0.025], [2.55, y + 0.11, 0.025]);
    [
        ("spruce.obj", spruce),
        (
            "stone.obj",
            Obj::default().turned("stone", 5, &[(0.45, -0.3), (0.6, 0.15), (0.3, 0.55), (0.0, 0.6)]),
        ),
        ("mushroom.obj", mushroom.turned("cap", 8, &[(0.14, 0.17), (0.09, 0.25), (0.0, 0.28)])),
        ("fence.obj", [0.45, 0.92].into_iter().fold(fence, rail)),
        ("cobble.obj", Obj::default().cuboid("cobble", [-0.205, -0.2, -0.2], [0.205, 0.08, 0.2])),
        ("water.obj", Obj::default().cuboid("water", [-0.3, -0.5, -7.0], [0.3, 0.0, 7.0])),
        ("ripple.obj", Obj::default().turned("water", 8, &[(1.0, -0.03), (0.0, 0.0)])),
    ]
    .map(|(name, obj)| (name, format!("mtllib valley.mtl\n{}", obj.0)))
}

#[derive(Default)]
struct Obj(String);

impl Obj {
    /// Anticlockwise, as it is seen from outside.
    fn face(&mut self, corners: &[[f64; 3]]) {
        for [x, y, z] in corners {
            self.0 += &format!("v {x:.4} {y:.4} {z:.4}\n");
        }
        let indices: Vec<String> = (1..=corners.len()).rev().map(|back| format!("-{back}")).collect();
        self.0 += &format!("f {}\n", indices.join(" "));
    }

    /// Adds a profile that is turned about the up axis. Each of its points is a radius and a height, from the bottom up.
    fn turned(mut self, material: &str, sides: u32, profile: &[(f64, f64)]) -> Self {
        self.0 += &format!("usemtl {material}\n");
        let point = |(radius, y): (f64, f64), side: u32| {
            // Each part starts at an angle of its own.
            let (sin, cos) = (f64::from(side) * TAU / f64::from(sides) + profile[0].1).sin_cos();
            [radius * cos, y, -radius * sin]
        };
        for (ring, side) in profile.windows(2).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
            let corners = [
                point(ring[0], side),
                point(ring[0], side + 1),
                point(ring[1], side + 1),
                point(ring[1], side),
            ];
            self.face(&corners[..if ring[1].0 == 0.0 { 3 } else { 4 }]);
        }
        self
    }

    fn cuboid(mut self, material: &str, min: [f64; 3], max: [f64; 3]) -> Self {
        self.0 += &format!("usemtl {material}\n");
        let corner =
            |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { max[axis] } else { min[axis] });
        for face in [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]] {
            self.face(&face.map(corner));
        }
        self
    }
}
