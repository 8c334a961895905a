//! Point and spot lights: the scene's and the host's, binned by tiles of the picture.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec3, Vec2};

use super::frame::{Bins, Plan, Table};
use super::options::{Lamp, View};
use super::shading::{Shading, Surfaces};
use crate::gpu::Access::ComputeWrite;
use crate::gpu::shaders::{self, Binding, LAMP_BIN_PX};
use crate::gpu::{Bindings, Commands, Descriptor, Device, Inputs, Kernel, Result};
use crate::math::camera::direction;
use crate::scene::{self, Scene};

pub struct Lamps {
    /// Those in view, in this frame and the last.
    lamps: Vec<shaders::Lamp>,
    previous: Vec<shaders::Lamp>,
    bins: Bins,
    table: Table,
    bin_table: Table,
    kernel: Kernel,
}

/// A scene's lamp, above the ground that is now shown.
pub fn standing(keys: &scene::Lamp, plan: &Plan) -> Lamp {
    /// The share of a spot's angle that is at full strength.
    const CORE: f32 = 0.7;
    let [x, height_m, z] = keys.position;
    let position = DVec3::new(x, f64::from(plan.ground.ground(x, z)) + height_m, z);
    let lamp = Lamp::point(position, keys.color.linear() * keys.intensity, keys.range);
    keys.cone.map_or(lamp, |cone_deg| {
        lamp.spot(
            direction(keys.bearing, keys.pitch),
            [CORE * cone_deg, cone_deg],
        )
    })
}

impl Lamps {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            lamps: Vec::new(),
            previous: Vec::new(),
            bins: Bins::default(),
            table: Table::new(device, "lamps")?,
            bin_table: Table::new(device, "bins of lamps")?,
            kernel: Kernel::new(&shaders::LAMPS_LIGHT_COMP),
        })
    }

    /// Returns whether they differ from the last frame's.
    pub fn plan(&mut self, plan: &Plan, scene: &Scene, view: &View) -> bool {
        std::mem::swap(&mut self.lamps, &mut self.previous);
        self.lamps.clear();
        self.bins.words.clear();
        let own = scene
            .lights
            .iter()
            .map(|keys| (standing(keys, plan), false));
        let given = (view.lamps.iter()).map(|&lamp| (lamp, plan.embedding.light.is_some()));
        for (lamp, is_exposed) in own.chain(given).filter(|_| plan.embedding.stage.is_lit()) {
            let position = (lamp.position - plan.lens.origin.as_dvec3()).as_vec3();
            let sphere = position.extend(lamp.range_m);
            if !(self.bins).add_sphere(self.lamps.len(), &plan.frame, sphere, LAMP_BIN_PX) {
                continue;
            }
            let [inner, outer] = lamp.cone_deg.map(|it| (0.5 * it).to_radians().cos());
            self.lamps.push(shaders::Lamp {
                position,
                range_m: lamp.range_m,
                intensity: lamp.intensity,
                is_exposed: is_exposed.into(),
                direction: lamp.direction.normalize_or_zero(),
                cone: Vec2::new(outer.min(inner - 1e-4), inner),
                ..Zeroable::zeroed()
            });
        }
        if !self.lamps.is_empty() {
            self.bins.finish_picture(plan.frame.size_px, LAMP_BIN_PX);
        }
        self.lamps != self.previous
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.table.upload(commands, plan, &self.lamps)?;
        self.bin_table.upload(commands, plan, &self.bins.words)
    }

    pub fn prepare(&self, commands: &mut Commands, surfaces: Surfaces) -> Result<()> {
        commands.prepare(&self.kernel, &surfaces.constants())
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        surfaces: Surfaces,
        shading: &Shading,
    ) -> Result<()> {
        if self.lamps.is_empty() {
            return Ok(());
        }
        shading.barrier(commands, ComputeWrite, ComputeWrite);
        let (inputs, size): (Inputs, _) = (&[self, &surfaces, shading], shading.radiance().size());
        commands.pass_over(c"lamps", &self.kernel, &surfaces.constants(), inputs, size)
    }
}

impl Bindings for Lamps {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        match binding {
            Binding::Lamps => Some(self.table.descriptor()),
            Binding::Bins => Some(self.bin_table.descriptor()),
            _ => None,
        }
    }
}
