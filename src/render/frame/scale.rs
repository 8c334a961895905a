//! How many of the picture's pixels a frame draws.

use glam::UVec2;

use crate::scene::Render;

/// The sizes of one frame, in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sizes {
    pub picture: UVec2,
    /// Of the targets that the frame is drawn into.
    pub room: UVec2,
    /// The corner of those that it fills.
    pub drawn: UVec2,
    /// Whether the last two can be less than the first.
    pub is_scaled: bool,
}

/// Follows `render.frame_time`.
#[derive(Default)]
pub struct Scaler {
    /// How far the frame has shrunk below `render.scale`.
    steps: i32,
    /// The frames since that changed, and the sum of their times.
    frames: u32,
    sum_ms: f64,
}

impl Scaler {
    /// So many steps halve a side.
    const MAX_STEPS: i32 = 12;
    /// It judges by this many frames, after those that were in flight.
    const FRAMES: u32 = 12;
    const SKIPPED: u32 = 4;
    /// It grows only while frames take less than this share of their time, so that it settles.
    const SLACK: f64 = 0.85;

    pub fn note(&mut self, keys: &Render, gpu_ms: f64) {
        let Some(target_ms) = keys.frame_time else {
            return *self = Self::default();
        };
        self.frames += 1;
        self.sum_ms += if self.frames > Self::SKIPPED {
            gpu_ms
        } else {
            0.0
        };
        if self.frames == Self::SKIPPED + Self::FRAMES {
            let load = self.sum_ms / f64::from(Self::FRAMES) / f64::from(target_ms);
            let change = match load > 1.0 {
                true => (0.5 * load.log2() * f64::from(Self::MAX_STEPS)).ceil() as i32,
                false => -i32::from(load < Self::SLACK),
            };
            *self = Self {
                steps: (self.steps + change).clamp(0, Self::MAX_STEPS),
                ..Self::default()
            };
        }
    }

    /// With no `keys` the frame is the picture.
    pub fn sizes(&self, picture: UVec2, keys: Option<&Render>) -> Sizes {
        let keys = keys.filter(|it| it.scale < 1.0 || it.frame_time.is_some());
        let shrunk = |steps: i32| {
            let scale = keys.map_or(1.0, |it| {
                it.scale * (-steps as f32 / Self::MAX_STEPS as f32).exp2()
            });
            (picture.as_vec2() * scale)
                .round()
                .as_uvec2()
                .max(UVec2::ONE)
        };
        Sizes {
            picture,
            room: shrunk(0),
            drawn: shrunk(self.steps),
            is_scaled: keys.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_within_the_time_and_grows_back() {
        let (mut scaler, keys) = (
            Scaler::default(),
            Render {
                frame_time: Some(10.0),
                ..Render::default()
            },
        );
        let mut run = |full_ms: f64| {
            Vec::from_iter((0..400).map(|_| {
                let side = scaler.sizes(UVec2::splat(1000), Some(&keys)).drawn.x;
                scaler.note(&keys, 2.0 + full_ms * f64::from(side * side) / 1e6);
                side
            }))
        };
        let loaded = run(16.0);
        assert!(
            loaded[100..].iter().all(|&it| it == loaded[100]) && (630..=707).contains(&loaded[100]),
            "{loaded:?}"
        );
        assert_eq!([run(1000.0)[399], run(3.0)[399]], [500, 1000]);
    }
}
