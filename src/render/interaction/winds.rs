//! Chooses the local sources of wind that a frame feels.

use glam::{Vec2, Vec3Swizzles};

use crate::gpu::shaders::{self, InteractionFrame, WIND_CLOCK_S};
use crate::render::frame::Plan;
use crate::world::WindSource;
use crate::world::simulation::gust::Gust;

#[derive(Default)]
pub struct Winds {
    /// Each in this frame and the last, the nearest first.
    pub sources: Vec<[WindSource; 2]>,
    /// The host's, of the last frame.
    previous: Vec<WindSource>,
}

impl Winds {
    pub fn plan(
        &mut self,
        plan: &Plan,
        gusts: &[Gust],
        own: &[WindSource],
        frame: &mut InteractionFrame,
    ) {
        let times_s = [plan.time_s, plan.time_s - f64::from(plan.step_s)];
        self.sources.clear();
        (self.sources).extend(
            gusts
                .iter()
                .map(|gust| times_s.map(|time_s| gust.at(time_s))),
        );
        for (index, &now) in own.iter().enumerate() {
            let before = self
                .previous
                .get(index)
                .filter(|it| !plan.afresh && it.is_valid());
            (self.sources).extend(
                now.is_valid()
                    .then_some([now, before.copied().unwrap_or(now)]),
            );
        }
        own.clone_into(&mut self.previous);

        let local =
            |source: &WindSource| (source.center_m - plan.lens.origin.xz().as_dvec2()).as_vec2();
        self.sources.retain(|[now, _]| {
            let reach_m = Vec2::splat(now.reach_m());
            (plan.lens.frustum).touches_column(local(now) - reach_m, local(now) + reach_m)
        });
        let distance_m = |source: &WindSource| local(source).length() - source.reach_m();
        (self.sources).sort_unstable_by(|a, b| distance_m(&a[0]).total_cmp(&distance_m(&b[0])));
        self.sources.truncate(frame.sources.len());
        for (index, pair) in self.sources.iter().enumerate() {
            [frame.sources[index], frame.previous_sources[index]] =
                [0, 1].map(|which| shaders::WindSource {
                    center: local(&pair[which]),
                    velocity_m_s: pair[which].velocity_m_s,
                    radius_m: pair[which].radius_m,
                    outflow_m_s: pair[which].outflow_m_s,
                    blast_age_s: pair[which].blast_age_s.unwrap_or(f32::MIN),
                    clock_s: times_s[which].rem_euclid(WIND_CLOCK_S.into()) as f32,
                });
        }
        frame.source_count = self.sources.len() as u32;
    }
}
