//! The placement rules, on ramps and cones.

use crate::field::*;
use sward_scatter::*;

/// Steepens from flat to 67°.
fn dome() -> Field {
    Field::flat([-30, -30], [30, 30]).with_heights(|x, z| 95.0 - 0.028 * f64::from(x * x + z * z))
}

fn band(value: f64, min: f64, max: f64, fade: f64) -> Option<f64> {
    let inside = (value - min).min(max - value);
    (inside.abs() > 0.01 && (inside - fade).abs() > 0.01).then(|| (inside / fade).clamp(0.0, 1.0))
}

#[test]
fn slope_limits_fade_inside() {
    let (field, mut settings) = (dome(), settings(Sampler::Grid, 30.0));
    let all = field.grow(&settings);
    for (min, max, fade) in
        [(20.0, 55.0, 10.0), (20.0, 55.0, 0.0), (30.0, 40.0, 9.0), (50.0, f64::INFINITY, 5.0)]
    {
        settings.slope = Limits::new(min, max, fade);
        assert_kept_by_chance(&all, &field.grow(&settings), |p| band(field.slope_at(p.xz()), min, max, fade));
    }
}

#[test]
fn flat_ground_is_not_faded_by_a_slope_limit_of_zero() {
    let (field, mut settings) = (Field::square(30), settings(Sampler::Grid, 5.0));
    let all = field.grow(&settings);
    for max in [35.0, 5.0, 90.0] {
        settings.slope = Limits::new(0.0, max, 5.0);
        assert!(field.grow(&settings) == all, "{max}");
    }
    settings.slope = Limits::new(0.0, 0.0, 0.0);
    assert!(field.grow(&settings) == all);
}

#[test]
fn altitude_limits_fade_inside_and_count_the_origin() {
    let (mut field, mut settings) = (dome(), settings(Sampler::Halton, 30.0));
    field.origin[1] = -1000.0;
    let all = field.grow(&settings);
    for (min, max, fade) in [(-940.0, -910.0, 8.0), (-940.0, -910.0, 0.0), (f64::NEG_INFINITY, -920.0, 12.0)]
    {
        settings.altitude = Limits::new(min, max, fade);
        assert_kept_by_chance(&all, &field.grow(&settings), |p| {
            band(field.height_at(p.xz()), min, max, fade)
        });
    }
}

#[test]
fn slope_and_altitude_multiply() {
    let (field, mut settings) = (dome(), settings(Sampler::Grid, 30.0));
    let all = field.grow(&settings);
    (settings.slope, settings.altitude) = (Limits::new(10.0, 60.0, 25.0), Limits::new(60.0, 94.0, 15.0));
    assert_kept_by_chance(&all, &field.grow(&settings), |p| {
        Some(band(field.slope_at(p.xz()), 10.0, 60.0, 25.0)? * band(p.at.y, 60.0, 94.0, 15.0)?)
    });
}

fn mask_ramp() -> Field {
    Field::square(80).with_mask(2, |x, _| (x * 2).min(255) as u8)
}

#[test]
fn mask_range_cuts_the_usual_survivors_and_nothing_else() {
    let (field, mut settings) = (mask_ramp(), settings(Sampler::Grid, 10.0));
    let usual = field.grow(&settings);
    for [low, high] in [[0.25, 0.6], [0.5, 1.0], [0.0, 0.99]] {
        settings.mask_range = [low as f32, high as f32];
        let high = if high == 1.0 { 2.0 } else { high };
        assert_kept_by_chance(&usual, &field.grow(&settings), |p| {
            band(field.mask_at(p.xz()) * 100.0, low * 100.0, high * 100.0, 0.0)
        });
    }
}

#[test]
fn scale_by_mask_follows_its_formula() {
    let (field, mut settings) = (mask_ramp(), settings(Sampler::Grid, 5.0));
    (settings.scale, settings.scale_by_mask) = (Scale::Uniform([2.0, 2.0]), 0.75);
    for plant in field.grow(&settings) {
        let expected = 2.0 * (1.0 - 0.75 * (1.0 - field.mask_at(plant.xz())));
        assert!(plant.instance.scales().iter().all(|&s| (f64::from(s) / expected - 1.0).abs() < 1e-3));
    }
}

#[test]
fn footprint_sinks_by_the_gradient_and_y_offset_fills_its_range() {
    let (field, mut settings) = (dome(), settings(Sampler::Grid, 5.0));
    (settings.footprint, settings.y_offset) = (0.4, [-0.3, 0.1]);
    let offset =
        |p: &Plant| p.at.y - field.height_at(p.xz()) + 0.4 * field.slope_at(p.xz()).to_radians().tan();
    let offsets: Vec<f64> = field.grow(&settings).iter().map(offset).collect();
    assert!(offsets.iter().all(|offset| (-0.3001..0.1001).contains(offset)));
    assert_binomial(offsets.iter().filter(|&&offset| offset < -0.2).count(), offsets.len(), 0.25);
    settings.y_offset = [0.0; 2];
    assert!(field.grow(&settings).iter().all(|plant| offset(plant).abs() < 1e-4));
}
