//! What a host asks of a frame that is a part of a still.

use glam::{UVec2, Vec2};

use crate::Camera;
use crate::world::Air;

/// What is drawn where there is no sky, if the sky is to be black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matte {
    Color,
    Alpha,
}

/// The frame's place in a larger picture, which the view's camera takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    pub whole_px: UVec2,
    pub corner_px: UVec2,
}

impl Tile {
    /// The camera that sees just this tile.
    pub fn narrow(self, mut camera: Camera, size: UVec2) -> Camera {
        let (whole, size) = (self.whole_px.as_vec2(), size.as_vec2());
        let (zoom, stretch) = (
            whole.y / size.y,
            camera.aspect.map_or(1.0, |it| it * whole.y / whole.x),
        );
        let offset =
            (2.0 * self.corner_px.as_vec2() + size - whole) * Vec2::new(stretch, -1.0) / size.y;
        camera.shift = camera.shift * zoom + offset;
        camera.aspect = Some(stretch * size.x / size.y);
        camera.fov_deg = 2.0
            * ((0.5 * camera.fov_deg).to_radians().tan() / zoom)
                .atan()
                .to_degrees();
        camera.orthographic_m = camera.orthographic_m.map(|it| it / zoom);
        camera
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Still {
    /// Whether the scene's `render.scale` is set aside.
    pub is_full_size: bool,
    pub tile: Option<Tile>,
    pub matte: Option<Matte>,
    /// Whether each pixel is sampled at its centre.
    pub is_centred: bool,
    /// For a frame that starts afresh: its air, and where the camera was a moment before.
    pub lead_in: Option<(Air, Camera)>,
}
