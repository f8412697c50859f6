//! A plan of marks and links, seen from above.

use super::Picture;
use super::canvas::{Color, Frame, Point, is_believable};

/// How far a mark reaches.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Nowhere,
    Radius(f32),
    /// A box, as far as this opposite corner.
    Corner(Point),
    /// A direction, drawn as a short stroke.
    Facing(Point),
}

struct Mark {
    at: Point,
    reach: Reach,
    color: Color,
}

#[derive(Default)]
pub(super) struct Plan {
    marks: Vec<Mark>,
    links: Vec<(Point, Point, Color)>,
    /// For each kind of thing: how many, its noun, and how it looks.
    legend: Vec<(usize, &'static str, &'static str)>,
    left_out: usize,
}

impl Plan {
    pub(super) fn mark_all(
        &mut self,
        (noun, look): (&'static str, &'static str),
        marks: impl Iterator<Item = (Point, Reach, Color)>,
    ) {
        let before = self.marks.len();
        for (at, reach, color) in marks {
            if is_believable(&at) {
                self.marks.push(Mark { at, reach, color });
            } else {
                self.left_out += 1;
            }
        }
        self.legend.push((self.marks.len() - before, noun, look));
    }

    pub(super) fn link_all(
        &mut self,
        (noun, look): (&'static str, &'static str),
        color: Color,
        links: impl Iterator<Item = (Point, Point)>,
    ) {
        let before = self.links.len();
        let links = links.filter(|(from, to)| is_believable(from) && is_believable(to));
        self.links.extend(links.map(|(from, to)| (from, to, color)));
        self.legend.push((self.links.len() - before, noun, look));
    }

    pub(super) fn draw(self) -> Picture {
        let (frame, mut canvas) = Frame::with_canvas(self.outline());
        for &(from, to, color) in &self.links {
            canvas.line(frame.place(from), frame.place(to), color);
        }
        for &Mark { at, reach, color } in &self.marks {
            let [x, y] = frame.place(at);
            match reach {
                Reach::Radius(radius) => canvas.ring([x, y], radius * frame.scale, color),
                Reach::Corner(corner) => {
                    let [far_x, far_y] = frame.place(corner);
                    let corners = [[x, y], [far_x, y], [far_x, far_y], [x, far_y], [x, y]];
                    corners.windows(2).for_each(|ends| canvas.line(ends[0], ends[1], color));
                }
                Reach::Facing([right, up]) => {
                    let unit = 18.0 / right.hypot(up);
                    canvas.line([x, y], [x + right * unit, y - up * unit], color);
                }
                Reach::Nowhere => {}
            }
        }
        let radius = if self.marks.len() > 300 { 2.5 } else { 5.0 };
        self.marks.iter().for_each(|mark| canvas.marker(frame.place(mark.at), radius, mark.color));

        let mut picture = Picture::from(canvas);
        self.legend.iter().for_each(|&(count, noun, look)| picture.tell(count, noun, look));
        picture.tell(self.left_out, "object", "left out for an impossible position");
        picture.tell(picture.canvas.skipped, "shape", "left out to bound the work");
        picture
    }

    /// The points to fit in. A reach counts only if it is modest, or one lamp could dwarf a level.
    fn outline(&self) -> impl Iterator<Item = Point> {
        let spread =
            1.0 / Frame::around(self.marks.iter().map(|mark| mark.at), [0.0; 2], 1.0).scale;
        self.marks.iter().flat_map(move |&Mark { at, reach, .. }| {
            let ends = match reach {
                Reach::Radius(radius) => [-radius, radius].map(|by| at.map(|value| value + by)),
                Reach::Corner(corner) => [at, corner],
                _ => [at, at],
            };
            let is_modest = |end: &Point| (end[0] - at[0]).hypot(end[1] - at[1]) <= spread / 2.0;
            if ends.iter().all(is_modest) { ends } else { [at, at] }
        })
    }
}
