//! What play does to the grass: bodies and their trails, marks, and local wind.

mod crowd;
pub mod in_view;
mod marks;
mod records;
mod trails;
mod winds;

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Zeroable;
use glam::UVec2;

use self::marks::Marks;
use self::trails::{Moment, Trails};
use self::winds::Winds;
use super::frame::{Bins, Common, Plan, Ring, Table, Uniform};
use super::options::View;
use super::terrain::Terrain;
use crate::gpu::Access::{ComputeRead, ComputeWrite, TransferWrite};
use crate::gpu::shaders::{
    self, Binding, FIELD_SIDE, InteractionFrame, LAYER_MARKS, MARK_LEVELS, SHELTER_SIDE, Trail,
};
use crate::gpu::{
    Bindings, Buffer, Commands, Descriptor, Device, Image, ImageDesc, Inputs, Kernel, Result,
    Sampling,
};
use crate::scene::Scene;
use crate::world::WindSource;
use crate::world::simulation::marks::Field;

/// A map of the ground near the eye, for a ring slot: see `interaction/field.glsl`.
pub fn field_desc(format: Format) -> ImageDesc {
    let desc = ImageDesc::storage(format, UVec2::splat(FIELD_SIDE as u32));
    desc.sampled(Sampling::Repeating).on_both_queues()
}

/// The trample field, the shelter and the marks are layers of one image, since samplers are scarce.
fn fields(device: &Arc<Device>, name: &str, has_marks: bool) -> Result<Image> {
    let layers = LAYER_MARKS + 2 * MARK_LEVELS * i32::from(has_marks);
    let desc = field_desc(Format::R16G16B16A16_SFLOAT).array(layers as u32);
    Image::new(device, name, desc)
}

struct Tables {
    stamps: Table,
    bodies: Table,
    bins: Table,
    mark_jobs: Table,
}

pub struct Interaction {
    uniform: Uniform<InteractionFrame>,
    /// What [`Self::plan_marks`] leaves for [`Self::plan`].
    planned: InteractionFrame,
    revision: u64,
    trails: Trails,
    bins: Bins,
    marks: Marks,
    winds: Winds,
    tables: Tables,
    /// Each texel's last imprint. Only the compute queue touches it.
    imprints: Buffer,
    fields: Ring<Image>,
    trample: Kernel,
    unmark: Kernel,
    draw_marks: Kernel,
    shelter: Kernel,
}

impl Interaction {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            uniform: Uniform::new(device, "interaction frame")?,
            planned: Zeroable::zeroed(),
            revision: 0,
            trails: Trails::default(),
            bins: Bins::default(),
            marks: Marks::new(device)?,
            winds: Winds::default(),
            tables: Tables {
                stamps: Table::new(device, "stamps")?,
                bodies: Table::new(device, "bodies")?,
                bins: Table::new(device, "bins of bodies and stamps")?,
                mark_jobs: Table::new(device, "mark jobs")?,
            },
            imprints: Buffer::new(
                device,
                "trails",
                FIELD_SIDE.pow(2) as usize * size_of::<Trail>(),
            )?,
            fields: Ring::new(|slot| fields(device, &format!("{slot} trample"), false))?,
            trample: Kernel::new(&shaders::INTERACTION_TRAMPLE_COMP),
            unmark: Kernel::new(&shaders::INTERACTION_UNMARK_COMP),
            draw_marks: Kernel::new(&shaders::INTERACTION_MARKS_COMP),
            shelter: Kernel::new(&shaders::INTERACTION_SHELTER_COMP),
        })
    }

    /// Roughly the share of the plants in view that are cut, and so are drawn twice.
    pub fn cut_share(&self) -> f32 {
        self.marks.cut_share
    }

    #[cfg(test)]
    pub fn last_frame(&self) -> (&InteractionFrame, &[u32]) {
        (&self.uniform, &self.bins.words)
    }

    /// The local winds that are felt in this frame, each as it is now and as it was in the last.
    pub fn wind_sources(&self) -> &[[WindSource; 2]] {
        &self.winds.sources
    }

    /// Returns whether a mark in view may have been made or taken back.
    pub fn plan_marks(
        &mut self,
        plan: &Plan,
        scene: &Scene,
        view: &View,
        field: &Field,
        revision: u64,
    ) -> bool {
        self.planned = Zeroable::zeroed();
        (self.marks).plan(plan, &field.tiles, &scene.marks, &mut self.planned);
        (self.winds).plan(plan, &field.gusts, view.winds, &mut self.planned);
        std::mem::replace(&mut self.revision, revision) != revision && !self.marks.jobs.is_empty()
    }

    /// Follows [`Self::plan_marks`]. Returns whether anything differs from the last frame.
    pub fn plan(&mut self, plan: &Plan, scene: &Scene, view: &View, grass_height_m: f32) -> bool {
        let moment = Moment {
            scene,
            ground: &plan.ground,
            origin: plan.lens.origin.as_dvec3(),
            time_s: view.time_s,
            step_s: plan.step_s,
            grass_height_m,
        };
        let (trails, bins, mut frame) = (&mut self.trails, &mut self.bins, self.planned);
        trails.update(&moment, view.bodies, plan.afresh);
        bins.words.clear();
        if !trails.drawn.is_empty() {
            let axes = crowd::shadow_axes(plan);
            crowd::group(&mut trails.drawn);
            frame.body_count = trails.drawn.len() as u32;
            frame.body_bins = crowd::bin_in_picture(bins, &trails.drawn, &plan.frame);
            frame.shadow_bins = crowd::bin_shadows(bins, &trails.drawn, axes);
            frame.shadow_axes = axes.map(|axis| axis.extend(0.0));
        }
        if trails.any_left() {
            (frame.has_trails, frame.step_s) = (1, plan.step_s);
            (frame.trail_hold_s, frame.trail_recovery_s) =
                (scene.trample.hold, scene.trample.recovery);
            frame.stamp_bins = crowd::bin_stamps(bins, &trails.stamps);
        }
        if plan.frame.wind.mean_m_s != glam::Vec2::ZERO {
            (frame.shelter, frame.tree_kinds) = (scene.shelter(), scene.trees.len() as u32);
        }
        self.uniform.set(frame) || trails.have_bodies_moved()
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.fields.turn_to(plan);
        if self.uniform.mark_levels != 0 && self.fields.desc().layers == Some(LAYER_MARKS as u32) {
            let name = format!("ring slot {}: trample and marks", plan.slot());
            let larger = fields(commands.device(), &name, true)?;
            commands.retired().replace(&mut *self.fields, larger);
        }
        commands.initialize(&self.fields);
        self.uniform.upload(commands, plan)?;
        self.marks.records.upload(commands)?;
        let tables = &mut self.tables;
        tables.stamps.upload(commands, plan, &self.trails.stamps)?;
        tables.bodies.upload(commands, plan, &self.trails.drawn)?;
        tables.bins.upload(commands, plan, &self.bins.words)?;
        tables.mark_jobs.upload(commands, plan, &self.marks.jobs)
    }

    pub fn prepare(&self, commands: &mut Commands) -> Result<()> {
        [&self.unmark, &self.draw_marks, &self.trample]
            .iter()
            .try_for_each(|it| commands.prepare(it, &[]))
    }

    /// Fills the fields.
    pub fn record(
        &self,
        commands: &mut Commands,
        common: &Common,
        terrain: &Terrain,
    ) -> Result<()> {
        /// The most that every Vulkan device can dispatch along an axis; groups loop over the rest.
        const MAX_GROUPS: u32 = 65535;
        /// Those that give a lane to each texel of a tile.
        const FINEST_JOB_GROUPS: u32 = (1 << (2 * shaders::MARK_TILE_LEVEL)) / shaders::MARK_GROUP;
        let (frame, inputs): (_, Inputs) = (&*self.uniform, &[self, common, terrain]);
        if frame.mark_levels != 0 {
            commands.pass(c"grass_marks", |commands| {
                commands.barrier(&[(&*self.fields, ComputeRead, ComputeWrite)]);
                commands.dispatch_over(&self.unmark, &[], inputs, self.fields.size())?;
                commands.barrier(&[(&*self.fields, ComputeWrite, ComputeWrite)]);
                commands.bind_kernel(&self.draw_marks, &[], inputs)?;
                let count = frame.mark_job_count;
                let sharing = (MAX_GROUPS / count).clamp(1, FINEST_JOB_GROUPS);
                commands.dispatch([count.min(MAX_GROUPS), sharing, 1]);
                Ok(())
            })?;
            commands.barrier(&[(&*self.fields, ComputeWrite, ComputeWrite)]);
        }
        if frame.shelter > 0.0 {
            let size = UVec2::splat(SHELTER_SIDE as u32);
            commands.pass_over(c"shelter", &self.shelter, &[], inputs, size)?;
            commands.barrier(&[(&*self.fields, ComputeWrite, ComputeWrite)]);
        }
        if self.trails.starts_anew {
            commands.barrier(&[(&self.imprints, ComputeWrite, TransferWrite)]);
            commands.zero(&self.imprints);
            commands.barrier(&[(&self.imprints, TransferWrite, ComputeWrite)]);
        }
        if self.trails.any_left() {
            commands.pass_over(
                c"grass_trample",
                &self.trample,
                &[],
                inputs,
                self.fields.size(),
            )?;
            commands.barrier(&[
                (&*self.fields, ComputeWrite, ComputeRead),
                (&self.imprints, ComputeWrite, ComputeWrite),
            ]);
        }
        Ok(())
    }
}

impl Bindings for Interaction {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::InteractionFrame => self.uniform.descriptor(),
            Binding::Stamps => self.tables.stamps.descriptor(),
            Binding::Bodies => self.tables.bodies.descriptor(),
            Binding::Bins => self.tables.bins.descriptor(),
            Binding::MarkJobs => self.tables.mark_jobs.descriptor(),
            Binding::MarkRecords => self.marks.records.descriptor(),
            Binding::Trails => self.imprints.descriptor(),
            Binding::Fields => self.fields.descriptor(),
            _ => return None,
        })
    }
}
