//! A probe against the drawn map.

use proptest::prelude::*;
use sward_grassmap::{DrawError, MaskSettings, cpu};
use sward_terrain::{Rect, Terrain};

use crate::random::{self, LAYERS, twin};

fn around<T: Copy>(values: &[T], stride: usize, [x, z]: [i32; 2]) -> [T; 4] {
    [0, 1, stride, stride + 1].map(|step| values[z as usize * stride + x as usize + step])
}

proptest! {
    #![proptest_config(random::seeded(300))]

    #[test]
    fn a_probe_gives_the_drawn_samples_and_nothing_where_there_is_no_ground(
        rect in random::rect(40),
        detail in random::detail(),
        seed: u64,
        settings in random::mask_settings(),
        // A narrow spread crowds the places.
        spread in prop_oneof![Just(8u32), Just(1000)],
        offsets in proptest::collection::vec(any::<[u32; 2]>(), 0..300),
    ) {
        let layout = random::layout(7, detail, LAYERS);
        let terrain = random::terrain(&layout, rect, seed);
        let masks = random::masks(&[settings], &layout);
        let wider = rect.grown(1);
        let map = twin(&terrain, &masks, wider);
        let ([columns, rows], detail) = (wider.samples(detail), detail as i32);
        let within = |offset: u32, samples: usize| (offset % spread.min(samples as u32 - 1)) as i32;
        let local: Vec<_> = offsets.iter().map(|[x, z]| [within(*x, columns), within(*z, rows)]).collect();
        let places: Vec<_> = local.iter().map(|at| [0, 1].map(|k| wider.min[k] * detail + at[k])).collect();
        let quads: Vec<_> = places.iter().map(|place| place.map(|sample| sample.div_euclid(detail))).collect();

        let probe = cpu::Probe::new(&terrain, &masks[0]).unwrap();
        let (mut weights, mut heights) = (vec![[9; 4]; places.len()], vec![[9; 4]; places.len()]);
        probe.masks(&places, &mut weights);
        probe.heights(&quads, &mut heights);
        for (i, at) in local.into_iter().enumerate() {
            let quad = at.map(|sample| sample / detail);
            let bit = (quad[1] * wider.size()[0] as i32 + quad[0]) as usize;
            let is_hole = map.holes()[bit / 8] >> (bit % 8) & 1 == 1;
            prop_assert_eq!(weights[i], if is_hole { [0; 4] } else { around(map.mask(0), columns, at) });
            let drawn = around(map.heights(), wider.samples(1)[0], quad);
            prop_assert_eq!(heights[i], if rect.contains(quads[i]) { drawn } else { [0; 4] });
        }
    }
}

#[test]
fn a_probe_refuses_a_mask_of_another_layout() {
    let terrain = Terrain::flat(random::layout(7, 1, 0), Rect::new([0, 0], [7, 7]), 0.0).unwrap();
    let masks = random::masks(&[MaskSettings::default()], &random::layout(8, 1, 0));
    assert!(matches!(cpu::Probe::new(&terrain, &masks[0]), Err(DrawError::OtherLayout { .. })));
}
