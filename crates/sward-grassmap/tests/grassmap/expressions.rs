//! Expressions against closed forms and the brute-force model.

use sward_grassmap::cpu::{self, Probe, Surroundings};
use sward_grassmap::{GrassMap, Mask, MaskNames, MaskSettings, Noise};
use sward_terrain::{Brush, Layout, Rect, Terrain, TerrainSettings};

use crate::model::{Model, Values, ramp, zip};

const RECT: Rect = Rect::new([-19, -11], [25, 24]);
const NAMED: [(&str, &str); 4] = [
    ("thicket", "(wood - layer('dry grass')) * rare"),
    ("bank", "steep * 3"),
    ("steep", "ramp(slope, 10, 40)"),
    ("clumps", "noise(20) * ramp(height, 0, 1000)"),
];

/// `metres` is given the world's x and z. The layers are stripes and a sprinkle.
fn terrain(detail: u32, spacing: [f64; 2], metres: impl Fn(f64, f64) -> f64) -> Terrain {
    let mut settings = TerrainSettings::default();
    (settings.detail, settings.spacing, settings.origin) = (detail, spacing, [3.0, 100.0, -2.0]);
    (settings.component_quads, settings.height_range) = (7, [-128.0, 128.0 - 1.0 / 256.0]);
    settings.layers = vec!["wood".into(), "dry grass".into(), "rare".into()];
    let layout = Layout::new(settings).unwrap();
    let samples = (RECT.min[1]..=RECT.max[1]).flat_map(|z| (RECT.min[0]..=RECT.max[0]).map(move |x| [x, z]));
    let positions = samples.map(|sample| layout.sample_position(sample));
    let heights: Vec<u16> = positions.map(|[x, z]| layout.metres_to_height(metres(x, z))).collect();
    painted(Terrain::from_heights(layout, RECT, &heights).unwrap())
}

fn painted(mut terrain: Terrain) -> Terrain {
    let rect = terrain.extent().unwrap();
    let count: usize = rect.samples(terrain.layout().settings().detail).iter().product();
    let paints: [fn(usize) -> u8; 3] =
        [|i| (i * 3) as u8, |i| (i * 37 / 5) as u8, |i| if i * i % 211 == 9 { 200 } else { 9 }];
    for (layer, paint) in paints.into_iter().enumerate() {
        terrain.write_layer(layer, rect, &(0..count).map(paint).collect::<Vec<_>>()).unwrap();
    }
    terrain
}

/// With a hole, and with a tile missing.
pub fn hills(detail: u32, spacing: [f64; 2]) -> Terrain {
    let mut terrain =
        terrain(detail, spacing, |x, z| 100.0 + 6.0 * (x * 0.11).sin() * (z * 0.09).cos() + 0.1 * x);
    terrain.punch_holes(&Brush::new([-8.0, 5.0], 4.0)).unwrap();
    terrain.remove_tile([0, 0]);
    terrain
}

/// The slopes around the highest peak of a real tile. `None` if the data is absent.
fn mountain() -> Option<Terrain> {
    let Ok(bytes) =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/srtm/N44W072.hgt"))
    else {
        assert!(std::env::var_os("CI").is_none(), "CI needs ../shared/data");
        eprintln!("skipped: ../shared/data is absent");
        return None;
    };
    let mut settings = hills(1, [66.0, 93.0]).layout().settings().clone();
    (settings.height_range, settings.origin, settings.component_quads) = ([0.0, 2000.0], [0.0; 3], 31);
    let (layout, rect) = (Layout::new(settings).unwrap(), Rect::new([800, 840], [870, 910]));
    let samples = (840..=910).flat_map(|z| (800..=870).map(move |x| z * 1201 + x));
    let metres = samples.map(|index| f64::from(i16::from_be_bytes(bytes.as_chunks().0[index])));
    let heights: Vec<u16> = metres.map(|metres| layout.metres_to_height(metres)).collect();
    Some(painted(Terrain::from_heights(layout, rect, &heights).unwrap()))
}

/// A spiral of many short edges around the middle of a terrain.
fn road(terrain: &Terrain) -> Vec<[f64; 2]> {
    let Rect { min, max } = terrain.extent().unwrap();
    let [first, last] = [min, max].map(|sample| terrain.layout().sample_position(sample));
    let turn = |t: f64| [(t * 9.0).cos() * t, (t * 9.0).sin() * t];
    (5..150)
        .map(|i| {
            [0, 1].map(|k| first[k] + (last[k] - first[k]) * (0.5 + 0.6 * turn(f64::from(i) / 150.0)[k]))
        })
        .collect()
}

fn surroundings(terrain: &Terrain) -> Surroundings {
    Surroundings::default().with_paths([("road", road(terrain))]).with_extent(terrain.extent().unwrap())
}

fn mask(terrain: &Terrain, text: &str) -> Mask {
    // The mountain's samples are too far apart for the clumps.
    let named = NAMED
        .into_iter()
        .filter(|(name, _)| *name != "clumps" || terrain.layout().settings().spacing[0] < 10.0);
    let names = MaskNames::new(terrain.layout(), 7, named, ["road"]).unwrap();
    Mask::with_names(&MaskSettings::from_expression(text), &names, "meadow").unwrap()
}

fn drawn(surroundings: &Surroundings, terrain: &Terrain, mask: &Mask, rect: Rect) -> Vec<u8> {
    let mut map = GrassMap::default();
    cpu::draw_within(surroundings, terrain, std::slice::from_ref(mask), rect, &mut map).unwrap();
    map.mask(0).to_vec()
}

pub fn whole(terrain: &Terrain, mask: &Mask) -> Vec<u8> {
    drawn(&surroundings(terrain), terrain, mask, terrain.extent().unwrap())
}

/// Rounding to a byte may give half a step, and the rest of a step is left for the arithmetic.
#[track_caller]
fn assert_gives(terrain: &Terrain, text: &str, expected: &[f64]) {
    let model = Model::new(terrain);
    let on_ground = model.each(|sample| f64::from(model.has_ground(sample)));
    for (index, byte) in whole(terrain, &mask(terrain, text)).into_iter().enumerate() {
        let expected = expected[index].clamp(0.0, 1.0) * 255.0;
        assert!(
            on_ground[index] == 0.0 || (f64::from(byte) - expected).abs() < 1.0,
            "{text}: {byte} for {expected} at {index}"
        );
    }
}

/// Every term, with radii that go by the samples' spacing.
fn cases(terrain: &Terrain) -> Vec<(String, Values)> {
    let model = Model::new(terrain);
    let r = terrain.layout().settings().spacing[0] * 3.3;
    let [wood, dry, rare] = [0, 1, 2].map(|layer| model.layer(layer));
    let (height, slope) = (model.height(), model.slope());
    let middle = model.at(&height, [3, 3]);
    let steep = ramp(&slope, 10.0, 40.0);
    let smooth = ramp(&height, middle + r, middle - r).into_iter().map(|t| t * t * (3.0 - 2.0 * t)).collect();
    let near_road = ramp(&model.distance_to_path(&road(terrain), r), r, 0.0);
    let mixed = model
        .each(|at| model.at(&wood, at) + (model.at(&dry, at) - model.at(&wood, at)) * model.at(&steep, at));
    vec![
        (
            "0.25 + wood * wood / 2 - -layer('dry grass') * -0.1".into(),
            zip(&wood, &dry, |a, b| 0.25 + a * a / 2.0 - b * 0.1),
        ),
        (
            "min(wood, layer(\"dry grass\"), 0.8) + max(rare, wood) / 8".into(),
            zip(&zip(&wood, &dry, f64::min), &zip(&rare, &wood, f64::max), |a, b| a.min(0.8) + b / 8.0),
        ),
        ("mix(wood, layer('dry grass'), steep)".into(), mixed),
        ("bank * 0.5".into(), steep.iter().map(|steep| (steep * 3.0).min(1.0) * 0.5).collect()),
        (format!("smooth(height, {middle} + {r}, {middle} - {r})"), smooth),
        ("slope / 45".into(), ramp(&slope, 0.0, 45.0)),
        ("ramp(facing(30), -1, 1)".into(), ramp(&model.facing(30.0), -1.0, 1.0)),
        (
            format!("0.5 + relief({r}) / {r} * 2"),
            zip(&height, &model.blur(&height, r), |own, mean| 0.5 + (own - mean) / r * 2.0),
        ),
        (format!("blur(steep * wood, {r})"), model.blur(&zip(&steep, &wood, |a, b| a * b), r)),
        (format!("distance(rare, 2 * {r}) / 2 / {r}"), ramp(&model.distance(&rare, 2.0 * r), 0.0, 2.0 * r)),
        (
            format!("distance(road, 3 * {r}) / 3 / {r}"),
            ramp(&model.distance_to_path(&road(terrain), 3.0 * r), 0.0, 3.0 * r),
        ),
        (format!("uphill(steep, {r})"), model.uphill(&steep, r)),
        (
            format!("blur(uphill(ramp(distance(road, {r}), {r}, 0), -{r}), {r} / 2)"),
            model.blur(&model.uphill(&near_road, -r), r / 2.0),
        ),
    ]
}

fn rough_terrains() -> [Terrain; 3] {
    [hills(1, [1.0; 2]), hills(2, [2.0, 1.25]), hills(4, [1.0, 3.0])]
}

#[test]
fn every_term_equals_its_brute_force_loop_on_hills_with_missing_ground_and_on_a_real_mountain() {
    for terrain in [hills(1, [1.0; 2]), hills(2, [2.0, 1.25])].into_iter().chain(mountain()) {
        cases(&terrain).iter().for_each(|(text, expected)| assert_gives(&terrain, text, expected));
    }
}

#[test]
fn a_ramp_has_one_slope_and_one_bearing_up_to_its_edges() {
    // It falls to the north-east, by 3 in 4.
    let terrain = terrain(2, [1.0; 2], |x, z| 100.0 + 0.75 * (z - x));
    let model = Model::new(&terrain);
    let slope = (0.75 * 2f64.sqrt()).atan().to_degrees();
    for (text, value) in [
        ("slope / 90", slope / 90.0),
        ("facing(45)", 1.0),
        ("facing(0)", 0.5f64.sqrt()),
        ("-facing(270)", 0.5f64.sqrt()),
    ] {
        assert_gives(&terrain, text, &model.each(|_| value));
    }
}

#[test]
fn a_step_up_a_cone_gains_its_gradient_times_its_length() {
    let terrain = terrain(1, [2.0; 2], |x, z| 150.0 - 0.5 * (x - 9.0).hypot(z - 10.0));
    let model = Model::new(&terrain);
    let gained = whole(&terrain, &mask(&terrain, "(uphill(height, 8) - height) / 5"));
    let from_tip =
        model.each(|sample| (model.position(sample)[0] - 9.0).hypot(model.position(sample)[1] - 10.0));
    let on_flank: Vec<u8> = gained
        .into_iter()
        .zip(from_tip)
        .filter(|(_, metres)| (20.0..32.0).contains(metres))
        .map(|(byte, _)| byte)
        .collect();
    assert!(on_flank.len() > 400 && on_flank.iter().all(|byte| byte.abs_diff(204) <= 2), "{on_flank:?}");
}

#[test]
fn a_cone_has_one_slope_and_faces_away_from_its_tip() {
    let terrain = terrain(2, [2.0; 2], |x, z| 150.0 - 0.5 * (x - 9.0).hypot(z - 10.0));
    let model = Model::new(&terrain);
    let from_tip =
        model.each(|sample| (model.position(sample)[0] - 9.0).hypot(model.position(sample)[1] - 10.0));
    let east = model.each(|sample| model.position(sample)[0] - 9.0);
    let cases = [
        ("slope / 90", model.each(|_| 0.5f64.atan().to_degrees() / 90.0)),
        ("ramp(facing(90), -1, 1)", zip(&east, &from_tip, |east, metres| 0.5 + 0.5 * east / metres)),
    ];
    for (text, expected) in cases {
        let bytes = whole(&terrain, &mask(&terrain, text));
        for index in (0..bytes.len()).filter(|&index| (15.0..30.0).contains(&from_tip[index])) {
            assert!((f64::from(bytes[index]) - 255.0 * expected[index]).abs() < 1.0, "{text} at {index}");
        }
    }
}

#[test]
fn a_blur_keeps_values_that_are_far_smaller_than_their_range() {
    let terrain = hills(1, [1.0; 2]);
    let model = Model::new(&terrain);
    let cubes = zip(&model.height(), &model.blur(&model.height(), 4.0), |own, mean| (own - mean).powi(3));
    let expected = ramp(&model.blur(&cubes, 3.0), -0.25, 0.25);
    assert_gives(&terrain, "ramp(blur(relief(4) * relief(4) * relief(4), 3), -0.25, 0.25)", &expected);
}

#[test]
fn level_ground_faces_nowhere_and_has_no_relief_even_at_its_edge() {
    let terrain = terrain(1, [1.0; 2], |_, _| 170.0);
    let model = Model::new(&terrain);
    assert_gives(&terrain, "0.4 + facing(10) + slope + 1000 * relief(30)", &model.each(|_| 0.4));
    assert_gives(&terrain, "uphill(wood, 5)", &model.layer(0));
}

#[test]
fn ground_is_level_between_samples_whose_gradients_cancel() {
    let terrain = terrain(4, [3.0, 0.7], |x, z| 100.0 + ((x * x * 7.1 + z * z * 3.3) % 4.0).floor() / 256.0);
    let facing = Model::new(&terrain).facing(45.0);
    assert!(facing.iter().filter(|&&cosine| cosine == 0.0).count() > 100);
    assert_gives(&terrain, "ramp(facing(45), -1, 1)", &ramp(&facing, -1.0, 1.0));
}

const MIXED: [&str; 4] = [
    "clumps * 7 * ramp(facing(200), -1, 1) + slope / 200",
    "ramp(height + 4 * noise(9, 3), 95, 110) * ramp(distance(road, 6), 1, 6) * wood",
    "blur(steep, 3) * ramp(relief(5), -1, 1) + uphill(bank, 4) / 3",
    "distance(blur(rare, 1) * 4, 7) / 7 * noise(8)",
];

#[test]
fn a_piece_drawn_from_the_tiles_in_its_margin_equals_that_part_of_the_whole() {
    for terrain in rough_terrains() {
        let detail = terrain.layout().settings().detail;
        let model = Model::new(&terrain);
        // One memory serves all, though each piece has other tiles.
        let shared = surroundings(&terrain);
        for mask in MIXED.map(|text| mask(&terrain, text)) {
            let all: Values = whole(&terrain, &mask).into_iter().map(f64::from).collect();
            for piece in terrain
                .layout()
                .components_in(RECT)
                .step_by(3)
                .filter(|at| terrain.get_tile(at.map(|index| index.div_euclid(2))).is_some())
                .filter_map(|at| terrain.layout().component_rect(at).intersection(RECT))
            {
                let mut near = Terrain::empty(terrain.layout().clone());
                terrain
                    .tiles_over(piece.grown(mask.margin() as i32))
                    .for_each(|tile| _ = near.insert_tile(tile.clone()).unwrap());
                let width = piece.samples(detail)[0];
                for (index, byte) in drawn(&shared, &near, &mask, piece).into_iter().enumerate() {
                    let sample = [0, 1].map(|k| {
                        (piece.min[k] - RECT.min[k]) * detail as i32
                            + [index % width, index / width][k] as i32
                    });
                    assert!(
                        !model.has_ground(sample) || f64::from(byte) == model.at(&all, sample),
                        "{piece} at {sample:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_single_quad_equals_that_part_of_the_whole_and_is_not_kept() {
    let terrain = hills(2, [2.0, 1.25]);
    let (unused, width) = (surroundings(&terrain), RECT.samples(2)[0]);
    for mask in MIXED.map(|text| mask(&terrain, text)) {
        let all = whole(&terrain, &mask);
        for x in RECT.min[0]..RECT.max[0] {
            let first = 2 * (31 * width + (x - RECT.min[0]) as usize);
            let expected: Vec<u8> = (0..3).flat_map(|row| all[first + row * width..][..3].to_vec()).collect();
            assert_eq!(drawn(&unused, &terrain, &mask, Rect::new([x, 20], [x + 1, 21])), expected);
        }
    }
    assert_eq!(unused.named_masks_worked_out(), 0);
}

#[test]
fn a_probe_gives_the_bytes_of_a_drawn_map() {
    for terrain in rough_terrains() {
        let detail = terrain.layout().settings().detail as i32;
        let (holes, width) = (terrain.read_holes(RECT).unwrap(), RECT.samples(detail as u32)[0]);
        let squares: Vec<[i32; 2]> =
            (0..35 * detail).flat_map(|z| (0..44 * detail).map(move |x| [x, z])).step_by(3).collect();
        let places: Vec<[i32; 2]> =
            squares.iter().map(|square| [0, 1].map(|k| square[k] + RECT.min[k] * detail)).collect();
        for mask in MIXED.map(|text| mask(&terrain, text)) {
            let (all, mut corners) = (whole(&terrain, &mask), vec![[1; 4]; places.len()]);
            Probe::within(&surroundings(&terrain), &terrain, &mask).unwrap().masks(&places, &mut corners);
            for (&[x, z], corners) in squares.iter().zip(corners) {
                let expected =
                    [0, 1, width, width + 1].map(|step| all[z as usize * width + x as usize + step]);
                assert_eq!(
                    corners,
                    if holes[(z / detail * 44 + x / detail) as usize] { [0; 4] } else { expected }
                );
            }
        }
    }
}

#[test]
fn an_expression_that_says_what_the_plain_settings_can_becomes_those() {
    let terrain = hills(1, [1.0; 2]);
    let pairs = |list: &[(&str, f32)]| list.iter().map(|&(name, factor)| (name.into(), factor)).collect();
    let plain = |layers: &[(&str, f32)],
                 minus: &[(&str, f32)],
                 times: &[&str],
                 remap: [f32; 2],
                 strength: Option<f32>| {
        let mut settings = MaskSettings::default();
        (settings.layers, settings.minus, settings.remap) = (pairs(layers), pairs(minus), remap);
        settings.times = times.iter().map(|&name| name.into()).collect();
        settings.noise = strength.map(|strength| Noise::new(12.0, strength));
        Mask::new(&settings, terrain.layout(), 7, "meadow").unwrap()
    };
    let both = [("wood", 1.0), ("dry grass", 0.5)];
    let cases = [
        ("1", plain(&[], &[], &[], [0.0, 1.0], None)),
        ("1 - rare", plain(&[], &[("rare", 1.0)], &[], [0.0, 1.0], None)),
        ("wood * rare * noise(12)", plain(&[("wood", 1.0)], &[], &["rare"], [0.0, 1.0], Some(1.0))),
        ("wood * rare * noise(12) / 2", plain(&[("wood", 0.5)], &[], &["rare"], [0.0, 1.0], Some(1.0))),
        ("thicket * noise(12)", plain(&both[..1], &[("dry grass", 1.0)], &["rare"], [0.0, 1.0], Some(1.0))),
        (
            "(wood - 2 * rare) * (0.25 + 0.75 * noise(12))",
            plain(&both[..1], &[("rare", 2.0)], &[], [0.0, 1.0], Some(0.75)),
        ),
        (
            "ramp(min(wood + layer('dry grass') / 2 - rare, 1) * wood, 0.2, 0.7) * mix(1, noise(12), 0.5)",
            plain(&both, &[("rare", 1.0)], &["wood"], [0.2, 0.7], Some(0.5)),
        ),
    ];
    cases.into_iter().for_each(|(text, expected)| assert_eq!(mask(&terrain, text), expected, "{text}"));
}

#[test]
fn an_expression_that_only_resembles_the_plain_settings_keeps_its_meaning() {
    let terrain = hills(1, [1.0; 2]);
    let [wood, dry] = [0, 1].map(|layer| Model::new(&terrain).layer(layer));
    type Formula = fn(f64, f64) -> f64;
    let cases: [(&str, Formula); 7] = [
        ("(wood + D) * D", |a, b| (a + b) * b),
        ("(wood - D) * (wood - D)", |a, b| (a - b) * (a - b)),
        ("ramp(wood + D, 0.5, 2)", |a, b| (a + b - 0.5) / 1.5),
        ("ramp(wood, 0.9, 0.1)", |a, _| (0.9 - a) / 0.8),
        ("0.5 - wood", |a, _| 0.5 - a),
        ("1 + wood - 2 * D", |a, b| 1.0 + a - 2.0 * b),
        ("max(wood - D, 0) + D / 2", |a, b| (a - b).max(0.0) + b / 2.0),
    ];
    for (text, formula) in cases {
        assert_gives(&terrain, &text.replace('D', "layer('dry grass')"), &zip(&wood, &dry, formula));
    }
}

#[test]
fn becoming_the_plain_settings_changes_no_mask_by_more_than_rounding() {
    let terrain = hills(1, [1.0; 2]);
    let leaves = ["wood", "D", "thicket", "noise(12)", "(wood + D)", "(D - wood)", "(1 - D)"];
    let forms = ["A", "A / 2", "A * 2", "min(A, 1)", "max(A, 0)", "ramp(A, 0.2, 0.9)"];
    let wrapped = |inner: &str| forms.map(|form| form.replace('A', inner));
    let mut lowered = 0;
    for (first, second) in leaves.into_iter().flat_map(wrapped).flat_map(|a| leaves.map(|b| (a.clone(), b))) {
        for text in wrapped(&format!("{first} * {second}")) {
            let text = text.replace('D', "layer('dry grass')");
            let plain = mask(&terrain, &text);
            if plain.needs_cpu() {
                continue;
            }
            lowered += 1;
            let stepwise = whole(&terrain, &mask(&terrain, &format!("{text} + height / 1e12")));
            assert!(whole(&terrain, &plain).iter().zip(stepwise).all(|(a, b)| a.abs_diff(b) <= 1), "{text}");
        }
    }
    assert!(lowered > 300, "{lowered}");
}

#[test]
fn noise_is_that_of_the_plain_setting_and_is_keyed_by_its_owner_and_its_number() {
    let terrain = terrain(1, [1.0; 2], |_, _| 100.0);
    let noise = |text: &str| whole(&terrain, &mask(&terrain, text));
    let plain = noise("noise(20)");
    assert!(noise("noise(20) + slope").iter().zip(&plain).all(|(a, b)| a.abs_diff(*b) <= 1));
    assert_eq!(noise("noise(20, 0)"), plain);
    for other in ["noise(20, 1)", "clumps * 10"] {
        let differing = noise(other).iter().zip(&plain).filter(|(a, b)| a.abs_diff(**b) > 20).count();
        assert!(differing > plain.len() / 3, "{other}");
    }
}

#[test]
fn what_is_remembered_does_not_outlast_an_edit_or_a_moved_path() {
    let mut terrain = hills(1, [1.0; 2]);
    let (kept, mask) =
        (surroundings(&terrain), mask(&terrain, "blur(steep, 9) + ramp(distance(road, 3), 3, 0)"));
    let piece = Rect::new([-14, 0], [-7, 7]);
    let before = drawn(&kept, &terrain, &mask, piece);
    terrain.sculpt(&Brush::new([-15.0, 3.0], 2.0), 9.0).unwrap();
    let after = drawn(&kept, &terrain, &mask, piece);
    assert!(after != before && after == drawn(&surroundings(&terrain), &terrain, &mask, piece));
    let no_road = Surroundings::default();
    assert_eq!(drawn(&kept.with_paths([]), &terrain, &mask, piece), drawn(&no_road, &terrain, &mask, piece));
}

#[test]
fn what_was_worked_out_with_the_tiles_around_serves_a_piece_that_needs_none_of_them() {
    let terrain = hills(1, [1.0; 2]);
    let (kept, mask) = (surroundings(&terrain), mask(&terrain, "steep * wood"));
    let piece = Rect::new([-11, -9], [-3, -3]);
    let among_others = drawn(&kept, &terrain, &mask, piece);
    let mut alone = Terrain::empty(terrain.layout().clone());
    alone.insert_tile(terrain.get_tile([-1, -1]).unwrap().clone()).unwrap();
    assert_eq!(drawn(&kept, &alone, &mask, piece), among_others);
    assert_eq!(kept.named_masks_worked_out(), 1);
}

#[test]
fn a_named_mask_is_worked_out_once_however_many_margins_one_mask_reads_it_with() {
    // Together they are more than is remembered.
    let terrain =
        Terrain::flat(Layout::new(Default::default()).unwrap(), Rect::new([-100; 2], [226; 2]), 5.0).unwrap();
    let texts: Vec<_> =
        (1..=100).map(|i| (format!("m{i}"), format!("min(m{0}, blur(m{0}, 1))", i - 1))).collect();
    let masks =
        texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).chain([("m0", "slope + 0.2")]);
    let last = MaskNames::new(terrain.layout(), 1, masks, []).unwrap().mask("m100").unwrap();
    let kept = Surroundings::default();
    assert_eq!(drawn(&kept, &terrain, &last, Rect::new([0, 0], [9, 9])), [51; 100]);
    assert_eq!(kept.named_masks_worked_out(), 101);
}
