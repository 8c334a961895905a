//! The view that culling follows, and the jitter of the picture's samples.

use glam::{IVec2, IVec3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use crate::Camera;
use crate::math::frustum::Frustum;

/// The view that culling and detail follow, in local space.
pub struct Lens {
    pub origin: IVec3,
    pub eye: Vec3,
    pub eye_height_m: f32,
    pub frustum: Frustum,
}

impl Lens {
    pub fn new(camera: &Camera, eye_height_m: f32, size: UVec2, skips_culling: bool) -> Self {
        let origin = camera.position.floor();
        // The jittered samples reach half a pixel past the picture's edge.
        let narrowed = 1.0 / (1.0 + 3.0 / size.min_element().max(100) as f32);
        let widening = Mat4::from_scale(Vec3::new(narrowed, narrowed, 1.0));
        let aspect = size.x as f32 / size.y as f32;
        Self {
            origin: origin.as_ivec3(),
            eye: (camera.position - origin).as_vec3(),
            eye_height_m,
            frustum: match skips_culling {
                true => Frustum::everything(),
                false => Frustum::new(widening * camera.clip_from_local(origin, aspect)),
            },
        }
    }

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
