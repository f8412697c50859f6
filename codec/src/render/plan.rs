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
        let (frame, canvas) = Frame::with_canvas(self.outline());
        self.draw_on(canvas.into(), &frame)
    }

    pub(super) fn draw_on(&self, mut picture: Picture, frame: &Frame) -> Picture {
        let canvas = &mut picture.canvas;
        canvas.skipped = 0;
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
        for mark in &self.marks {
            // So that a light does not hide its torch.
            let share = if matches!(mark.reach, Reach::Radius(_)) { 0.5 } else { 1.0 };
            canvas.marker(frame.place(mark.at), radius * share, mark.color);
        }

        self.legend.iter().for_each(|&(count, noun, look)| picture.tell(count, noun, look));
        picture.tell(self.left_out, "object", "left out for an impossible position");
        picture.tell(picture.canvas.skipped, "shape", "left out to bound the work");
        picture
    }

    /// The points to fit in. A reach counts only if it is modest, or one lamp could dwarf a level.
    pub(super) fn outline(&self) -> impl Iterator<Item = Point> {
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

#[cfg(test)]
mod tests {
    use super::*;

    const RED: Color = [255, 0, 0];
    const WORDS: (&str, &str) = ("thing", "");

    fn outline(reach: Reach) -> Vec<Point> {
        let mut plan = Plan::default();
        let marks = [([30.0, 50.0], reach, RED), ([10.0, 50.0], Reach::Nowhere, RED)];
        plan.mark_all(WORDS, marks.into_iter());
        plan.outline().take(2).collect()
    }

    #[test]
    fn a_reach_widens_the_plan_if_it_is_at_most_half_the_spread_of_the_marks() {
        assert_eq!(outline(Reach::Radius(7.0)), [[23.0, 43.0], [37.0, 57.0]]);
        assert_eq!(outline(Reach::Radius(7.1)), [[30.0, 50.0]; 2]);
        assert_eq!(outline(Reach::Corner([36.0, 57.9])), [[30.0, 50.0], [36.0, 57.9]]);
        assert_eq!(outline(Reach::Corner([36.0, 58.1])), [[30.0, 50.0]; 2]);
    }

    #[test]
    fn a_link_needs_two_believable_ends_and_each_kind_is_counted_apart() {
        let (mut plan, near, far) = (Plan::default(), [0.0; 2], [1e9; 2]);
        plan.link_all(WORDS, RED, [(near, far), (far, near), (near, near)].into_iter());
        plan.link_all(WORDS, RED, [(near, near); 2].into_iter());
        assert_eq!(plan.draw().legend, ["1 thing", "2 things"]);
    }

    #[test]
    fn more_than_300_marks_are_drawn_smaller() {
        let [few, most, many, more] = [1, 300, 301, 400].map(|count| {
            let mut plan = Plan::default();
            plan.mark_all(WORDS, std::iter::repeat_n(([0.0; 2], Reach::Nowhere, RED), count));
            plan.draw().canvas.pixels.iter().filter(|&&pixel| pixel == RED).count()
        });
        assert!(few == most && many == more && 3 * many < most, "{few} {most} {many} {more}");
    }
}
