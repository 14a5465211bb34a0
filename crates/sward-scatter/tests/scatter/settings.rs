//! Bad settings and inputs.

use sward_scatter::*;

#[test]
fn bad_settings_name_the_field_and_the_value() {
    let cases: [fn(&mut PlacementSettings); 14] = [
        |s| s.density = f64::NAN,
        |s| s.density = 1e9,
        |s| (s.sampler, s.min_distance) = (Sampler::Poisson, 0.0),
        |s| s.jitter = -0.5,
        |s| s.amount = 2.0,
        |s| s.scale = Scale::Upright { xz: [1.0, 1.0], y: [2.0, 1.0] },
        |s| s.scale_by_mask = f32::INFINITY,
        |s| s.mask_range = [0.0, 255.0],
        |s| s.align = 90.0,
        |s| s.random_tilt = -1.0,
        |s| s.y_offset = [0.0, f32::NAN],
        |s| s.footprint = -1.0,
        |s| s.slope = Limits::new(0.0, 120.0, 0.0),
        |s| s.altitude = Limits::new(0.0, 120.0, -3.0),
    ];
    let messages = cases.map(|spoil| {
        let mut settings = PlacementSettings::default();
        spoil(&mut settings);
        Placement::new(&settings, 0, "tuft").unwrap_err().to_string()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn slices_and_shapes_that_do_not_fit_are_refused() {
    let frame = Frame::new([0.0; 3], [1.0; 2], [0.0, 1.0]).unwrap();
    let ground = Ground::new(frame, [0, 0], [3, 3], &[0; 16]).unwrap();
    let errors = [
        Frame::new([0.0; 3], [0.0, 1.0], [0.0, 1.0]).unwrap_err(),
        Ground::new(frame, [0, 0], [3, 3], &[0; 9]).unwrap_err(),
        Ground::new(frame, [0, 0], [0, 3], &[0; 4]).unwrap_err(),
        Ground::new(frame, [i32::MIN; 2], [i32::MAX; 2], &[]).unwrap_err(),
        ground.with_mask(&[0; 16], 2).unwrap_err(),
        ground.with_mask(&[0; 100], 3).unwrap_err(),
        ground.with_holes(&[0]).unwrap_err(),
        Exclusion::new(Shape::Polygon(vec![[0.0; 2]; 2]), 0.0).unwrap_err(),
        Exclusion::new(Shape::Circle { center: [f64::NAN, 0.0], radius: 1.0 }, 0.0).unwrap_err(),
        Exclusion::new(Shape::Circle { center: [0.0; 2], radius: 1.0 }, -1.0).unwrap_err(),
    ];
    let fields =
        ["spacing", "heights", "quads", "heights", "mask", "detail", "holes", "polygon", "center", "fade"];
    assert_eq!(errors.map(|error| error.field()), fields);
}
