use crate::fields::*;
use proptest::prelude::*;
use sward_hism::{Distances, Node, Tree, TreeError, View};

/// A node as its ten words: the box, its instances and its children.
fn node(size: f32, instances: [u32; 2], children: [u32; 2]) -> Node {
    let size = size.to_bits();
    bytemuck::cast([0, 0, 0, size, size, size, instances[0], instances[1], children[0], children[1]])
}

#[test]
fn each_broken_invariant_is_named() {
    let leaf = |start| node(1.0, [start, start + 1], [0, 0]);
    let chain = (0..40).map(|child| node(1.0, [0, 1], [child, child + 1]));
    let broken = [
        vec![node(f32::NAN, [0, 1], [0, 0])],
        vec![node(1.0, [0, 0], [0, 0])],
        vec![leaf(1)],
        vec![leaf(0), leaf(1)],
        vec![leaf(0), node(1.0, [0, 1], [0, 1]), leaf(1)],
        vec![leaf(0), node(1.0, [0, 1], [0, 2])],
        vec![leaf(0), leaf(1), node(1.0, [0, 3], [0, 2])],
        vec![leaf(0), leaf(1), node(0.5, [0, 2], [0, 2])],
        (0..17).map(leaf).chain([node(1.0, [0, 17], [0, 17])]).collect(),
        [leaf(0)].into_iter().chain(chain).collect(),
    ];
    insta::assert_snapshot!(broken.map(|nodes| Tree::from_nodes(nodes).unwrap_err().to_string()).join("\n"));
}

#[test]
fn instances_that_do_not_match_the_tree_are_reported() {
    let tree = Tree::from_nodes(vec![node(1.0, [0, 2], [0, 0])]).unwrap();
    let (inside, outside) = ([[0.5; 3]; 2], [[1.5; 3]; 2]);
    assert_eq!(tree.validate_instances([inside; 2]), Ok(()));
    assert_eq!(tree.validate_instances([inside; 1]), Err(TreeError::Count { tree: 2, given: 1 }));
    assert_eq!(tree.validate_instances([inside; 3]), Err(TreeError::Count { tree: 2, given: 3 }));
    let error = TreeError::Instance { instance: 1, bounds: outside, node: 0 };
    assert_eq!(tree.validate_instances([inside, outside]), Err(error));
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn damaged_nodes_are_refused_or_still_cover_every_instance_once(
        at in any::<prop::sample::Index>(),
        value in prop_oneof![0..50_u32, any::<u32>()],
    ) {
        let mut tree = Tree::default();
        tree.build_from_leaves(clumped(1, 40, 3, 5.0, 20.0).iter().map(|plant| (plant.bounds(), 1)));
        prop_assert_eq!(&Tree::from_nodes(tree.nodes().to_vec()).unwrap(), &tree);

        let mut nodes = tree.nodes().to_vec();
        *at.get_mut(bytemuck::cast_slice_mut::<_, u32>(&mut nodes)) = value;
        if let Ok(tree) = Tree::from_nodes(nodes) {
            let mut seen = Vec::new();
            let (view, distances) = (View::new(&[], [0.0; 3]), Distances::new(&[15.0], None));
            tree.cull(&view, [0.0; 3], &distances, |_| ([0.0; 3], 0), |range, _| seen.extend(range));
            prop_assert!(seen.into_iter().eq(0..40));
        }
    }
}
