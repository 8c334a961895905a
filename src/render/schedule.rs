//! Every feature, and the frame from top to bottom.
//!
//! ```text
//! compute, frame N+1                    graphics, frame N
//!   upload tables and new ground          terrain; sky and shadows, when stale
//!   marks, trample and canopy             wide blades: indexed draws; near thin ones: compute
//!   place, cull and pose blades  -ring->  depth pyramid; meshes and far blades that it leaves
//!   arguments; plants' shadows    slot    resolve, shade, lamps, water, mist, particles
//!                                         anti-alias, lens, shutter, bloom, tone map, overlays
//! ```
//!
//! A feature records the barriers round what it alone writes. Those where one feature takes over
//! another's resource are here. Between frames every image rests as if a compute shader had just
//! read it.

use std::sync::Arc;

use glam::UVec2;

use super::Error;
use super::embed::{Caster, Embed};
use super::export::Matting;
use super::frame::{Common, Plan};
use super::grass::{Grass, Ground};
use super::interaction::Interaction;
use super::lamps::Lamps;
use super::meshes::Meshes;
use super::mist::Mist;
use super::options::{Stage, View};
use super::overlay::OverlayPass;
use super::particles::Particles;
use super::plants::Plants;
use super::post::{self, Post};
use super::shading::{self, Shading, Surfaces};
use super::sky::Sky;
use super::terrain::{Materials, Terrain};
use super::visibility::{self, GroundPass, Visibility};
use super::water::Water;
use crate::gpu::Access::*;
use crate::gpu::{self, Buffer, Commands, Device, Everything, Inputs, Retired};
use crate::scene::Scene;
use crate::world::World;

pub struct Features {
    pub common: Common,
    pub terrain: Terrain,
    pub interaction: Interaction,
    pub sky: Sky,
    pub visibility: Visibility,
    pub grass: Grass,
    pub plants: Plants,
    pub meshes: Meshes,
    pub shading: Shading,
    pub lamps: Lamps,
    pub water: Water,
    pub mist: Mist,
    pub particles: Particles,
    pub post: Post,
    pub overlay: OverlayPass,
    pub embed: Embed,
    pub caster: Caster,
    pub matting: Matting,
}

impl Features {
    /// Follow it with [`Self::set_world`].
    pub fn new(device: &Arc<Device>, size: UVec2) -> gpu::Result<Self> {
        Ok(Self {
            // First, since it refuses a size that the device cannot hold.
            visibility: Visibility::new(device, visibility::Targets::new(device, size)?)?,
            common: Common::new(device)?,
            terrain: Terrain::new(device)?,
            interaction: Interaction::new(device)?,
            sky: Sky::new(device)?,
            grass: Grass::new(device)?,
            plants: Plants::new(device)?,
            meshes: Meshes::new(device)?,
            shading: Shading::new(device, shading::Targets::new(device, size)?)?,
            lamps: Lamps::new(device)?,
            water: Water::new(device)?,
            mist: Mist::new(device)?,
            particles: Particles::new(device)?,
            post: Post::new(device, post::Targets::new(device, size)?)?,
            overlay: OverlayPass::new(device)?,
            embed: Embed::new(device)?,
            caster: Caster::default(),
            matting: Matting::new(),
        })
    }

    /// Loads what `world` needs that the `earlier` one did not. On an error nothing changes.
    pub fn set_world(&mut self, earlier: Option<&World>, world: &World) -> Result<(), Error> {
        let scenery = self.meshes.scenery();
        // Generating textures and models is most of a launch.
        let (materials, scenery) = rayon::join(
            || Materials::load(world.scene()),
            || scenery.following(earlier, world),
        );
        let (materials, scenery) = (materials?, scenery?);
        let card = self.grass.card().following(world.scene())?;
        let community = self.grass.community().following(world.scene())?;
        self.grass.set_community(community);
        self.plants.note_new_scene();
        self.terrain.set_materials(materials);
        self.meshes.set_scenery(scenery);
        self.grass.set_card(card);
        Ok(())
    }

    /// On an error nothing changes.
    pub fn resize(
        &mut self,
        device: &Arc<Device>,
        size: UVec2,
        retired: &mut Retired,
    ) -> gpu::Result<()> {
        let visibility = visibility::Targets::new(device, size)?;
        let shading = shading::Targets::new(device, size)?;
        self.post.resize(post::Targets::new(device, size)?, retired);
        self.visibility.resize(visibility, retired);
        self.shading.resize(shading, retired);
        Ok(())
    }

    /// Gives what is drawn before anti-aliasing another size than the picture's.
    pub fn resize_frame(
        &mut self,
        device: &Arc<Device>,
        size: UVec2,
        retired: &mut Retired,
    ) -> gpu::Result<()> {
        if size != self.shading.radiance().size() {
            self.visibility
                .resize(visibility::Targets::new(device, size)?, retired);
            self.shading
                .resize(shading::Targets::new(device, size)?, retired);
        }
        Ok(())
    }

    /// Makes the pipelines that a flight over `scene` can come to need. On a real GPU so are those for play, which a
    /// software device would be slow to make for nothing.
    pub fn prepare(&self, commands: &mut Commands, scene: &Scene) -> gpu::Result<()> {
        self.meshes
            .prepare(commands, scene, &self.grass, &self.plants)?;
        if scene.water.level.is_some() || scene.water.has_bodies() {
            self.water.prepare(commands)?;
        }
        if !scene.lights.is_empty() {
            self.lamps.prepare(commands, self.surfaces())?;
        }
        if !commands.device().is_software {
            self.shading.prepare_clouds(commands)?;
            self.interaction.prepare(commands)?;
            self.particles.prepare(commands)?;
        }
        Ok(())
    }

    /// Works out on the CPU all that the passes are told.
    pub fn plan(
        &mut self,
        device: &Device,
        plan: &mut Plan,
        world: &World,
        view: &View,
    ) -> Result<(), Error> {
        let scene = world.drawn_scene();
        let mut has_changed = plan.has_changed;
        has_changed |= world.with_marks(view.time_s, view.wait_for_ground, |field, revision| {
            self.interaction
                .plan_marks(plan, scene, view, field, revision)
                | self.particles.plan(plan, scene, field, &self.interaction)
        })?;
        let cut_share = self.interaction.cut_share();
        has_changed |= self.terrain.plan(plan, scene);
        has_changed |= self.grass.plan(device, plan, scene, view, cut_share);
        has_changed |= self
            .plants
            .plan(device, plan, scene, &self.grass, cut_share);
        has_changed |=
            (self.interaction).plan(plan, scene, view, self.grass.frame().tallest_canopy_m);
        has_changed |= self.sky.plan(plan, scene, view, &self.terrain);
        has_changed |= self.lamps.plan(plan, scene, view);
        has_changed |= self.water.plan(scene, view.time_s);
        has_changed |= self.mist.plan(plan, scene);
        self.meshes.set_hybrid(visibility::is_hybrid(device, view));
        self.overlay.plan(view);
        plan.place_samples(self.post.plan(plan, scene, view, has_changed));
        self.post.plan_shutter(plan, scene);
        Ok(())
    }

    pub fn ground(&self) -> Ground<'_> {
        Ground {
            common: &self.common,
            terrain: &self.terrain,
            interaction: &self.interaction,
        }
    }

    pub fn surfaces(&self) -> Surfaces<'_> {
        Surfaces {
            ground: self.ground(),
            sky: &self.sky,
            visibility: &self.visibility,
            grass: &self.grass,
            plants: &self.plants,
            meshes: &self.meshes,
        }
    }

    /// Fills the ring slot, and copies its counters to `readback`.
    pub fn compute(
        &mut self,
        commands: &mut Commands,
        plan: &Plan,
        readback: &Buffer,
    ) -> gpu::Result<()> {
        hand_over(commands);
        commands.pass(c"upload", |commands| {
            self.common.upload(commands, plan)?;
            self.terrain.upload(commands, plan)?;
            self.interaction.upload(commands, plan)?;
            self.sky.upload(commands, plan)?;
            self.grass.upload(commands, plan)?;
            self.plants.upload(commands, plan)?;
            self.meshes.upload(commands, plan, self.grass.frame())?;
            let handover_px = self.grass.frame().handover_px;
            (self.visibility).upload(commands, plan, handover_px, self.meshes.any())?;
            self.shading.upload(commands, plan)?;
            self.lamps.upload(commands, plan)?;
            self.water.upload(commands, plan)?;
            self.mist.upload(commands, plan)?;
            self.particles.upload(commands, plan)?;
            self.post.upload(commands, plan)?;
            self.overlay.upload(commands, plan)?;
            self.embed.upload(commands, plan)
        })?;
        commands.barrier(&[(&Everything, TransferWrite, ComputeWrite)]);

        self.terrain.write_pages(commands, plan, &self.common)?;
        self.interaction
            .record(commands, &self.common, &self.terrain)?;
        let (grass, plants, ground) = (&self.grass, &self.plants, self.ground());
        if grass.any() {
            grass.place(commands, plan, ground)?;
            if plants.any() {
                plants.place(commands, ground, grass)?;
            }
            self.meshes.grow_grass(commands, ground, grass, plants)?;
            if plants.any() {
                plants.expand(commands, &self.common, grass)?;
            }
            grass.finalize(commands, ground)?;
        }
        if self.visibility.ground_pass() == GroundPass::EarlyRaster {
            (self.terrain).raster(commands, &self.common, self.visibility.rastered())?;
        }
        // Here they fill the waits of the other queue, but they must follow any clipping there.
        if !self.meshes.clips_blades() {
            plants.cast_shadows(commands, &self.common, grass)?;
        }

        commands.barrier(&[(grass.counters(), ComputeWrite, TransferRead)]);
        commands.copy(grass.counters(), readback);
        commands.barrier(&[(readback, TransferWrite, HostRead)]);
        Ok(())
    }

    /// Draws the ring slot. Unless it `is_embedded`, nothing is recorded that only an engine needs.
    /// The tally and the counts of the meshes' queues are read back.
    pub fn graphics(
        &mut self,
        commands: &mut Commands,
        plan: &Plan,
        is_embedded: bool,
        [tally, mesh_work]: [&Buffer; 2],
    ) -> gpu::Result<()> {
        hand_over(commands);
        // A full barrier on either side of the frame spares an engine from knowing which stages
        // touch its images and ours.
        if is_embedded {
            self.embed.open(commands, plan.frame.size_px)?;
            commands.barrier(&[(&Everything, Anything, Anything)]);
        }
        self.meshes.send(commands)?;
        let sifted = match self.grass.is_sifted(plan) {
            true => self.grass.frame().far_capacity + self.plants.capacity(),
            false => 0,
        };
        self.visibility.open(commands, plan, sifted)?;
        self.find_visible(commands, plan)?;
        self.make_picture(commands, plan, is_embedded.then_some(&self.embed))?;
        self.visibility.read_back(commands, tally);
        self.meshes.read_back(commands, mesh_work);
        if is_embedded {
            commands.barrier(&[(&Everything, Anything, Anything)]);
        }
        Ok(())
    }

    /// Makes the light and the shadows, and fills the visibility buffer.
    fn find_visible(&self, commands: &mut Commands, plan: &Plan) -> gpu::Result<()> {
        let Self {
            common,
            terrain,
            visibility,
            grass,
            plants,
            meshes,
            ..
        } = self;
        // First, since the draw leaves the shader cores to the next frame's tile pass.
        match visibility.ground_pass() {
            GroundPass::Draw => visibility.draw(commands, common, true, |commands| {
                match plan.embedding.terrain {
                    true => terrain.draw(commands, common),
                    false => Ok(()),
                }
            })?,
            GroundPass::Raster => terrain.raster(commands, common, visibility.rastered())?,
            GroundPass::EarlyRaster => {}
        }
        self.sky.record(commands, plan, common)?;
        terrain.cast_shadows(commands, common)?;
        meshes.cull_and_cast_shadows(commands, self.ground(), grass, plants)?;
        if meshes.clips_blades() {
            plants.cast_shadows(commands, common, grass)?;
        }
        self.embed.occlude(commands, plan, self.surfaces())?;

        let (is_sifted, inputs): (_, Inputs) =
            (grass.is_sifted(plan), &[common, grass, plants, visibility]);
        if is_sifted {
            visibility.sift(commands, common, |commands, is_listing| {
                plants
                    .any()
                    .then(|| plants.sift(commands, inputs, is_listing))
                    .transpose()?;
                grass
                    .has_blades()
                    .then(|| grass.sift(commands, inputs, is_listing))
                    .transpose()
                    .map(drop)
            })?;
        }
        let is_first = visibility.ground_pass().is_rastered();
        visibility.draw(commands, common, is_first, |commands| {
            meshes.draw(commands, common)?;
            if plants.any() {
                plants.draw(commands, common, grass, (visibility, is_sifted))?;
            }
            if grass.has_blades() {
                grass.draw(commands, common, visibility, is_sifted)?;
            }
            Ok(())
        })?;
        visibility.finish_draws(commands);
        if meshes.any() || grass.any() && !is_sifted {
            visibility.find_occluders(commands, common)?;
        }
        meshes.raster(commands, common, visibility)?;
        plants.raster(commands, grass, inputs)?;
        grass.raster(commands, inputs)?;
        grass.raster_unstored(commands, plan, self.ground(), visibility)?;
        visibility.resolve(commands, common, &self.interaction)
    }

    /// From the visibility buffer to as much of the picture as the frame's stage asks for.
    fn make_picture(
        &self,
        commands: &mut Commands,
        plan: &Plan,
        embed: Option<&Embed>,
    ) -> gpu::Result<()> {
        let Self {
            common,
            shading,
            post,
            ..
        } = self;
        let (surfaces, stage) = (self.surfaces(), plan.embedding.stage);
        shading.open(commands);
        post.open(commands);
        if let Some(embed) = embed {
            embed.exchange_depth(commands, surfaces, shading)?;
        }
        if stage.is_lit() {
            shading.record(commands, plan, surfaces)?;
            self.lamps.record(commands, surfaces, shading)?;
            self.water.record(commands, surfaces, shading, post)?;
            shading.cover_with_clouds(commands, surfaces)?;
            self.mist.record(commands, surfaces, shading)?;
            self.particles.record(commands, surfaces, shading)?;
            self.matting.record(commands, plan, surfaces, shading)?;
            if let Some(embed) = embed {
                embed.composite(commands, surfaces, shading)?;
            }
        }
        if stage.is_antialiased() {
            shading.barrier(commands, ComputeWrite, ComputeRead);
            post.antialias(commands, common, &self.visibility, shading)?;
        }
        if stage == Stage::Picture {
            post.expose(commands, common, &self.visibility, shading)?;
            post.finish(commands, common)?;
            self.overlay
                .record(commands, plan, surfaces, shading, post)?;
            commands.barrier(&[(post.picture(), ComputeWrite, ComputeRead)]);
        }
        Ok(())
    }
}

/// Orders all earlier work on this queue before all later. With two queues the host's semaphores
/// hand a slot over instead: graphics N waits for compute N, and compute N for graphics N-2.
fn hand_over(commands: &mut Commands) {
    let [graphics, compute] = commands.device().families;
    if graphics == compute {
        commands.barrier(&[(&Everything, Anything, Anything)]);
    }
}
