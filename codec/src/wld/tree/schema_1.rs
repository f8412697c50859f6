//! Schema 1 of the JSON form, in which three records had layouts that the game does not have.
//!
//! Where both layouts give the same bytes, as for every real file, the record becomes today's.
//! Otherwise the file is written by the old layouts and read anew, so that its bytes stay the same.

use std::sync::LazyLock;

use super::fragment::{around, schemas};
use crate::core::declared::*;
use crate::json::{MapAccess, Opened};
use crate::tree::implement::*;
use crate::wld::{self, Body, Fragment, LevelOfDetail, Links, Target, Wld, encode};

mod old {
    use worldcodec_derive::record;

    use crate::Name;
    use crate::wld::target::ActorSprite;
    use crate::wld::{self, ColorTrack, Location, Ref, UserData, Volume};

    #[record]
    pub struct ActorDef {
        name: Name,
        flags: u32,
        callback: Name,
        #[count]
        action_count: u32,
        #[count]
        sprite_count: u32,
        volume: Volume,
        #[flag(0x1)]
        current_action: Option<u32>,
        #[flag(0x2)]
        location: Option<Location>,
        #[len(action_count)]
        actions: Vec<Action>,
        #[len(sprite_count)]
        sprites: Vec<Ref<ActorSprite>>,
        user_data: UserData,
    }

    #[record]
    pub struct Action {
        #[count]
        level_count: u32,
        unknown: u32,
        #[len(level_count)]
        max_distances: Vec<f32>,
    }

    #[record]
    pub struct Actor {
        name: Name,
        definition: Ref<wld::ActorDef>,
        flags: u32,
        volume: Volume,
        #[flag(0x1)]
        current_action: Option<u32>,
        #[flag(0x2)]
        location: Option<Location>,
        #[flag(0x4)]
        radius: Option<f32>,
        #[flag(0x8)]
        scale: Option<f32>,
        #[flag(0x10)]
        sound: Option<Name>,
        #[flag(0x100)]
        colors: Option<Ref<ColorTrack>>,
        user_data: UserData,
    }

    #[record]
    pub struct LightDef {
        name: Name,
        flags: u32,
        #[kept]
        frame_count: u32,
        #[flag(0x1)]
        current_frame: Option<u32>,
        #[flag(0x2)]
        sleep_ms: Option<u32>,
        #[flag(0x4)]
        #[len(frame_count)]
        levels: Option<Vec<f32>>,
        #[flag(0x10)]
        #[len(frame_count)]
        colors: Option<Vec<[f32; 3]>>,
    }
}

const CHANGED: [(&str, &Type); 3] = [
    ("actor_def", old::ActorDef::TYPE),
    ("actor", old::Actor::TYPE),
    ("light_def", old::LightDef::TYPE),
];

static FRAGMENTS: LazyLock<Vec<Schema>> = LazyLock::new(|| {
    let as_it_was = |now: &(_, _)| *CHANGED.iter().find(|old| old.0 == now.0).unwrap_or(now);
    schemas(&Vec::from_iter(Body::RECORDS.iter().map(as_it_was)))
});

static FILE: Schema =
    Schema::new("Wld", &super::fields(&Type::list_of(&Type::Union(|| &FRAGMENTS))));

/// Writes a body that today's layout cannot give.
type OldWriter = Box<dyn Fn(&mut Output<Links>) -> Result<()>>;

pub(in crate::wld) fn read<'de, A: MapAccess<'de>>(
    opened: Opened<'_, 'de, A>,
) -> Result<Wld, A::Error> {
    opened.root_with(&FILE, fragment, |fields, items| {
        let (fragments, writers): (_, Vec<_>) = items.into_iter().unzip();
        let wld = Wld::assemble(fields, fragments)?;
        // What was kept as bytes may fit its type's layout now.
        let changed =
            [wld::ActorDef::TYPE_IDS, wld::Actor::TYPE_IDS, wld::LightDef::TYPE_IDS].concat();
        let may_fit = wld.opaque_fragments().any(|(_, it)| changed.contains(&it.type_id));
        if writers.iter().all(Option::is_none) && !(may_fit && wld.encode().is_ok()) {
            return Ok(wld);
        }
        let bytes = encode::file_with(&wld, |index, body, output| match &writers[index] {
            Some(write) => write(output),
            None => body.write(output, wld.version),
        })?;
        Ok(Wld { allow_renumbering: wld.allow_renumbering, ..Wld::decode(&bytes)? })
    })
}

fn fragment(value: &Value<'_>) -> Result<(Fragment, Option<OldWriter>)> {
    fn unless(is_same: bool, old: impl Wire<Links> + 'static) -> Option<OldWriter> {
        (!is_same).then(|| Box::new(move |output: &mut _| old.write(output, 0)) as _)
    }
    let (body, writer) = match value.as_record().and_then(|it| it.schema().type_name()) {
        Some("actor_def") => {
            let old = old::ActorDef::build(value)?;
            let is_same = old.actions.iter().all(|action| action.max_distances.len() == 1);
            (model(old.clone()).into(), unless(is_same, old))
        }
        Some("actor") => {
            let (old, mut new) = (old::Actor::build(value)?, wld::Actor::build(value)?);
            new.flags &= !old::Actor::HAS_SOUND;
            (new.into(), unless(old.sound.is_none(), old))
        }
        Some("light_def") => {
            let old = old::LightDef::build(value)?;
            let old::LightDef { name, flags, frame_count, current_frame, sleep_ms, levels, colors } =
                old.clone();
            let (flags, levels) = (flags | wld::LightDef::HAS_LEVELS, levels.unwrap_or_default());
            let new =
                wld::LightDef { name, flags, frame_count, current_frame, sleep_ms, levels, colors };
            (new.into(), unless(old.levels.is_some(), old))
        }
        _ => (Body::build(value)?, None),
    };
    Ok((around(body, value)?, writer))
}

fn model(old: old::ActorDef) -> wld::ActorDef {
    let old::ActorDef {
        name,
        flags,
        callback,
        volume,
        current_action,
        location,
        actions,
        sprites,
        user_data,
    } = old;
    let action = |old::Action { unknown, max_distances }| {
        let level =
            |max_distance| LevelOfDetail { min_distance: f32::from_bits(unknown), max_distance };
        wld::Action { levels: max_distances.into_iter().map(level).collect() }
    };
    let actions = actions.into_iter().map(action).collect();
    wld::ActorDef {
        name,
        flags,
        callback,
        volume,
        current_action,
        location,
        actions,
        sprites,
        user_data,
    }
}
