//! Runs the example with no window, and saves one picture.

use std::sync::Arc;
use std::time::Duration;

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::camera::{RenderTarget, Viewport};
use bevy::prelude::*;
use bevy::render::camera::TemporalJitter;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::render::{RenderPlugin, render_resource::TextureFormat};
use bevy::{time::TimeUpdateStrategy, window::ExitCondition, winit::WinitPlugin};
use bevy_sward::sward::world::HeightSource;
use bevy_sward::{Grass, GrassWorld, Ground};

#[derive(Resource, Clone)]
pub struct Shot {
    file: String,
    size: UVec2,
    /// Those still to be drawn, once the grass has grown.
    frames: i32,
    /// Two views of that size side by side, the second orthographic, on ground that Bevy draws.
    is_split: bool,
    image: Handle<Image>,
}

pub fn plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<WinitPlugin>()
        .add(ScheduleRunnerPlugin::default())
}

impl Shot {
    pub fn from_args() -> Result<Option<Self>> {
        match &Vec::from_iter(std::env::args().skip(1))[..] {
            [] => Ok(None),
            [file, width, height, frames, rest @ ..] if rest.is_empty() || rest == ["split"] => {
                Ok(Some(Self {
                    file: file.clone(),
                    size: UVec2::new(width.parse()?, height.parse()?),
                    frames: frames.parse()?,
                    is_split: !rest.is_empty(),
                    image: default(),
                }))
            }
            _ => Err("usage: walk [FILE.png WIDTH HEIGHT FRAMES [split]]".into()),
        }
    }
}

impl Plugin for Shot {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .add_systems(
                PostStartup,
                (split.run_if(|shot: Res<Shot>| shot.is_split), aim).chain(),
            )
            .add_systems(Update, count_down.run_if(any_with_component::<GrassWorld>));
    }
}

struct Level;

impl HeightSource for Level {
    fn height(&self, _: f64, _: f64, _: f64) -> f32 {
        0.0
    }
}

fn split(
    mut commands: Commands,
    mut grass: Single<&mut Grass>,
    first: Single<Entity, With<Camera3d>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    // Bevy's temporal anti-aliasing squeezes the whole target into the viewport.
    (commands.entity(*first)).remove::<(TemporalAntiAliasing, TemporalJitter)>();
    grass.ground = Ground::Meshes(Arc::new(Level));
    let plane = Plane3d::default()
        .mesh()
        .size(4000.0, 4000.0)
        .subdivisions(63);
    commands.spawn((
        Mesh3d(meshes.add(plane)),
        MeshMaterial3d(materials.add(Color::srgb(0.3, 0.24, 0.16))),
    ));
    let scaling_mode = bevy::camera::ScalingMode::FixedVertical {
        viewport_height: 5.0,
    };
    commands.spawn((
        Camera3d::default(),
        Camera {
            order: 1,
            clear_color: ClearColorConfig::None,
            ..default()
        },
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_3d()
        }),
        Transform::from_xyz(0.0, 5.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn aim(
    mut commands: Commands,
    mut shot: ResMut<Shot>,
    mut images: ResMut<Assets<Image>>,
    mut cameras: Query<(Entity, &mut Camera)>,
) {
    let width = shot.size.x * cameras.iter().len() as u32;
    shot.image = images.add(Image::new_target_texture(
        width,
        shot.size.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    for (entity, mut camera) in &mut cameras {
        let physical_position = UVec2::X * shot.size.x * camera.order as u32;
        camera.viewport = Some(Viewport {
            physical_position,
            physical_size: shot.size,
            ..default()
        });
        commands
            .entity(entity)
            .insert(RenderTarget::from(shot.image.clone()));
    }
}

fn count_down(
    mut commands: Commands,
    mut shot: ResMut<Shot>,
    mut step: ResMut<TimeUpdateStrategy>,
) {
    *step = TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60);
    shot.frames -= 1;
    if shot.frames == 0 {
        let exit = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            _ = exit.write(AppExit::Success)
        };
        commands
            .spawn(Screenshot::image(shot.image.clone()))
            .observe(save_to_disk(shot.file.clone()))
            .observe(exit);
    }
}
