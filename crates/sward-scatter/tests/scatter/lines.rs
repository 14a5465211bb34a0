//! Paths, the samplers that put plants in lines, and the yaws that turn them.

use crate::field::*;
use crate::obstacles::{circles, shapes};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::f64::consts::TAU;
use sward_scatter::*;

fn on(path: &Path, settings: &PlacementSettings) -> Placement {
    Placement::along(Some(path), settings, 7, "post").unwrap()
}

fn lines(spacing: f64, offset: &[f64]) -> PlacementSettings {
    let mut settings = PlacementSettings::on_path("road", spacing);
    (settings.offset, settings.yaw, settings.yaw_from) = (offset.to_vec(), Some([0.0; 2]), YawFrom::Path);
    settings
}

/// Where the mesh's +x points on the map.
fn heading(plant: &Plant) -> DVec2 {
    (plant.rotation() * DVec3::X).xz().normalize()
}

fn ring(radius: f64) -> Path {
    let point = |i: i32| (DVec2::from_angle(f64::from(i) * TAU / 24.0) * radius + 50.0).into();
    Path::new((0..24).map(point).collect::<Vec<_>>()).curved().closed()
}

#[test]
fn rows_have_one_plant_at_the_centre_of_each_turned_cell() {
    let field = Field { component: 31, origin: [10.0, 0.0, -5.0], ..Field::flat([-40, -30], [50, 45]) };
    for (spacing, angle) in
        [([2.0, 5.0], 0.0), ([0.3, 4.0], 30.0), ([7.0, 0.4], -100.0), ([0.07, 0.09], 90.0)]
    {
        let (sin, cos) = f64::to_radians(angle).sin_cos();
        let centre = |[i, j]: [i32; 2]| {
            let [along, across] = [(f64::from(i) + 0.5) * spacing[0], (f64::from(j) + 0.5) * spacing[1]];
            DVec2::new(10.0 + along * cos + across * sin, -5.0 - along * sin + across * cos)
        };
        let field = if spacing[0] < 0.1 {
            Field { origin: field.origin, ..Field::square(30) }
        } else {
            field.clone()
        };
        let plants = field.grow(&PlacementSettings::in_rows(spacing, angle));
        assert!(plants.iter().all(|plant| plant.xz().distance(centre(plant.cell())) < 4e-4));
        let reach = spacing.map(|metres| (if spacing[0] < 0.1 { 31.0 } else { 70.0 } / metres) as i32 + 1);
        let is_on_ground = |cell: &[i32; 2]| {
            let quads = field.in_quads(centre(*cell));
            (0..2).all(|k| (f64::from(field.min[k])..f64::from(field.max[k])).contains(&quads[k]))
        };
        assert_eq!(
            plants.len(),
            each(reach.map(|cells| -cells), reach).filter(is_on_ground).count(),
            "{spacing:?}"
        );
    }
}

#[test]
fn jitter_keeps_a_plant_in_its_cell_of_a_row_and_on_its_line_of_a_path() {
    let mut rows = PlacementSettings::in_rows([1.0, 4.0], 0.0);
    rows.jitter = 0.5;
    let stray = |plant: &Plant| {
        (plant.xz() / DVec2::new(1.0, 4.0) - DVec2::from(plant.cell().map(f64::from)) - 0.5).abs()
    };
    let farthest = Field::square(100).grow(&rows).iter().map(stray).fold(DVec2::ZERO, DVec2::max);
    assert!(farthest.abs_diff_eq(DVec2::splat(0.25), 0.002), "{farthest}");

    let mut settings = lines(0.1, &[2.0]);
    settings.jitter = 1.0;
    let plants = Field::square(100)
        .grow_among(&on(&Path::new([[1.0, 7.5], [99.0, 7.5]]), &settings), Obstacles::default());
    let stray = |plant: &Plant| (plant.xz() - DVec2::new(1.0 + 0.1 * f64::from(plant.cell()[0]), 9.5)).abs();
    assert!(plants.iter().map(stray).fold(DVec2::ZERO, DVec2::max).abs_diff_eq(DVec2::new(0.05, 0.0), 0.001));
}

#[test]
fn plants_follow_a_straight_path_from_its_start_to_its_end_on_both_sides() {
    // 50 m to the south-east, and then 30 m to the north.
    let path = Path::new([[10.0, 20.0], [40.0, 60.0], [40.0, 30.0]]);
    let plants = Field { component: 7, ..Field::square(80) }
        .grow_among(&on(&path, &lines(0.8, &[-4.0, 1.5])), Obstacles::default());
    assert_eq!(plants.len(), 2 * 101);
    for plant in plants {
        let [number, line] = plant.cell();
        let (metres, right) = (f64::from(number) * 0.8, [-4.0, 1.5][line as usize]);
        let (expected, direction) = match metres < 50.0 {
            true => (
                DVec2::new(10.0 + 0.6 * metres - 0.8 * right, 20.0 + 0.8 * metres + 0.6 * right),
                DVec2::new(0.6, 0.8),
            ),
            false => (DVec2::new(40.0 + right, 110.0 - metres), DVec2::NEG_Y),
        };
        assert!(
            plant.xz().distance(expected) < 4e-4 && heading(&plant).distance(direction) < 1e-4,
            "{plant:?}"
        );
    }
}

#[test]
fn a_closed_curve_through_points_of_a_circle_is_that_circle() {
    let plants = Field::square(100).grow_among(&on(&ring(40.0), &lines(2.0, &[5.0])), Obstacles::default());
    assert_eq!(plants.len(), (TAU * 40.0 / 2.0).ceil() as usize);
    for plant in plants {
        // It runs from east to south, so its right is inside.
        let outward = DVec2::from_angle(f64::from(plant.cell()[0]) * 2.0 / 40.0);
        assert!(
            plant.xz().distance(outward * 35.0 + 50.0) < 0.04
                && heading(&plant).distance(outward.perp()) < 0.002
        );
    }
}

#[test]
fn a_curve_passes_through_its_points_and_moving_one_bends_two_segments_on_each_side() {
    let points: Vec<[f64; 2]> =
        (0..12).map(|i| [f64::from(i) * 8.0 + 3.0, 20.0 + 40.0 * noise(i, 1)]).collect();
    let before = Path::new(points.clone()).curved();
    let mut after = before.clone();
    after.points[6][1] += 11.0;
    let [old, new] = [&before, &after].map(|path| path.outline().unwrap());
    let index = |outline: &[[f64; 2]], point: usize| {
        outline.iter().position(|corner| *corner == points[point]).unwrap()
    };
    assert!(
        old[..=index(&old, 4)] == new[..=index(&new, 4)] && old[index(&old, 8)..] == new[index(&new, 8)..]
    );
    assert!(old[index(&old, 4) + 1] != new[index(&new, 4) + 1]);

    let grow = |path| Field::square(100).grow_among(&on(path, &lines(1.3, &[1.0])), Obstacles::default());
    let early =
        |plants: Vec<Plant>| plants.into_iter().take_while(|plant| plant.at.x < 33.0).collect::<Vec<_>>();
    assert!(early(grow(&before)).len() > 20 && early(grow(&before)) == early(grow(&after)));
}

#[test]
fn with_every_rule_on_they_are_the_same_at_any_simd_level_and_component_size() {
    let field = Field::rough([-20, -20], [100, 100], 2);
    let exclusions = [1, 5].map(|index| Exclusion::new(shapes([0.0; 2]).remove(index), 2.0).unwrap());
    let circles = circles();
    let obstacles = Obstacles::default().with_exclusions(&exclusions).with_circles(&circles);
    for sampler in [Sampler::Rows, Sampler::Path] {
        let mut settings = busy_settings(sampler, 1.0);
        (settings.spacing, settings.angle, settings.offset) =
            ([0.3, 1.1], 25.0, (0..20).map(f64::from).collect());
        (settings.yaw, settings.yaw_from) = (Some([-20.0, 40.0]), YawFrom::Downhill);
        let placement = on(&ring(45.0), &settings);
        let (bytes, plants) = (field.bytes(&placement, obstacles), field.grow_among(&placement, obstacles));
        assert!(plants.len() > 1000);
        assert!(
            Simd::available()
                .into_iter()
                .all(|simd| Field { simd, ..field.clone() }.bytes(&placement, obstacles) == bytes)
        );
        let cut = Field { component: 9, ..field.clone() }.grow_among(&placement, obstacles);
        assert!(
            cut.len() == plants.len()
                && cut.iter().zip(&plants).all(|(a, b)| a.id == b.id && a.at.distance(b.at) < 1e-4)
        );
        let is_at = |plant: &Plant| {
            plant.xz().distance(placement.position(&field.frame(), plant.id).unwrap().into()) < 4e-4
        };
        assert!(plants.iter().step_by(17).all(is_at));
    }
}

#[test]
fn exclusions_and_mowing_take_just_the_plants_in_their_shape() {
    let field = Field::square(100);
    let square = Exclusion::new(Shape::Box { center: [80.0, 40.0], size: [30.3; 2], yaw: 0.0 }, 0.0).unwrap();
    for placement in
        [placement(&PlacementSettings::in_rows([0.7, 3.0], 40.0)), on(&ring(40.0), &lines(0.2, &[0.0, 3.0]))]
    {
        let all = field.grow_among(&placement, Obstacles::default());
        let kept =
            field.grow_among(&placement, Obstacles::default().with_exclusions(std::slice::from_ref(&square)));
        let outside = |plant: &Plant| (plant.xz() - DVec2::new(80.0, 40.0)).abs().max_element() - 15.15;
        assert_kept_by_chance(&all, &kept, |plant| {
            (outside(plant).abs() > 0.002).then(|| f64::from(outside(plant) > 0.0))
        });
        let mut mown = CellSet::default();
        Scatterer::default().cells_under(&placement, &field.frame(), &square, &mut mown);
        let near = mown.within(&placement, &field.frame(), square.area());
        assert!(
            kept.len() < all.len()
                && kept == field.grow_among(&placement, Obstacles::default().with_removed(&near))
        );
    }
}

#[test]
fn a_yaw_turns_as_an_exclusions_does_and_fills_its_range_evenly() {
    let grow = |yaw: [f32; 2]| {
        let mut settings = PlacementSettings::with_density(1.0);
        settings.yaw = Some(yaw);
        Field::square(60).grow(&settings)
    };
    for (yaw, direction) in [(0.0, DVec2::X), (90.0, DVec2::NEG_Y), (180.0, DVec2::NEG_X), (-450.0, DVec2::Y)]
    {
        assert!(grow([yaw; 2]).iter().all(|plant| heading(plant).distance(direction) < 1e-4), "{yaw}");
    }
    let yaws: Vec<f64> =
        grow([20.0, 100.0]).iter().map(|plant| -heading(plant).to_angle().to_degrees()).collect();
    assert!(yaws.iter().all(|yaw| (19.99..100.01).contains(yaw)));
    assert_binomial(yaws.iter().filter(|yaw| **yaw < 40.0).count(), yaws.len(), 0.25);
}

#[test]
fn a_yaw_from_downhill_points_down_the_ground_under_each_plant() {
    let field = Field::square(40).with_heights(|x, z| 30.0 + 3.0 * noise(x, z));
    for align in [0.0, 0.5, 1.0] {
        let mut settings = PlacementSettings::with_density(1.0);
        (settings.random_yaw, settings.yaw_from, settings.align) = (false, YawFrom::Downhill, align);
        for plant in field.grow(&settings).iter().filter(|plant| field.slope_at(plant.xz()) > 3.0) {
            assert!(
                heading(plant).distance(field.normal_at(plant.xz()).xz().normalize()) < 2e-3,
                "{plant:?}"
            );
        }
        assert!(
            Field::square(9).grow(&settings).iter().all(|plant| heading(plant).distance(DVec2::X) < 1e-4)
        );
    }
}

#[test]
fn on_a_cone_a_yaw_of_90_from_downhill_points_round_it() {
    let field =
        Field::square(60).with_heights(|x, z| 50.0 - 0.5 * f64::from(x - 30).hypot(f64::from(z - 30)));
    let mut settings = PlacementSettings::in_rows([1.0; 2], 0.0);
    (settings.yaw, settings.yaw_from, settings.align) = (Some([90.0; 2]), YawFrom::Downhill, 0.0);
    let plants = field.grow(&settings);
    assert_eq!(plants.len(), 3600);
    for plant in plants.iter().filter(|plant| (plant.xz() - 30.0).length() > 10.0) {
        assert!(heading(plant).distance(-(plant.xz() - 30.0).normalize().perp()) < 0.01, "{plant:?}");
    }
}

#[test]
fn paths_and_lines_that_cannot_be_used_name_their_field() {
    let field = |path: Path, settings: PlacementSettings| {
        Placement::along(Some(&path), &settings, 0, "").unwrap_err().field()
    };
    let long = || Path::new([[0.0, 0.0], [70_000.0, 0.0]]);
    assert_eq!(field(Path::new([[1.0, 1.0]; 3]), lines(1.0, &[])), "points");
    assert_eq!(field(Path::new([[1.0, f64::NAN], [0.0, 0.0]]), lines(1.0, &[])), "points");
    assert_eq!(field(long().closed(), lines(9.0, &[])), "points");
    assert_eq!(field(long(), lines(1.0, &[])), "spacing");
    assert_eq!(field(long(), lines(9.0, &[2000.0])), "offset");
    assert_eq!(field(long(), PlacementSettings::in_rows([0.01, 11.0], 0.0)), "spacing");
    assert_eq!(Placement::new(&lines(1.0, &[]), 0, "").unwrap_err().field(), "along");
}
