//! What the engine draws: some low hills, a red cube and daylight.

use glam::{Mat4, Quat, UVec2, Vec2, Vec3};

/// The near plane's distance.
pub const NEAR_M: f32 = 0.2;
/// The far plane's distance.
pub const FAR_M: f32 = 4000.0;
/// The cube's side.
const CUBE_M: f32 = 1.2;
/// A unit vector.
pub const TO_SUN: Vec3 = Vec3::new(-0.8, 0.48, 0.36);
/// Pre-exposed, as the colour buffer is.
pub const SUN_IRRADIANCE: Vec3 = Vec3::new(6.5, 5.7, 4.6);
/// On level ground.
pub const SKY_IRRADIANCE: Vec3 = Vec3::new(0.7, 1.0, 1.5);

/// The ground's height in metres.
pub fn ground_height(x: f32, z: f32) -> f32 {
    1.5 * (x / 31.0).sin() * (z / 43.0).sin() + 14.0 * (1.0 - (x / 190.0).cos() * (z / 130.0).cos())
}

/// The cube stands on the ground.
pub fn cube_center() -> Vec3 {
    Vec3::new(0.0, ground_height(0.0, 0.0) + 0.5 * CUBE_M, 0.0)
}

/// The engine's camera.
#[derive(Clone, Copy)]
pub struct Eye {
    /// In metres, with Y up.
    pub position: Vec3,
    /// Unturned, it looks along -Z.
    pub orientation: Quat,
    /// Vertical.
    pub fov_deg: f32,
    /// The height of its view, if it is orthographic.
    pub orthographic_m: Option<f32>,
    /// Where each pixel is sampled, from its centre: right and down.
    pub jitter_px: Vec2,
    /// Whether depth is 1 at the near plane.
    pub is_reversed: bool,
}

impl Eye {
    /// Looks at the cube.
    pub fn jittered(jitter_px: Vec2) -> Self {
        Self {
            position: Vec3::new(1.9, 1.9, 3.4),
            orientation: Quat::from_rotation_y(0.42) * Quat::from_rotation_x(-0.24),
            fov_deg: 50.0,
            orthographic_m: None,
            jitter_px,
            is_reversed: false,
        }
    }

    /// Into Vulkan's clip space, where Y is down.
    pub fn clip_from_world(&self, size: UVec2) -> Mat4 {
        let size = size.as_vec2();
        let [depth_0, depth_1] = if self.is_reversed {
            [FAR_M, NEAR_M]
        } else {
            [NEAR_M, FAR_M]
        };
        let projection = match self.orthographic_m.map(|it| 0.5 * it * size / size.y) {
            Some(Vec2 { x, y }) => Mat4::orthographic_rh(-x, x, -y, y, depth_0, depth_1),
            None => {
                Mat4::perspective_rh(self.fov_deg.to_radians(), size.x / size.y, depth_0, depth_1)
            }
        };
        Mat4::from_translation((-2.0 * self.jitter_px / size).extend(0.0))
            * Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0))
            * projection
            * Mat4::from_rotation_translation(self.orientation, self.position).inverse()
    }
}

/// Position, normal and albedo.
pub type Vertex = [Vec3; 3];

/// A triangle list of the ground and the cube.
pub fn vertices() -> Vec<Vertex> {
    const QUAD: [[f32; 2]; 6] = [
        [0.0, 0.0],
        [1.0, 0.0],
        [1.0, 1.0],
        [0.0, 0.0],
        [1.0, 1.0],
        [0.0, 1.0],
    ];
    const CELLS: u32 = 128;
    const REACH_M: f32 = 1200.0;
    const SOIL: Vec3 = Vec3::new(0.16, 0.11, 0.06);
    const RED: Vec3 = Vec3::new(0.5, 0.02, 0.02);

    // Cells widen with distance.
    let along = |cell: f32| REACH_M * (2.0 * cell / CELLS as f32 - 1.0).powi(3);
    let point = |x: f32, z: f32| Vec3::new(x, ground_height(x, z), z);
    let ground = (0..CELLS * CELLS).flat_map(|cell| {
        QUAD.map(|[u, v]| {
            let (x, z) = (
                along((cell % CELLS) as f32 + u),
                along((cell / CELLS) as f32 + v),
            );
            let here = point(x, z);
            let normal = (point(x, z + 1.0) - here).cross(point(x + 1.0, z) - here);
            [here, normal.normalize(), SOIL]
        })
    });
    let cube = (0..6).flat_map(|face| {
        let [normal, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
        let normal = if face < 3 { normal } else { -normal };
        QUAD.map(|[u, v]| {
            let corner = 0.5 * normal + across * (u - 0.5) + up * (v - 0.5);
            [cube_center() + corner * CUBE_M, normal, RED]
        })
    });
    ground.chain(cube).collect()
}
