//! The world tree and lists of regions.

use crate::builder::{File, le, region};
use crate::support::{assert_clean, assert_finds_in};

/// A tree ahead of its regions. A node is its region, front and back; node `n` is at `8 + 28 n`.
fn tree(regions: usize, nodes: &[[u32; 3]]) -> File {
    let nodes: Vec<_> = nodes.iter().map(|node| le![[0.0; 4], node]).collect();
    File::new().with(0x21, le![0, nodes.len() as u32, nodes]).repeat(regions, 0x22, region())
}

#[test]
fn sound_trees() {
    assert_clean(&tree(0, &[]));
    assert_clean(&tree(1, &[[1, 0, 0]]));
    assert_clean(&tree(2, &[[0, 4, 2], [0, 0, 3], [2, 0, 0], [1, 0, 0]]));
}

#[test]
fn each_node_has_one_parent_ahead_of_it() {
    let leaf = [0; 3];
    for (nodes, field, at, message) in [
        (&[[0, 2, 3], leaf][..], "nodes[0].back", 32, "is 3, but there are 2 nodes"),
        (&[[0, 2, 2], leaf], "nodes[0].back", 32, "leads to nodes[1], which already has a parent"),
        (
            &[[0, 1, 0]],
            "nodes[0].front",
            28,
            "leads to nodes[0], which does not come after its parent",
        ),
        (
            &[[0, 3, 0], leaf, [0, 2, 0]],
            "nodes[2].front",
            84,
            "leads to nodes[1], which does not come after its parent",
        ),
        (&[leaf, leaf], "nodes[1]", 36, "has no parent"),
        (&[[0, 2, 0], leaf, leaf], "nodes[2]", 64, "has no parent"),
    ] {
        assert_eq!(assert_finds_in(&tree(0, nodes), "wld.tree-parent", 0, field, at), message);
    }
}

#[test]
fn each_region_has_one_leaf() {
    let file = |regions, second| tree(regions, &[[0, 2, 3], [1, 0, 0], [second, 0, 0]]);
    assert_clean(&file(2, 2));
    for (file, field, at, message) in [
        (file(1, 2), "nodes[2].region", 80, "is 2, but there is 1 region"),
        (file(1, 1), "nodes[2].region", 80, "is 1, as in an earlier leaf"),
        (file(2, 0), "nodes", 4, "1 region has no leaf, the first being fragments[2] (#3 region)"),
        (
            file(5, 3),
            "nodes",
            4,
            "3 regions have no leaf, the first being fragments[2] (#3 region)",
        ),
    ] {
        assert_eq!(assert_finds_in(&file, "wld.tree-region", 0, field, at), message);
    }
}

#[test]
fn region_indices_count_from_zero() {
    let regions = File::new().repeat(2, 0x22, region());
    let zone = |index| regions.clone().with(0x29, le![0, 0, 2, 0, index, 0]);
    let light = |index| regions.clone().with(0x2A, le![0, 0, 0, 2, 0, index]);
    assert_clean(&zone(1));
    assert_clean(&light(1));
    assert_finds_in(&zone(2), "wld.region-index", 2, "regions[1]", 16);
    assert_finds_in(&light(2), "wld.region-index", 2, "regions[1]", 20);
    let directional = regions.with(0x2B, le![0, 0, 0, [0.0; 3], 1, 2]);
    assert_finds_in(&directional, "wld.region-index", 2, "regions[0]", 28);
}

#[test]
fn a_regions_name_gives_its_place() {
    let file = |first: i32, second: i32| {
        let named = |name| [&i32::to_le_bytes(name), &region()[4..]].concat();
        File::with_pool(b"\0R000001\0R000002\0R00003\0")
            .with(0x22, named(first))
            .with(0x22, named(second))
    };
    assert_clean(&file(-1, -9));
    assert_clean(&file(-17, -9));
    let message = assert_finds_in(&file(-17, -1), "wld.region-order", 1, "name", 0);
    assert!(
        message.starts_with("the region \"R000001\" stands where R000002 belongs;"),
        "{message}"
    );
}
