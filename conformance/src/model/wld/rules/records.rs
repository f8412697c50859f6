//! The fields of each type of record.

use std::collections::HashSet;

use worldcodec::Severity::{self, Error, Note, Warning};
use worldcodec::tree::Value;

use super::World;
use crate::model::fields::Fields;
use crate::model::wld::coded;
use crate::model::wld::graph::Target;
use crate::model::wld::layout::{List, Reader, Types, fields};
use crate::model::wld::loader::visible;
use crate::model::{Breaches, breach};

const MESHES: Types = &[0x2C, 0x36];
const TREE: u32 = 0x21;
const REGION: u32 = 0x22;

/// One fragment, and where its breaches go.
struct Audit<'w, 'a> {
    world: &'w World<'a>,
    index: usize,
    it: &'w Value<'a>,
    /// How many regions come before it, and how many the file has.
    regions: (i64, i64),
    found: &'w mut Breaches,
}

/// Notes a breach at a path within the fragment.
macro_rules! when {
    ($audit:ident, $is:expr, $gravity:expr, $rule:expr, $($path:tt)+) => {
        breach!($audit.found, $is, $gravity, $rule, "fragments[{}]{}", $audit.index, format_args!($($path)+))
    };
}

impl World<'_> {
    pub(super) fn records(&self, found: &mut Breaches) {
        let tree = self.parts.iter().position(|part| part.type_id == TREE);
        let mut regions = (0, self.raw.true_counts()[0].into());
        for (index, it) in self.trees.iter().enumerate() {
            let mut audit = Audit { world: self, index, it, regions, found };
            if self.parts[index].type_id == REGION {
                regions.0 += 1;
                when!(audit, regions.0 == 1 && tree.is_none(), Warning, "wld.missing-part", "");
                let digits = self.parts[index]
                    .name()
                    .and_then(|it| str::from_utf8(it.strip_prefix(b"R")?).ok());
                let number =
                    digits.filter(|it| it.len() == 6).and_then(|it| it.parse::<u32>().ok());
                when!(
                    audit,
                    number.is_some_and(|it| i64::from(it) != regions.0),
                    Warning,
                    "wld.region-order",
                    ".name"
                );
            }
            match self.layout(index) {
                Some(0x01 | 0x03) => audit.files(),
                Some(0x10) => audit.skeleton(),
                Some(0x12) => audit.track(),
                Some(0x15) => {
                    when!(audit, tree > Some(index), Warning, "wld.load-order", "");
                    when!(audit, !it.has("location"), Warning, "wld.missing-part", ".location");
                    let counts = audit.colors_and_vertices();
                    when!(
                        audit,
                        counts.is_some_and(|(a, b)| a != b),
                        Note,
                        "wld.color-count",
                        ".colors"
                    );
                }
                Some(TREE) => audit.tree(),
                Some(REGION) => audit.region(),
                Some(0x29 | 0x2A) => audit.listed_regions(Error),
                Some(0x28 | 0x2B) => audit.listed_regions(Warning),
                Some(0x2C | 0x36) => audit.mesh(),
                Some(type_id) => audit.small(type_id),
                None => {}
            }
        }
    }

    /// The lists of one kind in a fragment's bytes.
    fn lists(&self, index: usize, kind: List) -> Vec<&[u8]> {
        let (type_id, body) = &self.raw.fragments[index];
        let all = fields(*type_id, body, self.raw.version, Reader::Manual).lists;
        all.into_iter().filter(|it| it.0 == kind).map(|it| it.1).collect()
    }
}

impl Audit<'_, '_> {
    fn small(&mut self, type_id: u32) {
        let it = self.it;
        let is_idle = |key, list| it.integer(key) > 0 && it.len(list) == 0;
        match type_id {
            0x06 => {
                let has_headings =
                    it.items("pitches").iter().any(|pitch| pitch.len("headings") > 0);
                when!(
                    self,
                    it.integer("frame_count") > 0 && !has_headings,
                    Warning,
                    "wld.idle-count",
                    ".frame_count"
                );
            }
            0x08 => when!(
                self,
                it.integer("flags") & 0x40 != 0 && it.len("nodes") > 0,
                Error,
                "wld.read-otherwise",
                ".flags"
            ),
            0x14 => {
                let levels: usize =
                    it.items("actions").iter().map(|action| action.len("levels")).sum();
                when!(self, it.len("sprites") < levels, Error, "wld.sprite-count", ".sprites");
            }
            0x2E | 0x32 | 0x37 => {
                when!(
                    self,
                    is_idle("vertex_count", "frames"),
                    Warning,
                    "wld.idle-count",
                    ".vertex_count"
                );
                when!(self, it.integer("scale") > 31, Warning, "wld.scale", ".scale");
            }
            _ => {}
        }
    }

    fn files(&mut self) {
        when!(self, self.it.len("files") > 16, Error, "wld.bitmap-files", ".files");
        for (index, name) in self.world.lists(self.index, List::FileName).into_iter().enumerate() {
            let path =
                if self.it.has("file") { ".file".into() } else { format!(".files[{index}]") };
            when!(self, !coded(name).contains(&0), Error, "wld.file-name-end", "{path}");
        }
    }

    fn skeleton(&mut self) {
        let (world, bones) = (self.world, self.it.items("bones"));
        let count = bones.len() as i64;
        let was_cut = bones.iter().any(|bone| bone.integers("children").contains(&count));
        for (parent, bone) in (0..).zip(&bones) {
            for (index, child) in bone.integers("children").into_iter().enumerate() {
                let gravity = if was_cut { Warning } else { Error };
                when!(
                    self,
                    child >= count,
                    gravity,
                    "wld.bone-index",
                    ".bones[{parent}].children[{index}]"
                );
                when!(
                    self,
                    child <= parent,
                    Error,
                    "wld.bone-order",
                    ".bones[{parent}].children[{index}]"
                );
            }
        }
        for (index, link) in self.it.field("skins").integers("links").into_iter().enumerate() {
            when!(self, link >= count, Note, "wld.skin-link", ".skins.links[{index}]");
            // Its name and its volume come first, and then three links for each bone.
            let skin = world.follow(self.index, 2 + 3 * bones.len() + index, &[0x2D]);
            let runs = skin
                .and_then(|it| world.follow(it, 1, MESHES))
                .map(|it| world.trees[it].items("bone_runs"));
            let is_past = runs.iter().flatten().any(|run| run.integer("index") >= count);
            when!(self, is_past, Error, "wld.skin-bone", ".skins.meshes[{index}]");
        }
    }

    fn track(&mut self) {
        let key = if self.it.integer("flags") & 0x8 != 0 { "frames" } else { "float_frames" };
        let square = |part: &Value<'_>| match *part {
            Value::Float(part) => part * part,
            _ => (part.as_integer().unwrap_or(0) as f32 / 16384.0).powi(2),
        };
        let frames = self.it.items(key);
        let is_unit = |frame: &Value<'_>| {
            (0.98..=1.02).contains(&frame.items("rotation").iter().map(square).sum::<f32>())
        };
        let first = frames.iter().position(|frame| !is_unit(frame));
        when!(
            self,
            first.is_some(),
            Warning,
            "wld.quaternion",
            ".{key}[{}].rotation",
            first.unwrap_or(0)
        );
        when!(self, frames.is_empty(), Warning, "wld.missing-part", ".{key}");
    }

    /// Of a placement that has colours, and whose model is in this file.
    fn colors_and_vertices(&self) -> Option<(usize, usize)> {
        let (world, index) = (self.world, self.index);
        let colors = world.follow(world.follow(index, 3, &[0x33])?, 1, &[0x32])?;
        let model = match &world.parts[index].links[1].target {
            Target::Named(name) => (0..world.parts.len())
                .find(|&at| world.layout(at) == Some(0x14) && world.parts[at].name() == Some(name)),
            _ => world.follow(index, 1, &[0x14]),
        };
        // Its first sprite follows its name, its callback and its volume.
        let mesh = world.follow(world.follow(model?, 3, &[0x2D])?, 1, MESHES)?;
        Some((
            world.trees[colors].items("frames").first()?.len("colors"),
            world.trees[mesh].len("positions"),
        ))
    }

    fn tree(&mut self) {
        let (nodes, regions) = (self.it.items("nodes"), self.regions.1);
        let (mut children, mut leaves) = (HashSet::new(), HashSet::new());
        for (number, node) in (1..).zip(&nodes) {
            for (side, child) in ["front", "back"].map(|side| (side, node.integer(side))) {
                let is_wrong =
                    !children.insert(child) || child <= number || child > nodes.len() as i64;
                when!(
                    self,
                    child != 0 && is_wrong,
                    Error,
                    "wld.tree-parent",
                    ".nodes[{}].{side}",
                    number - 1
                );
            }
            let region = node.integer("region");
            let is_wrong = region != 0 && (region > regions || !leaves.insert(region));
            when!(self, is_wrong, Error, "wld.tree-region", ".nodes[{}].region", number - 1);
        }
        for index in 1..nodes.len() as i64 {
            when!(
                self,
                !children.contains(&(index + 1)),
                Error,
                "wld.tree-parent",
                ".nodes[{index}]"
            );
        }
        when!(self, (leaves.len() as i64) < regions, Error, "wld.tree-region", ".nodes");
    }

    fn region(&mut self) {
        let (it, flags) = (self.it, self.it.integer("flags") as u32);
        let unread = ["vertices", "nearby_regions", "render_vertices", "walls", "obstacles"]
            .into_iter()
            .find(|key| it.len(key) > 0);
        let first = (unread.or((it.len("visibility_lists") != 1).then_some("visibility_lists")))
            .or((flags & 0xA0 == 0xA0).then_some("flags"));
        when!(self, first.is_some(), Error, "wld.read-otherwise", ".{}", first.unwrap_or_default());
        when!(self, flags & 0x1 == 0, Error, "wld.region-sphere", ".sphere");
        for (index, list) in self.world.lists(self.index, List::Visibility).into_iter().enumerate()
        {
            let marked = visible(list, if flags & 0x80 != 0 { 0x80 } else { flags });
            let is_past =
                marked.iter().any(|it| !it.is_empty() && i64::from(it.end) > self.regions.1);
            when!(self, is_past, Error, "wld.visibility-index", ".visibility_lists[{index}]");
        }
    }

    fn listed_regions(&mut self, gravity: Severity) {
        let (loaded, count) = self.regions;
        for (index, region) in self.it.integers("regions").into_iter().enumerate() {
            when!(self, region >= count, gravity, "wld.region-index", ".regions[{index}]");
            when!(
                self,
                (loaded..count).contains(&region),
                Warning,
                "wld.load-order",
                ".regions[{index}]"
            );
        }
    }

    fn mesh(&mut self) {
        let (world, it) = (self.world, self.it);
        let (vertices, is_packed) = (it.len("positions"), world.layout(self.index) == Some(0x36));
        when!(self, vertices == 0, Note, "wld.empty-mesh", ".positions");
        when!(self, it.integer("scale") > 31, Warning, "wld.scale", ".scale");
        let is_centered = it.items("center").iter().all(|it| matches!(it, Value::Float(0.0)));
        when!(
            self,
            !is_centered && it.integer("flags") & 0x1 == 0,
            Error,
            "wld.unflagged-center",
            ".center"
        );
        for key in ["normals", "uvs", "float_uvs", "colors"] {
            let is_left_out = it.len(key) == 0 && key != "normals";
            when!(
                self,
                it.len(key) != vertices && !is_left_out,
                Error,
                "wld.mesh-counts",
                ".{key}"
            );
        }
        for (index, triangle) in it.items("triangles").iter().enumerate() {
            let is_past = triangle.integers("vertices").iter().any(|&it| it as usize >= vertices);
            when!(self, is_past, Error, "wld.triangle-index", ".triangles[{index}].vertices");
        }
        let slots = world
            .follow(self.index, 1, &[0x31])
            .map(|palette| world.trees[palette].len("materials"));
        for (key, total) in [
            ("bone_runs", vertices),
            ("triangle_runs", it.len("triangles")),
            ("vertex_runs", vertices),
        ] {
            let runs = it.items(key);
            let is_needed =
                !runs.is_empty() || key == "triangle_runs" && (is_packed || it.has(key));
            let sum: i64 = runs.iter().map(|run| run.integer("count")).sum();
            when!(self, is_needed && sum != total as i64, Error, "wld.run-total", ".{key}");
            let is_past = |run: &Value<'_>| {
                key != "bone_runs" && slots.is_some_and(|it| run.integer("index") as usize >= it)
            };
            let first = runs.iter().position(is_past);
            when!(
                self,
                first.is_some(),
                Warning,
                "wld.material-slot",
                ".{key}[{}].index",
                first.unwrap_or(0)
            );
        }
        let lacks_runs = is_packed && it.len("vertex_runs") == 0 && it.len("triangle_runs") > 0;
        when!(self, lacks_runs, Warning, "wld.missing-part", ".vertex_runs");
        let animation =
            world.follow(self.index, 2, &[0x2F]).and_then(|it| world.follow(it, 1, &[0x2E, 0x37]));
        let moved = animation
            .and_then(|it| Some(world.trees[it].items("frames").first()?.len("positions")));
        when!(
            self,
            moved.is_some_and(|it| it != vertices),
            Warning,
            "wld.animation-vertices",
            ".animation"
        );
        if !is_packed {
            let first = if it.integer("unknown1") > 0 { "unknown1" } else { "unknown2" };
            when!(
                self,
                first == "unknown1" || it.has("unknown2"),
                Error,
                "wld.read-otherwise",
                ".{first}"
            );
        }
    }
}
