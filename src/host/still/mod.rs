//! Stills with passes, a transparent sky, or more pixels than a frame can have.

mod film;
mod tiles;

use glam::{UVec2, Vec2};

pub use self::film::Film;
use self::tiles::{Piece, pieces};
use super::Offscreen;
use crate::gpu::shaders::MATTE_WHITE;
use crate::render::{Error, Matte, PixelExport, View};
use crate::world::Moment;

/// A layer of a linear still besides its colour. It is that of the surface at each pixel's centre, with no
/// anti-aliasing. `docs/shots.md` names the channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Metres along the camera's axis.
    Depth,
    /// In world space, on the side that faces the eye.
    Normal,
    /// Linear.
    Albedo,
    /// Pixels right and down, to where the surface was [`Still::step_s`] ago.
    Motion,
    /// The kind of surface, or the species.
    Id,
}

/// What [`Offscreen::still`] is to draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Still {
    /// In pixels, up to [`Self::MAX_SIDE`] a side.
    pub size: UVec2,
    /// How many jittered samples are averaged.
    pub samples: u32,
    /// Whether it is linear light for an EXR, and not a picture for a PNG.
    pub is_linear: bool,
    /// Whether the sky is left out, and there is alpha.
    pub is_transparent: bool,
    /// Only a linear still has any.
    pub passes: Vec<Pass>,
    /// The seconds that [`Pass::Motion`] spans. By default 1/60.
    pub step_s: f64,
    /// The greatest side of a tile, from 64. By default a still of up to 3840x2160 pixels is one, and a larger one has tiles of 2048.
    pub tile_px: Option<u32>,
}

impl Still {
    /// The most pixels along a side.
    pub const MAX_SIDE: u32 = 16_384;
    const MAX_BYTES: u64 = 4 << 30;

    /// An opaque picture.
    pub fn new(size: UVec2, samples: u32) -> Self {
        Self {
            size,
            samples,
            is_linear: false,
            is_transparent: false,
            passes: Vec::new(),
            step_s: Moment::LEAD_S,
            tile_px: None,
        }
    }

    /// Refuses one that cannot be drawn.
    pub fn check(&self) -> Result<(), Error> {
        let bytes = self
            .size
            .as_u64vec2()
            .element_product()
            .saturating_mul(Film::pixel_bytes(self));
        let problem = if self.size.min_element() == 0 || self.size.max_element() > Self::MAX_SIDE {
            format!(
                "cannot draw {}x{} pixels; choose a size from 1x1 to {2}x{2}",
                self.size.x,
                self.size.y,
                Self::MAX_SIDE
            )
        } else if bytes > Self::MAX_BYTES {
            format!(
                "that still takes {} MiB of memory, and the limit is {}; make it smaller, or write its passes apart",
                bytes >> 20,
                Self::MAX_BYTES >> 20
            )
        } else if self.samples == 0 || self.tile_px.is_some_and(|it| it < 64) {
            "the still is not valid; give at least one sample, and tiles of at least 64 pixels"
                .into()
        } else if !self.is_linear && !self.passes.is_empty() {
            "only an EXR holds passes; end the file's name in .exr".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// The size of the frames that it is drawn in.
    pub fn frame_size(&self) -> UVec2 {
        let is_small = self.size.as_u64vec2().element_product() <= 3840 * 2160
            && self.size.max_element() <= 4096;
        let side = self
            .tile_px
            .unwrap_or(if is_small { u32::MAX } else { 2048 });
        self.size.min(UVec2::splat(side))
    }
}

impl Offscreen {
    /// Draws one instant, which owes nothing to earlier frames, and leaves the renderer at [`Still::frame_size`].
    /// `progress` is told the share done.
    pub fn still(
        &mut self,
        view: &View,
        still: &Still,
        progress: &dyn Fn(f32),
    ) -> Result<Film, Error> {
        still.check()?;
        let mut film = Film::new(still, view.camera)?;
        self.renderer_mut().resize(still.frame_size())?;
        let scene = self.renderer().world().scene();
        let pieces = pieces(
            still,
            scene.camera.focus.is_some() || scene.camera.shutter > 0.0,
        );
        let takes_from_around =
            scene.render.bloom.max(scene.render.local_exposure) > 0.0 && !still.is_linear;
        let views = pieces.iter().map(|piece| {
            let mut view = view.clone();
            (view.wait_for_ground, view.still.tile) = (true, piece.tile);
            view.still.matte = still.is_transparent.then_some(Matte::Color);
            view
        });
        // A tile's bloom and exposure depend on those round it, so all are drawn once beforehand.
        if takes_from_around && pieces.len() > 1 {
            views.clone().try_for_each(|view| self.expose(view, 1))?;
        }
        for (index, (mut view, piece)) in views.zip(&pieces).enumerate() {
            self.expose(view.clone(), still.samples)?;
            match still.is_linear {
                true => film.lay_light(piece, &self.radiance()?),
                false => film.lay_picture(piece, &self.picture()?),
            }
            if !still.passes.is_empty() {
                view.still.is_centred = true;
                self.expose(view.clone(), 1)?;
                self.read_passes(piece, (still.step_s / Moment::LEAD_S) as f32, &mut film)?;
            }
            progress(
                (index + 1) as f32
                    / pieces.len() as f32
                    / if still.is_transparent { 2.0 } else { 1.0 },
            );
        }
        for (index, piece) in pieces.iter().enumerate().filter(|_| still.is_transparent) {
            let mut view = view.clone();
            (view.wait_for_ground, view.still.tile, view.still.matte) =
                (true, piece.tile, Some(Matte::Alpha));
            self.expose(view, still.samples)?;
            let white = self.radiance()?;
            film.lay_alpha(piece, white.size.x, |index| {
                (white.pixels[index][1] / MATTE_WHITE).min(1.0)
            });
            progress(0.5 + 0.5 * (index + 1) as f32 / pieces.len() as f32);
        }
        Ok(film)
    }

    fn expose(&mut self, mut view: View, samples: u32) -> Result<(), Error> {
        (0..samples).try_for_each(|sample| {
            (view.is_cut, view.still.is_full_size) = (sample == 0, true);
            self.draw(&view)
        })
    }

    fn read_passes(&mut self, piece: &Piece, steps: f32, film: &mut Film) -> Result<(), Error> {
        let export = PixelExport::new(&self.frames.gpu.device, self.renderer().size())?;
        let mut band = None;
        for (own, whole) in piece.pixels() {
            let first_row = own.y - own.y % PixelExport::ROWS;
            if band.replace(first_row) != Some(first_row) {
                (self.frames).run_now(|commands, renderer| {
                    export.record(commands, renderer.shaded(), first_row)
                })?;
            }
            let mut pixel = export.get(own);
            pixel.motion *= Vec2::splat(steps);
            film.lay_passes(whole, &pixel);
        }
        Ok(())
    }
}
