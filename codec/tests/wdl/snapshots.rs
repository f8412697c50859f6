//! For each expansion, the JSON form, the offsets and the findings of a file with everything that it can hold.

use sha2::{Digest, Sha256};
use worldcodec::Format;
use worldcodec::wdl::Expansion;

use crate::builder::*;
use crate::support::*;

/// Folds each grid of heights, which has a line for each row, into one line.
fn summarised(json: &str) -> String {
    let (mut text, mut lines) = (String::new(), json.lines());
    while let Some(line) = lines.next() {
        text += line;
        if line.ends_with(r#""outer": ["#) || line.ends_with(r#""inner": ["#) {
            let rows: String = lines.by_ref().take_while(|row| row.contains('[')).collect();
            let grid: Vec<Vec<i16>> = serde_json::from_str(&format!("[{rows}]")).unwrap();
            let hash = Sha256::digest(Vec::from_iter(
                grid.concat().into_iter().flat_map(i16::to_le_bytes),
            ));
            let hash: String = hash[..8].iter().map(|byte| format!("{byte:02x}")).collect();
            text += &format!("{} rows of {}, SHA-256 {hash}],", grid.len(), grid[0].len());
        }
        text += "\n";
    }
    text
}

#[test]
fn each_expansion() {
    for &expansion in Expansion::ALL {
        let map = read(expansion, &format!("{} XTRA zeros:32", everything(expansion)));
        let findings: String = map.validate().iter().map(|it| format!("{it}\n")).collect();
        let slots = map.tile_offsets().unwrap().into_iter().enumerate().filter(|it| it.1 != 0);
        let offsets: String =
            slots.map(|(slot, offset)| format!("MAOF[{slot}] = {offset}\n")).collect();
        snapshot(
            Format::Wdl,
            expansion.name(),
            &(summarised(&map.to_json()) + &offsets + &findings),
        );
    }
}
