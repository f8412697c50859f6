//! Pixels, and shapes on them. Any coordinate is safe, and all the shapes together take bounded work.

use std::f32::consts::TAU;
use std::ops::Range;

pub(super) type Color = [u8; 3];
/// In pixels, from the top left.
pub(super) type Point = [f32; 2];

pub(super) const BACKGROUND: Color = [22, 25, 32];
/// The longer side of a plan, in pixels.
pub(super) const SIDE: usize = 1024;

/// How many pixels the shapes may visit: enough to cover the canvas 40 times.
const WORK: usize = 40 * SIDE * SIDE;
const MARGIN: f32 = 24.0;

pub(super) struct Canvas {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<Color>,
    /// For each pixel, how near its triangle is.
    nearness: Vec<f32>,
    work_left: usize,
    /// How many shapes were left out for want of work.
    pub(super) skipped: usize,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let (pixels, nearness) = (vec![BACKGROUND; width * height], vec![f32::MIN; width * height]);
        Self { width, height, pixels, nearness, work_left: WORK, skipped: 0 }
    }

    fn affords(&mut self, work: usize) -> bool {
        let left = self.work_left.checked_sub(work);
        self.work_left = left.unwrap_or(self.work_left);
        self.skipped += usize::from(left.is_none());
        left.is_some()
    }

    pub(super) fn contains(&self, [x, y]: Point) -> bool {
        (0.0..self.width as f32).contains(&x) && (0.0..self.height as f32).contains(&y)
    }

    pub(super) fn blend(&mut self, point: Point, color: Color, opacity: f32) {
        if self.contains(point) {
            let pixel = &mut self.pixels[point[1] as usize * self.width + point[0] as usize];
            *pixel = mix(*pixel, color, opacity);
        }
    }

    /// The columns and rows that a box touches, if there is work left to visit them.
    fn claim(&mut self, min: Point, max: Point) -> Option<(Range<usize>, Range<usize>)> {
        let columns = min[0] as usize..(max[0].ceil() as usize).min(self.width);
        let rows = min[1] as usize..(max[1].ceil() as usize).min(self.height);
        self.affords(columns.len() * rows.len()).then_some((columns, rows))
    }

    /// A disc with a dark rim, so that it shows on any ground.
    pub(super) fn marker(&mut self, center: Point, radius: f32, color: Color) {
        self.disc(center, radius + 1.2, BACKGROUND);
        self.disc(center, radius, color);
    }

    fn disc(&mut self, center: Point, radius: f32, color: Color) {
        // The edge fades over one pixel.
        let reach = radius + 0.5;
        let [min, max] = [-reach, reach].map(|by| center.map(|value| value + by));
        let Some((columns, rows)) = self.claim(min, max) else { return };
        for y in rows.map(|row| row as f32 + 0.5) {
            for x in columns.clone().map(|column| column as f32 + 0.5) {
                let coverage = reach - (x - center[0]).hypot(y - center[1]);
                self.blend([x, y], color, coverage.clamp(0.0, 1.0));
            }
        }
    }

    pub(super) fn line(&mut self, from: Point, to: Point, color: Color) {
        self.straight([from, to], color, 1.0);
    }

    pub(super) fn faint_line(&mut self, from: Point, to: Point, color: Color) {
        self.straight([from, to], color, 0.18);
    }

    fn straight(&mut self, [from, to]: [Point; 2], color: Color, opacity: f32) {
        let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
        self.curve(length, color, opacity, |t| [0, 1].map(|i| from[i] + (to[i] - from[i]) * t));
    }

    pub(super) fn ring(&mut self, [x, y]: Point, radius: f32, color: Color) {
        let at = |t: f32| [x + radius * (t * TAU).cos(), y + radius * (t * TAU).sin()];
        self.curve(radius * TAU, color, 0.45, at);
    }

    fn curve(&mut self, length: f32, color: Color, opacity: f32, at: impl Fn(f32) -> Point) {
        let steps = (length.ceil() as usize).clamp(1, 4 * SIDE);
        if self.affords(steps) {
            (0..=steps).for_each(|step| self.blend(at(step as f32 / steps as f32), color, opacity));
        }
    }

    /// Fills a triangle wherever it is the nearest so far. A corner is x, y and nearness.
    pub(super) fn triangle(&mut self, corners: [[f32; 3]; 3], color: impl Fn(f32) -> Color) {
        let [a, b, c] = corners;
        let side = |p: [f32; 3], q: [f32; 3], x: f32, y: f32| {
            (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0])
        };
        let area = side(a, b, c[0], c[1]);
        if !area.is_normal() {
            return;
        }
        let min = [0, 1].map(|i| a[i].min(b[i]).min(c[i]));
        let max = [0, 1].map(|i| a[i].max(b[i]).max(c[i]));
        let Some((columns, rows)) = self.claim(min, max) else { return };
        for row in rows {
            for column in columns.clone() {
                let (x, y) = (column as f32 + 0.5, row as f32 + 0.5);
                let (u, v) = (side(b, c, x, y) / area, side(c, a, x, y) / area);
                let nearness = u * a[2] + v * b[2] + (1.0 - u - v) * c[2];
                let index = row * self.width + column;
                if u.min(v).min(1.0 - u - v) >= -1e-4 && nearness > self.nearness[index] {
                    (self.nearness[index], self.pixels[index]) = (nearness, color(nearness));
                }
            }
        }
    }
}

pub(super) fn mix(from: Color, to: Color, share: f32) -> Color {
    [0, 1, 2].map(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8)
}

pub(super) fn shaded(color: Color, light: f32) -> Color {
    color.map(|channel| (f32::from(channel) * light) as u8)
}

/// The colour at `value` on a scale of ascending stops.
pub(super) fn ramp(stops: &[(f32, Color)], value: f32) -> Color {
    let next = stops.partition_point(|stop| stop.0 < value).clamp(1, stops.len() - 1);
    let ((low, from), (high, to)) = (stops[next - 1], stops[next]);
    mix(from, to, ((value - low) / (high - low)).clamp(0.0, 1.0))
}

/// Whether a position could be in a game's world. One that is not would shrink the rest to a dot.
pub(super) fn is_believable(position: &[f32]) -> bool {
    position.iter().all(|value| value.abs() < 1e7)
}

/// Maps a part of the world, with y up, to a part of the canvas.
pub(super) struct Frame {
    middle: Point,
    extent: Point,
    center: Point,
    pub(super) scale: f32,
}

impl Frame {
    /// Fits the points into a square of the canvas.
    pub(super) fn around(points: impl Iterator<Item = Point>, center: Point, side: f32) -> Self {
        let (min, max) = points.fold(([f32::MAX; 2], [f32::MIN; 2]), |(min, max), point| {
            ([0, 1].map(|i| min[i].min(point[i])), [0, 1].map(|i| max[i].max(point[i])))
        });
        let extent = [0, 1].map(|i| (max[i] - min[i]).max(0.0));
        let longest = extent[0].max(extent[1]);
        let scale = if longest > 1e-6 { side / longest } else { 1.0 };
        Self { middle: [0, 1].map(|i| min[i].midpoint(max[i])), extent, center, scale }
    }

    /// Makes a canvas of the points' shape, and the frame that fills it.
    pub(super) fn with_canvas(points: impl Iterator<Item = Point>) -> (Self, Canvas) {
        let frame = Self::around(points, [0.0; 2], SIDE as f32 - 2.0 * MARGIN);
        let pixels = |extent: f32| (extent * frame.scale + 2.0 * MARGIN).round() as usize;
        let [width, height] = frame.extent.map(|extent| pixels(extent).clamp(SIDE / 4, SIDE));
        let center = [width as f32 / 2.0, height as f32 / 2.0];
        (Self { center, ..frame }, Canvas::new(width, height))
    }

    pub(super) fn place(&self, [x, y]: Point) -> Point {
        [
            self.center[0] + (x - self.middle[0]) * self.scale,
            self.center[1] - (y - self.middle[1]) * self.scale,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHITE: Color = [255; 3];

    #[test]
    fn a_shape_is_left_out_and_counted_if_the_work_left_does_not_cover_it() {
        let mut canvas = Canvas { work_left: 2 * 3 * 5 + 4, ..Canvas::new(8, 8) };
        for _ in 0..4 {
            canvas.triangle([[0.0; 3], [3.0, 0.0, 0.0], [0.0, 5.0, 0.0]], |_| WHITE);
        }
        assert_eq!((canvas.skipped, canvas.work_left), (2, 4));
        canvas.line([0.0, 7.0], [5.0, 7.0], WHITE);
        assert_eq!((canvas.skipped, canvas.pixels[7 * 8]), (3, BACKGROUND));
    }

    #[test]
    fn a_disc_is_round_about_its_centre_and_fades_at_its_edge() {
        let mut canvas = Canvas::new(7, 7);
        canvas.disc([3.5, 3.5], 2.0, WHITE);
        let half = mix(BACKGROUND, WHITE, 0.5);
        let across = [BACKGROUND, half, WHITE, WHITE, WHITE, half, BACKGROUND];
        assert_eq!(canvas.pixels[3 * 7..4 * 7], across);
        assert!(canvas.pixels[3..].iter().step_by(7).eq(&across));
    }

    #[test]
    fn a_ramp_ends_in_its_first_and_last_colours() {
        let stops = [(0.0, [0; 3]), (10.0, [100; 3]), (20.0, [140; 3])];
        let shades = [-5.0, 5.0, 10.0, 15.0, 25.0].map(|value| ramp(&stops, value)[0]);
        assert_eq!(shades, [0, 50, 100, 120, 140]);
    }

    #[test]
    fn a_position_is_believed_within_ten_million() {
        assert!(is_believable(&[9_999_999.0, -9_999_999.0]) && !is_believable(&[0.0, -1e7]));
    }

    #[test]
    fn points_in_a_line_get_a_canvas_a_quarter_as_wide_as_it_is_long() {
        let (_, canvas) = Frame::with_canvas([[3.0, 0.0], [3.0, 9.0]].into_iter());
        assert_eq!((canvas.width, canvas.height), (256, 1024));
    }
}
