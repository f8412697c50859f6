//! For each expansion, the JSON form and the findings of a file with everything that it can hold.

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
            let (first, last) = (grid[0][0], grid.concat().pop().unwrap());
            text += &format!("{} rows of {}, from {first} to {last}],", grid.len(), grid[0].len());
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
        snapshot(Format::Wdl, expansion.name(), &(summarised(&map.to_json()) + &findings));
    }
}
