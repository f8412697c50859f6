//! Spells WLD files without the encoder.

pub const OLD_VERSION: u32 = 0x0001_5500;
pub const NEW_VERSION: u32 = 0x1000_C800;

pub trait LittleEndian {
    fn bytes(&self) -> Vec<u8>;
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl LittleEndian for $number {
            fn bytes(&self) -> Vec<u8> {
                self.to_le_bytes().to_vec()
            }
        }
    )*};
}
numbers!(u8, i8, u16, i16, u32, i32, f32);

impl<T: LittleEndian> LittleEndian for [T] {
    fn bytes(&self) -> Vec<u8> {
        self.iter().flat_map(T::bytes).collect()
    }
}

impl<T: LittleEndian, const N: usize> LittleEndian for [T; N] {
    fn bytes(&self) -> Vec<u8> {
        self[..].bytes()
    }
}

impl<T: LittleEndian> LittleEndian for Vec<T> {
    fn bytes(&self) -> Vec<u8> {
        self[..].bytes()
    }
}

impl<T: LittleEndian + ?Sized> LittleEndian for &T {
    fn bytes(&self) -> Vec<u8> {
        T::bytes(self)
    }
}

/// Values end to end. A literal without a suffix takes four bytes.
macro_rules! le {
    ($($value:expr),* $(,)?) => {
        [$($crate::builder::LittleEndian::bytes(&$value)),*].concat()
    };
}
pub(crate) use le;

pub fn coded(plain: &[u8]) -> Vec<u8> {
    let key = [0x95, 0x3A, 0xC5, 0x2A, 0x95, 0x7A, 0x95, 0x6A];
    plain.iter().zip(key.iter().cycle()).map(|(byte, key)| byte ^ key).collect()
}

/// `text` includes its NUL.
pub fn file_name(text: &[u8]) -> Vec<u8> {
    le![text.len() as u16, coded(text)]
}

/// `text` includes its NUL.
pub fn user_data(text: &[u8]) -> Vec<u8> {
    le![text.len() as u32, coded(text)]
}

pub fn with_word(bytes: &[u8], offset: usize, word: u32) -> Vec<u8> {
    le![&bytes[..offset], word, &bytes[offset + 4..]]
}

fn aligned(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    bytes
}

/// A file whose header is always right.
#[derive(Clone)]
pub struct File {
    version: u32,
    strings: Vec<u8>,
    string_padding: Option<Vec<u8>>,
    fragments: Vec<(u32, Vec<u8>)>,
    ending: Vec<u8>,
}

impl File {
    pub fn new() -> Self {
        Self::with_pool(b"\0")
    }

    pub fn with_pool(strings: &[u8]) -> Self {
        Self {
            version: OLD_VERSION,
            strings: strings.to_vec(),
            string_padding: None,
            fragments: Vec::new(),
            ending: vec![0xFF; 4],
        }
    }

    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    pub fn string_padding(self, padding: &[u8]) -> Self {
        Self { string_padding: Some(padding.to_vec()), ..self }
    }

    /// Replaces the trailer.
    pub fn ending(self, ending: &[u8]) -> Self {
        Self { ending: ending.to_vec(), ..self }
    }

    /// Adds a fragment, padded as the original writer pads.
    pub fn with(self, type_id: u32, body: Vec<u8>) -> Self {
        self.unpadded(type_id, aligned(body))
    }

    pub fn unpadded(mut self, type_id: u32, body: Vec<u8>) -> Self {
        self.fragments.push((type_id, body));
        self
    }

    pub fn repeat(self, count: usize, type_id: u32, body: Vec<u8>) -> Self {
        (0..count).fold(self, |file, _| file.with(type_id, body.clone()))
    }

    fn pool(&self) -> Vec<u8> {
        match &self.string_padding {
            Some(padding) => le![coded(&self.strings), padding],
            None => aligned(coded(&self.strings)),
        }
    }

    /// The file offset of a fragment's body.
    pub fn body(&self, index: usize) -> usize {
        let earlier: usize = self.fragments[..index].iter().map(|(_, body)| 8 + body.len()).sum();
        28 + self.pool().len() + earlier + 8
    }

    pub fn bytes(&self) -> Vec<u8> {
        let (pool, fragments) = (self.pool(), &self.fragments);
        let regions = fragments.iter().filter(|(type_id, _)| *type_id == 0x22).count();
        let largest = fragments.iter().map(|(_, body)| body.len()).max().unwrap_or(0);
        let strings = self.strings.iter().filter(|&&byte| byte == 0).count().saturating_sub(1);
        let counts = [fragments.len(), regions, largest, pool.len(), strings].map(|n| n as u32);
        let framed: Vec<_> =
            fragments.iter().map(|(type_id, body)| le![body.len() as u32, type_id, body]).collect();
        le![b"\x02\x3D\x50\x54", self.version, counts, pool, framed, self.ending]
    }
}

/// The body of a 0x16.
pub fn sphere(name: i32) -> Vec<u8> {
    le![name, 0.5]
}

/// The body of a 0x1B with no optional part.
pub fn light_def(name: i32) -> Vec<u8> {
    le![name, 0x4, 1, 0.5]
}

/// The body of any instance type.
pub fn instance(definition: i32) -> Vec<u8> {
    le![0, definition, 0]
}

/// The body of a 0x22 with nothing in it.
pub fn region() -> Vec<u8> {
    vec![0; 48]
}

/// A 0x36 of the old version. The default is one valid triangle.
#[derive(Clone)]
pub struct MeshBytes {
    pub palette: i32,
    pub volume: i32,
    pub scale: u16,
    /// Positions, texture coordinates, normals and colours.
    pub counts: [u16; 4],
    pub triangles: Vec<[u16; 3]>,
    pub bone_runs: Vec<[u16; 2]>,
    pub triangle_runs: Vec<[u16; 2]>,
    pub vertex_runs: Vec<[u16; 2]>,
}

impl Default for MeshBytes {
    fn default() -> Self {
        Self {
            palette: 0,
            volume: 0,
            scale: 0,
            counts: [3, 0, 3, 0],
            triangles: vec![[0, 1, 2]],
            bone_runs: Vec::new(),
            triangle_runs: vec![[1, 0]],
            vertex_runs: Vec::new(),
        }
    }
}

impl MeshBytes {
    pub fn body(&self) -> Vec<u8> {
        let [positions, uvs, normals, colors] = self.counts.map(usize::from);
        let runs = [&self.bone_runs, &self.triangle_runs, &self.vertex_runs];
        le![
            [0, 0, self.palette, 0, 0, self.volume],
            [0.0; 13],
            self.counts,
            self.triangles.len() as u16,
            runs.map(|runs| runs.len() as u16),
            0_u16,
            self.scale,
            vec![0_u8; 6 * positions + 4 * uvs + 3 * normals + 4 * colors],
            self.triangles.iter().map(|corners| le![0_u16, corners]).collect::<Vec<_>>(),
            runs,
        ]
    }
}
