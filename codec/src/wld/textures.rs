//! The image files that a WLD names.

use super::BitmapInfo;
use crate::Text;

impl BitmapInfo {
    /// The file that each of [`files`](Self::files) stands for, as an archive spells it.
    ///
    /// A later entry says how it is used around the file's name, and that is taken away:
    /// `ROCK.DDS_LAYER`, `ROCK.DDS_DETAIL_4.0` and `1, 5, 2, ROCK.DDS` all give `rock.dds`.
    pub fn textures(&self) -> impl Iterator<Item = String> {
        self.files.iter().enumerate().map(|(index, file)| match index {
            0 => lower_case(&file.text),
            _ => bare(&lower_case(&file.text)).into(),
        })
    }
}

fn lower_case(text: &Text) -> String {
    text.iter().map(|byte| char::from(byte.to_ascii_lowercase())).collect()
}

fn bare(entry: &str) -> &str {
    let file = entry.splitn(4, ',').nth(3).map_or(entry, str::trim_start);
    let is_scale = |scale: &str| scale.parse::<f32>().is_ok();
    let detail = || file.rsplit_once("_detail_").filter(|(_, scale)| is_scale(scale));
    file.strip_suffix("_layer").or_else(|| Some(detail()?.0)).unwrap_or(file)
}
