//! The contracts on which sections a scene has, and in what order.

use crate::core::finding::{Findings, report};
use crate::core::path::path;
use crate::core::plural::counted_as;
use crate::scn::{Body, Scn, Section, rules};

/// zzio wrote this until 2023. Its pull request 233 cured crashes by changing the name alone.
const CRASHING_NAME: &str = "[3DSamples_v3]";

pub(super) fn check(scene: &Scn, findings: &mut Findings) {
    let mut seen = [false; Body::TYPES.len()];
    let mut previous: Option<&Section> = None;
    for (index, section) in scene.sections.iter().enumerate() {
        let (place, name, usual) = (path!["sections", index], section.name(), section.body.tag());
        if name == CRASHING_NAME {
            report!(
                findings,
                rules::CRASHING_SECTION,
                place,
                "{name} crashes the game; name it {usual}"
            );
        } else if name != usual {
            report!(
                findings,
                rules::SECTION_SPELLING,
                place,
                "the game's files spell {name} as {usual}"
            );
        }
        if std::mem::replace(&mut seen[section.body.rank()], true) {
            report!(findings, rules::REPEATED_SECTION, place, "{usual} occurs again");
        // No source says where the editor would put a sound provider.
        } else if !matches!(section.body, Body::SoundProvider(_))
            && let Some(earlier) =
                previous.replace(section).filter(|it| it.body.rank() > section.body.rank())
        {
            report!(
                findings,
                rules::SECTION_ORDER,
                place,
                "the editor writes {name} before {}, and another order has broken backdrops in the game",
                earlier.name()
            );
        }
    }
    for (rank, (name, _)) in Body::TYPES.iter().enumerate() {
        if !seen[rank] && ["[Version]", "[Misc]", "[Dataset]"].contains(name) {
            report!(findings, rules::MISSING_SECTION, path!["sections"], "there is no {name}");
        }
    }
    if let len @ 1.. = scene.trailing.len() {
        report!(
            findings,
            rules::TRAILING_BYTES,
            path!["layout", "trailing"],
            "{} [EOS]",
            counted_as(len, "byte follows", "bytes follow")
        );
    }
}
