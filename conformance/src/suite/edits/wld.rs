//! Edits of a WLD.

use serde_json::json;
use worldcodec::wld::Sphere;

use super::super::wld::with;
use super::super::{Group, slug};
use crate::file::File;
use crate::generate::edits::fragment_json;
use crate::generate::wld::ZONE;
use crate::{Case, Edit};

fn insert(index: usize) -> Edit {
    let mut sphere = Sphere::default();
    sphere.radius = 2.5;
    Edit::InsertFragment { index, fragment: fragment_json(sphere) }
}

fn rename(id: u32, name: &str) -> Edit {
    Edit::RenameFragment { id, name: name.into() }
}

fn remove(id: u32) -> Edit {
    Edit::RemoveFragment { id }
}

fn id_of(file: &File, type_name: &str) -> u32 {
    file.json(&format!("fragments[@{type_name}].id")).as_u64().unwrap_or(0) as u32
}

fn count(file: &File) -> usize {
    file.json("fragments").as_array().map_or(0, Vec::len)
}

pub(in crate::suite) fn add(group: &mut Group) {
    let (material, zone) = (with(&["material"]), with(&ZONE));
    references(group, &material, &zone);
    names(group, &material);
    sizes(group, &material);
    for oddity in [
        "no-trailer",
        "trailing-bytes",
        "sprite-size-14",
        "file-name-two-nuls",
        "pool-unused-string",
        "name-inside-string",
    ] {
        let purpose = "An edit leaves the odd spelling of the rest as it was.";
        material.with(oddity).into_iter().for_each(|file| {
            group.edit(&format!("insert-with-{oddity}"), purpose, &file, [insert(0)])
        });
    }
}

pub(in crate::suite) fn of_a_large_file(group: &Group, file: &File) -> [Case; 2] {
    [
        group.editing("insert", "A new fragment moves every reference.", file, [insert(1)]),
        group.editing(
            "rename",
            "A new name goes to the end of the pool.",
            file,
            [rename(3, "RENAMED_TRACK")],
        ),
    ]
}

fn references(group: &mut Group, material: &File, zone: &File) {
    for index in 0..count(material) {
        let purpose = "References to later fragments go up by one, and the others stay.";
        group.edit(&format!("insert-at-{index}"), purpose, material, [insert(index)]);
    }
    for name in [
        "mesh",
        "skeleton",
        "actor_def",
        "actor",
        "polyhedron",
        "ambient_light",
        "zone",
        "point_light",
        "particle_cloud",
    ] {
        let purpose =
            format!("The references of a {name} are renumbered, and its other numbers are not.");
        group.edit(
            &format!("insert-ahead-of-{}", slug(name)),
            &purpose,
            &with(&[name]),
            [insert(0)],
        );
    }
    let (own, sprite) = (id_of(material, "material"), id_of(material, "simple_sprite"));
    let copy = Edit::InsertFragment {
        index: own as usize,
        fragment: material.json("fragments[@material]"),
    };
    let again = Edit::InsertFragment {
        index: sprite as usize - 1,
        fragment: material.json("fragments[@simple_sprite]"),
    };
    group.edit(
        "insert-into-zone",
        "Every kind of reference is renumbered, and region ordinals are not.",
        zone,
        [insert(0)],
    );
    group.edit(
        "insert-twice",
        "The second insertion renumbers what the first has.",
        material,
        [insert(2), insert(0)],
    );
    group.edit(
        "insert-referrer",
        "A new fragment's references are ids, and are renumbered too.",
        material,
        [copy, insert(0)],
    );
    group.edit(
        "insert-twin",
        "A reference follows its own target, and not one that looks the same.",
        material,
        [again],
    );
    group.edit(
        "append",
        "Appending changes only the header's count.",
        material,
        [insert(count(material))],
    );
    group.edit("remove-first", "References go down by one.", material, [remove(1)]);
    group.edit("remove-last", "The header follows.", material, [remove(count(material) as u32)]);
    group.edit(
        "remove-in-use",
        "A removal must not leave a reference dangling.",
        material,
        [remove(sprite)],
    );
    group.edit(
        "remove-user-first",
        "Once nothing uses a fragment, it can go.",
        material,
        [remove(own), remove(sprite)],
    );
    group.edit(
        "remove-after-insert",
        "An id is the number that a fragment had when the file was read.",
        material,
        [insert(0), remove(own)],
    );
    group.edit("remove-missing", "There is no such fragment.", material, [remove(99)]);
    group.edit(
        "cut-reference",
        "No reference is written as 0.",
        material,
        [material.set("fragments[@material].sprite", json!(null))],
    );
    let regions = with(&["region"]);
    let fragment = super::changed(regions.json("fragments[@region]"), "name", "R000003");
    let index = count(&regions) - 1;
    group.edit(
        "add-region",
        "The header counts the regions.",
        &regions,
        [Edit::InsertFragment { index, fragment }],
    );
}

fn names(group: &mut Group, material: &File) {
    let last = material.json(&format!("fragments[{}].name", count(material) - 1));
    for more in 0..4 {
        let name = format!("RENAMED{}", "_".repeat(more));
        let case = if more == 0 { "rename".into() } else { format!("rename-longer-by-{more}") };
        group.edit(
            &case,
            "A new name goes into the pool, which is padded anew, and the header follows.",
            material,
            [rename(1, &name)],
        );
    }
    group.edit(
        "rename-to-existing",
        "A name that the pool has is used again.",
        material,
        [rename(1, last.as_str().unwrap_or_default())],
    );
    group.edit(
        "rename-non-ascii",
        "Each character of a name is one byte.",
        material,
        [rename(1, "T\u{DC}R")],
    );
    group.edit(
        "rename-after-insert",
        "The fragment is found by its id, wherever it now stands.",
        material,
        [insert(0), rename(1, "RENAMED")],
    );
    let shared = Edit::InsertFragment { index: 0, fragment: material.json("fragments[0]") };
    group.edit(
        "rename-one-of-two",
        "Another fragment of the same name keeps it.",
        material,
        [shared, rename(1, "RENAMED")],
    );
}

fn sizes(group: &mut Group, material: &File) {
    let (mesh, file_name) =
        (with(&["mesh"]), |name: &str| material.set("fragments[@bitmap_info].files[0]", name));
    group.edit(
        "set-value",
        "Changing a float changes four bytes.",
        material,
        [material.set("fragments[0].radius", 9.5)],
    );
    let purpose = "The fragment's size, its padding and the header's largest size follow.";
    group.edit(
        "grow-fragment",
        purpose,
        material,
        [file_name("A_MUCH_LONGER_FILE_NAME_THAN_IT_HAD_BEFORE.BMP")],
    );
    for stem in ["A", "AB", "ABC", "ABCD"] {
        group.edit(
            &format!("file-name-of-{}", stem.len() + 4),
            purpose,
            material,
            [file_name(&format!("{stem}.BMP"))],
        );
    }
    let second = material.insert("fragments[@bitmap_info].files[1]", "DETAIL.BMP");
    group.edit("add-file-name", "A bitmap stores its count less one.", material, [second]);
    let op = mesh.insert("fragments[@mesh].ops[0]", mesh.json("fragments[@mesh].ops[1]"));
    group.edit("add-op", "A mesh's count, size and padding follow.", &mesh, [op]);
    group.edit(
        "remove-op",
        "A mesh's count, size and padding follow.",
        &mesh,
        [mesh.remove("fragments[@mesh].ops[0]")],
    );
    group.edit(
        "move-vertex",
        "Changing a vertex changes six bytes.",
        &mesh,
        [mesh.set("fragments[@mesh].positions[1]", json!([-7, 8, 9]))],
    );
    let slot = mesh.insert("fragments[@material_palette].materials[1]", id_of(&mesh, "material"));
    group.edit(
        "add-material-slot",
        "A new reference is renumbered with the others.",
        &mesh,
        [slot, insert(0)],
    );
}
