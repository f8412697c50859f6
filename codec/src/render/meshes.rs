//! Shaded triangles: a zone as one map, or a file of models as a sheet with a square for each.

use crate::Vec3;

use super::Picture;
use super::canvas::{Canvas, Color, Frame, Point, SIDE, is_believable, ramp, shaded};

/// From a zone's lowest floor to its highest.
const FLOORS: [(f32, Color); 4] =
    [(0.0, [58, 92, 150]), (0.35, [86, 160, 130]), (0.7, [206, 188, 112]), (1.0, [244, 236, 224])];
const CLAY: Color = [226, 200, 164];

/// Any more would be specks.
const MAX_SHEET_SHAPES: usize = 1024;

pub(super) struct Shape {
    pub(super) vertices: Vec<Vec3>,
    pub(super) triangles: Vec<[u16; 3]>,
}

impl Shape {
    /// The triangles whose corners all exist and are believable.
    fn faces(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let corner =
            |index: u16| self.vertices.get(usize::from(index)).filter(|it| is_believable(*it));
        (self.triangles.iter())
            .filter_map(move |&[a, b, c]| Some([*corner(a)?, *corner(b)?, *corner(c)?]))
    }
}

pub(super) fn cross(a: Vec3, b: Vec3) -> Vec3 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// Of unit length. The format winds its triangles clockwise.
fn normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    let normal = cross([0, 1, 2].map(|i| c[i] - a[i]), [0, 1, 2].map(|i| b[i] - a[i]));
    let length = normal[0].hypot(normal[1]).hypot(normal[2]);
    normal.map(|value| value / length)
}

/// From the top left, for a normal whose z points at the viewer.
fn light([x, y, z]: Vec3) -> f32 {
    0.3 + 0.75 * (-0.42 * x + 0.46 * y + 0.78 * z).max(0.0)
}

fn fill(canvas: &mut Canvas, frame: &Frame, face: [Vec3; 3], color: impl Fn(f32) -> Color) {
    let corners = face.map(|[x, y, z]| {
        let [x, y] = frame.place([x, y]);
        [x, y, z]
    });
    canvas.triangle(corners, color);
}

/// Ceilings face away and are left out, so that a dungeon shows its floors.
fn floors(shapes: &[Shape]) -> impl Iterator<Item = [Vec3; 3]> {
    shapes.iter().flat_map(Shape::faces).filter(|&face| normal(face)[2] > 0.0)
}

pub(super) fn outline(shapes: &[Shape]) -> impl Iterator<Item = Point> {
    floors(shapes).flatten().map(|[x, y, _]| [x, y])
}

/// Straight down, with y up.
pub(super) fn zone(shapes: &[Shape], frame: &Frame, mut canvas: Canvas) -> Picture {
    let floors = || floors(shapes);
    let heights = || floors().flatten().map(|[_, _, z]| z);
    let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    for face in floors() {
        let light = light(normal(face));
        let tint = |z: f32| ramp(&FLOORS, (z - low) / (high - low).max(1e-3));
        fill(&mut canvas, frame, face, |z| shaded(tint(z), light));
    }
    finish(canvas, shapes, "from above, blue low to white high")
}

/// Models all stand at the origin, so each gets a square, where it is seen from above at a slant.
pub(super) fn sheet(shapes: &[Shape]) -> Picture {
    let (shown, rest) = shapes.split_at(shapes.len().min(MAX_SHEET_SHAPES));
    let columns = (shown.len() as f32).sqrt().ceil() as usize;
    let side = (SIDE / columns).min(SIDE / 2);
    let mut canvas = Canvas::new(columns * side, shown.len().div_ceil(columns) * side);
    for (index, shape) in shown.iter().enumerate() {
        let faces = || shape.faces().map(|face| face.map(slanted));
        let center = [index % columns, index / columns].map(|at| (at as f32 + 0.5) * side as f32);
        let outline = faces().flatten().map(|[x, y, _]| [x, y]);
        let frame = Frame::around(outline, center, side as f32 * 0.88);
        for face in faces() {
            let normal = normal(face);
            let color = shaded(CLAY, light(normal.map(|value| value * normal[2].signum())));
            fill(&mut canvas, &frame, face, |_| color);
        }
    }
    let mut picture = finish(canvas, shown, "with a square for each mesh");
    picture.tell(rest.len(), "more model", "left out for want of room");
    picture
}

/// Right, up and towards a viewer who is 30 degrees above the ground, ahead and to one side.
fn slanted([x, y, z]: Vec3) -> Vec3 {
    let (right, toward) = (0.6 * x + 0.8 * y, 0.8 * x - 0.6 * y);
    [right, 0.866 * z - 0.5 * toward, 0.866 * toward + 0.5 * z]
}

fn finish(canvas: Canvas, shapes: &[Shape], look: &str) -> Picture {
    let all: usize = shapes.iter().map(|shape| shape.triangles.len()).sum();
    let sound = shapes.iter().flat_map(Shape::faces).count();
    let mut picture = Picture::from(canvas);
    picture.tell(sound, "triangle", look);
    picture.tell(all - sound, "triangle", "left out for a missing or impossible corner");
    picture.tell(picture.canvas.skipped, "triangle", "left out to bound the work");
    picture
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(triangles: &[[u16; 3]]) -> Shape {
        let vertices = vec![[0.0; 3], [0.0, 4.0, 0.0], [4.0, 0.0, 0.0], [90.0, 0.0, 4.0]];
        Shape { vertices, triangles: triangles.into() }
    }

    #[test]
    fn a_wall_does_not_widen_a_zone_and_broken_triangles_are_counted() {
        let shapes = [shape(&[[0, 1, 2], [0, 2, 3], [0, 1, 4], [0, 1, 5], [0, 1, 6]])];
        let (frame, canvas) = Frame::with_canvas(outline(&shapes));
        let picture = zone(&shapes, &frame, canvas);
        assert_eq!(picture.size(), (SIDE, SIDE));
        assert_eq!(picture.legend[1], "3 triangles left out for a missing or impossible corner");
    }

    #[test]
    fn a_lone_model_gets_half_the_side_and_looks_the_same_from_behind() {
        let [front, back] = [[0, 1, 2], [0, 2, 1]].map(|corners| sheet(&[shape(&[corners])]));
        assert_eq!(front.size(), (SIDE / 2, SIDE / 2));
        let centre = |picture: Picture| picture.canvas.pixels[SIDE / 2 * (SIDE / 4) + SIDE / 4];
        assert_eq!([front, back].map(centre), [shaded(CLAY, light(slanted([0.0, 0.0, 1.0]))); 2]);
    }
}
