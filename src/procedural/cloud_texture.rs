//! Makes the tiling volume of billows that `sky/cumulus.glsl` carves clouds with.

use glam::{IVec3, Vec3};
use half::f16;
use rayon::prelude::*;

use crate::math::hash;

/// The cells across the volume, and the weight, of each octave.
const OCTAVES: [(i32, f32); 2] = [(4, 1.0), (8, 0.5)];

/// One slice of cellular noise (Worley, "A Cellular Texture Basis Function", 1996): the squared
/// distance, in cells, to the nearest of some scattered points. Its level sets are round billows
/// with sharp creases between them.
fn cellular_slice(side: i32, cells: i32, z: i32) -> Vec<f32> {
    let cell_texels = side / cells;
    let mut squares = vec![1.0f32; (side * side) as usize];
    for index in 0..3 * cells * cells {
        let cell = IVec3::new(
            index % cells,
            index / cells % cells,
            z / cell_texels + index / (cells * cells) - 1,
        );
        let seed = hash::hash_cell(cell.truncate(), (cells + (cell.z & (cells - 1))) as u32);
        let within = hash::unit2(seed).extend(hash::unit2(hash::mix(seed)).x);
        let center = (cell.as_vec3() + within) * cell_texels as f32;
        let around = |middle: f32| middle as i32 - cell_texels..=middle as i32 + cell_texels;
        for y in around(center.y) {
            for x in around(center.x) {
                let offset = Vec3::new(x as f32, y as f32, z as f32) - center;
                let square = &mut squares[((y & (side - 1)) * side + (x & (side - 1))) as usize];
                *square = square.min(offset.length_squared() / cell_texels.pow(2) as f32);
            }
        }
    }
    squares
}

/// Half floats, slice after slice, that are highest in the middle of a billow. Their mean is 0 and
/// their standard deviation 1. `side` is a power of two.
pub fn generate(side: u32) -> Vec<u8> {
    let side = side as i32;
    let slice = |z: i32| {
        let mut sums = vec![0.0; (side * side) as usize];
        for (cells, weight) in OCTAVES {
            for (sum, square) in sums.iter_mut().zip(cellular_slice(side, cells, z)) {
                *sum -= weight * square;
            }
        }
        sums
    };
    let texels: Vec<f32> = (0..side).into_par_iter().flat_map_iter(slice).collect();
    let mean_of = |term: &dyn Fn(f32) -> f32| {
        (texels.iter().map(|&it| f64::from(term(it))).sum::<f64>() / texels.len() as f64) as f32
    };
    let mean = mean_of(&|it| it);
    let deviation = mean_of(&|it| (it - mean).powi(2)).sqrt();
    let encode = |texel: &f32| f16::from_f32((texel - mean) / deviation).to_ne_bytes();
    texels.iter().flat_map(encode).collect()
}
