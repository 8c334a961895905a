//! What each quality preset means.

use crate::scene::Quality;

pub struct Preset {
    /// Multiplies density. Blades widen to make up for it.
    pub density: f32,
    /// Multiplies `grass.full_density_distance`.
    pub full_density: f32,
    /// Multiplies `grass.distance`.
    pub distance: f32,
    /// Blades shorter than this on the screen have 7 vertices.
    pub curve_px: f32,
    /// The most blades that a ring slot may hold.
    pub max_blades: u32,
    /// The narrowest that a part of a plant is drawn. Narrower ones are thinned and widened.
    pub least_width_px: f32,
    /// The far field starts to take over from plants where they are this high on the screen.
    pub thinning_px: f32,
    /// The most parts of plants that a ring slot may hold.
    pub max_organs: u32,
    /// The side of each of the plants' shadow maps, as a multiple of the picture's mean side. Their
    /// leaf grids follow it.
    pub plant_shadow_scale: f32,
    /// The most steps of a ray through the clouds.
    pub cloud_steps: u32,
    /// The size at which clouds are marched, as a share of the picture's.
    pub cloud_scale: f32,
    pub contact_shadow_steps: u32,
    pub mist_steps: u32,
    /// Stand-in leaves in the far field. Even, so that they face the sun and away from it alike.
    pub canopy_facings: u32,
    /// The canopy field, sun flecks, crags, broad textures, outlines and bloom.
    pub has_fine_detail: bool,
    /// The side of each shadow cascade of the meshes, in texels.
    pub shadow_map_side: u32,
    /// The error that a model's level of detail may show.
    pub mesh_error_px: f32,
}

const HIGH: Preset = Preset {
    density: 1.0,
    full_density: 1.0,
    distance: 1.0,
    curve_px: 36.0,
    max_blades: 24 << 20,
    least_width_px: 1.0,
    thinning_px: 8.0,
    max_organs: 16 << 20,
    plant_shadow_scale: 0.9,
    cloud_steps: 72,
    cloud_scale: 0.625,
    contact_shadow_steps: 8,
    mist_steps: 24,
    canopy_facings: 6,
    has_fine_detail: true,
    shadow_map_side: 1024,
    mesh_error_px: 1.0,
};

pub fn preset(quality: Quality) -> Preset {
    match quality {
        Quality::Low => Preset {
            density: 0.4,
            full_density: 0.22,
            distance: 0.15,
            curve_px: 48.0,
            max_blades: 1 << 19,
            least_width_px: 2.0,
            thinning_px: 24.0,
            max_organs: 2 << 20,
            plant_shadow_scale: 0.0,
            cloud_steps: 40,
            cloud_scale: 0.375,
            contact_shadow_steps: 0,
            mist_steps: 10,
            shadow_map_side: 384,
            mesh_error_px: 2.0,
            canopy_facings: 4,
            has_fine_detail: false,
        },
        Quality::Medium => Preset {
            density: 0.7,
            full_density: 0.55,
            distance: 0.5,
            curve_px: 48.0,
            max_blades: 4 << 20,
            least_width_px: 1.3,
            thinning_px: 14.0,
            max_organs: 8 << 20,
            plant_shadow_scale: 0.7,
            cloud_steps: 56,
            cloud_scale: 0.5,
            contact_shadow_steps: 4,
            mist_steps: 16,
            shadow_map_side: 768,
            mesh_error_px: 1.5,
            canopy_facings: 4,
            ..HIGH
        },
        Quality::High => HIGH,
        Quality::Ultra => Preset {
            full_density: 1.8,
            distance: 1.5,
            curve_px: 24.0,
            max_blades: 32 << 20,
            least_width_px: 0.75,
            thinning_px: 6.0,
            max_organs: 16 << 20,
            plant_shadow_scale: 1.6,
            cloud_steps: 160,
            cloud_scale: 1.0,
            contact_shadow_steps: 14,
            mist_steps: 40,
            shadow_map_side: 2048,
            mesh_error_px: 0.6,
            canopy_facings: 8,
            ..HIGH
        },
    }
}
