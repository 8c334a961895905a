//! Flames, smoke, sparks, dust, and the seeds, petals and leaves that drift in the wind.
//!
//! None has any state: each is a closed form of a place and a time. The CPU sorts and bins those in
//! view, and one compute pass blends them over the shaded picture.

mod drift;
mod fire;
mod swarm;

use std::sync::Arc;

use self::swarm::{Mote, Swarm};
use super::frame::{Bins, Plan, Table, Uniform};
use super::interaction::Interaction;
use super::lamps;
use super::shading::{Shading, Surfaces};
use crate::gpu::Access::{ComputeRead, ComputeWrite};
use crate::gpu::Everything;
use crate::gpu::shaders::{
    self, Binding, PARTICLE_BIN_PX, PARTICLE_GROUP, Particle, ParticleFrame,
};
use crate::gpu::{Bindings, Commands, Descriptor, Device, Inputs, Kernel, Result};
use crate::scene::{self, Scene};
use crate::world::simulation::marks::Field;

/// The nearest so many are drawn.
const MAX_PARTICLES: usize = 32768;

pub struct Particles {
    uniform: Uniform<ParticleFrame>,
    particles: Vec<Particle>,
    bins: Bins,
    table: Table,
    bin_table: Table,
    time_s: f64,
    light: Kernel,
    composite: Kernel,
}

impl Particles {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "particle frame")?,
            particles: Vec::new(),
            bins: Bins::default(),
            table: Table::new(device, "particles")?,
            bin_table: Table::new(device, "bins of particles")?,
            time_s: 0.0,
            light: Kernel::new(&shaders::PARTICLES_LIGHT_COMP),
            composite: Kernel::new(&shaders::PARTICLES_COMPOSITE_COMP),
        })
    }

    /// Returns whether they differ from the last frame's.
    pub fn plan(
        &mut self,
        plan: &Plan,
        scene: &Scene,
        field: &Field,
        interaction: &Interaction,
    ) -> bool {
        self.particles.clear();
        if plan.embedding.stage.is_lit() {
            let swarm = &mut Swarm::new(plan, &mut self.particles);
            fire::add(swarm, &field.tiles);
            drift::add(swarm, &scene.wind, interaction.wind_sources());
            (scene.lights.iter()).for_each(|lamp| add_glow(swarm, lamp));
        }
        (self.particles).sort_unstable_by(|a, b| a.depth_m.total_cmp(&b.depth_m));
        self.particles.truncate(MAX_PARTICLES);
        if !self.particles.is_empty() {
            self.bins.words.clear();
            for (index, particle) in self.particles.iter().enumerate() {
                let reach_px = swarm::reach_px(particle);
                let corners = [-reach_px, reach_px]
                    .map(|it| (particle.center_px + it) / PARTICLE_BIN_PX as f32);
                self.bins.add(index, corners[0], corners[1]);
            }
            self.bins
                .finish_picture(plan.frame.size_px, PARTICLE_BIN_PX);
        }
        let moves = self
            .particles
            .iter()
            .any(|it| it.age_s != 0.0 || it.kind != shaders::PARTICLE_SPARK);
        let has_moved = std::mem::replace(&mut self.time_s, plan.time_s) != plan.time_s;
        self.uniform.set(ParticleFrame {
            count: self.particles.len() as u32,
            step_s: if moves { plan.step_s } else { 0.0 },
        }) || moves && has_moved
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        if self.particles.is_empty() {
            return Ok(());
        }
        self.uniform.upload(commands, plan)?;
        self.table.upload(commands, plan, &self.particles)?;
        self.bin_table.upload(commands, plan, &self.bins.words)
    }

    pub fn prepare(&self, commands: &mut Commands) -> Result<()> {
        [&self.light, &self.composite]
            .iter()
            .try_for_each(|it| commands.prepare(it, &[]))
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        shading: &Shading,
    ) -> Result<()> {
        if self.particles.is_empty() {
            return Ok(());
        }
        let inputs: Inputs = &[self, &surfaces, shading];
        commands.pass(c"particles", |commands| {
            commands.bind_kernel(&self.light, &[], inputs)?;
            commands.dispatch([self.uniform.count.div_ceil(PARTICLE_GROUP), 1, 1]);
            commands.barrier(&[(&Everything, ComputeWrite, ComputeRead)]);
            shading.barrier(commands, ComputeWrite, ComputeWrite);
            commands.dispatch_over(&self.composite, &[], inputs, shading.radiance().size())
        })
    }
}

/// A lamp is far brighter than any picture can show, so its glow does not follow its intensity.
fn add_glow(swarm: &mut Swarm, keys: &scene::Lamp) {
    const BRIGHTNESS: f32 = 40.0;
    let position = lamps::standing(keys, swarm.plan).position - swarm.plan.lens.origin.as_dvec3();
    let glow = Mote {
        kind: shaders::PARTICLE_SPARK,
        radius_m: keys.glow,
        color: keys.color.linear() * BRIGHTNESS,
        opacity: f32::from(keys.glow > 0.0 && keys.intensity > 0.0),
        ..Mote::default()
    };
    swarm.add(glow, |_| position.as_vec3());
}

impl Bindings for Particles {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::ParticleFrame => self.uniform.descriptor(),
            Binding::Particles => self.table.descriptor(),
            Binding::Bins => self.bin_table.descriptor(),
            _ => return None,
        })
    }
}
