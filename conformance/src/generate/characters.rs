//! Characters, whose parts are bound to them by name, and who borrow each other's animations.

use worldcodec::Name;
use worldcodec::wld::{
    ActorDef, Bone, FragmentId, Skeleton, SkeletonInstance, Track, TrackDef, Wld,
};

use crate::entropy::Entropy;

/// Each borrower of the game's table stands beside its lender.
const TAGS: [&str; 7] = ["ERM", "HUM", "ELM", "GNM", "DWM", "ELF", "IT1"];
const BONES: [&str; 6] = ["", "PE", "HE", "CH", "NE", "TUNIC_POINT"];
const CODES: [&str; 3] = ["L01", "C05", "C05A"];

pub(super) fn add(entropy: &mut Entropy<'_, '_>, wld: &mut Wld) {
    let entropy = &mut entropy.fork();
    for tag in TAGS.iter().skip(entropy.below(TAGS.len())).take(1 + entropy.below(3)) {
        let (mut skeleton, codes) =
            (Skeleton::default(), CODES.map(|code| entropy.one_in(2).then_some(code)));
        skeleton.name = name(format!("{tag}_HS_DEF"));
        for part in BONES {
            if entropy.one_in(4) {
                continue;
            }
            // In some tools' files a bone's track has another name than the bone.
            let (mut bone, infix) = (Bone::default(), if entropy.one_in(4) { "X" } else { "" });
            bone.name = name(format!("{tag}{part}_DAG"));
            bone.track = track(entropy, wld, format!("{tag}{part}{infix}")).into();
            skeleton.bones.push(bone);
            for code in codes.into_iter().flatten() {
                if !entropy.one_in(5) {
                    track(entropy, wld, format!("{code}{tag}{part}"));
                }
            }
        }
        let (mut instance, mut model) = (SkeletonInstance::default(), ActorDef::default());
        instance.definition = wld.push(skeleton).into();
        (model.name, model.sprites) =
            (name(format!("{tag}_ACTORDEF")), vec![wld.push(instance).into()]);
        wld.push(model);
    }
}

fn name(text: String) -> Name {
    text.as_str().into()
}

/// Two of one name are mostly alike.
fn track(entropy: &mut Entropy<'_, '_>, wld: &mut Wld, stem: String) -> FragmentId {
    let (mut definition, mut track) = (TrackDef::default(), Track::default());
    let stem = if entropy.one_in(8) { stem.to_lowercase() } else { stem };
    definition.name = name(format!("{stem}_TRACKDEF"));
    definition.frames = Some(vec![Default::default(); 1 + usize::from(entropy.one_in(12))]);
    (track.name, track.definition) = (name(format!("{stem}_TRACK")), wld.push(definition).into());
    wld.push(track)
}
