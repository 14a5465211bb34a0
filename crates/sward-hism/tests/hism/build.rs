use crate::fields::*;
use proptest::prelude::*;
use std::fmt::Write;
use sward_hism::{Bounds, Node, Scratch, Tree, TreeError};

/// Builds, and checks all that the general builder promises.
fn checked(boxes: &[Bounds]) -> Tree {
    let mut tree = Tree::default();
    let mut order = tree.build(boxes, &mut Scratch::default()).to_vec();
    let boxes_in = |node: &Node| order[node.instances().start as usize..][..node.instances().len()].iter();
    for node in tree.nodes() {
        assert_eq!(node.bounds(), around(boxes_in(node).map(|&old| boxes[old as usize])));
    }
    assert_eq!(tree.validate_instances(order.iter().map(|&old| boxes[old as usize])), Ok(()));
    assert!(tree.leaves().all(|leaf| leaf.len() <= 256));
    order.sort_unstable();
    assert!(order.into_iter().eq(0..boxes.len() as u32));
    tree
}

fn boxes_of(plants: &[Plant]) -> Vec<Bounds> {
    plants.iter().map(Plant::bounds).collect()
}

fn outline(tree: &Tree) -> String {
    fn visit(tree: &Tree, node: &Node, depth: usize, text: &mut String) {
        let [min, max] = node.bounds();
        writeln!(text, "{:1$}{2:?} {min:?} to {max:?}", "", depth * 2, node.instances()).unwrap();
        tree.nodes()[node.children()].iter().for_each(|child| visit(tree, child, depth + 1, text));
    }
    let mut text = String::new();
    visit(tree, tree.nodes().last().unwrap(), 0, &mut text);
    text
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn the_general_builder_gives_a_permutation_and_tight_boxes(plants in any_plants()) {
        checked(&boxes_of(&plants));
    }

    #[test]
    fn the_linear_builder_keeps_every_leaf_that_has_instances(counts in prop::collection::vec(0..4_u32, 0..700)) {
        let leaves = counts.iter().zip(0..).map(|(&count, at)| ([[at as f32; 3], [at as f32 + 1.0; 3]], count));
        let mut tree = Tree::default();
        tree.build_from_leaves(leaves.clone());
        let boxes = leaves.flat_map(|(bounds, count)| std::iter::repeat_n(bounds, count as usize));
        prop_assert_eq!(tree.validate_instances(boxes), Ok(()));
        prop_assert!(tree.leaves().map(|leaf| leaf.len() as u32).eq(counts.into_iter().filter(|&n| n > 0)));
    }
}

#[test]
fn trees_validate_for_none_one_and_many_coincident_instances() {
    for count in [0, 1, 2, 256, 257, 100_000] {
        let tree = checked(&vec![[[3.0; 3]; 2]; count]);
        assert_eq!((tree.len(), tree.is_empty(), tree.bounds().is_none()), (count, count == 0, count == 0));
        assert!(tree.leaves().count() <= count.div_ceil(128));
    }
}

#[test]
fn a_line_and_points_at_every_magnitude_build() {
    checked(&(0..20_000).map(|z| [[0.0, 0.0, z as f32]; 2]).collect::<Vec<_>>());
    let magnitudes = std::iter::successors(Some(f32::MAX), |&size| (size > 0.0).then_some(size / 2.0));
    let points =
        magnitudes.flat_map(|size| [[size, 0.0, 0.0], [0.0, -size, 0.0], [0.0, 0.0, size], [-size; 3]]);
    checked(&points.flat_map(|point| [[point; 2]; 40]).collect::<Vec<_>>());
}

#[test]
fn a_box_that_is_not_finite_is_reported_and_harms_no_other() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let mut boxes = boxes_of(&clumped(1, 3_000, 1, 50.0, 0.0));
        boxes[..400].fill([[bad; 3]; 2]);
        let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
        let boxes: Vec<_> = tree.build(&boxes, &mut scratch).iter().map(|&old| boxes[old as usize]).collect();
        let error = tree.validate_instances(boxes.iter().copied()).unwrap_err();
        assert!(matches!(error, TreeError::Bounds { .. } | TreeError::Instance { .. }), "{error}");
        for (&bounds, index) in boxes.iter().zip(0..).filter(|(bounds, _)| bounds[0][0].is_finite()) {
            let mut is_found = false;
            tree.query_box(bounds, |range| is_found |= range.contains(&index));
            assert!(is_found);
        }
    }
}

#[test]
fn no_leaf_spans_two_distant_clumps_even_beside_an_outlier() {
    let mut plants = clumped(2, 60_000, 30, 4.0, 5_000.0);
    plants.push(Plant { position: [1e9, 0.0, -1e9], rank: 0, half: 0.25 });
    let tree = checked(&boxes_of(&plants));
    let leaves = tree.nodes().iter().filter(|node| node.is_leaf());
    let widths: Vec<_> =
        leaves.map(Node::bounds).map(|[min, max]| (max[0] - min[0]).max(max[2] - min[2])).collect();
    let mean = widths.iter().sum::<f32>() / widths.len() as f32;
    assert!(widths.iter().all(|&width| width <= 8.5), "{widths:?}");
    assert!(mean < 4.5 && widths.len() < 60_000 / 100, "{} leaves, {mean} m wide", widths.len());
}

#[test]
fn building_again_reuses_the_memory_and_leaves_no_trace() {
    let (large, small) =
        (boxes_of(&clumped(3, 9_000, 5, 9.0, 90.0)), boxes_of(&clumped(4, 900, 2, 9.0, 90.0)));
    let (mut tree, mut scratch) = (Tree::default(), Scratch::default());
    tree.build(&large, &mut scratch);
    let memory = (tree.nodes().as_ptr(), tree.bytes());
    tree.build(&small, &mut scratch);
    assert_eq!(tree, checked(&small));
    tree.build_from_leaves(small[..30].iter().map(|&bounds| (bounds, 1)));
    assert_eq!((tree.nodes().as_ptr(), tree.bytes(), tree.len()), (memory.0, memory.1, 30));
}

#[test]
fn the_shape_of_a_general_tree() {
    let points: Vec<_> =
        (0..96 * 48).map(|index| [[(index % 96) as f32, 0.0, (index / 96) as f32]; 2]).collect();
    insta::assert_snapshot!(outline(&checked(&points)));
}

#[test]
fn the_shape_of_a_linear_tree() {
    let mut tree = Tree::default();
    tree.build_from_leaves((0..20).map(|x| ([[x as f32, 0.0, 0.0], [x as f32 + 1.0, 1.0, 1.0]], x)));
    insta::assert_snapshot!(outline(&tree));
}
