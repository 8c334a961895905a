//! A character walks through a meadow, round a crate. Edit `assets/meadow.sward.toml` while it runs.
//!
//! ```text
//! cargo run --release --example walk                                      # in a window
//! cargo run --release --example walk -- FILE.png WIDTH HEIGHT FRAMES [split]   # with none
//! ```

mod grass;
mod headless;

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_sward::SwardPlugin;

#[derive(Component)]
struct Walker;
type TheWalker<'w, 's> = Single<'w, 's, Entity, With<Walker>>;

/// Swings by this many radians.
#[derive(Component)]
struct Limb(f32);

fn main() -> Result<AppExit> {
    let mut app = App::new();
    match headless::Shot::from_args()? {
        Some(shot) => app.add_plugins((SwardPlugin, headless::plugins(), shot)),
        None => app.add_plugins((SwardPlugin, DefaultPlugins)),
    };
    app.insert_resource(GlobalAmbientLight {
        color: Color::linear_rgb(0.47, 0.67, 1.0),
        brightness: 480.0,
        ..default()
    })
    .add_systems(Startup, (set_scene, grass::grow).chain())
    .add_systems(Update, walk);
    Ok(app.run())
}

fn camera() -> impl Bundle {
    (
        Camera3d::default(),
        Projection::from(PerspectiveProjection {
            fov: 50f32.to_radians(),
            ..default()
        }),
        Transform::from_xyz(0.0, 2.6, 5.0)
            .with_rotation(Quat::from_rotation_x(-20f32.to_radians())),
        TemporalAntiAliasing::default(),
    )
}

fn set_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn(camera());
    commands.spawn((
        DirectionalLight {
            color: Color::linear_rgb(1.0, 0.88, 0.71),
            illuminance: 6500.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            maximum_distance: 60.0,
            ..default()
        }
        .build(),
        Transform::from_xyz(-0.8, 0.48, 0.36).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let mut part = |mesh: Mesh, color: Color| {
        let material = StandardMaterial {
            perceptual_roughness: 0.9,
            ..color.into()
        };
        (
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(material)),
        )
    };
    commands.spawn((
        part(
            Cuboid::new(1.2, 1.8, 1.2).into(),
            Color::linear_rgb(0.5, 0.02, 0.02),
        ),
        Transform::from_xyz(0.0, 0.9, 0.0),
    ));

    let [coat, trousers, skin] = [
        Color::srgb(0.16, 0.27, 0.5),
        Color::srgb(0.2, 0.19, 0.18),
        Color::srgb(0.72, 0.55, 0.45),
    ];
    // A capsule that hangs from its origin.
    let hanging = |radius: f32, length: f32| {
        Mesh::from(Capsule3d::new(radius, length)).translated_by(Vec3::NEG_Y * length / 2.0)
    };
    commands
        .spawn((Walker, Transform::default(), Visibility::default()))
        .with_children(|body| {
            body.spawn((
                part(hanging(0.17, 0.35), coat),
                Transform::from_xyz(0.0, 1.35, 0.0),
            ));
            body.spawn((
                part(Sphere::new(0.11).into(), skin),
                Transform::from_xyz(0.0, 1.65, 0.0),
            ));
            for side in [-1.0, 1.0] {
                body.spawn((
                    part(hanging(0.08, 0.8), trousers),
                    Transform::from_xyz(0.09 * side, 0.9, 0.0),
                    Limb(0.4 * side),
                ));
                body.spawn((
                    part(hanging(0.05, 0.55), coat),
                    Transform::from_xyz(0.22 * side, 1.4, 0.0),
                    Limb(-0.3 * side),
                ));
            }
        });
}

fn walk(
    time: Res<Time>,
    mut walker: Single<&mut Transform, With<Walker>>,
    mut limbs: Query<(&mut Transform, &Limb), Without<Walker>>,
) {
    const RADIUS_M: f32 = 2.6;
    let walked_m = 1.3 * time.elapsed_secs();
    let turn = Quat::from_rotation_y(walked_m / RADIUS_M - 0.6);
    **walker = Transform::from_translation(turn * Vec3::X * RADIUS_M).with_rotation(turn);
    for (mut limb, swing) in &mut limbs {
        limb.rotation = Quat::from_rotation_x(swing.0 * (4.2 * walked_m).sin());
    }
}
