//! Foliage and scatter each work out slope, altitude and pose. The same settings must mean the same to both.

use glam::{Quat, Vec3};
use sward_foliage::{Foliage, FoliageBrush};
use sward_scatter::{
    Frame, Ground, Instance, Limits, Obstacles, Placement, PlacementSettings, Scale, Scatterer,
};
use sward_terrain::{Layout, Rect, Surface, Terrain, TerrainSettings};

/// The ground reaches this many quads from zero.
const REACH: i32 = 24;
/// Unequal, so that taking x for z shows.
const SPACING: [f64; 2] = [1.0, 1.5];
/// Plants are compared within this many metres of zero.
const RADIUS: f64 = 20.0;
/// About 10,000 plants, so that a share has a standard deviation of at most 0.005.
const DENSITY: f64 = 8.0;

/// The same ground, as each of the two takes it. Positions of instances are in the world.
struct Field {
    terrain: Terrain,
    frame: Frame,
    heights: Vec<u16>,
}

impl Field {
    fn new(surface: Surface, metres: impl Fn(f64, f64) -> f64) -> Self {
        let mut settings = TerrainSettings::default();
        settings.spacing = SPACING;
        settings.height_range = [-32.0, 96.0 - 1.0 / 512.0];
        settings.surface = surface;
        let frame = Frame::new(settings.origin, SPACING, settings.height_range).unwrap();
        let frame = frame.with_surface(match surface {
            Surface::Bilinear => sward_scatter::Surface::Bilinear,
            Surface::Triangles => sward_scatter::Surface::Triangles,
            Surface::TrianglesFlipped => sward_scatter::Surface::TrianglesFlipped,
            _ => unimplemented!("{surface:?}"),
        });
        let layout = Layout::new(settings).unwrap();
        let samples = (-REACH..=REACH).flat_map(|z| (-REACH..=REACH).map(move |x| [x, z]));
        let places = samples.map(|sample| layout.sample_position(sample));
        let heights: Vec<_> = places.map(|[x, z]| layout.metres_to_height(metres(x, z))).collect();
        let terrain = Terrain::from_heights(layout, Rect::new([-REACH; 2], [REACH; 2]), &heights).unwrap();
        Self { terrain, frame, heights }
    }

    /// A plane through zero, which rises along both x and z.
    fn ramp(degrees: f64) -> Self {
        Self::new(Surface::Bilinear, |x, z| (0.6 * x + 0.8 * z) * degrees.to_radians().tan())
    }

    fn scattered(&self, settings: &PlacementSettings) -> Vec<Instance> {
        let placement = Placement::new(settings, 7, "fern").unwrap();
        let ground = Ground::new(self.frame, [-REACH; 2], [REACH; 2], &self.heights).unwrap();
        let mut scatterer = Scatterer::default();
        let mut plants = Vec::new();
        for section in placement.sections(&self.frame, [-REACH; 2], [REACH; 2]).iter() {
            let mut batch = Vec::new();
            let selection = scatterer.select(&placement, &ground, &section, &Obstacles::default());
            selection.place([[0.0; 3]; 2], &mut batch);
            let origin = Vec3::from(section.origin().map(|metres| metres as f32));
            for mut plant in batch {
                plant.position = (origin + Vec3::from(plant.position)).into();
                plants.push(plant);
            }
        }
        plants.retain(|&Instance { position: [x, _, z], .. }| f64::from(x.hypot(z)) < RADIUS);
        plants
    }

    fn painted(&self, settings: &PlacementSettings) -> Vec<Instance> {
        let mut foliage = Foliage::default();
        foliage.paint("fern", &FoliageBrush::new([0.0; 2], RADIUS, settings), &self.terrain).unwrap();
        let plants = foliage.snapshot("fern", [-RADIUS; 2], [RADIUS; 2]);
        plants.iter().map(|(id, plant)| plant.instance(id, &self.terrain, [0.0; 3]).unwrap()).collect()
    }

    /// One plant from the brush, at the x and z of another.
    fn placed_at(&self, other: &Instance, settings: &PlacementSettings) -> Instance {
        let [x, _, z] = other.position.map(f64::from);
        let plant = FoliageBrush::new([x, z], 1.0, settings).single();
        plant.instance(0, &self.terrain, [0.0; 3]).unwrap()
    }

    #[track_caller]
    fn assert_both_keep(&self, expected: f64, settings: &PlacementSettings) {
        let all = DENSITY * std::f64::consts::PI * RADIUS * RADIUS;
        let tolerance = if expected == 0.0 { 0.0 } else { 0.02 };
        for (how, plants) in [("scattered", self.scattered(settings)), ("painted", self.painted(settings))] {
            let share = plants.len() as f64 / all;
            assert!((share - expected).abs() <= tolerance, "{how} {share}, not {expected}: {settings:?}");
        }
    }
}

fn turned(plant: &Instance, axis: Vec3) -> Vec3 {
    Quat::from_array(plant.quaternion()) * axis
}

#[test]
fn a_slope_limit_keeps_the_same_share() {
    for (degrees, limits, share) in [
        (9.0, Limits::new(10.0, 35.0, 0.0), 0.0),
        (11.0, Limits::new(10.0, 35.0, 0.0), 1.0),
        (34.0, Limits::new(10.0, 35.0, 0.0), 1.0),
        (36.0, Limits::new(10.0, 35.0, 0.0), 0.0),
        (12.0, Limits::new(10.0, 35.0, 8.0), 0.25),
        (29.0, Limits::new(10.0, 35.0, 8.0), 0.75),
        // Where the two fades overlap, the nearer limit decides.
        (20.0, Limits::new(10.0, 35.0, 20.0), 0.5),
        // Limits of 0° and 90° have no fade.
        (0.0, Limits::new(0.0, 35.0, 8.0), 1.0),
        (35.0, Limits::new(0.0, 90.0, 80.0), 1.0),
    ] {
        let mut settings = PlacementSettings::with_density(DENSITY);
        settings.slope = limits;
        Field::ramp(degrees).assert_both_keep(share, &settings);
    }
}

#[test]
fn an_altitude_limit_keeps_the_same_share() {
    for (metres, limits, share) in [
        (-10.5, Limits::new(-10.0, 50.0, 0.0), 0.0),
        (50.5, Limits::new(-10.0, 50.0, 0.0), 0.0),
        (-8.0, Limits::new(-10.0, 50.0, 8.0), 0.25),
        (20.0, Limits::new(-10.0, 50.0, 8.0), 1.0),
        (44.0, Limits::new(f64::NEG_INFINITY, 50.0, 8.0), 0.75),
        // The limit itself is inside, unless it has a fade.
        (50.0, Limits::new(-10.0, 50.0, 0.0), 1.0),
        (50.0, Limits::new(-10.0, 50.0, 8.0), 0.0),
    ] {
        let mut settings = PlacementSettings::with_density(DENSITY);
        settings.altitude = limits;
        // Altitude is the ground's, not the plant's.
        settings.y_offset = [3.0; 2];
        Field::new(Surface::Bilinear, |_, _| metres).assert_both_keep(share, &settings);
    }
}

#[test]
fn both_multiply_the_fades_of_slope_and_altitude() {
    let mut settings = PlacementSettings::with_density(DENSITY);
    settings.slope = Limits::new(0.0, 25.0, 10.0);
    // Zero, the ramp's mean height, lies half-way through this fade.
    settings.altitude = Limits::new(-20.0, f64::INFINITY, 40.0);
    Field::ramp(20.0).assert_both_keep(0.25, &settings);
}

#[test]
fn a_plant_stands_and_leans_the_same_on_every_surface() {
    for surface in [Surface::Bilinear, Surface::Triangles, Surface::TrianglesFlipped] {
        let hills = Field::new(surface, |x, z| 3.0 * (0.5 * x).sin() * (0.4 * z).cos());
        for align in [0.0, 0.4, 1.0] {
            let mut settings = PlacementSettings::with_density(1.0);
            settings.random_yaw = false;
            settings.align = align;
            settings.footprint = 0.7;
            settings.y_offset = [-0.2; 2];
            let plants = hills.scattered(&settings);
            assert!(plants.len() > 1000);
            for scattered in plants {
                let placed = hills.placed_at(&scattered, &settings);
                let case = || format!("{surface:?}, align {align}: {scattered:?} and {placed:?}");
                assert!(Vec3::from(scattered.position).distance(placed.position.into()) < 1e-3, "{}", case());
                for axis in [Vec3::X, Vec3::Y] {
                    assert!(turned(&scattered, axis).distance(turned(&placed, axis)) < 2e-4, "{}", case());
                }
            }
        }
    }
}

/// The two draw different random numbers, so only the spread of each measure can agree.
#[test]
fn random_poses_are_spread_alike() {
    type Measure = fn(&Instance) -> f32;
    let measures: [(&str, Measure); 9] = [
        ("height", |plant| plant.position[1]),
        ("heading", |plant| turned(plant, Vec3::X).z),
        ("tilt", |plant| turned(plant, Vec3::Y).angle_between(Vec3::Y)),
        ("tilt along x", |plant| turned(plant, Vec3::Y).x),
        ("tilt along z", |plant| turned(plant, Vec3::Y).z),
        ("x scale", |plant| plant.scales()[0]),
        ("y scale", |plant| plant.scales()[1]),
        ("y over x scale", |plant| plant.scales()[1] / plant.scales()[0]),
        ("z over x scale", |plant| plant.scales()[2] / plant.scales()[0]),
    ];
    let flat = Field::ramp(0.0);
    for scale in [
        Scale::Uniform([0.5, 1.5]),
        Scale::Upright { xz: [0.5, 1.5], y: [2.0, 3.0] },
        Scale::Free { x: [0.5, 1.5], y: [2.0, 3.0], z: [1.0, 2.0] },
    ] {
        let mut settings = PlacementSettings::with_density(DENSITY);
        settings.scale = scale;
        settings.random_tilt = 30.0;
        settings.y_offset = [-0.3, 0.1];
        let both = [flat.scattered(&settings), flat.painted(&settings)];
        for (name, measure) in measures {
            let [scattered, painted] = both.each_ref().map(|plants| deciles(plants.iter().map(measure)));
            let tolerance = 0.04 * (scattered[8] - scattered[0]);
            let agree = scattered.iter().zip(painted).all(|(a, b)| (a - b).abs() <= tolerance);
            assert!(agree, "{name} with {scale:?}: scattered {scattered:?}, painted {painted:?}");
        }
    }
}

fn deciles(values: impl Iterator<Item = f32>) -> [f32; 9] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    std::array::from_fn(|index| values[values.len() * (index + 1) / 10])
}
