//! How many plants there are, and which.

use crate::field::*;
use sward_scatter::*;

#[test]
fn a_mask_keeps_its_share_of_the_candidates() {
    for sampler in SAMPLERS {
        let grow =
            |value| Field::square(100).with_mask(1, move |_, _| value).grow(&settings(sampler, 10.0)).len();
        let all = grow(255);
        assert_eq!(grow(0), 0);
        for value in [1, 17, 128, 200, 254] {
            assert_binomial(grow(value), all, f64::from(value) / 255.0);
        }
    }
}

#[test]
fn a_full_mask_keeps_every_cell_even_beside_a_patchy_one() {
    // One dent in each block's window sends the block through the survival test.
    let field = Field::square(64).with_mask(1, |x, z| if x % 8 == 0 && z % 8 == 0 { 0 } else { 255 });
    let all = Field::square(64).grow(&settings(Sampler::Grid, 4.0));
    assert_kept_by_chance(&all, &field.grow(&settings(Sampler::Grid, 4.0)), |p| {
        Some(field.mask_at(p.xz()) + 1e-12)
    });
    for cell in each([0, 0], [126, 126]) {
        assert!(
            all.binary_search_by_key(&(cell[0] as u64 | (cell[1] as u64) << 32), |p| p.id).is_ok(),
            "{cell:?}"
        );
    }
}

#[test]
fn survival_follows_the_bilinear_mask_at_every_detail() {
    for (detail, density) in [(1, 30.0), (2, 30.0), (4, 30.0), (1, 3.0), (4, 3.0)] {
        let mut field = Field::rough([-40, -30], [50, 45], detail);
        field.holes.clear();
        let all = field.clone().with_mask(1, |_, _| 255).grow(&settings(Sampler::Grid, density));
        assert_kept_by_chance(&all, &field.grow(&settings(Sampler::Grid, density)), |p| {
            let mask = field.mask_at(p.xz());
            (mask == 0.0 || (1e-3..0.999).contains(&mask)).then_some(mask)
        });
    }
}

#[test]
fn the_count_is_density_times_area() {
    for sampler in SAMPLERS {
        for density in [0.0001f64, 0.003, 0.2, 1.0, 10.0, 1000.0] {
            let mut field = Field::square(200);
            field.spacing = [1.3, 1.9].map(|side| side / density.sqrt());
            let (count, expected) =
                (field.grow(&settings(sampler, density)).len(), 200.0 * 200.0 * 1.3 * 1.9);
            assert!((count as f64 / expected - 1.0).abs() < 0.004, "{sampler:?} at {density}: {count}");
        }
    }
}

#[test]
fn components_that_expect_less_than_one_plant_add_up() {
    for sampler in SAMPLERS {
        let mut field = Field::square(700);
        (field.component, field.spacing) = (7, [5.0; 2]);
        // 0.12 plants in each of 10,000 components.
        let count = field.grow(&settings(sampler, 0.0001)).len();
        assert!((count as f64 / 1225.0 - 1.0).abs() < 0.04, "{sampler:?}: {count}");
    }
}

#[test]
fn density_along_component_borders_equals_density_inside() {
    for sampler in SAMPLERS {
        let mut field = Field::square(310);
        field.component = 31;
        let plants = field.grow(&settings(sampler, 7.0));
        let on_border = |v: f64| (v + 0.2).rem_euclid(31.0) < 0.4;
        assert_binomial(plants.iter().filter(|p| on_border(p.at.x)).count(), plants.len(), 0.4 / 31.0);
        assert_binomial(plants.iter().filter(|p| on_border(p.at.z)).count(), plants.len(), 0.4 / 31.0);
    }
}

#[test]
fn survival_is_not_correlated_with_yaw_scale_rank_or_the_random_value() {
    for sampler in SAMPLERS {
        let mut settings = settings(sampler, 10.0);
        settings.scale = Scale::Free { x: [1.0, 2.0], y: [1.0, 2.0], z: [1.0, 2.0] };
        let plants = Field::square(200).with_mask(1, |_, _| 64).grow(&settings);
        let traits = |p: &Plant| {
            let ([x, y, z], forward) =
                (p.instance.scales().map(|s| f64::from(s) - 1.0), p.rotation() * glam::DVec3::X);
            let yaw = forward.z.atan2(forward.x) / std::f64::consts::TAU + 0.5;
            [yaw, x, y, z, f64::from(p.instance.rank) / 256.0, f64::from(p.instance.random) / 256.0]
                .map(|v| ((v * 2.0) as usize).min(1))
        };
        // Each is still uniform among the survivors, and each pair is independent.
        let halves: Vec<_> = plants.iter().map(traits).collect();
        for a in 0..6 {
            assert_binomial(halves.iter().filter(|h| h[a] == 0).count(), plants.len(), 0.5);
            for b in 0..a {
                assert_binomial(halves.iter().filter(|h| h[a] == h[b]).count(), plants.len(), 0.5);
            }
        }
    }
}

#[test]
fn neighbouring_cells_survive_independently() {
    let plants = Field::square(400).with_mask(1, |_, _| 128).grow(&settings(Sampler::Grid, 1.0));
    let inner: Vec<_> = plants.iter().filter(|p| p.cell().iter().all(|c| (0..380).contains(c))).collect();
    for step in [1, 2, 16, 1 << 32, 16 << 32, 1 | 1 << 32] {
        let pairs = inner.iter().filter(|p| plants.binary_search_by_key(&(p.id + step), |q| q.id).is_ok());
        assert_binomial(pairs.count(), inner.len(), 128.0 / 255.0);
    }
}

#[test]
fn amount_keeps_a_subset_by_rank_and_moves_nothing() {
    for sampler in SAMPLERS {
        let (field, mut settings) = (Field::square(200), settings(sampler, 10.0));
        let all = field.grow(&settings);
        for amount in [0.5, 0.1, 0.001] {
            settings.amount = amount;
            let limit = f64::from(amount) * 256.0;
            let kept = field.grow(&settings);
            assert_kept_by_chance(&all, &kept, |p| {
                let rank = f64::from(p.instance.rank);
                ((rank - limit).abs() > 2.0).then_some(f64::from(u8::from(rank < limit)))
            });
            assert_binomial(kept.len(), all.len(), amount.into());
        }
        settings.amount = 0.0;
        assert!(field.grow(&settings).is_empty());
    }
}

#[test]
fn thinning_by_rank_leaves_fewer_close_pairs_than_chance() {
    for sampler in SAMPLERS {
        let mut settings = settings(sampler, 1.0);
        settings.amount = 0.125;
        let plants = Field::square(160).grow(&settings);
        let close =
            |a: &Plant| plants.iter().filter(|b| b.id != a.id && a.xz().distance(b.xz()) < 1.5).count();
        let pairs: usize = plants.iter().map(close).sum();
        // Thinning at random would leave each plant an eighth of the others within that circle.
        let by_chance = plants.len() as f64 * 0.125 * (std::f64::consts::PI * 1.5 * 1.5 - 1.0);
        assert!((pairs as f64) < by_chance / 4.0, "{sampler:?}: {pairs} against {by_chance}");
    }
}
