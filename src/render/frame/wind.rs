//! The wind, as the shaders take it.

use bytemuck::Zeroable;
use glam::{DVec2, Vec2, Vec4};

use crate::gpu::shaders;
use crate::world::simulation::wind::{PERIOD, WindField};

const _: () = assert!(shaders::WIND_PERIOD == PERIOD);

pub fn describe(wind: &WindField, time_s: f64, origin: DVec2) -> shaders::Wind {
    let mean_m_s = wind.mean_m_s();
    // In still air nothing reads the clocks, and stopping them lets frames be seen to be alike.
    let clock_s = |time_s: f64| match mean_m_s {
        Vec2::ZERO => 0.0,
        _ => time_s.rem_euclid(shaders::WIND_CLOCK_S.into()) as f32,
    };
    shaders::Wind {
        layers: wind.layers(origin).map(|layer| shaders::WindLayer {
            rows: Vec4::from((layer.rows[0].as_vec2(), layer.rows[1].as_vec2())),
            phase: layer.phase.as_vec2(),
            gain_m_s: layer.gain_m_s,
            rate_hz: layer.rate_hz,
            ..Zeroable::zeroed()
        }),
        mean_m_s,
        wave_slowness_s_per_m: wind.wave_slowness_s_per_m(),
        clock_s: clock_s(time_s),
        wave_clock_s: clock_s(time_s - wind.wave_delay_s(origin)),
        seed: wind.seed(),
        ..Zeroable::zeroed()
    }
}
