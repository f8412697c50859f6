//! A picture that tells at a glance whether a file was read right.
//!
//! ```
//! use worldcodec::render::render;
//! use worldcodec::wdl::{Expansion, Tile, Wdl};
//!
//! let mut map = Wdl::new(Expansion::Wotlk);
//! map.insert_tile(32, 48, Tile::new(Expansion::Wotlk))?;
//! assert!(render(&map.into()).to_png().starts_with(b"\x89PNG"));
//! # Ok::<(), worldcodec::Error>(())
//! ```

mod canvas;
mod grid;
mod meshes;
mod plan;
mod pose;
mod scn;
mod wdl;
mod wld;

use std::fmt;

use self::canvas::Canvas;
use crate::Document;
use crate::core::plural::counted;

/// A rendered file.
#[non_exhaustive]
pub struct Picture {
    canvas: Canvas,
    /// What is shown, with its colours: a phrase for each kind of thing. Empty if nothing is.
    pub legend: Vec<String>,
}

impl Picture {
    /// The width and height in pixels.
    pub fn size(&self) -> (usize, usize) {
        (self.canvas.width, self.canvas.height)
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let (width, height) = self.size();
        let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.canvas.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("a canvas is never empty, and memory takes every write");
        file
    }

    /// Adds `3 lights (yellow)` to the legend, unless there are none.
    fn tell(&mut self, count: usize, noun: &str, remark: &str) {
        if count > 0 {
            self.legend.push(format!("{} {remark}", counted(count, noun)).trim_end().into());
        }
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("size", &self.size()).field("legend", &self.legend).finish()
    }
}

impl From<Canvas> for Picture {
    fn from(canvas: Canvas) -> Self {
        Self { canvas, legend: Vec::new() }
    }
}

/// Draws a file. Whatever has no believable position is left out, and counted in the legend.
pub fn render(document: &Document) -> Picture {
    match document {
        Document::Wdl(map) => wdl::draw(map),
        Document::Wld(wld) => wld::draw(std::slice::from_ref(wld)),
        Document::Scn(scene) => scn::draw(scene),
    }
}

/// Draws the first file, and if that is a zone, the placements and lights of all on it.
pub fn render_zone(files: &[crate::wld::Wld]) -> Picture {
    wld::draw(files)
}
