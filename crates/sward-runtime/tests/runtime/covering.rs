//! Sight lines, and what a character stands in.

use crate::brute_force::*;
use crate::host::unhurried;
use crate::queries::point;
use crate::worlds::*;
use sward_runtime::foliage::Plant;
use sward_runtime::*;

fn sight_line(world: &World, i: i32) -> [[f64; 3]; 2] {
    let from = point(i);
    let to = from + (point(i * 3 + 1) - from) * 0.2;
    [from, to].map(|at| {
        [at.x, world.terrain().height_at(at.x, at.z).unwrap_or(20.0) + f64::from(i % 4) * 0.6, at.z]
    })
}

#[test]
fn cover_and_the_varieties_at_a_point_equal_brute_force() {
    let world = solid_wood(31);
    let truth = Truth::of(&world);
    let (mut partly_hidden, mut met) = (0, 0);
    for i in 0..80 {
        let [from, to] = sight_line(&world, i);
        let cover = world.cover(from, to).unwrap();
        assert_close(Some(cover), Some(truth.cover(from, to)), 1e-7);
        partly_hidden += usize::from(cover > 0.05 && cover < 0.95);
        let radius = f64::from(i % 3) * 0.5;
        let varieties = world.varieties_at(to, radius, &[]).unwrap();
        assert_eq!(varieties, truth.varieties_at(to, radius));
        let is_in_tufts = varieties.contains(&"tuft".into());
        assert_eq!(world.varieties_at(to, radius, &["tuft"]).unwrap().len(), usize::from(is_in_tufts));
        met += varieties.len();
    }
    assert!(partly_hidden > 30 && met > 40, "{partly_hidden} and {met}");
}

#[test]
fn each_metre_in_each_plant_blocks_its_share_of_the_rest() {
    let mut hedge = Variety::new("hedge");
    hedge.cover = 0.5;
    let mut world = World::new(lawn().terrain().clone(), Flora::new(0).with_foliage(hedge)).unwrap();
    for x in [10.0, 11.0] {
        world
            .edit_foliage(|foliage, _| {
                foliage.place("hedge", Plant::pinned([x, 0.0, 5.0]).with_scale([2.0; 3]))
            })
            .unwrap();
    }
    let cover_up_to = |x: f64| world.cover([0.0, 1.0, 5.0], [x, 1.0, 5.0]).unwrap();
    assert_eq!([0.0, 9.0, 10.0, 11.0, 50.0].map(cover_up_to), [0.0, 0.0, 0.5, 0.875, 0.9375]);
    assert!(matches!(world.cover([0.0; 3], [f64::NAN; 3]), Err(Error::Invalid { field: "to", .. })));
    assert!(matches!(world.varieties_at([0.0; 3], -1.0, &[]), Err(Error::Invalid { field: "radius", .. })));
}

#[test]
fn cover_has_the_same_bits_at_any_quality_and_with_any_cache() {
    let server = solid_wood(31);
    let mut settings = unhurried(Threads::None);
    settings.quality = Quality::new(0.0, 0.5);
    let mut client = Runtime::new(server.clone(), settings).unwrap();
    client.flush(&[[0.0, 20.0, 0.0]]).unwrap().for_each(drop);
    let mut budgets = QueryBudgets::default();
    budgets.plant_memory = 0;
    client.world_mut().set_query_budgets(budgets);
    for [from, to] in (0..40).map(|i| sight_line(&server, i)) {
        assert_eq!(client.world().cover(from, to), server.cover(from, to));
    }
}
