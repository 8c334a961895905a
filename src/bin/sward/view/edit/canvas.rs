//! The pixels that the brush paints.

use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageBuffer, ImageFormat, Rgba};
use sward::glam::{DVec2, IVec2, UVec2};
use sward::scene::MapImage;
use sward::world::{MapPixels, World};

use super::layer::Layer;
use super::pixel::{WHITE, grey};
use crate::Result;

/// A canvas grows in steps of this many pixels, since each step has all the ground remade.
const GROWTH_PIXELS: i32 = 128;
/// A canvas is written and read again for each dab, which must stay quick.
const MAX_PIXELS: i32 = 2048;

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
    pub fn blank(layer: &Layer, about_m: DVec2, resolution_m: Option<f32>) -> Self {
        let pixel_m = f64::from(resolution_m.unwrap_or(1.0)).log2().ceil().exp2();
        let side = 2 * GROWTH_PIXELS as u32;
        Self {
            layer: layer.clone(),
            pixels: ImageBuffer::from_pixel(side, side, layer.blank()),
            corner_m: about_m.round() - (f64::from(GROWTH_PIXELS) + 0.5) * pixel_m,
            pixel_m: DVec2::splat(pixel_m),
        }
    }

    /// Reads `image`, as it lies in `world`.
    pub fn open(layer: &Layer, image: &MapImage, world: Option<&World>) -> Result<Self> {
        let MapPixels {
            size, size_m, rgba, ..
        } = MapPixels::read(image, world)?;
        let mut pixels: ImageBuffer<Rgba<u16>, _> =
            ImageBuffer::from_raw(size.x, size.y, rgba).ok_or("the image lacks pixels")?;
        if *layer != Layer::Species {
            let blank = f32::from(layer.blank()[0]);
            for pixel in pixels.pixels_mut() {
                let [red, green, blue, alpha] = pixel.0.map(f32::from);
                *pixel =
                    grey((blank + ((red + green + blue) / 3.0 - blank) * alpha / WHITE) / WHITE);
            }
        }
        Ok(Self {
            layer: layer.clone(),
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
