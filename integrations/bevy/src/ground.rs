//! What the grass grows on.

use std::sync::Arc;

use bevy::math::DVec2;
use bevy::prelude::*;
use sward_wgpu::sward::world::HeightSource;

/// What a [`Grass`](crate::Grass) grows on.
#[derive(Clone)]
#[non_exhaustive]
pub enum Ground {
    /// The scene's own terrain or height file, which Sward draws.
    Scene,
    /// An image's red channel, which Sward draws as terrain. It is centred on the origin, with row 0 at -Z.
    HeightMap {
        /// Load it with `is_srgb` off, if it has 8 bits.
        image: Handle<Image>,
        /// The metres that it covers along X and Z, and in Y the height of a value of 1.
        size: Vec3,
    },
    /// Terrain that you draw, as meshes. These are its heights.
    Meshes(Arc<dyn HeightSource>),
}

pub struct HeightMap {
    heights_m: Vec<f32>,
    samples: UVec2,
    size_m: DVec2,
}

impl HeightMap {
    const MAX_SIDE: u32 = 16_384;

    pub fn new(image: &Image, size_m: Vec3) -> Result<Self, String> {
        let samples = image.size();
        if samples.min_element() < 2 || samples.max_element() > Self::MAX_SIDE {
            return Err(format!(
                "the height map is {samples} pixels; give from 2 to {} a side",
                Self::MAX_SIDE
            ));
        } else if !(size_m.is_finite() && size_m.xz().min_element() > 0.0) {
            return Err(format!(
                "the height map's size is {size_m}; give finite metres, above 0 along X and Z"
            ));
        }
        let height_m = |index| {
            Ok(image
                .get_color_at(index % samples.x, index / samples.x)?
                .to_linear()
                .red
                * size_m.y)
        };
        let heights_m = (0..samples.element_product()).map(height_m).collect::<Result<_, _>>().map_err(|error: bevy::image::TextureAccessError| {
            format!("the height map cannot be read ({error}); load it uncompressed, and keep it in the main world")
        })?;
        Ok(Self {
            heights_m,
            samples,
            size_m: size_m.xz().as_dvec2(),
        })
    }
}

impl HeightSource for HeightMap {
    fn height(&self, x: f64, z: f64, _spacing_m: f64) -> f32 {
        let last = self.samples - 1;
        let at =
            (DVec2::new(x, z) / self.size_m + 0.5).clamp(DVec2::ZERO, DVec2::ONE) * last.as_dvec2();
        let cell = at.as_uvec2().min(last - 1);
        let within = (at - cell.as_dvec2()).as_vec2();
        let row = |y: u32| {
            let first = (y * self.samples.x + cell.x) as usize;
            self.heights_m[first].lerp(self.heights_m[first + 1], within.x)
        };
        row(cell.y).lerp(row(cell.y + 1), within.y)
    }
}
