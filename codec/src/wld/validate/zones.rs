//! The contracts on the world tree and on lists of regions.

use std::collections::HashSet;

use super::{cited, this};
use crate::Name;
use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::{counted_as, there_are};
use crate::wld::edit::is_region;
use crate::wld::{Body, Region, Target, TreeNode, Wld, WorldTree, rules};

pub(super) fn check(wld: &Wld, findings: &mut Findings) {
    let region_count = wld.region_count();
    let tree = wld.fragments.iter().position(|it| WorldTree::TYPE_IDS.contains(&it.body.tag()));
    order(wld, findings);
    let mut loaded = 0;
    for (index, fragment) in wld.fragments.iter().enumerate() {
        let (place, counts) = (path!["fragments", index], (loaded, region_count));
        match &fragment.body {
            Body::Zone(zone) => listed(index, &zone.regions, counts, true, findings),
            Body::AmbientLight(light) => listed(index, &light.regions, counts, true, findings),
            Body::DirectionalLight(light) => listed(index, &light.regions, counts, false, findings),
            Body::PointLight(light) => {
                listed(index, light.regions.as_deref().unwrap_or_default(), counts, false, findings)
            }
            Body::WorldTree(tree) => {
                parents(index, &tree.nodes, findings);
                leaves(wld, index, &tree.nodes, region_count, findings);
            }
            Body::Region(region) => visibility(index, region, region_count, findings),
            Body::Actor(_) if let Some(tree) = tree.filter(|&tree| tree > index) => {
                report!(
                    findings,
                    rules::LOAD_ORDER,
                    place,
                    "{} comes before {}",
                    this(fragment),
                    cited(wld, tree)
                )
            }
            _ => {}
        }
        if is_region(&fragment.body) {
            if loaded == 0 && tree.is_none() {
                report!(findings, rules::MISSING_PART, place, "the file has regions, and no tree");
            }
            loaded += 1;
        }
    }
}

/// `loaded` of the file's `count` regions come before the list.
fn listed(
    index: usize,
    regions: &[u32],
    (loaded, count): (u32, u32),
    is_traced: bool,
    findings: &mut Findings,
) {
    for (position, &region) in regions.iter().enumerate().filter(|&(_, &region)| region >= loaded) {
        let place = path!["fragments", index, "regions", position];
        if region >= count {
            let rule = rules::REGION_INDEX.unless(!is_traced);
            report!(findings, rule, place, "is {region}, but {}", there_are(count, "region"));
        } else {
            report!(findings, rules::LOAD_ORDER, place, "region {region} comes later in the file");
        }
    }
}

fn visibility(index: usize, region: &Region, count: u32, findings: &mut Findings) {
    for list in 0..region.visibility_lists.len() {
        let marked = region.visible_ranges(list).into_iter().flatten().filter_map(Iterator::last);
        if let Some(highest) = marked.max().filter(|&highest| highest >= count) {
            let place = path!["fragments", index, "visibility_lists", list];
            report!(
                findings,
                rules::VISIBILITY_INDEX,
                place,
                "marks region {highest}, but {}",
                there_are(count, "region")
            );
        }
    }
}

/// A region's name is all that can show that an edit has moved it.
fn order(wld: &Wld, findings: &mut Findings) {
    let regions = wld.fragments.iter().enumerate().filter(|(_, it)| is_region(&it.body));
    for ((index, region), place) in regions.zip(1..) {
        let name = region.name().and_then(Name::as_bytes);
        let digits = name.and_then(|name| name.strip_prefix(b"R")).filter(|it| it.len() == 6);
        let number = digits.and_then(|digits| str::from_utf8(digits).ok()?.parse::<u32>().ok());
        if number.is_some_and(|number| number != place) {
            report!(
                findings,
                rules::REGION_ORDER,
                path!["fragments", index, "name"],
                "{} stands where R{place:06} belongs; trees, zones and lights count regions by position",
                this(region)
            );
        }
    }
}

fn parents(index: usize, nodes: &[TreeNode], findings: &mut Findings) {
    let mut has_parent = vec![false; nodes.len()];
    for (position, node) in nodes.iter().enumerate() {
        for (side, number) in [("front", node.front), ("back", node.back)] {
            let Some(child) = (number as usize).checked_sub(1) else { continue };
            let problem = match has_parent.get_mut(child).map(|has| std::mem::replace(has, true)) {
                None => format!("is {number}, but {}", there_are(nodes.len(), "node")),
                Some(_) if child <= position => {
                    format!("leads to nodes[{child}], which does not come after its parent")
                }
                Some(true) => format!("leads to nodes[{child}], which already has a parent"),
                Some(false) => continue,
            };
            report!(
                findings,
                rules::TREE_PARENT,
                path!["fragments", index, "nodes", position, side],
                "{problem}"
            );
        }
    }
    for position in (1..nodes.len()).filter(|&position| !has_parent[position]) {
        report!(
            findings,
            rules::TREE_PARENT,
            path!["fragments", index, "nodes", position],
            "has no parent"
        );
    }
}

fn leaves(wld: &Wld, index: usize, nodes: &[TreeNode], region_count: u32, findings: &mut Findings) {
    let mut seen = HashSet::with_capacity(nodes.len());
    for (position, &TreeNode { region, .. }) in
        nodes.iter().enumerate().filter(|(_, node)| node.region != 0)
    {
        let place = path!["fragments", index, "nodes", position, "region"];
        if region > region_count {
            report!(
                findings,
                rules::TREE_REGION,
                place,
                "is {region}, but {}",
                there_are(region_count, "region")
            );
        } else if !seen.insert(region) {
            report!(findings, rules::TREE_REGION, place, "is {region}, as in an earlier leaf");
        }
    }
    if let Some(first) = (1..=region_count).find(|region| !seen.contains(region)) {
        let missing = region_count as usize - seen.len();
        let mut regions = (0..wld.fragments.len()).filter(|&it| is_region(&wld.fragments[it].body));
        report!(
            findings,
            rules::TREE_REGION,
            path!["fragments", index, "nodes"],
            "{} no leaf, the first being {}",
            counted_as(missing, "region has", "regions have"),
            regions.nth(first as usize - 1).map(|region| cited(wld, region)).unwrap_or_default()
        );
    }
}
