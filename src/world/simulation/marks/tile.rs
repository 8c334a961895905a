//! The marks on a square of ground 4 m across: when each place was cut, flattened and lit.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

pub const TILE_M: f64 = 4.0;
/// Cuts and flattened grass are kept at this many texels along a tile, and fire at this many cells.
pub const TEXELS: i32 = 32;
pub const CELLS: i32 = 8;
pub const TEXEL_COUNT: usize = (TEXELS * TEXELS) as usize;
pub const CELL_COUNT: usize = (CELLS * CELLS) as usize;
/// The time of what has not happened.
pub const NEVER_S: f64 = 1e30;

/// The latest cut and the latest flattening of one place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texel {
    pub cut_s: f64,
    pub cut_m: f32,
    pub flat_s: f64,
    /// The way that it lies, in 256ths of a turn from +X towards +Z.
    pub angle: u8,
    /// How flat it already was, and how flat it gets, out of 255.
    pub flat_from: u8,
    pub flat_to: u8,
}

impl Texel {
    pub const UNMARKED: Self = Self {
        cut_s: NEVER_S,
        cut_m: 0.0,
        flat_s: NEVER_S,
        angle: 0,
        flat_from: 0,
        flat_to: 0,
    };
}

/// Texels are mostly alike, so each is an index into a palette.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub palette: Vec<Texel>,
    /// Rows from north to south; empty if the palette has one entry.
    pub indices: Vec<u16>,
    /// When each cell caught fire; empty if none has.
    pub lit_s: Vec<f64>,
    /// The times of its latest mark of any kind, and of its latest fire.
    pub latest_s: f64,
    pub latest_fire_s: f64,
    /// When it began to fade, to make room for newer ones.
    pub fading_s: f64,
}

impl Default for Tile {
    fn default() -> Self {
        Self {
            palette: vec![Texel::UNMARKED],
            indices: Vec::new(),
            lit_s: Vec::new(),
            latest_s: -NEVER_S,
            latest_fire_s: -NEVER_S,
            fading_s: NEVER_S,
        }
    }
}

/// The square of a grid with `side` squares to a tile that holds a point.
pub fn square_at(point_m: DVec2, side: i32) -> IVec2 {
    (point_m * f64::from(side) / TILE_M).floor().as_ivec2()
}

pub fn square_center_m(square: IVec2, side: i32) -> DVec2 {
    (square.as_dvec2() + 0.5) * TILE_M / f64::from(side)
}

/// The tile that holds a square, and the square's index in it.
pub fn split(square: IVec2, side: i32) -> (IVec2, usize) {
    let within = square & (side - 1);
    (
        square >> side.ilog2(),
        (within.y * side + within.x) as usize,
    )
}

/// The inverse of [`split`].
pub fn join(tile: IVec2, index: usize, side: i32) -> IVec2 {
    tile * side + IVec2::new(index as i32 % side, index as i32 / side)
}

impl Tile {
    pub fn texel(&self, index: usize) -> &Texel {
        &self.palette[self.indices.get(index).map_or(0, |&entry| entry.into())]
    }

    pub fn lit_s(&self, index: usize) -> f64 {
        self.lit_s.get(index).copied().unwrap_or(NEVER_S)
    }

    pub fn light(&mut self, index: usize, time_s: f64) {
        self.lit_s.resize(CELL_COUNT, NEVER_S);
        self.lit_s[index] = time_s;
        self.latest_fire_s = self.latest_fire_s.max(time_s);
    }

    /// Passes each texel that has a `brush` value through `change`, which is given that value.
    pub fn paint(
        &mut self,
        brush: impl Fn(usize) -> Option<u8>,
        change: impl Fn(Texel, u8) -> Texel,
    ) {
        self.indices.resize(TEXEL_COUNT, 0);
        let old = std::mem::take(&mut self.palette);
        // For each old entry, the brush value that it last met and the new entry that they made.
        let mut made = vec![None; old.len()];
        for (index, entry) in self.indices.iter_mut().enumerate() {
            let (from, value) = (usize::from(*entry), brush(index));
            *entry = match made[from] {
                Some((last, to)) if last == value => to,
                _ => {
                    let texel = value.map_or(old[from], |value| change(old[from], value));
                    let found = self.palette.iter().rposition(|it| *it == texel);
                    let to = found.unwrap_or_else(|| {
                        self.palette.push(texel);
                        self.palette.len() - 1
                    }) as u16;
                    made[from] = Some((value, to));
                    to
                }
            };
        }
        self.palette.shrink_to_fit();
        if self.palette.len() == 1 {
            self.indices = Vec::new();
        }
    }

    /// With its share of the map that holds it.
    pub fn bytes(&self) -> usize {
        const OVERHEAD: usize = 64;
        size_of::<Self>()
            + OVERHEAD
            + size_of_val(&*self.palette)
            + size_of_val(&*self.indices)
            + size_of_val(&*self.lit_s)
    }

    /// Whether one that was read from a file can be used.
    pub fn is_sound(&self) -> bool {
        let texels = self.palette.iter();
        let times = texels.flat_map(|it| [it.cut_s, it.flat_s, it.cut_m.into()]);
        (1..=TEXEL_COUNT).contains(&self.palette.len())
            && [0, TEXEL_COUNT].contains(&self.indices.len())
            && [0, CELL_COUNT].contains(&self.lit_s.len())
            && (self.indices.iter()).all(|&entry| usize::from(entry) < self.palette.len())
            && (times.chain(self.lit_s.iter().copied()))
                .chain([self.latest_s, self.latest_fire_s, self.fading_s])
                .all(|time_s| time_s.abs() <= NEVER_S)
    }
}
