//! Tests that the modules with no GPU agree with the shaders, whose constants they cannot import.

use glam::{IVec2, Vec2, Vec3};

use crate::gpu::shaders;
use crate::math::hash::{hash_cell, mix, unit2};
use crate::model::Vertex;
use crate::world::chunk::UNIT_GAIN;
use crate::world::query::stand;

#[test]
fn queries_use_the_constants_of_the_shaders() {
    assert_eq!(UNIT_GAIN, shaders::MAP_UNIT_GAIN);
    assert_eq!(
        crate::Camera::ORTHOGRAPHIC_RANGE_M,
        shaders::ORTHOGRAPHIC_RANGE_M
    );
    assert_eq!(
        stand::FINE_PATCH_PERIOD_M,
        f64::from(shaders::FINE_PATCH_PERIOD_M)
    );
    assert_eq!(stand::FINE_PATCH_WEIGHT, shaders::FINE_PATCH_WEIGHT);
    assert_eq!(
        stand::BROAD_PATCH_PERIOD_M,
        f64::from(shaders::BROAD_PATCH_PERIOD_M)
    );
    assert_eq!(stand::BROAD_PATCH_WEIGHT, shaders::BROAD_PATCH_WEIGHT);
    assert_eq!(stand::CLUMP_OWN_HEIGHT, shaders::CLUMP_OWN_HEIGHT);
}

#[test]
fn marks_and_local_wind_use_the_constants_of_the_shaders() {
    use crate::world::query::shelter;
    use crate::world::simulation::gust;
    use crate::world::simulation::marks::{state, tile};

    macro_rules! agree {
        ($module:ident: $($name:ident),*) => { $(assert_eq!($module::$name as f64, shaders::$name as f64);)* };
    }
    agree!(state: FALL_S, FLAT_LEAN, BURN_S, BURNT_AWAY, COOL_S, FADE_S, FLIGHT_S);
    agree!(gust: OUTFLOW_REACH, BLAST_REACH);
    agree!(shelter: SHELTER_LEVEL, SHELTER_STEPS, SHELTER_FIRST_M, SHELTER_WOOD_M);
    agree!(shelter: SHELTER_LEAST_RISE, SHELTER_FULL_RISE);
    assert_eq!(tile::TEXELS, 1 << shaders::MARK_TILE_LEVEL);
    assert_eq!(
        tile::TEXELS,
        tile::TILE_M as i32 * shaders::FIELD_TEXELS_PER_M
    );
    assert_eq!(tile::CELLS, tile::TEXELS >> shaders::MARK_FIRE_LEVEL);
}

/// Samples the Voronoi cells of `clump_at` in `grass/species.glsl`.
#[test]
fn queries_use_the_mean_rim_of_the_shaders_clumps() {
    const SIDE: i32 = 256;
    let square_rim = |index: i32| {
        let (home, within) = (
            IVec2::new(index % SIDE, index / SIDE),
            unit2(mix(index as u32)),
        );
        let steps = (0..9).map(|step| IVec2::new(step % 3, step / 3) - 1);
        let centers = steps.map(|step| step.as_vec2() + unit2(hash_cell(home + step, 1)));
        let nearest = centers
            .map(|center| center.distance(within))
            .fold(f32::MAX, f32::min);
        (shaders::CLUMP_RIM_SCALE * nearest).min(1.0).powi(2)
    };
    let mean = (0..SIDE * SIDE).map(square_rim).sum::<f32>() / (SIDE * SIDE) as f32;
    assert!((mean - stand::MEAN_SQUARE_RIM).abs() < 0.01, "{mean}");
}

#[test]
fn a_vertex_is_laid_out_as_the_shaders_unpack_it() {
    let vertex = Vertex {
        position_m: Vec3::new(1.0, 2.0, 3.0),
        normal: [0x11, 0x12, 0x13],
        material: 0x14,
        uv: Vec2::new(4.0, 5.0),
        color: [0x21, 0x22, 0x23],
        openness: 0x24,
        motion: [0x31, 0x32, 0x33, 0x34],
    };
    let packed = shaders::MeshVertex {
        position: vertex.position_m,
        normal_material: 0x1413_1211,
        uv: vertex.uv,
        color_openness: 0x2423_2221,
        motion: 0x3433_3231,
    };
    assert_eq!(bytemuck::bytes_of(&vertex), bytemuck::bytes_of(&packed));
}
