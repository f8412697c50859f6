//! A picture that tells at a glance whether a file was read right.

mod canvas;
mod meshes;
mod plan;
mod pose;
mod scn;
mod wdl;
mod wld;

use worldcodec::Document;

use canvas::Canvas;

/// A rendered file.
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
            self.legend.push(format!("{} {remark}", super::counted(count, noun)).trim_end().into());
        }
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
        Document::Wld(wld) => wld::draw(wld),
        Document::Scn(scene) => scn::draw(scene),
        _ => plan::Plan::default().draw(),
    }
}
