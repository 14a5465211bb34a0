//! Where the top of a plant goes when something walks by.

use glam::{DVec2, DVec3};
use sward_mesh::{Builtin, Material};
use sward_render::{RenderError, TrailSettings, Trails, Trampler};
use sward_runtime::Gpu;

use crate::support::*;

/// One plant, which is a level card so many metres up, and trails that recover in 4 s.
struct Field {
    gpu: Gpu,
    host: Host,
    trails: Trails,
    root: DVec3,
}

impl Field {
    fn new(gpu: &Gpu, height: f32) -> Self {
        let (batches, root) = alone(variety(Builtin::Tree, 1.0, None));
        let host = plain_host(gpu, card(height, Material::default()), &batches).on_gpu();
        let mut settings = TrailSettings::default();
        (settings.reach, settings.texels) = (4.0, 128);
        Self {
            gpu: gpu.clone(),
            host,
            trails: Trails::new(gpu.device(), gpu.queue(), &settings).unwrap(),
            root,
        }
    }

    fn update(&mut self, center: DVec3, seconds: f32, tramplers: &[Trampler]) -> Result<(), RenderError> {
        let mut encoder = self.gpu.device().create_command_encoder(&Default::default());
        let map = self.trails.update(&mut encoder, (self.root + center).into(), seconds, tramplers)?;
        self.host.environment.trails = Some(map);
        self.gpu.queue().submit([encoder.finish()]);
        Ok(())
    }

    fn at(&self, from_root: [f64; 3]) -> [f64; 3] {
        (self.root + DVec3::from(from_root)).into()
    }

    /// How far the card has moved along x and z.
    fn lean(&mut self) -> DVec2 {
        let picture = self.host.draw(&from_above(self.at([0.0, 8.0, 0.0]), 4.0));
        let pixels = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        let sum: DVec2 = pixels.map(|(x, y, _)| DVec2::new(pixel_metres(x, 4.0), pixel_metres(y, 4.0))).sum();
        sum / covered(&picture) as f64
    }
}

/// A full push bends a plant by 1.3 radians.
#[track_caller]
fn assert_leans(field: &mut Field, towards: DVec2, push: f64) {
    let lean = field.lean();
    assert!(lean.distance(towards * (1.3 * push).sin()) < 0.08, "{lean}");
}

#[test]
fn a_sphere_pushes_a_plant_away_and_its_trail_recovers_while_the_map_moves() {
    let Some(gpu) = gpu() else { return };
    let mut field = Field::new(&gpu, 1.0);
    field.update(DVec3::ZERO, 0.0, &[Trampler::sphere(field.at([-0.7, 0.4, 0.0]), 1.0)]).unwrap();
    assert_leans(&mut field, DVec2::X, 1.0);
    for second in 1..=5 {
        field.update(DVec3::new(0.37, 1.9, -0.21) * f64::from(second), 1.0, &[]).unwrap();
        assert_leans(&mut field, DVec2::X, (1.0 - f64::from(second) / 4.0).max(0.0));
    }
}

#[test]
fn the_last_of_64_tramplers_counts_and_a_capsule_pushes_from_its_line() {
    let Some(gpu) = gpu() else { return };
    let mut field = Field::new(&gpu, 1.0);
    let mut tramplers = vec![Trampler::sphere(field.at([3.0, 0.0, 3.0]), 0.5); 63];
    tramplers.push(Trampler::capsule(field.at([-3.0, 0.3, 0.5]), field.at([2.0, 0.3, 0.5]), 0.8));
    field.update(DVec3::ZERO, 0.0, &tramplers).unwrap();
    assert_leans(&mut field, DVec2::NEG_Y, 1.0);

    tramplers.push(tramplers[0]);
    let refusal = field.update(DVec3::ZERO, 0.0, &tramplers).unwrap_err();
    assert_eq!(refusal.to_string(), "the number of tramplers is 65, but must be 64 or fewer");
    assert!(field.update(DVec3::ZERO, 0.0, &[Trampler::sphere([f64::NAN; 3], 1.0)]).is_err());
}

#[test]
fn an_upright_capsule_pushes_with_its_foot() {
    let Some(gpu) = gpu() else { return };
    let mut field = Field::new(&gpu, 1.0);
    let walker = Trampler::capsule(field.at([0.69, 5.0, 0.0]), field.at([0.7, 1.0, 0.0]), 1.0);
    field.update(DVec3::ZERO, 0.0, &[walker]).unwrap();
    assert_leans(&mut field, DVec2::NEG_X, 1.0);
}

#[test]
fn what_flies_over_or_digs_under_moves_nothing_and_no_tree_bends() {
    let Some(gpu) = gpu() else { return };
    for (height, y) in [(1.0, 2.1), (1.0, -1.1), (4.0, 0.5)] {
        let mut field = Field::new(&gpu, height);
        field.update(DVec3::ZERO, 0.0, &[Trampler::sphere(field.at([-0.7, y, 0.0]), 1.0)]).unwrap();
        assert_leans(&mut field, DVec2::X, 0.0);
    }
}

#[test]
fn a_plant_that_is_pushed_into_view_is_not_culled() {
    let Some(gpu) = gpu() else { return };
    let mut field = Field::new(&gpu, 1.0);
    let beside = from_above(field.at([1.9, 8.0, 0.0]), 0.4);
    assert_eq!(field.host.count(&beside).instances, 0);
    field.update(DVec3::ZERO, 0.0, &[Trampler::sphere(field.at([-0.7, 0.4, 0.0]), 1.0)]).unwrap();
    assert!(covered(&field.host.draw(&beside)) > 0);
}
