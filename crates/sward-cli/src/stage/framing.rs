//! Picks a camera for any scene: a place rich in plants, facing the best view, with a plant in front.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use sward_render::Environment;
use sward_runtime::{BakeSettings, Region, Terrain, World};

use super::Shot;
use super::places::{Place, Survey, probes};

const TRIED_PLACES: usize = 300;
const HEADINGS: u32 = 16;
const EYE_HEIGHT: f64 = 1.9;

/// The lowest and highest corners of a box on the map.
type Area = [DVec2; 2];

struct Plant {
    root: DVec3,
    height: f64,
}

/// The terrain's box on the map, unless it has no ground.
pub fn footprint(terrain: &Terrain) -> Option<Area> {
    let extent = terrain.extent()?;
    Some([extent.min, extent.max].map(|sample| terrain.layout().sample_position(sample).into()))
}

/// Metres from the eye to the ground below it, or to the nearest edge of the terrain.
pub fn distance_to_ground(terrain: &Terrain, eye: DVec3) -> f64 {
    let Some([min, max]) = footprint(terrain) else { return 0.0 };
    let below = eye.xz().clamp(min, max);
    eye.distance(below.extend(terrain.height_at(below.x, below.y).unwrap_or(eye.y)).xzy())
}

/// A good first view. With nothing growing, it shows the whole terrain from above.
pub fn frame(world: &World) -> Shot {
    let Some(whole) = footprint(world.terrain()) else {
        return Shot { eye: DVec3::Y * EYE_HEIGHT, look_at: DVec3::new(0.0, EYE_HEIGHT, -1.0) };
    };
    among_plants(world, whole).unwrap_or_else(|| overview(world.terrain(), whole))
}

/// Looks from `eye` towards the middle of the terrain, tilting down the more the higher it is.
pub fn frame_from(terrain: &Terrain, eye: DVec3) -> Shot {
    let middle = footprint(terrain).map_or(eye - DVec3::Z, |whole| overview(terrain, whole).look_at);
    let heading = (middle - eye).xz().normalize_or(DVec2::NEG_Y);
    let look_at = match terrain.height_at(eye.x, eye.z) {
        Some(ground) => eye + heading.extend(-0.08 - ((eye.y - ground) / 200.0).clamp(0.0, 0.6)).xzy() * 50.0,
        None => middle,
    };
    Shot { eye, look_at }
}

fn overview(terrain: &Terrain, [min, max]: Area) -> Shot {
    let middles = probes([min, max], 144);
    let heights: Vec<f64> = middles.filter_map(|at| terrain.height_at(at.x, at.y)).collect();
    let mean = heights.iter().sum::<f64>() / heights.len().max(1) as f64;
    let relief = heights.iter().fold(0.0, |most: f64, height| most.max(height - mean));
    let look_at = min.midpoint(max).extend(mean).xzy();
    Shot { eye: look_at + DVec3::new(0.35, 0.55, 0.75) * min.distance(max) + DVec3::Y * relief, look_at }
}

fn among_plants(world: &World, whole: Area) -> Option<Shot> {
    let mut survey = Survey::new(world)?;
    let places = survey.places(whole);
    let richest = places.iter().map(|place| place.richness).fold(0.0, f64::max);
    let span = whole[0].distance(whole[1]);
    let mut views: Vec<(f64, &Place, DVec2)> = Vec::new();
    for place in places.iter().step_by(places.len().div_ceil(TRIED_PLACES).max(1)) {
        let scored = (0..HEADINGS).map(|index| {
            let heading = DVec2::from_angle(TAU * f64::from(index) / f64::from(HEADINGS));
            let ahead = [3.0, 12.0].map(|reaches| survey.place(place.at + heading * reaches * place.reach));
            let richness = place.richness + ahead.iter().flatten().map(|place| place.richness).sum::<f64>();
            (view(world.terrain(), place.at, heading, span) + 0.6 * richness / richest, place, heading)
        });
        views.extend(scored.max_by(|a, b| a.0.total_cmp(&b.0)));
    }
    views.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Only growing a place shows whether an exclusion has left it bare.
    views.into_iter().find_map(|(_, place, heading)| behind_a_plant(world, place, heading))
}

/// About 0 to 3: how much ground shows at every distance, with hills on the skyline and the sun to one side.
fn view(terrain: &Terrain, from: DVec2, heading: DVec2, span: f64) -> f64 {
    const STEPS: i32 = 24;
    let Some(eye) = terrain.height_at(from.x, from.y).map(|ground| ground + EYE_HEIGHT) else { return 0.0 };
    let along = |angle: f64| {
        let (mut seen, mut skyline) = (0, f64::MIN);
        for step in 0..STEPS {
            let distance = 4.0 * (span / 8.0).max(1.0).powf(f64::from(step) / f64::from(STEPS - 1));
            let at = from + DVec2::from_angle(angle).rotate(heading) * distance;
            let rise = terrain.height_at(at.x, at.y).map_or(f64::MIN, |ground| (ground - eye) / distance);
            if rise > skyline {
                seen += i32::from((-0.5..0.25).contains(&rise));
                skyline = rise;
            }
        }
        2.0 * f64::from(seen) / f64::from(STEPS) + 0.7 * (1.0 - (skyline - 0.09).abs() * 8.0).max(-1.0)
    };
    let to_sun = Vec3::from(Environment::default().to_sun).xz().as_dvec2().normalize();
    [-0.5, -0.25, 0.0, 0.25, 0.5].map(along).iter().sum::<f64>() / 5.0 + 0.3 * heading.perp_dot(to_sun).abs()
}

/// Stands behind the plant nearest the place, high enough to see over whatever is close.
fn behind_a_plant(world: &World, place: &Place, heading: DVec2) -> Option<Shot> {
    let area = [place.at - place.reach, place.at + place.reach];
    let off_middle = |plant: &Plant| plant.root.xz().distance(place.at);
    let subject = grow(world, area).into_iter().min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
    let lift = EYE_HEIGHT.max(1.6 * subject.height);
    let stand = subject.root.xz() - heading * (2.8 * lift) + heading.perp() * (0.5 * lift);
    let ground = world.terrain().height_at(stand.x, stand.y).unwrap_or(subject.root.y);
    let mut eye = stand.extend(ground + lift).xzy();
    for plant in grow(world, [stand - 16.0, stand + 16.0]) {
        if plant.root.xz().distance(stand) < 1.3 * plant.height {
            eye.y = eye.y.max(plant.root.y + 1.4 * plant.height);
        }
    }
    // The subject's root goes in the lower part of the picture, while the horizon stays in it.
    let pitch = ((subject.root.y - eye.y) / subject.root.xz().distance(stand)).atan() + 0.25;
    Some(Shot { eye, look_at: eye + heading.extend(pitch.clamp(-0.25, 0.1).tan()).xzy() * 50.0 })
}

/// A scene that cannot be grown counts as bare here. Its error comes out when it is drawn.
fn grow(world: &World, [min, max]: Area) -> Vec<Plant> {
    let mut settings = BakeSettings::default();
    settings.region = Some(Region::new(min.into(), max.into()));
    settings.threads = 1;
    let mut plants = Vec::new();
    for batch in world.bake(&settings).into_iter().flatten().flatten() {
        plants.extend(batch.instances().iter().map(|instance| Plant {
            root: batch.position(instance).into(),
            height: f64::from(batch.variety().bounds[1][1] * instance.scales()[1]),
        }));
    }
    plants
}
