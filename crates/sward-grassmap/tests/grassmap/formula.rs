use proptest::prelude::*;
use sward_grassmap::{DrawError, GrassMap, Mask, MaskSettings, Noise, cpu};
use sward_terrain::{Rect, Terrain};

use crate::random::{self, LAYERS, name, twin};

fn oracle(settings: &MaskSettings, weight: impl Fn(&str) -> f64) -> f64 {
    let sum =
        |terms: &[(String, f32)]| terms.iter().map(|(name, by)| weight(name) * f64::from(*by)).sum::<f64>();
    let start = if settings.layers.is_empty() { 1.0 } else { sum(&settings.layers) };
    let value = (start - sum(&settings.minus)).clamp(0.0, 1.0);
    let value = value * settings.times.iter().map(|name| weight(name)).product::<f64>();
    let [low, high] = settings.remap.map(f64::from);
    255.0 * ((value - low) / (high - low)).clamp(0.0, 1.0)
}

proptest! {
    #![proptest_config(random::seeded(200))]

    #[test]
    fn masks_follow_the_formula(rect in random::rect(30), detail in random::detail(), seed: u64, mut settings in random::mask_settings()) {
        settings.noise = None;
        let layout = random::layout(7, detail, LAYERS);
        let terrain = random::terrain(&layout, rect, seed);
        let map = twin(&terrain, &random::masks(&[settings.clone()], &layout), rect);
        let layers: Vec<_> = (0..LAYERS).map(|layer| terrain.read_layer(layer, rect).unwrap()).collect();
        // Half a step of rounding; then four factors kept to 1/4096 and the 16-bit steps, stretched by the remap.
        let tolerance = 0.5 + 0.15 / f64::from(settings.remap[1] - settings.remap[0]);
        prop_assert_eq!(map.mask(0).len(), layers[0].len());
        for (sample, &drawn) in map.mask(0).iter().enumerate() {
            let expected = oracle(&settings, |name| f64::from(layers[layout.layer(name).unwrap()][sample]) / 255.0);
            prop_assert!((f64::from(drawn) - expected).abs() <= tolerance, "{} for {}", drawn, expected);
        }
    }

    #[test]
    fn any_rectangle_holds_the_terrain_and_holes_beyond_it(rect in random::rect(40), grow in 0..9, shift in -9..9, detail in random::detail(), seed: u64) {
        let layout = random::layout(7, detail, LAYERS);
        let terrain = random::terrain(&layout, rect, seed);
        let drawn = Rect::new(rect.min.map(|edge| edge + shift), rect.max.map(|edge| edge + shift)).grown(grow);
        prop_assume!(drawn.intersection(rect).is_some());
        let mut settings = MaskSettings::default();
        settings.layers = vec![(name(2), 1.0)];
        let masks = random::masks(&[settings], &layout);

        // Drawn over an earlier map, of which nothing may show.
        let mut map = twin(&terrain, &[masks[0].clone(), masks[0].clone()], rect.grown(1));
        cpu::draw(&terrain, &masks, drawn, &mut map).unwrap();
        prop_assert_eq!(map.heights(), terrain.read_heights(drawn).unwrap());
        prop_assert_eq!(map.mask(0), terrain.read_layer(2, drawn).unwrap());
        prop_assert_eq!(map.as_bytes(), [bytemuck::cast_slice(map.heights()), map.mask(0)].concat());
        let holes = terrain.read_holes(drawn).unwrap();
        prop_assert_eq!(map.holes().is_empty(), !holes.contains(&true));
        for (quad, hole) in holes.into_iter().enumerate() {
            prop_assert_eq!(map.holes().get(quad / 8).is_some_and(|byte| byte >> (quad % 8) & 1 == 1), hole);
        }
    }
}

#[test]
fn remap_is_exact_at_its_ends() {
    let layout = random::layout(255, 1, 2);
    let rect = Rect::new([0, 0], [255, 1]);
    let mut terrain = Terrain::flat(layout.clone(), rect, 0.0).unwrap();
    terrain.write_layer(0, rect, &(0..512).map(|weight| weight as u8).collect::<Vec<_>>()).unwrap();
    terrain.write_layer(1, rect, &[255; 512]).unwrap();
    for (low, high) in [(0, 1), (51, 52), (51, 204), (254, 255), (1, 255), (0, 254)] {
        let mut settings = MaskSettings::default();
        settings.layers = vec![(name(0), 1.0)];
        settings.times = vec![name(1)];
        settings.remap = [low, high].map(|weight| weight as f32 / 255.0);
        let map = twin(&terrain, &random::masks(&[settings], &layout), rect);
        assert!(map.mask(0)[..=low].iter().all(|&weight| weight == 0));
        assert!(map.mask(0)[high..256].iter().all(|&weight| weight == 255));
    }
}

#[test]
fn a_mask_reads_only_the_layers_that_can_change_it() {
    let mut settings = MaskSettings::default();
    settings.layers = vec![(name(0), 1.0), (name(1), 0.0)];
    settings.minus = vec![(name(2), 0.5)];
    settings.times = vec![name(4)];
    let mask = Mask::new(&settings, &random::layout(7, 1, LAYERS), 0, "meadow").unwrap();
    assert_eq!((0..300).filter(|&layer| mask.reads_layer(layer)).collect::<Vec<_>>(), [0, 2, 4]);
}

#[test]
fn bad_settings_name_their_field_and_value() {
    let edits: [fn(&mut MaskSettings); 9] = [
        |settings| settings.layers = vec![("lsuh".into(), 1.0)],
        |settings| settings.layers = vec![(name(0), f32::NAN)],
        |settings| settings.layers = vec![(name(0), 1.0), (name(0), 1.0)],
        |settings| settings.minus = vec![(name(0), -1.0)],
        |settings| settings.minus = vec![(name(0), 1e30)],
        |settings| settings.times = vec!["flow".into()],
        |settings| settings.remap = [0.9, 0.2],
        |settings| settings.noise = Some(Noise::new(0.9, 1.0)),
        |settings| settings.noise = Some(Noise::new(12.0, f32::NAN)),
    ];
    let messages = edits.map(|edit| {
        let mut settings = MaskSettings::default();
        edit(&mut settings);
        let error = Mask::new(&settings, &random::layout(7, 2, 2), 0, "meadow").unwrap_err();
        assert!(error.to_string().starts_with(&format!("`{}`", error.field())));
        error.to_string()
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn absurd_rectangles_and_foreign_masks_are_errors() {
    let terrain = Terrain::empty(random::layout(7, 4, 0));
    let mut map = GrassMap::default();
    let far = Rect::new([i32::MAX - 2; 2], [i32::MAX; 2]);
    for rect in
        [Rect::EMPTY, Rect::ALL, far, Rect::new([5, 5], [0, 9]), Rect::new([i32::MIN; 2], [i32::MAX; 2])]
    {
        assert!(matches!(cpu::draw(&terrain, &[], rect, &mut map), Err(DrawError::Rect { .. })), "{rect}");
    }
    let foreign = random::masks(&[MaskSettings::default()], &random::layout(7, 1, 3));
    let outcome = cpu::draw(&terrain, &foreign, Rect::new([0, 0], [1, 1]), &mut map);
    assert!(matches!(outcome, Err(DrawError::OtherLayout { mask: 0, .. })));
}
