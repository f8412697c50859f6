//! What `fix` makes of a WLD, to the byte.

use worldcodec::wld::Wld;

use crate::builder::*;
use crate::support::*;

const SPHERE: u32 = 0x16;

fn two_spheres() -> File {
    File::new().repeat(2, SPHERE, sphere(0))
}

fn fixed(bytes: &[u8]) -> (Wld, Vec<String>) {
    let mut wld = round_trip(bytes);
    let mends = wld.fix().iter().map(ToString::to_string).collect();
    (wld, mends)
}

#[test]
fn what_follows_the_fragments_goes_if_it_can_be_no_fragment() {
    let clean = two_spheres().bytes();
    let after_trailer = [&clean[..], b"any length of junk"].concat();
    let in_its_place = [&b""[..], &[0; 40], b"junk"].map(|it| two_spheres().ending(it).bytes());
    for bytes in in_its_place.iter().chain([&after_trailer]) {
        assert_encodes(&fixed(bytes).0, &clean);
    }
    let maybe_a_fragment = two_spheres().ending(b"any length of junk").bytes();
    assert_encodes(&fixed(&maybe_a_fragment).0, &maybe_a_fragment);
}

#[test]
fn a_mend_tells_how_many_places_it_was_made_at() {
    for (count, ending) in [(1, ")"), (2, ") (2 times)")] {
        let padded = File::new().repeat(count, SPHERE, [sphere(0), vec![0; 4]].concat());
        let (wld, mends) = fixed(&padded.bytes());
        assert_encodes(&wld, &File::new().repeat(count, SPHERE, sphere(0)).bytes());
        assert!(mends[0].starts_with("mended[wld.padding]: ") && mends[0].ends_with(ending));
        assert_eq!(mends[0].contains("times"), count > 1, "{mends:?}");
    }
}
