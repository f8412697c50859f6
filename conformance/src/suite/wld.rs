//! The WLD cases.

use worldcodec::wdl::Expansion;
use worldcodec::wld::{Body, Sphere, Wld};
use worldcodec::{Document, Format};

use super::Group;
use crate::generate::edits::fragment_json;
use crate::generate::entropy::Entropy;
use crate::generate::filler::{Filler, Script};
use crate::generate::{specimen, wld::with_types};
use crate::mutation::File;
use crate::{Case, Edit};

const MESH: u32 = 0x36;

pub(super) fn add(cases: &mut Vec<Case>) {
    for (version, label) in [(Wld::OLD_VERSION, "old"), (Wld::NEW_VERSION, "new")] {
        let mut group = Group { cases, format: Format::Wld, prefix: format!("wld/{label}") };
        for &(type_id, name) in Body::TYPES {
            let make = |filler: &mut Filler<'_, '_, '_>| {
                filler.wld.version = version;
                Document::from(with_types(filler, &[type_id]))
            };
            // Only the mesh differs between the versions, so one case of each other type will do.
            if version == Wld::NEW_VERSION && type_id != MESH {
                let document = make(&mut Filler::new(&mut Entropy::Seeded(1), Script::full()));
                group.read(
                    &format!("{}/full", super::slug(name)),
                    format!("Fragment {name} is the same in the new version."),
                    document,
                );
                continue;
            }
            let fullest = group.shapes(name, make);
            let last = Wld::decode(&fullest.bytes).map_or(0, |wld| wld.fragments().len() - 1);
            let own = format!("fragments[{last}].");
            let is_own = |path: &str| {
                path.strip_prefix(&own).is_some_and(|rest| rest != "size" && !rest.contains("[1]"))
            };
            group.hostile_counts(&format!("{}/huge", super::slug(name)), &fullest, is_own);
        }
    }

    let mut group = Group { cases, format: Format::Wld, prefix: "wld/old".into() };
    let Document::Wld(wld) = specimen(Format::Wld, Expansion::Vanilla, 1) else { return };
    let everything = File::of(&wld.clone().into());
    let small = |type_id| {
        let entropy = &mut Entropy::Seeded(1);
        let mut filler = Filler::new(entropy, Script::full());
        filler.supporting(|filler| filler.add_fragment(type_id));
        File::of(&with_types(&mut filler, &[0x16]).into())
    };
    let material = small(0x30);
    group.read_file(
        "zone",
        "A small zone with a mesh, a skeleton, regions and a placement.",
        everything.clone(),
    );
    group.mutations(&everything, &material);
    let bitmap = small(0x03);
    group.cuts("cut", &bitmap, |path| path != "layout.trailer");
    group.hostile_counts("huge", &bitmap, |path| path.ends_with(".size"));
    edits(&mut group, &wld, &everything, &material);
}

fn edits(group: &mut Group<'_>, wld: &Wld, zone: &File, material: &File) {
    let mut sphere = Sphere::default();
    sphere.radius = 2.5;
    let insert = |index| Edit::InsertFragment { index, fragment: fragment_json(sphere.clone()) };
    let rename = |id, name: &str| Edit::RenameFragment { id, name: name.into() };
    let (count, remove) = (wld.fragments().len(), |id| Edit::RemoveFragment { id });
    group.edit(
        "set-value",
        "Changing a float changes four bytes.",
        zone,
        [Edit::Set { path: "fragments[0].radius".into(), value: 9.5.into() }],
    );
    for index in [0, 1, 2, 3, 4] {
        group.edit(
            &format!("insert-at-{index}"),
            "References to later fragments go up by one, and the others stay.",
            material,
            [insert(index)],
        );
    }
    group.edit(
        "insert-into-zone",
        "Every kind of reference is renumbered, and region ordinals are not.",
        zone,
        [insert(0)],
    );
    group.edit("append", "Appending changes only the header's count.", zone, [insert(count)]);
    group.edit("remove-first", "References go down by one.", zone, [remove(1)]);
    group.edit("remove-last", "The header follows.", zone, [remove(count as u32)]);
    group.edit(
        "remove-in-use",
        "A removal must not leave a reference dangling.",
        material,
        [remove(1)],
    );
    group.edit(
        "remove-user-first",
        "Once nothing uses a fragment, it can go.",
        material,
        [remove(4), remove(3)],
    );
    group.edit(
        "rename",
        "A new name goes into the pool, and the header follows.",
        material,
        [rename(1, "RENAMED")],
    );
    group.edit(
        "rename-to-existing",
        "A name that the pool has is used again.",
        material,
        [rename(1, "NAME1")],
    );
    let longer = Edit::Set {
        path: "fragments[0].files[0]".into(),
        value: "A_MUCH_LONGER_FILE_NAME_THAN_BEFORE.BMP".into(),
    };
    group.edit(
        "grow-fragment",
        "The fragment's size, its padding and the header's largest size follow.",
        material,
        [longer],
    );
}
