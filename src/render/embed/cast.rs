//! Draws the shadows of trees and grass into an engine's shadow map.

use ash::vk;
use glam::DMat4;

use crate::gpu::Access::Anything;
use crate::gpu::shaders;
use crate::gpu::{Commands, Everything, Pipeline, Result, Variants};
use crate::render::frame::Plan;
use crate::render::options::ShadowTarget;
use crate::render::shading::Surfaces;

#[derive(Default)]
pub struct Caster(Variants);

impl Caster {
    pub fn record(
        &self,
        commands: &mut Commands,
        plan: &Plan,
        surfaces: Surfaces,
        target: &ShadowTarget,
    ) -> Result<()> {
        let has_canopy = target.canopy && surfaces.grass.any();
        if !has_canopy && !surfaces.meshes.any() {
            return Ok(());
        }
        let local_from_world = DMat4::from_translation(-plan.lens.origin.as_dvec3());
        let local_from_clip = (local_from_world * target.clip_from_world.inverse()).as_mat4();
        let nearer = match local_from_clip.z_axis.truncate().dot(plan.frame.sun) > 0.0 {
            true => vk::CompareOp::GREATER,
            false => vk::CompareOp::LESS,
        };
        let [meshes, plants, only_plants, _] = surfaces.constants();
        let constants = [meshes, plants, only_plants, 0, has_canopy.into()];
        let key = [
            &constants[..],
            &[target.format.as_raw() as u32, nearer.as_raw() as u32],
        ]
        .concat();
        let pipeline = self.0.get(commands, &key, |device| {
            let stages = [&shaders::EMBED_CAST_VERT, &shaders::EMBED_CAST_FRAG];
            Pipeline::depth_only(device, stages, &constants, target.format, nearer)
        })?;
        commands.barrier(&[(&Everything, Anything, Anything)]);
        commands.render_depth(target.view, target.layout, target.size, |commands| {
            commands.bind(&pipeline, &[&surfaces])?;
            commands.push(&pipeline, &[0, 1, 2].map(|row| local_from_clip.row(row)));
            commands.draw(3);
            Ok(())
        })?;
        commands.barrier(&[(&Everything, Anything, Anything)]);
        Ok(())
    }
}
