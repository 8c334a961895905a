//! The user's images, laid on the map.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec3, Vec4, Vec4Swizzles};
use image::{ImageBuffer, Rgba};

use crate::import::height::HeightFile;
use crate::import::{FileStamp, read_image};
use crate::procedural::mips::Mip;
use crate::scene::{Color, ImageChannel, MapImage};
use crate::world::Error;
use crate::world::shape::Rect;

/// The number from 0 to 1 to take from each pixel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// Its grey, where nothing means black.
    Mask,
    /// Its grey, where nothing means white.
    Factor,
    /// Its grey, where nothing means mid-grey.
    Gain,
    /// Its red, green or blue, where nothing means mid-grey.
    ColorGain(usize),
    /// Whether the palette's colour at this index is nearer to it than the others and black.
    Nearest(Vec<[u8; 3]>, usize),
}

impl Channel {
    pub fn nearest(palette: &[Color], index: usize) -> Self {
        Self::Nearest(palette.iter().map(|color| color.0).collect(), index)
    }

    /// The value where the image is transparent, and beyond its edges.
    fn blank(&self) -> f32 {
        match self {
            Self::Mask | Self::Nearest(..) => 0.0,
            Self::Factor => 1.0,
            Self::Gain | Self::ColorGain(_) => 0.5,
        }
    }

    fn read(&self, pixel: Vec4) -> f32 {
        let value = match self {
            Self::Mask | Self::Factor | Self::Gain => pixel.xyz().element_sum() / 3.0,
            Self::ColorGain(index) => pixel[*index],
            Self::Nearest(palette, index) => {
                let away = |rgb: [u8; 3]| {
                    Vec3::from(rgb.map(f32::from)).distance_squared(pixel.xyz() * 255.0)
                };
                let own = away(palette[*index]);
                let wins = own < away([0; 3])
                    && palette[..*index].iter().all(|&other| own <= away(other))
                    && palette[index + 1..].iter().all(|&other| own < away(other));
                f32::from(u8::from(wins))
            }
        };
        self.blank() + (value - self.blank()) * pixel.w
    }
}

/// One channel of an image at one size.
type Plane = Mip<u16>;

impl Plane {
    /// The pixels that differ from an earlier version's, or `None` if its size differs too.
    fn changes_from(&self, earlier: &Self) -> Option<Rect> {
        let corner = |i: usize| DVec2::new((i % self.width) as f64, (i / self.width) as f64);
        let differs = |&i: &usize| self.texels[i] != earlier.texels[i];
        ((self.width, self.height) == (earlier.width, earlier.height))
            .then(|| Rect::around((0..self.texels.len()).filter(differs).map(corner)))
    }

    /// Interpolates at a position in pixels from the north-west corner.
    fn bilinear(&self, position: DVec2) -> f32 {
        let from_first = (position - 0.5).max(DVec2::ZERO);
        let (x, y) = (from_first.x as usize, from_first.y as usize);
        let within = (from_first - DVec2::new(x as f64, y as f64)).as_vec2();
        let at = |x, y| f32::from(self.at(x, y));
        let row = |y| at(x, y) + (at(x + 1, y) - at(x, y)) * within.x;
        (row(y) + (row(y + 1) - row(y)) * within.y) / f32::from(u16::MAX)
    }
}

/// One channel of an image, placed on the map.
pub struct Map {
    /// The full size first, then each half of the last.
    planes: Arc<[Plane]>,
    center_m: DVec2,
    size_m: DVec2,
    blank: f32,
}

impl Map {
    /// The mean over a square `footprint_m` wide at `point`.
    pub fn sample(&self, point: DVec2, footprint_m: f64) -> f32 {
        let offset = point - self.center_m;
        let overlap = (offset + footprint_m * 0.5).min(self.size_m * 0.5)
            - (offset - footprint_m * 0.5).max(self.size_m * -0.5);
        if overlap.min_element() <= 0.0 {
            return self.blank;
        }
        let pixels = DVec2::new(self.planes[0].width as f64, self.planes[0].height as f64);
        let position = (offset / self.size_m + 0.5) * pixels;
        let pixels_across = (footprint_m * (pixels / self.size_m).max_element()) as u32;
        let level = (pixels_across.max(1).ilog2() as usize).min(self.planes.len() - 1);
        let value = self.planes[level].bilinear(position / f64::from(1u32 << level));
        let covered = (overlap / footprint_m).element_product() as f32;
        self.blank + (value - self.blank) * covered
    }

    /// The ground that it covers.
    pub fn bounds(&self) -> Rect {
        Rect::around([-0.5, 0.5].map(|side| self.center_m + self.size_m * side))
    }

    /// The shorter side of a pixel.
    pub fn pixel_m(&self) -> f64 {
        let Plane { width, height, .. } = self.planes[0];
        (self.size_m / DVec2::new(width as f64, height as f64)).min_element()
    }

    pub fn center_m(&self) -> DVec2 {
        self.center_m
    }
}

/// The channel that the scene picks from an image, and the number that is then taken from that.
type Reading = (ImageChannel, Channel);

/// The images that a world has decoded.
#[derive(Default)]
pub struct Images(HashMap<(FileStamp, Reading), Arc<[Plane]>>);

impl Images {
    /// Whether none has changed on disk.
    pub fn are_fresh(&self) -> bool {
        self.0.keys().all(|(stamp, _)| stamp.is_fresh())
    }
}

/// Opens images, decoding only those that an earlier world did not.
pub struct MapReader<'a> {
    pub earlier: &'a Images,
    pub opened: Images,
    /// An image covers this unless the scene says otherwise.
    pub height_file: Option<&'a HeightFile>,
    /// The ground under the pixels that differ from the earlier world's.
    pub repainted: Rect,
}

impl MapReader<'_> {
    pub fn open(&mut self, image: &MapImage, channel: Channel) -> Result<Map, Error> {
        let blank = channel.blank();
        let key = (FileStamp::of(&image.file), (image.channel, channel));
        let planes = match self.opened.0.get(&key).or(self.earlier.0.get(&key)) {
            Some(planes) => planes.clone(),
            None => decode(&image.file, image.channel, &key.1.1)?,
        };
        let pixels = DVec2::new(planes[0].width as f64, planes[0].height as f64);
        let size_m = ground_covered_m(image, pixels.as_uvec2(), self.height_file);
        let center_m = DVec2::from(image.center);
        if !self.earlier.0.contains_key(&key) {
            let mut versions = self.earlier.0.iter();
            let version = versions
                .find(|((stamp, channel), _)| (stamp.path(), channel) == (key.0.path(), &key.1));
            let changes = version.and_then(|(_, earlier)| planes[0].changes_from(&earlier[0]));
            // A pixel's value reaches half way into the next.
            let Rect { min, max } = changes.unwrap_or(Rect::EVERYWHERE).grown(2.0);
            let [min, max] = [min, max].map(|pixel| (pixel / pixels - 0.5) * size_m + center_m);
            self.repainted = self.repainted.union(Rect { min, max });
        }
        self.opened.0.insert(key, planes.clone());
        Ok(Map {
            planes,
            center_m,
            size_m,
            blank,
        })
    }

    pub fn open_optional(
        &mut self,
        image: &Option<MapImage>,
        channel: Channel,
    ) -> Result<Option<Map>, Error> {
        image
            .as_ref()
            .map(|image| self.open(image, channel))
            .transpose()
    }
}

/// The ground from edge to edge of an image of so many `pixels`.
pub fn ground_covered_m(image: &MapImage, pixels: UVec2, file: Option<&HeightFile>) -> DVec2 {
    let count = pixels.as_dvec2();
    match (image.size, file) {
        (Some(size_m), _) => size_m.into(),
        // Each pixel is centred on its sample, so the image reaches half a cell beyond the file.
        (None, Some(file)) if file.samples() == pixels => file.extent_m() * count / (count - 1.0),
        (None, Some(file)) => file.extent_m(),
        (None, None) => count,
    }
}

type Pixels = ImageBuffer<Rgba<u16>, Vec<u16>>;

/// Reads an image. One channel that is picked from it becomes opaque grey.
pub fn read_pixels(path: &Path, pick: ImageChannel) -> Result<Pixels, Error> {
    let mut image = read_image(path)?.into_rgba16();
    let index = match pick {
        ImageChannel::Grey => return Ok(image),
        ImageChannel::Red => 0,
        ImageChannel::Green => 1,
        ImageChannel::Blue => 2,
        ImageChannel::Alpha => 3,
    };
    for Rgba(pixel) in image.pixels_mut() {
        *pixel = [pixel[index], pixel[index], pixel[index], u16::MAX];
    }
    Ok(image)
}

/// Whether the channels of a pixel differ by more than lossy compression would make them.
fn is_colored(&Rgba([red, green, blue, _]): &Rgba<u16>) -> bool {
    red.abs_diff(green).max(red.abs_diff(blue)) > u16::MAX / 4
}

fn decode(path: &Path, pick: ImageChannel, channel: &Channel) -> Result<Arc<[Plane]>, Error> {
    let image = read_pixels(path, pick)?;
    let takes_grey = matches!(channel, Channel::Mask | Channel::Factor | Channel::Gain);
    if takes_grey && image.pixels().any(is_colored) {
        log::info!(
            "{} is in colour, and is read as grey; if it is a splat map, pick a weight with `channel`",
            path.display()
        );
    }
    let scale = f32::from(u16::MAX);
    let value = |pixel: &Rgba<u16>| {
        (channel.read(Vec4::from(pixel.0.map(f32::from)) / scale) * scale + 0.5) as u16
    };
    let full = Plane {
        width: image.width() as usize,
        height: image.height() as usize,
        texels: image.pixels().map(value).collect(),
    };
    let mean = |four: [u16; 4]| (four.map(f32::from).iter().sum::<f32>() * 0.25 + 0.5) as u16;
    Ok(full.chain(mean).collect())
}
