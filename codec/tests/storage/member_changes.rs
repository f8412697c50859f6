//! What differs between two sources whose members are not all simply there.
#![cfg(feature = "diff")]

use worldcodec::ErrorKind::Unsupported;
use worldcodec::diff::{Options, each_member_change};
use worldcodec::storage::Archive;
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::{ReadOptions, Result};

use crate::mpq_builder::*;
use crate::support::assert_fails;

fn lines(old: Builder, new: Builder) -> Result<Vec<String>> {
    let [old, new] = [old, new].map(|it| Archive::decode(it.bytes()).unwrap());
    let mut lines = Vec::new();
    each_member_change(&old, &new, &Options::new(), &ReadOptions::new(), |name, change| {
        lines.push(format!("{name}: {change}"));
    })?;
    Ok(lines)
}

#[test]
fn a_mark_of_deletion_is_a_change_where_one_side_has_it() {
    let marking = |names: [&str; 2]| {
        Builder::listing(names.map(|name| Member::new(name, "", DELETION_MARKER)))
    };
    assert_eq!(
        lines(marking(["both", "old"]), marking(["both", "new"])).unwrap(),
        ["new: marked as deleted", "old: no longer marked as deleted"]
    );
}

#[test]
fn a_changed_world_file_is_followed_by_its_fields() {
    let with_height = |height| {
        let (mut map, mut tile) = (Wdl::new(Expansion::Tbc), Tile::new(Expansion::Tbc));
        tile.inner[1][2] = height;
        map.insert_tile(3, 4, tile).unwrap();
        Builder::listing([Member::new("a.wdl", map.encode().unwrap(), 0)])
    };
    let lines = lines(with_height(5), with_height(6)).unwrap();
    assert_eq!(lines[1..], ["a.wdl: ~ tiles[x=3,y=4].inner[1][2]: 5 -> 6"]);
}

#[test]
fn a_side_without_a_list_is_named() {
    let (listed, bare) = (|| Builder::listing([]), || Builder::new([Member::new("a", "", 0)]));
    assert_fails(lines(bare(), listed()), Unsupported, "the old side has no list");
    assert_fails(lines(listed(), bare()), Unsupported, "the new side has no list");
}
