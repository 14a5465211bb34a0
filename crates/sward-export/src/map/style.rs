//! How each variety is drawn, so that a million tufts and a dozen trees can be read on one map.

use std::f32::consts::PI;
use std::io;

use glam::{Vec3, Vec4};
use sward_mesh::Mesh;
use sward_runtime::Variety;
use sward_runtime::terrain::Rect;

use super::Frame;
use super::canvas::rgb;
use crate::Source;
use crate::color::{srgb_byte, vertex_colors};
use sward_scene::tint_of;

/// What a variety is to the eye. Each kind has colours that stand out on the kinds below it.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Grass,
    Flower,
    Shrub,
    Tree,
}

const PALETTES: [&[u32]; 4] = [
    &[0x7fb24c, 0xcbb862, 0x4fa583, 0xb5d6a4, 0xd99a78, 0x7fa9c4],
    &[0xffffff, 0xffdf2e, 0xe5383b, 0x6a3fb5, 0xf06ba8, 0xf5803c, 0x3d8bf2, 0x62d5e8],
    &[0x6b7a2c, 0x4f9180, 0xb5652e, 0x7d5a96, 0xb5485a],
    &[0x37743c, 0x1f6a78, 0xa34a26, 0x96a028, 0x44508c, 0x7b3560],
];

/// A terrain of up to this many quads, or of so many times the map's, is estimated whole.
const MOST_QUADS: f64 = 2048.0 * 2048.0;
const MOST_MAPS: f64 = 16.0;

pub struct Style {
    pub color: Vec3,
    pub mark: Mark,
}

#[derive(Clone, Copy)]
pub enum Mark {
    /// A tint. Each plant adds `depth` to its pixel, and a depth of 1 hides 63% of the ground.
    Carpet { depth: f32 },
    /// A disc for each plant: `radius` pixels at scale 1, and never under `least_radius`. A plant that is
    /// `height` metres tall at scale 1 lies over shorter ones.
    Disc { radius: f32, least_radius: f32, height: f32 },
}

pub fn choose(source: &Source, frame: Frame) -> io::Result<Vec<Style>> {
    let world = &source.scene.world;
    let terrain_quads = source.terrain().extent().map_or(1.0, quad_count);
    let mapped_quads = source.quads().map_or(1.0, quad_count);
    let (region, quads) = if is_estimated_whole(terrain_quads, mapped_quads) {
        (None, terrain_quads)
    } else {
        (source.settings.region, mapped_quads)
    };
    let expected = world.estimate(region).map_err(io::Error::other)?;
    let most = expected.iter().copied().fold(0.0, f64::max);
    let area = quads * source.terrain().layout().settings().spacing.iter().product::<f64>();
    let grown = source.varieties.len() - world.flora().foliage.len();

    let mut unused = PALETTES.map(|palette| palette.iter().copied().map(rgb).collect::<Vec<_>>());
    let style = |(index, variety): (usize, &&Variety)| {
        let [min, max] = variety.bounds.map(Vec3::from);
        let (width, height) = (((max.x - min.x) + (max.z - min.z)) / 2.0, max.y);
        let kind = match width {
            _ if height > 2.5 => Kind::Tree,
            1.0.. => Kind::Shrub,
            _ if expected[index] >= 0.1 * most => Kind::Grass,
            _ => Kind::Flower,
        };
        let color =
            take_nearest(&mut unused[kind as usize], || color_from_above(variety, source.mesh(index)));

        // Plants to a pixel: over all the estimated ground, and where they stand thickest.
        let mean = expected[index] / area;
        let full = variety.placement.points_per_square_metre() * f64::from(variety.placement.amount);
        let [mean, full] = [mean, if index < grown { full } else { mean }]
            .map(|density| (density * frame.metres_per_pixel.powi(2)) as f32);
        // Flowers stay specks for as long as they can: as a tint, they would only muddy their grass.
        let mark = match kind {
            Kind::Flower if full >= 3.0 => Mark::Carpet { depth: 1.0 / full },
            Kind::Grass | Kind::Shrub | Kind::Tree if full >= 0.35 => Mark::Carpet { depth: 2.6 / full },
            _ => Mark::Disc {
                // A crown fills less than its box.
                radius: 0.4 * width / frame.metres_per_pixel as f32,
                // Plants too small to see are enlarged until a usual stand covers a tenth of its ground.
                least_radius: (0.1 / (PI * (mean * full).sqrt())).sqrt().clamp(0.4, 3.0),
                height,
            },
        };
        Style { color: color.unwrap_or_else(|| spare_color(index)), mark }
    };
    Ok(source.varieties.iter().enumerate().map(style).collect())
}

fn quad_count(quads: Rect) -> f64 {
    quads.size().map(f64::from).iter().product()
}

/// An estimate of the whole terrain gives every region of it the same colours, but may read all of its ground.
fn is_estimated_whole(terrain_quads: f64, mapped_quads: f64) -> bool {
    terrain_quads <= MOST_QUADS.max(MOST_MAPS * mapped_quads)
}

/// The mean colour of a mesh's top fifth, where a flower has its petals, with the variety's tint.
fn color_from_above(variety: &Variety, mesh: &Mesh) -> Vec3 {
    let mesh = mesh.merged().tinted(tint_of(variety).unwrap_or([1.0; 3]));
    let [[_, bottom, _], [_, top, _]] = mesh.bounds();
    let mut sum = Vec4::ZERO;
    for part in mesh.parts() {
        let color = vertex_colors(part.material());
        let high = part.vertices().iter().filter(|vertex| vertex.position[1] >= top - 0.2 * (top - bottom));
        sum += high.map(|vertex| Vec3::from(color(vertex)).extend(1.0)).sum::<Vec4>();
    }
    (sum.truncate() / sum.w).map(|channel| f32::from(srgb_byte(channel)) / 255.0)
}

/// Meshes tend to be all one green, so a variety takes the nearest of a few distinct colours instead.
fn take_nearest(unused: &mut Vec<Vec3>, wanted: impl FnOnce() -> Vec3) -> Option<Vec3> {
    let wanted = (!unused.is_empty()).then(wanted)?;
    let distance = |index: &usize| unused[*index].distance(wanted);
    let nearest = (0..unused.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    Some(unused.remove(nearest))
}

/// Steps round the hues by the golden angle, which keeps any run of them far apart.
fn spare_color(index: usize) -> Vec3 {
    let hue = index as f32 * 2.399_963;
    let lightness = 0.42 + 0.1 * (index % 3) as f32;
    Vec3::from([0.0, 2.0 * PI / 3.0, 4.0 * PI / 3.0].map(|phase| lightness + 0.3 * (hue - phase).cos()))
}

#[cfg(test)]
mod tests {
    use sward_runtime::{Exclusion, Flora, GrassType, Layout, Region, Shape, Terrain, World};
    use sward_scene::Scene;

    use super::*;
    use crate::ExportSettings;

    /// On the map of one corner, the colours of two equal grasses, of which the second has only that corner.
    fn colors(side: i32) -> Vec<Vec3> {
        let layout = Layout::new(Default::default()).unwrap();
        let terrain = Terrain::flat(layout, Rect::new([0, 0], [side, 126]), 0.0).unwrap();
        let tuft = |name: &str| Variety::new(name).with_bounds([[-0.2, 0.0, -0.2], [0.2, 0.4, 0.2]]);
        let grass = GrassType::new("all").with_variety(tuft("wide")).with_variety(tuft("local"));
        let mut world = World::new(terrain, Flora::new(7).with_grass(grass)).unwrap();
        let rest = Shape::Box { center: [50_100.0, 0.0], size: [100_000.0, 1000.0], yaw: 0.0 };
        world.add_exclusion(Exclusion::new(rest, 0.0).unwrap(), &["local"]).unwrap();
        let scene = Scene::new(world, Default::default());
        let region = Region { min: [0.0; 2], max: [100.0; 2] };
        let source = Source::new(&scene, &ExportSettings { region: Some(region), ..Default::default() });
        let styles = choose(&source, Frame::new(source.area().unwrap())).unwrap();
        styles.iter().map(|style| style.color).collect()
    }

    #[test]
    fn a_small_region_of_a_large_terrain_is_judged_by_its_own_ground() {
        let is_of = |kind: Kind, color: Vec3| PALETTES[kind as usize].iter().any(|&own| rgb(own) == color);
        assert!(is_of(Kind::Flower, colors(4_000)[1]));
        assert!(is_of(Kind::Grass, colors(40_000)[1]));
    }
}
