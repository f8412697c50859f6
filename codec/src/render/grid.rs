//! Lines at round coordinates, with their numbers.

use super::canvas::{BACKGROUND, Canvas, Color, Frame, Point};

const INK: Color = [236, 238, 244];
/// The least distance between two lines, in pixels.
const GAP: f32 = 90.0;
const LETTERS: &str = "0123456789-xy";
/// Five rows of three dots, each row an octal digit.
const GLYPHS: [u16; 13] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
    0o00700, 0o05250, 0o55724,
];

/// x is written along the bottom, and y along the left.
pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i32.pow(power)));
    let Some(step) = steps.find(|&step| step as f32 * frame.scale >= GAP) else { return };
    let (origin, [width, height]) =
        (frame.place([0.0; 2]), [canvas.width, canvas.height].map(|it| it as f32));
    let pixels = step as f32 * frame.scale;
    // Those that are in the picture, each with its coordinate.
    let lines = |origin: f32, side: f32| {
        let counts = (-origin / pixels).ceil() as i64..=((side - origin) / pixels).floor() as i64;
        counts.take(32).map(move |count| (origin + count as f32 * pixels, count * i64::from(step)))
    };
    for (at, x) in lines(origin[0], width) {
        canvas.faint_line([at, 0.0], [at, height], INK);
        write(canvas, [at + 4.0, height - 14.0], &format!("x {x}"));
    }
    for (at, down) in lines(origin[1], height).filter(|it| it.0 < height - 16.0) {
        canvas.faint_line([0.0, at], [width, at], INK);
        write(canvas, [4.0, at - 14.0], &format!("y {}", -down));
    }
}

fn write(canvas: &mut Canvas, [left, top]: Point, text: &str) {
    for (place, letter) in text.chars().enumerate() {
        let glyph = LETTERS.find(letter).map_or(0, |index| GLYPHS[index]);
        // A dot has two pixels each way, and a letter a dark rim of one.
        for (row, column) in (-1..11).flat_map(|row| (-1..7).map(move |column| (row, column))) {
            let is_set = (0..10).contains(&row)
                && (0..6).contains(&column)
                && glyph >> (14 - row / 2 * 3 - column / 2) & 1 == 1;
            let at = [left + (8 * place as i32 + column) as f32, top + row as f32];
            canvas.blend(at, if is_set { INK } else { BACKGROUND }, 1.0);
        }
    }
}
