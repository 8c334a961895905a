//! Bevy's camera and lights in Sward's terms. The two have different versions of glam, so vectors cross as arrays.

use std::f32::consts::PI;

use bevy::ecs::system::SystemParam;
use bevy::pbr::{ExtractedDirectionalLight, ExtractedPointLight, LightEntity, ViewLightEntities};
use bevy::prelude::*;
use bevy::render::view::ExtractedView;
use sward_wgpu::sward::render::{DepthRange, Lamp, Light};
use sward_wgpu::sward::{Camera, glam};

const MAX_CASCADES: usize = 4;
const MAX_LAMPS: usize = 1024;

fn vector(vector: Vec3) -> glam::Vec3 {
    vector.to_array().into()
}

pub fn camera(world_from_view: &GlobalTransform, clip_from_view: Mat4) -> (Camera, DepthRange) {
    let Mat4 {
        x_axis,
        y_axis,
        z_axis,
        w_axis,
    } = clip_from_view;
    let (_, rotation, position) = world_from_view.to_scale_rotation_translation();
    let orientation = glam::Quat::from_array(rotation.normalize().to_array());
    let half = glam::Vec2::new(x_axis.x, y_axis.y).recip();
    if w_axis.w == 0.0 {
        let center = glam::Vec2::new(z_axis.x, z_axis.y) * half;
        let camera = Camera::off_center(
            vector(position).into(),
            orientation,
            center - half,
            center + half,
        );
        return (camera, DepthRange::reversed(w_axis.z, f32::INFINITY));
    }
    let center = orientation * (-glam::Vec2::new(w_axis.x, w_axis.y) * half).extend(0.0);
    let mut camera = Camera::orthographic(
        (vector(position) + center).into(),
        orientation,
        2.0 * half.y,
    );
    camera.aspect = Some(half.x / half.y);
    (
        camera,
        DepthRange::reversed((w_axis.z - 1.0) / z_axis.z, w_axis.z / z_axis.z),
    )
}

#[derive(SystemParam)]
pub struct Lights<'w, 's> {
    ambient: Res<'w, GlobalAmbientLight>,
    suns: Query<'w, 's, (Entity, &'static ExtractedDirectionalLight)>,
    lamps: Query<'w, 's, &'static ExtractedPointLight>,
    shadow_views: Query<'w, 's, (&'static LightEntity, &'static ExtractedView)>,
}

impl Lights<'_, '_> {
    /// The brightest directional light.
    fn sun(&self) -> Option<(Entity, &ExtractedDirectionalLight)> {
        self.suns
            .iter()
            .max_by(|a, b| a.1.illuminance.total_cmp(&b.1.illuminance))
    }

    pub fn to_sun(&self) -> Option<glam::Vec3> {
        self.sun().map(|(_, sun)| vector(*sun.transform.back()))
    }

    /// `own` is the camera's ambient light, if it has one. An ambient light's brightness is a luminance.
    pub fn daylight(&self, own: Option<&AmbientLight>, exposure: f32) -> Light {
        let (color, brightness) = own.map_or((self.ambient.color, self.ambient.brightness), |it| {
            (it.color, it.brightness)
        });
        let sun = self
            .sun()
            .map_or(Vec3::ZERO, |(_, sun)| sun.color.to_vec3() * sun.illuminance);
        Light::new(
            vector(sun * exposure),
            vector(color.to_linear().to_vec3() * (PI * brightness * exposure)),
        )
    }

    pub fn lamps(&self, exposure: f32) -> Vec<Lamp> {
        let lamp = |light: &ExtractedPointLight| {
            let intensity = vector(light.color.to_vec3() * (light.intensity * exposure));
            let lamp = Lamp::point(
                vector(light.transform.translation()).into(),
                intensity,
                light.range,
            );
            light.spot_light_angles.map_or(lamp, |(inner, outer)| {
                lamp.spot(
                    vector(*light.transform.forward()),
                    [inner, outer].map(|it| 2.0 * it.to_degrees()),
                )
            })
        };
        self.lamps.iter().take(MAX_LAMPS).map(lamp).collect()
    }

    /// The layer of the sun's first cascade, and the matrix of each. The layers are in the order of the view's list.
    pub fn cascades(&self, of_view: &ViewLightEntities) -> Option<(u32, Vec<glam::DMat4>)> {
        let (sun, _) = self.sun()?;
        let layers = Vec::from_iter(self.shadow_views.iter_many(&of_view.lights).filter_map(
            |(light, view)| match light {
                LightEntity::Directional { light_entity, .. } => {
                    Some((*light_entity, view.clip_from_world?))
                }
                _ => None,
            },
        ));
        let own = layers.iter().filter(|it| it.0 == sun).take(MAX_CASCADES);
        let matrices = own.map(|it| glam::Mat4::from_cols_array(&it.1.to_cols_array()).as_dmat4());
        Some((
            layers.iter().position(|it| it.0 == sun)? as u32,
            matrices.collect(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_projections_come_over_whole() {
        let place = GlobalTransform::from_xyz(1.0, 2.0, 3.0);
        let shifted = Mat4::from_translation(Vec3::new(-0.25, 0.0, 0.0))
            * Mat4::perspective_infinite_reverse_rh(PI / 2.0, 2.0, 0.1);
        let (eye, range) = camera(&place, shifted);
        assert!(
            (eye.fov_deg - 90.0).abs() < 1e-3
                && eye.shift.abs_diff_eq(glam::Vec2::new(0.5, 0.0), 1e-5)
        );
        assert_eq!(
            (eye.aspect, range),
            (Some(2.0), DepthRange::reversed(0.1, f32::INFINITY))
        );

        let (eye, range) = camera(
            &place,
            Mat4::orthographic_rh(0.0, 8.0, -2.0, 2.0, 62.0, -2.0),
        );
        assert_eq!(
            (eye.position.to_array(), eye.orthographic_m),
            ([5.0, 2.0, 3.0], Some(4.0))
        );
        assert_eq!(range, DepthRange::reversed(-2.0, 62.0));
    }
}
