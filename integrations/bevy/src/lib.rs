//! Sward's grass in Bevy, on Vulkan.
//!
//! Add [`SwardPlugin`] before `DefaultPlugins`, spawn one [`Grass`], and put a [`Trampler`] on whatever walks in
//! it. `examples/walk/grass.rs` is all of that, and `docs/engines.md` is the guide.

mod composite;
mod draw;
mod extract;
mod ground;
mod scene;
mod view;

use bevy::camera::Hdr;
use bevy::core_pipeline::core_3d::{main_opaque_pass_3d, main_transparent_pass_3d};
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::pbr::{LATE_SHADOW_PASS, per_view_shadow_pass};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::renderer::raw_vulkan_init::RawVulkanInitSettings;

pub use ground::Ground;
pub use scene::{GrassScene, GrassWorld};
pub use sward_wgpu::sward;

/// Draws the [`Grass`] for every `Camera3d`. Add it before `DefaultPlugins`, since it has a say in how the device
/// is opened. It gives cameras `Hdr`, a `DepthPrepass` and `Msaa::Off`.
pub struct SwardPlugin;

/// Grows a scene. Only one is drawn, and it has no transform. It gets a [`GrassWorld`] once all has loaded.
#[derive(Component, Clone)]
pub struct Grass {
    /// What grows. The grass follows changes to the asset.
    pub scene: Handle<GrassScene>,
    /// What it grows on.
    pub ground: Ground,
    /// Whether to draw Sward's sky and haze, in place of the clear colour or the skybox.
    pub sky: bool,
}

impl Grass {
    /// The scene on its own ground, under its own sky.
    pub fn new(scene: Handle<GrassScene>) -> Self {
        Self {
            scene,
            ground: Ground::Scene,
            sky: true,
        }
    }

    /// The same, on other ground.
    pub fn on(self, ground: Ground) -> Self {
        Self { ground, ..self }
    }
}

/// Tramples the grass round its entity's origin, as a sphere.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Trampler {
    /// In metres. By default 0.5.
    pub radius: f32,
}

impl Default for Trampler {
    fn default() -> Self {
        Self { radius: 0.5 }
    }
}

impl Plugin for SwardPlugin {
    fn build(&self, app: &mut App) {
        let mut settings = app
            .world_mut()
            .get_resource_or_init::<RawVulkanInitSettings>();
        // SAFETY: it adds only what the GPU offers, and removes nothing.
        unsafe {
            settings.add_create_device_callback(|args, adapter, _| {
                sward_wgpu::add_requirements(args, adapter)
            })
        };
    }

    /// The plugins that this needs are there by now.
    fn finish(&self, app: &mut App) {
        let loader = scene::Loader::new(app);
        app.init_asset::<GrassScene>()
            .register_asset_loader(loader)
            .register_required_components::<Camera3d, Hdr>()
            .register_required_components::<Camera3d, DepthPrepass>()
            .register_required_components_with::<Camera3d, Msaa>(|| Msaa::Off)
            .add_systems(
                PreUpdate,
                (scene::start_growing, scene::finish_growing).chain(),
            );
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
            return;
        };
        let draw = (ApplyDeferred, draw::draw, composite::depth_and_motion).chain();
        render_app
            .init_resource::<extract::Extracted>()
            .init_resource::<draw::Views>()
            .init_resource::<composite::Pipelines>()
            .add_systems(ExtractSchedule, extract::extract)
            .add_systems(
                Core3d,
                draw.after(Core3dSystems::Prepass)
                    .after(per_view_shadow_pass::<LATE_SHADOW_PASS>)
                    .before(Core3dSystems::MainPass),
            )
            .add_systems(
                Core3d,
                composite::color
                    .after(main_opaque_pass_3d)
                    .before(main_transparent_pass_3d),
            );
    }
}
