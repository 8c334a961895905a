//! The ground at one point, blended from the chunks that have a share in it.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};

use crate::world::chunk::sample_index;
use crate::world::quadtree::FINE_LEVELS;
use crate::world::{Chunk, ChunkKey, Error, World};

/// One chunk's part in a [`Spot`].
struct Part {
    chunk: Arc<Chunk>,
    spacing_m: f32,
    /// The point, from the chunk's corner.
    cells: Vec2,
    share: f32,
}

/// A point of the ground. Its parts are the finest first, and their shares sum to 1.
pub struct Spot([Option<Part>; 1 + FINE_LEVELS]);

impl Spot {
    pub fn at(world: &World, point_m: DVec2) -> Result<Self, Error> {
        let mut left = 1.0;
        let mut part = |(key, chunk): (ChunkKey, Arc<Chunk>)| {
            let cells = key.cells_to(point_m);
            let share = left * chunk.presence_at(cells);
            left -= share;
            Part {
                chunk,
                spacing_m: key.spacing_m() as f32,
                cells,
                share,
            }
        };
        let mut chunks = world.chunks_at(point_m)?;
        chunks.reverse();
        Ok(Self(chunks.map(|chunk| chunk.map(&mut part))))
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.0.iter().flatten()
    }

    pub fn height_m(&self) -> f32 {
        height_m(&self.0, Vec2::ZERO)
    }

    /// The height of any lake or river. Fine chunks hold no water.
    pub fn water_m(&self) -> Option<f32> {
        let Part { chunk, cells, .. } = self.parts().last()?;
        Some(chunk.surface_height(*cells) + chunk.water_depth_m(*cells)?)
    }

    /// The smooth normal: that of the samples, interpolated.
    pub fn normal(&self) -> Vec3 {
        let term = |part: &Part| part.share * part.chunk.fall(part.cells, part.spacing_m);
        normal_of(self.parts().map(term).sum())
    }

    /// Interpolates a byte of the samples, which is given a chunk and the index of one.
    pub fn blend(&self, byte: impl Fn(&Chunk, usize) -> u8) -> f32 {
        let in_part = |part: &Part| -> f32 {
            let term = |([x, z], weight): ([i32; 2], f32)| {
                weight * f32::from(byte(&part.chunk, sample_index(x, z)))
            };
            Chunk::corners(part.cells).map(term).iter().sum()
        };
        self.parts().map(|part| part.share * in_part(part)).sum()
    }
}

/// The height at `aside_m` from a spot, within its cell. Levels are blended sample by sample, as in
/// `terrain/pages.comp`, so that it is that of the triangles which are drawn.
fn height_m(parts: &[Option<Part>], aside_m: Vec2) -> f32 {
    let [finest, coarser @ ..] = parts else {
        return 0.0;
    };
    let Some(part) = finest else {
        return height_m(coarser, aside_m);
    };
    let cells = part.cells + aside_m / part.spacing_m;
    let parent_m = |cells: Vec2| height_m(coarser, (cells - part.cells) * part.spacing_m);
    match part.chunk.presence_at(cells) > 0.0 {
        true => part.chunk.height_over(cells, parent_m),
        false => height_m(coarser, aside_m),
    }
}

/// The unit normal of ground that falls by so much to the metre along X and Z.
pub fn normal_of(fall: Vec2) -> Vec3 {
    Vec3::new(fall.x, 1.0, fall.y).normalize()
}
