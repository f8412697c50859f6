use worldcodec::scn::{Scn, Trigger, TriggerKind, TriggerShape};
use worldcodec::wdl::{Expansion, Tile, Wdl};
use worldcodec::wld::{Mesh, Triangle, Wld};

use crate::samples::{island, scene, valley};
use crate::support::{Sandbox, assert_has, sample};

pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
    pub png: Vec<u8>,
    legend: String,
}

impl Image {
    pub fn of(file: &[u8]) -> Self {
        let run = Sandbox::new().pipe(file, "render - -o -").expect(0);
        Self { legend: run.err(), ..Self::from_png(run.0.stdout) }
    }

    pub fn from_png(png: Vec<u8>) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(&png)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        let (width, height) = (frame.width as usize, frame.height as usize);
        Self { width, height, pixels, png, legend: String::new() }
    }

    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels.as_chunks().0[y * self.width + x]
    }

    /// The share of pixels that are not like the first.
    fn coverage(&self) -> f64 {
        let drawn = self.pixels.as_chunks().0.iter().filter(|&&pixel| pixel != self.at(0, 0));
        drawn.count() as f64 / (self.width * self.height) as f64
    }
}

#[test]
fn a_map_is_cropped_with_north_up_and_west_left() {
    let mut map = Wdl::new(Expansion::Wotlk);
    let mut sea = Tile::new(Expansion::Wotlk);
    (sea.outer, sea.inner) = ([[-200; 17]; 17], [[-200; 16]; 16]);
    let mut land = Tile::new(Expansion::Wotlk);
    (land.outer, land.inner) = ([[60; 17]; 17], [[60; 16]; 16]);
    land.holes.as_mut().unwrap()[1] = 1 << 3;
    map.insert_tile(10, 20, land).unwrap();
    map.insert_tile(13, 21, sea).unwrap();

    let image = Image::of(&map.encode().unwrap());
    assert_eq!((image.width, image.height), (1024, 512));
    let ([_, land_green, land_blue], [_, sea_green, sea_blue]) =
        (image.at(9, 9), image.at(999, 499));
    assert!(land_green > land_blue && sea_blue > sea_green);
    assert_eq!(image.at(3 * 16 + 8, 16 + 8), [226, 46, 190], "the hole");
    assert_eq!(image.at(999, 9), [22, 25, 32], "no tile");
}

#[test]
fn each_sample_shows_what_it_holds() {
    for (file, least_coverage, phrases) in [
        (
            sample("island.wdl"),
            0.5,
            &["40 tiles", "5 holes", "ocean", "6 doodads", "5 buildings"][..],
        ),
        (sample("valley.wld"), 0.8, &["576 triangles from above"]),
        (valley::models().encode().unwrap(), 0.2, &["4 triangles"]),
        (valley::placements().encode().unwrap(), 0.0005, &["3 placements"]),
        (valley::lights().encode().unwrap(), 0.002, &["3 lights"]),
        (sample("sc_0001.scn"), 0.005, &["4 models", "3 triggers", "2 lights", "16 walk links"]),
    ] {
        let image = Image::of(&file);
        phrases.iter().for_each(|phrase| assert_has(&image.legend, phrase));
        assert!(image.coverage() > least_coverage, "{}: {}", image.legend, image.coverage());
    }
}

#[test]
fn an_empty_file_is_a_blank_picture() {
    for file in [Wdl::new(Expansion::Legion).encode(), Wld::new().encode(), Scn::new().encode()] {
        let image = Image::of(&file.unwrap());
        assert_has(&image.legend, "nothing to draw");
        assert_eq!(image.coverage(), 0.0);
    }
}

#[test]
fn impossible_positions_are_left_out_and_counted() {
    for wild in [f32::NAN, f32::INFINITY, f32::MAX, -1e20] {
        let mut arena = scene::arena();
        arena.add_trigger(Trigger::point(8, TriggerKind::SIGN, [wild; 3]), "").unwrap();
        let mut vast = Trigger::point(9, TriggerKind::SIGN, [0.0; 3]);
        (vast.shape, vast.box_end) = (TriggerShape::BOX, Some([wild; 3]));
        arena.add_trigger(vast, "").unwrap();
        let image = Image::of(&arena.encode().unwrap());
        assert_has(&image.legend, "1 object left out");
        assert!(image.coverage() > 0.005);

        let mut map = island::map();
        map.doodads[0].position = [wild; 3];
        assert_has(&Image::of(&map.encode().unwrap()).legend, "1 placement outside");

        let mut zone = valley::zone();
        let mesh = zone.fragments_mut().iter_mut().find_map(|it| it.body.get_mut::<Mesh>());
        mesh.unwrap().center = [wild; 3];
        assert_has(&Image::of(&zone.encode().unwrap()).legend, "288 triangles left out");
    }
}

#[test]
fn work_is_bounded_however_many_triangles_span_the_picture() {
    let mut zone = valley::zone();
    let mesh = zone.fragments_mut().iter_mut().find_map(|it| it.body.get_mut::<Mesh>()).unwrap();
    let sliver = valley::record!(Triangle { vertices: [0, 167, 168] });
    mesh.triangles = vec![sliver; 60_000];
    assert_has(&Image::of(&zone.encode().unwrap()).legend, "left out to bound the work");
}

#[test]
fn a_zone_is_drawn_with_its_placements_and_lights_and_an_edit_shows() {
    let sandbox = Sandbox::with_samples();
    let placements = || {
        let run = sandbox.run("render valley.s3d -o -").expect(0);
        ["576 triangles", "3 placements", "3 lights"]
            .iter()
            .for_each(|it| assert_has(&run.err(), it));
        let pixels = Image::from_png(run.0.stdout).pixels;
        pixels.as_chunks().0.iter().position(|it| *it == [236, 64, 200]).unwrap()
    };
    let before = placements();
    sandbox.edit("valley.s3d/objects.wld", "valley.s3d/objects.wld", |wld| {
        let actors = crate::support::list(&mut wld["fragments"])
            .iter_mut()
            .filter(|it| it["type"] == "actor");
        actors.for_each(|it| {
            it["location"]["position"][1] =
                (it["location"]["position"][1].as_f64().unwrap() + 5.0).into()
        });
    });
    assert!(placements() < before, "y is up");
    sandbox.write("valley.bak", sandbox.read("valley.s3d"));
    sandbox.run("render valley.bak -o a.png").fails(0, "3 placements");
}

#[test]
fn ground_at_height_0_is_sea() {
    let mut map = Wdl::new(Expansion::Wotlk);
    map.insert_tile(1, 1, Tile::new(Expansion::Wotlk)).unwrap();
    let [red, green, blue] = Image::of(&map.encode().unwrap()).at(9, 9);
    assert!(blue > green && green > red);
}
