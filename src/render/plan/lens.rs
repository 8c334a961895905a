//! The camera's part of a frame's plan.

use bytemuck::Zeroable;
use glam::{IVec2, IVec3, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Instant, Plan};
use crate::Camera;
use crate::gpu::shaders::Frame;
use crate::math::frustum::Frustum;
use crate::render::View;

/// The view that culling and detail follow, in local space.
pub struct Lens {
    pub origin: IVec3,
    pub eye: Vec3,
    pub eye_height_m: f32,
    pub frustum: Frustum,
}

impl Lens {
    /// The local box over a square of the world, between two heights above sea level.
    pub fn local_box(&self, corner_m: IVec2, size_m: i32, low_m: f32, high_m: f32) -> [Vec3; 2] {
        let min = (corner_m - self.origin.xz()).as_vec2();
        let max = min + size_m as f32;
        let base_m = self.origin.y as f32;
        [
            Vec3::new(min.x, low_m - base_m, min.y),
            Vec3::new(max.x, high_m - base_m, max.y),
        ]
    }
}

impl Plan {
    /// Starts the frame afresh from its camera.
    pub(super) fn set_view(
        &mut self,
        view: &View,
        now: &Instant,
        before: &Instant,
        size: UVec2,
    ) -> Lens {
        let origin = now.lod_camera.position.floor();
        let local = |camera: &Camera| (camera.position - origin).as_vec3();
        let aspect = size.x as f32 / size.y as f32;
        let focal_px = 0.5 * size.y as f32 / (0.5 * now.camera.fov_deg.to_radians()).tan();
        let ray_right = now.camera.orientation * Vec3::X / focal_px;
        let ray_down = now.camera.orientation * Vec3::NEG_Y / focal_px;

        // The jittered samples reach half a pixel past the picture's edge.
        let mut widened = now.lod_camera;
        widened.fov_deg *= 1.0 + 2.0 / size.min_element().max(100) as f32;
        let lens = Lens {
            origin: origin.as_ivec3(),
            eye: local(&now.lod_camera),
            eye_height_m: self.ground.eye_height_m(),
            frustum: match view.skip_culling {
                true => Frustum::everything(),
                false => Frustum::new(widened.clip_from_local(origin, aspect)),
            },
        };
        self.frame = Frame {
            clip_from_local: now.camera.clip_from_local(origin, aspect),
            previous_clip_from_local: before.camera.clip_from_local(origin, aspect),
            origin: lens.origin,
            eye: local(&now.camera),
            near_m: Camera::NEAR_M,
            focal_px,
            ray_corner: now.camera.forward()
                - 0.5 * (ray_right * size.x as f32 + ray_down * size.y as f32),
            ray_right,
            ray_down,
            size_px: size,
            cull_planes: lens.frustum.planes(),
            lod_eye: lens.eye,
            eye_height_m: lens.eye_height_m,
            previous_lod_eye: local(&before.lod_camera),
            ..Frame::zeroed()
        };
        lens
    }

    /// Moves the frame's samples to their `index`th place within each pixel.
    pub fn jitter(&mut self, index: u32) {
        let frame = &mut self.frame;
        frame.sample_index = index;
        frame.jitter_px = self
            .embedding
            .fixed_jitter_px()
            .unwrap_or_else(|| halton_jitter_px(index));
        frame.ray_corner +=
            frame.ray_right * frame.jitter_px.x + frame.ray_down * frame.jitter_px.y;
        let shift = (-2.0 * frame.jitter_px / frame.size_px.as_vec2()).extend(0.0);
        frame.clip_from_local = glam::Mat4::from_translation(shift) * frame.clip_from_local;
    }
}

/// The renderer's own jitter for a frame, from the Halton sequence in bases 2 and 3. An engine with
/// none of its own can draw with this, and pass it as [`Embedding::jitter_px`](crate::render::Embedding::jitter_px).
pub fn halton_jitter_px(frame: u32) -> Vec2 {
    let halton = |base: u32| {
        let digits = std::iter::successors(Some(frame % 1024 + 1), |rest| Some(rest / base))
            .take_while(|&rest| rest > 0);
        (1..)
            .zip(digits)
            .map(|(place, rest)| (rest % base) as f32 / (base as f32).powi(place))
            .sum::<f32>()
    };
    Vec2::new(halton(2), halton(3)) - 0.5
}
