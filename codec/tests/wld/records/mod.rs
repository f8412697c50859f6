//! Every fragment type, spelt out and checked by field name, with each flag on by itself.

mod geometry;
mod models;
mod spelt;

use serde_json::json;
use worldcodec::Detail;
use worldcodec::wld::{Body, Opaque, Wld};

use self::spelt::{Flags, Layout, Spelt, TARGETS};
use crate::builder::{File, NEW_VERSION, OLD_VERSION};
use crate::support::{assert_encodes, assert_tiles, read, record, spans, to_value};

const ALL_BITS: Flags = Flags { outer: !0, render: !0 };

struct Case {
    type_id: u32,
    type_name: &'static str,
    version: u32,
    layout: Layout,
}

impl Case {
    fn gates(&self) -> Flags {
        Spelt::new(self.layout, ALL_BITS).gates
    }

    fn file(&self, spelt: &Spelt) -> File {
        spelt.preamble().version(self.version).with(self.type_id, spelt.bytes.clone())
    }

    /// No bit, every bit, every bit that gates nothing, and each gate alone.
    fn flag_words(&self) -> Vec<Flags> {
        let (gates, none) = (self.gates(), Flags::default());
        let bits = |word: u32| (0..32).map(|bit| 1 << bit).filter(move |bit| word & bit != 0);
        let mut words = vec![none, ALL_BITS, Flags { outer: !gates.outer, render: !gates.render }];
        words.extend(bits(gates.outer).map(|outer| Flags { outer, ..none }));
        words.extend(bits(gates.render).map(|render| Flags { render, ..none }));
        words
    }

    fn check_fields(&self, flags: Flags) {
        let spelt = Spelt::new(self.layout, flags);
        let file = self.file(&spelt);
        let (bytes, mut wld) = (file.bytes(), read(&file));

        let mut expected = spelt.json.clone();
        (expected["id"], expected["type"]) = (json!(TARGETS + 1), json!(self.type_name));
        assert_eq!(to_value(&wld)["fragments"][TARGETS], expected, "{flags:x?}");
        let fragment = &wld.fragments()[TARGETS];
        assert_eq!(fragment.body.tag(), self.type_id);
        assert_eq!(fragment.name().map(ToString::to_string).as_deref(), expected["name"].as_str());

        let (start, map) = (file.body(TARGETS), spans(&bytes, Detail::Full));
        let fields = map
            .iter()
            .filter(|span| (start..start + spelt.bytes.len()).contains(&span.offset))
            .map(|span| (span.path.clone(), span.offset - start, span.length, span.role));
        assert_eq!(fields.collect::<Vec<_>>(), spelt.spans, "{flags:x?}");
        assert_tiles(&map, bytes.len());
        assert_tiles(&spans(&bytes, Detail::Folded), bytes.len());

        wld.reset_layout();
        assert_encodes(&wld, &bytes);
    }

    /// A body that is cut anywhere is kept, and the finding names the field that holds the cut.
    fn check_cuts(&self) {
        let spelt = Spelt::new(self.layout, ALL_BITS);
        for (path, start, length, _) in &spelt.spans {
            let cut = start + length - 1;
            let body = spelt.bytes[..cut].to_vec();
            let file = spelt.preamble().version(self.version).unpadded(self.type_id, body);
            let wld = Wld::decode(&file.bytes()).unwrap();
            assert_eq!(record::<Opaque>(&wld, TARGETS).type_id, self.type_id);
            assert_eq!(wld.encode().unwrap(), file.bytes());

            let finding =
                wld.validate().into_iter().find(|it| it.rule == "wld.fragment-layout").expect(path);
            assert!(path.starts_with(&finding.path) && finding.path.contains('.'), "{finding}");
            // A list or string is blamed at its start, or just after its own count.
            let blamed = spelt.spans.iter().filter(|span| span.0.starts_with(&finding.path));
            let mut starts = blamed.take(2).map(|span| (file.body(TARGETS) + span.1) as u64);
            assert!(starts.any(|start| Some(start) == finding.offset), "{finding}");
        }
    }

    fn snapshot(&self, name: &str, flags: Flags) {
        let json = read(&self.file(&Spelt::new(self.layout, flags))).to_json();
        let start = json.find(&format!("    {{\n      \"id\": {},", TARGETS + 1)).unwrap();
        let lines = json[start..].lines().map_while(|line| line.strip_prefix("    "));
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(concat!(env!("CARGO_MANIFEST_DIR"), "/../snapshots/wld"));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let name = format!("{:02x}_{name}", self.type_id);
        settings.bind(|| insta::assert_snapshot!(name, lines.collect::<Vec<_>>().join("\n")));
    }

    fn check(&self, name: &str) {
        self.flag_words().into_iter().for_each(|flags| self.check_fields(flags));
        self.check_cuts();
        self.snapshot(name, self.gates());
    }
}

fn case(type_id: u32, type_name: &'static str, layout: Layout) -> Case {
    Case { type_id, type_name, version: OLD_VERSION, layout }
}

macro_rules! types {
    ($($type_id:literal $name:ident $layout:path;)*) => {
        $(#[test]
        fn $name() {
            case($type_id, stringify!($name), $layout).check(stringify!($name));
        })*

        #[test]
        fn every_type_is_spelt_out() {
            assert_eq!(Body::TYPES, [$(($type_id, stringify!($name))),*]);
        }
    };
}

types! {
    0x01 default_palette_file models::default_palette_file;
    0x03 bitmap_info models::bitmap_info;
    0x04 simple_sprite_def models::simple_sprite_def;
    0x05 simple_sprite models::instance;
    0x06 sprite_2d_def models::sprite_2d_def;
    0x07 sprite_2d models::instance;
    0x08 sprite_3d_def models::sprite_3d_def;
    0x09 sprite_3d models::instance;
    0x0A sprite_4d_def models::sprite_4d_def;
    0x0B sprite_4d models::instance;
    0x0C particle_sprite_def models::particle_sprite_def;
    0x0D particle_sprite models::instance;
    0x0F composite_sprite models::instance;
    0x10 skeleton models::skeleton;
    0x11 skeleton_instance models::instance;
    0x12 track_def models::track_def;
    0x13 track models::track;
    0x14 actor_def models::actor_def;
    0x15 actor models::actor;
    0x16 sphere geometry::sphere;
    0x17 polyhedron_def geometry::polyhedron_def;
    0x18 polyhedron geometry::polyhedron;
    0x19 sphere_list_def geometry::sphere_list_def;
    0x1A sphere_list models::instance;
    0x1B light_def geometry::light_def;
    0x1C light models::instance;
    0x1E wav_info models::wav_info;
    0x21 world_tree geometry::world_tree;
    0x22 region geometry::region;
    0x26 blit_sprite_def models::blit_sprite_def;
    0x27 blit_sprite models::instance;
    0x28 point_light geometry::point_light;
    0x29 zone geometry::zone;
    0x2A ambient_light geometry::ambient_light;
    0x2B directional_light geometry::directional_light;
    0x2C float_mesh geometry::float_mesh;
    0x2D mesh_instance models::instance;
    0x2E float_vertex_animation geometry::float_vertex_animation;
    0x2F vertex_animation_instance models::instance;
    0x30 material models::material;
    0x31 material_palette models::material_palette;
    0x32 color_track_def geometry::color_track_def;
    0x33 color_track models::instance;
    0x34 particle_cloud models::particle_cloud;
    0x35 global_ambient geometry::global_ambient;
    0x36 mesh geometry::mesh;
    0x37 vertex_animation geometry::vertex_animation;
}

#[test]
fn region_with_walls() {
    case(0x22, "region", geometry::walled_region).check("region_with_walls");
}

#[test]
fn track_def_in_floats() {
    case(0x12, "track_def", models::track_def).snapshot("track_def_in_floats", Flags::default());
}

#[test]
fn mesh_of_the_new_version() {
    Case { version: NEW_VERSION, ..case(0x36, "mesh", geometry::new_mesh) }.check("mesh_new");
}

#[test]
fn the_high_half_of_the_version_chooses_the_mesh_layout() {
    for version in [0x1000_0000, 0x1000_FFFF] {
        Case { version, ..case(0x36, "mesh", geometry::new_mesh) }.check_fields(ALL_BITS);
    }
    for version in [0x0FFF_FFFF, 0x1001_0000, 0x9000_C800] {
        Case { version, ..case(0x36, "mesh", geometry::mesh) }.check_fields(ALL_BITS);
    }
}
