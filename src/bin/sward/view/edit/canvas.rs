//! The images that the brush paints, and the scene keys that name them.

use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageBuffer, ImageFormat, Rgba};
use sward::glam::{DVec2, IVec2, UVec2};
use sward::scene::{MapImage, Scene, TerrainEdit};
use sward::world::{MapPixels, World};

use crate::Result;

/// The height that white stands for in the two images of the ground. A step is then 2 mm.
const SCULPT_RANGE_M: f32 = 128.0;
/// A canvas grows in steps of this many pixels, since each step has all the ground remade.
const GROWTH_PIXELS: i32 = 128;
/// A canvas is written and read again for each dab, which must stay quick.
const MAX_PIXELS: i32 = 2048;

/// One of the images that can be painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Species,
    Density,
    /// The mask of a terrain edit that raises the ground.
    Raise,
    /// The mask of one that lowers it.
    Lower,
}

impl Layer {
    pub const ALL: [Self; 4] = [Self::Species, Self::Density, Self::Raise, Self::Lower];

    /// What its file's name ends in.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Species => ".species.png",
            Self::Density => ".density.png",
            Self::Raise => ".raise.png",
            Self::Lower => ".lower.png",
        }
    }

    /// The pixel that has no effect.
    pub fn blank(self) -> Rgba<u16> {
        match self {
            Self::Species => Rgba([0; 4]),
            Self::Density => Rgba([u16::MAX; 4]),
            Self::Raise | Self::Lower => Rgba([0, 0, 0, u16::MAX]),
        }
    }

    fn edit_index(self, scene: &Scene) -> Option<usize> {
        let is_mine = |mask: &MapImage| mask.file.to_string_lossy().ends_with(self.suffix());
        scene
            .terrain
            .edits
            .iter()
            .position(|edit| edit.mask.as_ref().is_some_and(is_mine))
    }

    /// The image that `scene` has for this layer.
    pub fn image(self, scene: &Scene) -> Option<&MapImage> {
        match self {
            Self::Species => scene.grass.species_map.as_ref(),
            Self::Density => scene.grass.density_map.as_ref(),
            Self::Raise | Self::Lower => scene.terrain.edits[self.edit_index(scene)?].mask.as_ref(),
        }
    }

    /// How far white moves the ground, upwards.
    pub fn range_m(self, scene: &Scene) -> f32 {
        match self.edit_index(scene) {
            Some(index) => scene.terrain.edits[index].raise,
            None if self == Self::Lower => -SCULPT_RANGE_M,
            None => SCULPT_RANGE_M,
        }
    }

    /// Makes `scene` use `image` for this layer.
    pub fn attach(self, scene: &mut Scene, image: MapImage) {
        let key = match (self, self.edit_index(scene)) {
            (Self::Species, _) => &mut scene.grass.species_map,
            (Self::Density, _) => &mut scene.grass.density_map,
            (_, Some(index)) => &mut scene.terrain.edits[index].mask,
            (_, None) => {
                let mut edit = TerrainEdit::default();
                (edit.flatten, edit.raise) = (0.0, self.range_m(scene));
                &mut scene.terrain.edits.push_mut(edit).mask
            }
        };
        *key = Some(image);
    }
}

/// A layer's pixels, laid on the map. It grows to wherever it is painted.
#[derive(Clone)]
pub struct Canvas {
    layer: Layer,
    pixels: ImageBuffer<Rgba<u16>, Vec<u16>>,
    /// The north-west corner.
    corner_m: DVec2,
    pixel_m: DVec2,
}

impl Canvas {
    /// A blank canvas about a point, with a pixel on each sample of the ground at `terrain.resolution`.
    pub fn blank(layer: Layer, about_m: DVec2, resolution_m: Option<f32>) -> Self {
        let pixel_m = f64::from(resolution_m.unwrap_or(1.0)).log2().ceil().exp2();
        let side = 2 * GROWTH_PIXELS as u32;
        Self {
            layer,
            pixels: ImageBuffer::from_pixel(side, side, layer.blank()),
            corner_m: about_m.round() - (f64::from(GROWTH_PIXELS) + 0.5) * pixel_m,
            pixel_m: DVec2::splat(pixel_m),
        }
    }

    /// Reads `image`, as it lies in `world`.
    pub fn open(layer: Layer, image: &MapImage, world: Option<&World>) -> Result<Self> {
        let MapPixels {
            size, size_m, rgba, ..
        } = MapPixels::read(image, world)?;
        let mut pixels: ImageBuffer<Rgba<u16>, _> =
            ImageBuffer::from_raw(size.x, size.y, rgba).ok_or("the image lacks pixels")?;
        if layer != Layer::Species {
            let blank = f32::from(layer.blank()[0]);
            for pixel in pixels.pixels_mut() {
                let [red, green, blue, alpha] = pixel.0.map(f32::from);
                *pixel =
                    grey((blank + ((red + green + blue) / 3.0 - blank) * alpha / WHITE) / WHITE);
            }
        }
        Ok(Self {
            layer,
            pixels,
            corner_m: DVec2::from(image.center) - size_m * 0.5,
            pixel_m: size_m / size.as_dvec2(),
        })
    }

    /// The key that lays this canvas on the map, once it is saved as `file`.
    pub fn key(&self, file: PathBuf) -> MapImage {
        let size_m = self.size().as_dvec2() * self.pixel_m;
        let mut image = MapImage::default();
        (image.file, image.center, image.size) = (
            file,
            (self.corner_m + size_m * 0.5).into(),
            Some(size_m.into()),
        );
        image
    }

    pub fn save(&self, file: &Path) -> Result {
        let image = DynamicImage::from(self.pixels.clone());
        let image = match self.layer {
            Layer::Species => DynamicImage::from(image.into_rgba8()),
            _ => DynamicImage::from(image.into_luma16()),
        };
        let write = |out: &mut std::io::BufWriter<&std::fs::File>| {
            image
                .write_to(out, ImageFormat::Png)
                .map_err(std::io::Error::other)
        };
        Ok(sward::file::write_with(file, write)?)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.pixels.as_raw().as_slice())
    }

    /// The longer side of a pixel.
    pub fn pixel_m(&self) -> f64 {
        self.pixel_m.max_element()
    }

    /// Calls `paint` with the centre and the value of each pixel between two corners.
    pub fn paint(
        &mut self,
        [min_m, max_m]: [DVec2; 2],
        mut paint: impl FnMut(DVec2, &mut Rgba<u16>),
    ) -> Result {
        self.grow(self.pixel_at(min_m), self.pixel_at(max_m))?;
        let (first, last) = (
            self.pixel_at(min_m).max(IVec2::ZERO),
            self.pixel_at(max_m).min(self.size() - 1),
        );
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let center_m = self.corner_m + (IVec2::new(x, y).as_dvec2() + 0.5) * self.pixel_m;
            paint(center_m, self.pixels.get_pixel_mut(x as u32, y as u32));
        }
        Ok(())
    }

    fn size(&self) -> IVec2 {
        UVec2::from(self.pixels.dimensions()).as_ivec2()
    }

    fn pixel_at(&self, point_m: DVec2) -> IVec2 {
        ((point_m - self.corner_m) / self.pixel_m)
            .floor()
            .clamp(DVec2::splat(-1e8), DVec2::splat(1e8))
            .as_ivec2()
    }

    fn grow(&mut self, first: IVec2, last: IVec2) -> Result {
        let steps = |short: IVec2| {
            (short.max(IVec2::ZERO) + GROWTH_PIXELS - 1) / GROWTH_PIXELS * GROWTH_PIXELS
        };
        let before = steps(-first);
        let size = before + self.size() + steps(last + 1 - self.size());
        if size == self.size() {
            return Ok(());
        }
        if size.cmpgt(self.size().max(IVec2::splat(MAX_PIXELS))).any() {
            return Err(format!(
                "a painted image grows to {MAX_PIXELS} pixels at most; paint nearer to the rest"
            )
            .into());
        }
        let mut pixels = ImageBuffer::from_pixel(size.x as u32, size.y as u32, self.layer.blank());
        image::imageops::replace(&mut pixels, &self.pixels, before.x.into(), before.y.into());
        self.pixels = pixels;
        self.corner_m -= before.as_dvec2() * self.pixel_m;
        Ok(())
    }
}

const WHITE: f32 = u16::MAX as f32;

/// The opaque pixel of a brightness from 0 to 1.
pub fn grey(value: f32) -> Rgba<u16> {
    let level = (value * WHITE).round() as u16;
    Rgba([level, level, level, u16::MAX])
}

/// The brightness of a grey pixel, from 0 to 1.
pub fn brightness(pixel: Rgba<u16>) -> f32 {
    f32::from(pixel[0]) / WHITE
}
