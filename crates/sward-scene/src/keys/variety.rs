//! The keys of `[[grass.variety]]` and `[[foliage_variety]]`.

use std::sync::LazyLock;

use sward_mesh::Builtin;
use sward_runtime::scatter::{Limits, Sampler, Scale, YawFrom};
use sward_runtime::{Avoid, Bounds, Near, Variety};

use super::collider::collider;
use super::paths::path_name;
use crate::document::Node;
use crate::error::Result;
use crate::table::forms::{
    Located, any, array, boolean, float, list, list_of_at_least, number, pair_or_one, table, text, word,
};
use crate::table::{Form, KeyTable, Kind, key_table};

const SAMPLERS: &[(&str, Sampler)] = &[
    ("grid", Sampler::Grid),
    ("halton", Sampler::Halton),
    ("poisson", Sampler::Poisson),
    ("rows", Sampler::Rows),
    ("path", Sampler::Path),
];
const YAWS_FROM: &[(&str, YawFrom)] =
    &[("east", YawFrom::East), ("downhill", YawFrom::Downhill), ("path", YawFrom::Path)];

pub struct VarietyKeys {
    /// Its own `bounds` are not read from a key, since they depend on the meshes.
    pub variety: Variety,
    /// From the finest level of detail on. Empty for the default.
    pub meshes: Vec<MeshName>,
    /// `None` for the box around the meshes.
    pub bounds: Option<Bounds>,
    pub vertex_colors: bool,
}

impl Default for VarietyKeys {
    fn default() -> Self {
        Self { variety: Variety::default(), meshes: Vec::new(), bounds: None, vertex_colors: true }
    }
}

pub enum MeshName {
    Builtin(Builtin),
    File(Located),
}

pub static VARIETY: LazyLock<KeyTable<VarietyKeys>> = LazyLock::new(|| {
    key_table! {
        VarietyKeys = VarietyKeys::default();
        /// Unique in the scene.
        "name" => variety.name: text(), required();
        /// A glTF or OBJ file or a built-in plant, or a list with one for each level of detail. The default is
        /// "builtin:tuft".
        "mesh" => meshes: meshes();
        /// False leaves out the mesh's vertex colours, which often hold wind weights.
        "vertex_colors" => vertex_colors: boolean();
        /// [r, g, b], linear: multiplies the mesh's colour in pictures and exports.
        "color" => variety.color: array("[r, g, b]", float().within(0.0, 1e3)).optional();
        /// How far a plant takes the colour of the ground under it.
        "ground_tint" => variety.ground_tint: share();
        /// The rising distances at which each next level of detail starts.
        "lod" => variety.lod: list(float().within(0.0, 1e7));
        /// The distance from which a plant is drawn as a picture of itself.
        "impostor" => variety.impostor: float().within(0.0, 1e7).optional();
        /// [[x, y, z], [x, y, z]]: the box to cull by. By default it is the box around the meshes.
        "bounds" => bounds: corners().optional();
        /// The metres that are added around the bounds, to leave room for wind.
        "bounds_padding" => variety.bounds_padding: float().within(0.0, 1e4);
        /// How places are chosen: "halton" is more even than "grid", "poisson" keeps a least distance, and "rows" and
        /// "path" put the plants in lines.
        "sampler" => variety.placement.sampler: word(SAMPLERS);
        /// The plants on each m² of map area under a full mask. Only the grid and halton samplers take it.
        "density" => variety.placement.density: number().within(1e-6, 1e4), always_saved(),
            only_with("sampler", &["grid", "halton"],
                "does not go with the poisson sampler, which takes `min_distance` in its place, nor with rows or a \
                 path, which take `spacing`");
        /// The least metres between two plants. Only the poisson sampler takes it, and needs it.
        "min_distance" => variety.placement.min_distance: number().within(0.008, 800.0),
            required_saying("the poisson sampler needs `min_distance`"),
            only_with("sampler", &["poisson"], "is only for `sampler = \"poisson\"`, in place of `density`");
        /// [along, between]: the metres between the plants of a row, and between the rows. On a path, one number.
        "spacing" => variety.placement.spacing: spacing(),
            required_saying("the rows and path samplers need `spacing`"),
            only_with("sampler", &["rows", "path"], "is only for `sampler = \"rows\"` and `sampler = \"path\"`");
        /// The degrees by which rows are turned about the up axis. At 0 they run along x, and at 90 along −z.
        "angle" => variety.placement.angle: number().within(-1e6, 1e6),
            only_with("sampler", &["rows"], "is only for `sampler = \"rows\"`");
        /// The name of the path in [paths] that the plants follow.
        "along" => variety.placement.along: path_name(),
            required_saying("the path sampler needs `along`, the name of a path"),
            only_with("sampler", &["path"], "is only for `sampler = \"path\"`");
        /// The metres to the right of travel at which the plants stand, or a list for several lines.
        "offset" => variety.placement.offset: list(number().within(-1e3, 1e3)),
            only_with("sampler", &["path"], "is only for `sampler = \"path\"`; `y_offset` raises a plant");
        /// How far a plant strays from the centre of its cell, or along its path. For rows and paths it is 0 by default.
        "jitter" => variety.placement.jitter: share(),
            only_with("sampler", &["grid", "rows", "path"], "is only for `sampler = \"grid\"`, rows and paths");
        /// The share of the plants to keep. Changing it moves no plant, whereas a new density does.
        "amount" => variety.placement.amount: share();
        /// The name that keys the plants' places. By default it is the variety's own.
        "lattice" => variety.lattice: text().optional();
        /// Varieties on one lattice split its points in proportion to their shares.
        "share" => variety.share: float().within(0.0, 1e6);
        /// A number or [least, most]; or { xz, y } or { x, y, z }, with such a range for each.
        "scale" => variety.placement.scale: scale();
        /// The scale is multiplied by 1 − scale_by_mask × (1 − mask).
        "scale_by_mask" => variety.placement.scale_by_mask: share();
        /// [low, high]: nothing grows where the mask is outside this range.
        "mask_range" => variety.placement.mask_range: array("[low, high]", share());
        /// Turns each plant at random about its up axis.
        "random_yaw" => variety.placement.random_yaw: boolean(), not_with("yaw");
        /// A number or [least, most]: the degrees by which each plant is turned, in place of `random_yaw`.
        "yaw" => variety.placement.yaw: pair_or_one(RANGE, || float().within(-1e6, 1e6)).single_if_equal().optional();
        /// What a yaw of 0 turns the mesh's +x to.
        "yaw_from" => variety.placement.yaw_from: word(YAWS_FROM);
        /// 0 stands a plant upright, and 1 along the ground's normal.
        "align" => variety.placement.align: share();
        /// The most degrees by which a plant leans in a random direction.
        "random_tilt" => variety.placement.random_tilt: float().within(0.0, 180.0);
        /// A number or [least, most]: the metres that are added to a plant's height.
        "y_offset" => variety.placement.y_offset: pair_or_one(RANGE, || float().within(-1e4, 1e4));
        /// Sinks a plant by this radius times the ground's gradient.
        "footprint" => variety.placement.footprint: float().within(0.0, 1e3);
        /// The slopes that it grows on, in degrees.
        "slope" => variety.placement.slope: limits(0.0, 90.0);
        /// The heights that it grows at, in world metres.
        "altitude" => variety.placement.altitude: limits(-1e9, 1e9);
        /// [start, end]: the plants thin from the first distance and are gone at the second. Or "never".
        "cull" => variety.cull: cull();
        /// Keeps clear of the plants of other varieties.
        "avoid" => variety.avoid: list(avoid());
        /// Grows only near a plant of one of these varieties.
        "near" => variety.near: list(near());
        /// Ignores the runtime's quality setting, for plants that matter to gameplay.
        "essential" => variety.essential: boolean();
        /// The solid part of a plant, in the mesh's own space: a cylinder, a sphere or a box.
        "collider" => variety.collider: collider().optional();
        /// The share of the remaining sight that each metre inside a plant's bounds blocks.
        "cover" => variety.cover: share();
        /// Any value, which is handed to the host as JSON.
        "user" => variety.user: any();
    }
});

fn corners() -> Form<[[f32; 3]; 2]> {
    array("[[x, y, z], [x, y, z]]", array("two corners of [x, y, z]", float())).checked(
        |[low, high], node| {
            let rises = low.iter().zip(high).all(|(low, high)| low <= high);
            if rises { Ok(()) } else { Err(node.expected("the low corner first, and then the high one")) }
        },
    )
}

/// How messages name a [`pair_or_one`] that is a range.
const RANGE: &str = "a number or [least, most]";

pub fn variety() -> Form<VarietyKeys> {
    table(&*VARIETY).checked(|keys, node| {
        let placement = &keys.variety.placement;
        if let Some(spacing) = node.get("spacing")
            && placement.sampler == Sampler::Path
            && placement.spacing[0] != placement.spacing[1]
        {
            return Err(spacing.expected("one number on a path, whose lines `offset` lists"));
        }
        let levels = keys.variety.lod.len() + 1;
        match node.get("mesh") {
            Some(mesh) if keys.meshes.len() > levels => Err(mesh.fault(format_args!(
                "lists {} meshes, but `lod` makes only {levels} of them show; give it a distance for each switch",
                keys.meshes.len()
            ))),
            _ => Ok(()),
        }
    })
    .completed(|keys, node| {
        if node.get("jitter").is_none() {
            keys.variety.placement.jitter = default_jitter(keys.variety.placement.sampler);
        }
    })
}

/// What a table with no `jitter` means.
pub fn default_jitter(sampler: Sampler) -> f32 {
    if matches!(sampler, Sampler::Rows | Sampler::Path) { 0.0 } else { 1.0 }
}

fn spacing() -> Form<[f64; 2]> {
    pair_or_one("a number or [along, between]", || number().within(0.01, 1e3)).single_if_equal()
}

/// From 0 to 1.
fn share() -> Form<f32> {
    float().within(0.0, 1.0)
}

fn meshes() -> Form<Vec<MeshName>> {
    let kind = Kind::Either(vec![Kind::Words(Builtin::ALL.iter().map(builtin_name).collect()), Kind::Path]);
    let mesh = Form::new(kind, read_mesh_name, |name| match name {
        MeshName::Builtin(plant) => Ok(Some(builtin_name(plant).into())),
        MeshName::File(path) => Ok(Some(path.text.as_str().into())),
    });
    list_of_at_least(1, mesh)
        .checked(|meshes, node| if meshes.is_empty() { Err(node.fault("is an empty list")) } else { Ok(()) })
        .single_if_equal()
}

fn builtin_name(plant: &Builtin) -> String {
    format!("builtin:{}", plant.name())
}

fn read_mesh_name(node: Node<'_>) -> Result<MeshName> {
    let text = node.string()?;
    let lower = text.to_lowercase();
    let Some(name) = lower.strip_prefix("builtin:").or(lower.strip_prefix(':')) else {
        return Ok(MeshName::File(Located { text, at: node.at }));
    };
    Builtin::from_name(name.trim()).map(MeshName::Builtin).ok_or_else(|| {
        let known: Vec<String> =
            Builtin::ALL.iter().map(|plant| format!("{:?}", builtin_name(plant))).collect();
        node.expected(format_args!("a mesh file or one of {}", known.join(", ")))
    })
}

#[derive(Default)]
struct AxisKeys {
    xz: Option<[f32; 2]>,
    x: Option<[f32; 2]>,
    y: Option<[f32; 2]>,
    z: Option<[f32; 2]>,
}

fn scale() -> Form<Scale> {
    let range = || pair_or_one(RANGE, || float().within(1e-3, 1e4));
    let uniform = range().map(Scale::Uniform, |scale| match scale {
        Scale::Uniform(range) => Some(*range),
        _ => None,
    });
    let axes = table(key_table! {
        AxisKeys = AxisKeys::default();
        /// The range of the width, which is drawn once for both x and z.
        "xz" => xz: range().optional();
        /// The range along x.
        "x" => x: range().optional(), not_with("xz");
        /// The range of the height.
        "y" => y: range().optional();
        /// The range along z.
        "z" => z: range().optional(), not_with("xz");
    });
    uniform.or_if(|node| node.is_table(), axes.map(scale_of, |scale| Some(axes_of(scale))))
}

fn scale_of(axes: AxisKeys) -> Scale {
    let [x, y, z] = [axes.x, axes.y, axes.z].map(|range| range.unwrap_or([1.0; 2]));
    axes.xz.map_or(Scale::Free { x, y, z }, |xz| Scale::Upright { xz, y })
}

fn axes_of(scale: &Scale) -> AxisKeys {
    let [x, y, z] = scale.ranges().map(Some);
    match scale {
        Scale::Upright { .. } => AxisKeys { xz: x, x: None, y, z: None },
        _ => AxisKeys { xz: None, x, y, z },
    }
}

fn limits(least: f64, most: f64) -> Form<Limits> {
    fn is_unlimited(limits: &Limits) -> bool {
        limits.min.is_infinite() && limits.max.is_infinite()
    }
    let end = || number().within(least, most).left_out_if(|end| end.is_infinite());
    let keys = key_table! {
        Limits = Limits::default();
        /// Nothing grows below this.
        "min" => min: end();
        /// Nothing grows above this.
        "max" => max: end();
        /// The width, inside each limit, over which the plants thin out to none.
        "fade" => fade: number().within(0.0, most);
    };
    table(keys).left_out_if(is_unlimited).checked(|limits, node| {
        if limits.fade != 0.0 && is_unlimited(limits) {
            return Err(node.fault("has a `fade`, but no `min` or `max` to fade at"));
        }
        Ok(())
    })
}

fn cull() -> Form<Option<[f32; 2]>> {
    let distances = array("[start, end] or \"never\"", float().within(0.0, 1e7)).optional();
    let is_never = |node: Node<'_>| node.as_str().is_some_and(|word| word.eq_ignore_ascii_case("never"));
    distances.or_if(is_never, word(&[("never", None)]))
}

fn avoid() -> Form<Avoid> {
    table(key_table! {
        Avoid = Avoid::new("", 0.0);
        /// The name of the other variety, which is grown or placed by hand.
        "variety" => variety: text(), required();
        /// The metres to keep from each of its plants.
        "radius" => radius: number().within(0.0, 1e3), required();
    })
}

fn near() -> Form<Near> {
    table(key_table! {
        Near = Near::new("", 0.0, 0.0);
        /// The name of the other variety, which is grown or placed by hand.
        "variety" => variety: text(), required();
        /// The metres from one of its plants within which this one grows.
        "radius" => radius: number().within(0.0, 1e3), required();
        /// The plants thin out over the last so many metres of the radius.
        "fade" => fade: number().within(0.0, 1e3);
    })
}
