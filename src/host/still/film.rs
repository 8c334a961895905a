//! A still as it is put together in memory, and its file.

use std::io;
use std::path::Path;

use exr::prelude::{
    AnyChannel, AnyChannels, AttributeValue, Encoding, FlatSamples, Image, Layer, LayerAttributes,
    WritableImage,
};
use glam::{DVec3, Mat4, UVec2, Vec3};
use half::f16;

use super::tiles::Piece;
use super::{Pass, Still};
use crate::Camera;
use crate::file::{WriteError, write_with};
use crate::gpu::shaders::ExportedPixel;
use crate::host::picture::save_png;
use crate::host::{Picture, Radiance};
use crate::render::Error;
use crate::scene::Color;

/// A finished [`Still`].
pub struct Film {
    size: UVec2,
    camera: Camera,
    /// Of a picture: sRGB, with straight alpha if it has any.
    bytes: Vec<u8>,
    /// Of linear light: R, G, B, any A, and those of the passes.
    channels: Vec<(&'static str, FlatSamples)>,
}

fn channel_names(still: &Still) -> Vec<&'static str> {
    let all: [(bool, &[&str]); 7] = [
        (true, &["R", "G", "B"]),
        (still.is_transparent, &["A"]),
        (still.passes.contains(&Pass::Depth), &["Z"]),
        (
            still.passes.contains(&Pass::Normal),
            &["normal.X", "normal.Y", "normal.Z"],
        ),
        (
            still.passes.contains(&Pass::Albedo),
            &["albedo.R", "albedo.G", "albedo.B"],
        ),
        (
            still.passes.contains(&Pass::Motion),
            &["motion.X", "motion.Y"],
        ),
        (still.passes.contains(&Pass::Id), &["id"]),
    ];
    all.into_iter()
        .filter(|it| it.0)
        .flat_map(|it| it.1.iter().copied())
        .collect()
}

fn zeros<T: Clone + Default>(count: usize) -> Result<Vec<T>, Error> {
    let mut zeros = Vec::new();
    (zeros.try_reserve_exact(count)).map_err(|_| {
        Error::Invalid("there is not the memory for that still; make it smaller".into())
    })?;
    zeros.resize(count, T::default());
    Ok(zeros)
}

fn store(samples: &mut FlatSamples, index: usize, value: f32) {
    match samples {
        FlatSamples::F16(halves) => halves[index] = f16::from_f32(value),
        FlatSamples::F32(floats) => floats[index] = value,
        FlatSamples::U32(numbers) => numbers[index] = value as u32,
    }
}

impl Film {
    pub(super) fn pixel_bytes(still: &Still) -> u64 {
        let bytes = |name: &&str| {
            if !still.is_linear {
                1
            } else if *name == "Z" {
                4
            } else {
                2
            }
        };
        channel_names(still).iter().map(bytes).sum()
    }

    pub(super) fn new(still: &Still, camera: Camera) -> Result<Self, Error> {
        let (count, names) = (still.size.element_product() as usize, channel_names(still));
        // Ids are small whole numbers, which halves hold, and more compositors read than integers.
        let channel = |&name: &&'static str| {
            Ok((
                name,
                if name == "Z" {
                    FlatSamples::F32(zeros(count)?)
                } else {
                    FlatSamples::F16(zeros(count)?)
                },
            ))
        };
        Ok(Self {
            size: still.size,
            camera,
            bytes: zeros(if still.is_linear {
                0
            } else {
                count * names.len()
            })?,
            channels: names
                .iter()
                .filter(|_| still.is_linear)
                .map(channel)
                .collect::<Result<_, Error>>()?,
        })
    }

    /// The indices of a piece's pixels: in a frame of that width, and here.
    fn indices<'a>(
        &self,
        piece: &'a Piece,
        frame_width: u32,
    ) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        let width = self.size.x;
        piece.pixels().map(move |(own, whole)| {
            (
                (own.y * frame_width + own.x) as usize,
                (whole.y * width + whole.x) as usize,
            )
        })
    }

    fn stride(&self) -> usize {
        self.bytes.len() / self.size.element_product() as usize
    }

    pub(super) fn lay_picture(&mut self, piece: &Piece, picture: &Picture) {
        let stride = self.stride();
        for (from, to) in self.indices(piece, picture.size.x) {
            self.bytes[to * stride..][..3].copy_from_slice(&picture.pixels[from]);
        }
    }

    pub(super) fn lay_light(&mut self, piece: &Piece, light: &Radiance) {
        for (from, to) in self.indices(piece, light.size.x) {
            (self.channels.iter_mut().zip(light.pixels[from]))
                .for_each(|((_, samples), value)| store(samples, to, value));
        }
    }

    /// Follows the colour, which has been drawn over black.
    pub(super) fn lay_alpha(
        &mut self,
        piece: &Piece,
        frame_width: u32,
        alpha: impl Fn(usize) -> f32,
    ) {
        for (from, to) in self.indices(piece, frame_width) {
            let alpha = alpha(from);
            match self.bytes.as_chunks_mut::<4>().0.get_mut(to) {
                None => store(&mut self.channels[3].1, to, alpha),
                Some([color @ .., byte]) => {
                    *byte = (255.0 * alpha).round() as u8;
                    *color = match *byte {
                        0 => [0; 3],
                        255 => *color,
                        _ => Color::from_linear(Color(*color).linear() / alpha).0,
                    };
                }
            }
        }
    }

    pub(super) fn lay_passes(&mut self, at: UVec2, pixel: &ExportedPixel) {
        for (name, samples) in &mut self.channels {
            let value = match name.as_bytes() {
                b"Z" => pixel.depth_m,
                b"id" => pixel.id as f32,
                [b'n', .., axis] => pixel.normal[usize::from(axis - b'X')],
                [b'm', .., axis] => pixel.motion[usize::from(axis - b'X')],
                b"albedo.R" => pixel.albedo.x,
                b"albedo.G" => pixel.albedo.y,
                b"albedo.B" => pixel.albedo.z,
                _ => continue,
            };
            store(samples, (at.y * self.size.x + at.x) as usize, value);
        }
    }

    /// Writes an OpenEXR file if it is linear, and otherwise a PNG. A file already there is replaced only once the new
    /// one is whole.
    pub fn save(self, path: impl AsRef<Path>) -> Result<(), WriteError> {
        if self.channels.is_empty() {
            let color = if self.stride() == 4 {
                png::ColorType::Rgba
            } else {
                png::ColorType::Rgb
            };
            return save_png(path.as_ref(), self.size, color, &self.bytes);
        }
        let attributes = self.attributes();
        let channels = AnyChannels::sort(
            self.channels
                .into_iter()
                .map(|(name, samples)| AnyChannel::new(name, samples))
                .collect(),
        );
        let layer = Layer::new(
            (self.size.x as usize, self.size.y as usize),
            attributes,
            Encoding::SMALL_LOSSLESS,
            channels,
        );
        write_with(path, |file| {
            Image::from_layer(layer)
                .write()
                .to_buffered(file)
                .map_err(io::Error::other)
        })
    }

    /// OpenEXR's camera looks along +Z, and its device coordinates run from 0 at the top left to 1. Its matrices take
    /// row vectors, and so lie in memory as ours do.
    fn attributes(&self) -> LayerAttributes {
        let Camera {
            position,
            orientation,
            fov_deg,
            ..
        } = self.camera;
        let view_from_world =
            Mat4::from_rotation_translation(orientation, position.as_vec3()).inverse();
        let clip_from_world = self
            .camera
            .clip_from_local(DVec3::ZERO, self.size.x as f32 / self.size.y as f32);
        let device_from_clip = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0))
            * Mat4::from_scale(Vec3::new(0.5, 0.5, 1.0));
        LayerAttributes {
            world_to_camera: Some(
                (Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * view_from_world).to_cols_array(),
            ),
            world_to_normalized_device: Some((device_from_clip * clip_from_world).to_cols_array()),
            vertical_field_of_view: Some(fov_deg),
            other: [(
                "cameraPosition".into(),
                AttributeValue::FloatVec3(position.as_vec3().into()),
            )]
            .into(),
            ..LayerAttributes::default()
        }
    }
}
