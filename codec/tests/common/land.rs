//! Spells out WDT and ADT files.

use std::path::Path;

/// The bytes of 32-bit numbers.
macro_rules! le {
    ($($number:expr),*) => { [$($number.to_le_bytes()),*].concat() };
}

pub fn chunk(id: &str, payload: &[u8]) -> Vec<u8> {
    id.bytes().rev().chain((payload.len() as u32).to_le_bytes()).chain(payload.to_vec()).collect()
}

pub fn wdt(flags: u32, tiles: &[(u8, u8)]) -> Vec<u8> {
    // Only bit 0 of the first word says that a tile is there.
    let mut table = le![2u32, 1u32].repeat(4096);
    tiles.iter().for_each(|&(x, y)| table[8 * (usize::from(y) * 64 + usize::from(x))] = 3);
    let header = [le![flags], vec![0; 28]].concat();
    [chunk("MVER", &le![18u32]), chunk("MPHD", &header), chunk("MAIN", &table)].concat()
}

/// A tile's terrain.
#[derive(Clone)]
pub struct Land {
    /// The payload of each MCNK, row by row.
    pub cells: Vec<Vec<u8>>,
    /// For a cell's index, a layer's type and level.
    pub layers: Vec<(usize, u16, f32)>,
    /// The chunks between MVER and the rest.
    pub objects: Vec<u8>,
}

impl Land {
    /// `height` gets the row and the column of a point, which for a cell's centre end in a half.
    pub fn new(height: impl Fn(f32, f32) -> f32) -> Self {
        let cell = |index: u32| {
            let (row, column, base) = (index / 16, index % 16, 64.0f32);
            let mut cell = [0; 128];
            cell[4..12].copy_from_slice(&le![column, row]);
            cell[0x14] = 136;
            cell[0x70..0x74].copy_from_slice(&le![base]);
            let mut heights = [0; 580];
            for (at, south, east) in
                [(0, 0.0, 0.0), (8, 0.0, 1.0), (72, 0.5, 0.5), (136, 1.0, 0.0), (144, 1.0, 1.0)]
            {
                let height = height(row as f32 + south, column as f32 + east) - base;
                heights[4 * at..][..4].copy_from_slice(&height.to_le_bytes());
            }
            // A later chunk that states a wrong size, as real ones do.
            [&cell[..], b"TVCM\x44\x02\0\0", &heights, b"RNCM\xFF\xFF\0\0"].concat()
        };
        Self { cells: (0..256).map(cell).collect(), layers: Vec::new(), objects: Vec::new() }
    }

    pub fn flat(height: f32) -> Self {
        Self::new(|_, _| height)
    }

    /// Overwrites bytes of a cell.
    pub fn with(mut self, cell: usize, offset: usize, bytes: &[u8]) -> Self {
        self.cells[cell][offset..][..bytes.len()].copy_from_slice(bytes);
        self
    }

    pub fn under(mut self, cells: impl IntoIterator<Item = usize>, kind: u16, level: f32) -> Self {
        self.layers.extend(cells.into_iter().map(|cell| (cell, kind, level)));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (mut table, mut layers) = (Vec::new(), Vec::new());
        for index in 0..256 {
            let own: Vec<_> = self.layers.iter().filter(|layer| layer.0 == index).collect();
            table.extend(le![3072 + layers.len() as u32, own.len() as u32, 0u32]);
            for &&(_, kind, level) in &own {
                layers.extend([le![u32::from(kind), level, level], vec![0; 12]].concat());
            }
        }
        let liquids = (!layers.is_empty()).then(|| chunk("MH2O", &[table, layers].concat()));
        let header = |cell: &Vec<u8>| [&b"KNCM"[..], &le![cell.len() as u32], cell].concat();
        let start = [objects_file(&self.objects), liquids.unwrap_or_default()];
        start.into_iter().chain(self.cells.iter().map(header)).collect::<Vec<_>>().concat()
    }
}

/// An `_obj0.adt`.
pub fn objects_file(objects: &[u8]) -> Vec<u8> {
    [&chunk("MVER", &le![18u32]), objects].concat()
}

/// MWMO, MWID and MODF for buildings over tile (30, 30): each a path or a FileDataID in digits, a
/// `unique_id` and a length.
pub fn buildings(buildings: &[(&str, u32, f32)]) -> Vec<u8> {
    let (mut paths, mut offsets, mut records) = (Vec::new(), Vec::new(), Vec::new());
    for &(name, unique_id, length) in buildings {
        let (name_id, flags) = name.parse().map_or((offsets.len() as u32 / 4, 0), |id| (id, 8u32));
        if flags == 0 {
            offsets.extend(le![paths.len() as u32]);
            paths.extend(name.bytes().chain([0]));
        }
        let (x, y, z) = (16100f32, 5f32, 16200f32);
        records.extend(le![name_id, unique_id, x, y, z, 0f32, 90f32, 0f32]);
        records.extend(le![x, y, z, x + 10.0, y + 20.0, z + length, flags, 0u32]);
    }
    [chunk("MWMO", &paths), chunk("MWID", &offsets), chunk("MODF", &records)].concat()
}

pub fn write_files(folder: &Path, files: &[(&str, Vec<u8>)]) {
    for (name, bytes) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
}
