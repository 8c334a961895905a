//! The eye, and the compass convention that it shares with the sun and the wind.

use glam::{DVec3, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};

/// The unit vector along X and Z for a bearing in degrees clockwise from north.
pub fn heading(bearing_deg: f32) -> Vec2 {
    let (sin, cos) = bearing_deg.to_radians().sin_cos();
    Vec2::new(sin, -cos)
}

/// The unit vector for a bearing and an angle above the horizon, both in degrees.
pub fn direction(bearing_deg: f32, elevation_deg: f32) -> Vec3 {
    let (sin, cos) = elevation_deg.to_radians().sin_cos();
    let level = heading(bearing_deg) * cos;
    Vec3::new(level.x, sin, level.y)
}

/// A perspective or an orthographic camera. X is east, Y is up and Z is south.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The eye's place in the world, in metres.
    pub position: DVec3,
    /// Turns view space (right +X, up +Y, forward -Z) into world space.
    pub orientation: Quat,
    /// Vertical field of view in degrees.
    pub fov_deg: f32,
    /// How far the picture's centre lies right of and above the line of sight, in halves of its height.
    pub shift: Vec2,
    /// The view's width over its height, if that is not the picture's.
    pub aspect: Option<f32>,
    /// Makes it orthographic, with a view this many metres high. `fov_deg` is then ignored, and nothing
    /// is drawn past [`Self::ORTHOGRAPHIC_RANGE_M`].
    pub orthographic_m: Option<f32>,
    /// How far behind its position an orthographic view starts.
    pub(crate) setback_m: f32,
}

impl Camera {
    /// Distance to the near plane in metres. Depth is `NEAR_M / distance`, with no far plane.
    pub const NEAR_M: f32 = 0.05;
    /// The depth of an orthographic view, in metres.
    pub const ORTHOGRAPHIC_RANGE_M: f32 = 8192.0;

    /// A level camera with a 60 degree field of view, turned to a bearing (clockwise from north)
    /// and a pitch (above the horizon).
    pub fn new(position: DVec3, bearing_deg: f32, pitch_deg: f32) -> Self {
        let orientation = Quat::from_rotation_y(-bearing_deg.to_radians())
            * Quat::from_rotation_x(pitch_deg.to_radians());
        Self::turned(position, orientation, 60.0)
    }

    /// A camera with any orientation, and a vertical field of view in degrees.
    pub fn turned(position: DVec3, orientation: Quat, fov_deg: f32) -> Self {
        Self {
            position,
            orientation,
            fov_deg,
            shift: Vec2::ZERO,
            aspect: None,
            orthographic_m: None,
            setback_m: 0.0,
        }
    }

    /// An off-centre camera, such as one eye of a headset. `low` and `high` are the corners of its
    /// view, right and up, at 1 m along the line of sight.
    pub fn off_center(position: DVec3, orientation: Quat, low: Vec2, high: Vec2) -> Self {
        let half = 0.5 * (high - low);
        Self {
            shift: low.midpoint(high) / half.y,
            aspect: Some(half.x / half.y),
            ..Self::turned(position, orientation, 2.0 * half.y.atan().to_degrees())
        }
    }

    /// An orthographic camera whose view is `height_m` high.
    pub fn orthographic(position: DVec3, orientation: Quat, height_m: f32) -> Self {
        Self {
            orthographic_m: Some(height_m),
            ..Self::turned(position, orientation, 60.0)
        }
    }

    /// For an orthographic camera, the depth at which a perspective of `fov_deg` has its scale.
    pub(crate) fn matching_depth_m(&self) -> Option<f32> {
        Some(0.5 * self.orthographic_m? / (0.5 * self.fov_deg.to_radians()).tan())
    }

    /// The unit vector along the line of sight.
    pub fn forward(&self) -> Vec3 {
        self.orientation * Vec3::NEG_Z
    }

    /// Projects points given relative to `origin` into Vulkan's clip space, with reversed depth.
    /// An orthographic one has a linear depth, and its [`Self::matching_depth_m`] for W.
    pub(crate) fn clip_from_local(&self, origin: DVec3, aspect: f32) -> Mat4 {
        let flip_y = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0));
        let aspect = self.aspect.unwrap_or(aspect);
        let mut clip_from_view =
            Mat4::perspective_infinite_reverse_rh(self.fov_deg.to_radians(), aspect, Self::NEAR_M);
        if let Some(depth_m) = self.matching_depth_m() {
            clip_from_view.z_axis = Vec4::Z * depth_m / Self::ORTHOGRAPHIC_RANGE_M;
            clip_from_view.w_axis = Vec4::new(
                0.0,
                0.0,
                1.0 - self.setback_m / Self::ORTHOGRAPHIC_RANGE_M,
                1.0,
            ) * depth_m;
        }
        let shift = Mat4::from_translation(-(self.shift / Vec2::new(aspect, 1.0)).extend(0.0));
        let view_from_local = Mat4::from_mat3(Mat3::from_quat(self.orientation).transpose())
            * Mat4::from_translation((origin - self.position).as_vec3());
        flip_y * shift * clip_from_view * view_from_local
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bearings_turn_clockwise_from_north() {
        for (bearing, expected) in [(0.0, Vec3::NEG_Z), (90.0, Vec3::X), (180.0, Vec3::Z)] {
            let camera = Camera::new(DVec3::ZERO, bearing, 0.0);
            assert!(camera.forward().abs_diff_eq(expected, 1e-6));
            assert!(direction(bearing, 0.0).abs_diff_eq(expected, 1e-6));
        }
    }

    #[test]
    fn depth_is_reversed_and_up_is_the_top_row() {
        let clip_from_local = Camera::new(DVec3::ZERO, 0.0, 0.0).clip_from_local(DVec3::ZERO, 1.0);
        let point = clip_from_local.project_point3(Vec3::new(0.0, 1.0, -10.0));
        assert!(point.y < 0.0);
        assert!((point.z - Camera::NEAR_M / 10.0).abs() < 1e-8);
    }
}
