//! The copies of models in an area, as a table or as instanced glTF.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use glam::{DVec2, UVec2, Vec3};

use super::ExportError;
use crate::export::extension_of;
use crate::export::gltf::{Gltf, Primitive};
use crate::file::{WriteError, write_with};
use crate::host::Offscreen;
use crate::model::{MeshMaterial, Part};
use crate::render::{CopyExport, Error, Library, Standing};

impl Offscreen {
    pub(super) fn export_copies(
        &mut self,
        [min_m, max_m]: [DVec2; 2],
        time_s: f64,
        path: &Path,
        progress: &dyn Fn(f32),
    ) -> Result<(), ExportError> {
        let squares = ((max_m - min_m) / CopyExport::SIDE_M).ceil().as_uvec2();
        let (kernels, mut copies) = (CopyExport::kernels(), Vec::new());
        for index in 0..squares.element_product() {
            let place = UVec2::new(index % squares.x, index / squares.x);
            let square_m = [place, place + 1]
                .map(|it| (min_m + it.as_dvec2() * CopyExport::SIDE_M).min(max_m));
            self.draw_round(square_m, time_s, false)?;
            let Some(export) = self.renderer().begin_copy_export(square_m)? else {
                break;
            };
            (self.frames).run_now(|commands, renderer| {
                export.record(commands, &kernels, renderer.scenery())
            })?;
            let too_dense = || {
                Error::Invalid(
                    "the scatter is too dense to export; give it a wider `spacing`".into(),
                )
            };
            copies.extend(export.read().ok_or_else(too_dense)?);
            progress((index + 1) as f32 / squares.element_product() as f32);
        }
        // The GPU lists them in no order.
        copies.sort_by(|a, b| {
            (a.variant.cmp(&b.variant))
                .then(a.position.z.total_cmp(&b.position.z))
                .then(a.position.x.total_cmp(&b.position.x))
        });
        let library = self.renderer().scenery().1.library();
        match extension_of(path).as_str() {
            "csv" => write_table(library, &copies, path)?,
            _ => instanced(library, &copies).save(path)?,
        }
        log::info!("wrote {} copies", copies.len());
        Ok(())
    }
}

fn write_table(library: &Library, copies: &[Standing], path: &Path) -> Result<(), WriteError> {
    write_with(path, |file| {
        writeln!(file, "model,variant,x,y,z,qx,qy,qz,qw,scale,red,green,blue")?;
        for alike in copies.chunk_by(|a, b| a.variant == b.variant) {
            let (name, _, variant) = library.variant(alike[0].variant);
            let name = name.replace([',', '"', '\n'], "_");
            for Standing {
                position,
                rotation,
                scale,
                tint,
                ..
            } in alike
            {
                let ([x, y, z], [qx, qy, qz, qw], [red, green, blue]) =
                    (position.to_array(), rotation.to_array(), tint.to_array());
                writeln!(
                    file,
                    "{name},{variant},{x:.3},{y:.3},{z:.3},{qx:.5},{qy:.5},{qz:.5},{qw:.5},{scale:.4},{red:.3},{green:.3},{blue:.3}"
                )?;
            }
        }
        Ok(())
    })
}

fn primitive(part: &Part, material: usize) -> Primitive {
    let vertices = || part.vertices.iter();
    Primitive {
        material,
        positions: vertices().map(|it| it.position_m).collect(),
        normals: vertices().map(|it| it.unit_normal()).collect(),
        uvs: vertices().map(|it| it.uv).collect(),
        colors: vertices()
            .map(|it| (Vec3::from(it.color.map(f32::from)) / 255.0).powf(2.0))
            .collect(),
        indices: part.indices.clone(),
    }
}

fn instanced(library: &Library, copies: &[Standing]) -> Gltf {
    /// A boulder takes its colour from the ground's rock, which has no texture that glTF could hold.
    const STONE: Vec3 = Vec3::splat(0.25);
    let (mut gltf, mut materials) = (Gltf::default(), HashMap::new());
    for alike in copies.chunk_by(|a, b| a.variant == b.variant) {
        let (name, model, variant) = library.variant(alike[0].variant);
        let primitives = model.variants[variant].lods[0].parts.iter().map(|part| {
            let looks = &model.mesh_materials[part.mesh_material];
            let material = materials
                .entry(std::ptr::from_ref(looks))
                .or_insert_with(|| {
                    let color = if name == "boulder" && looks.color_map.is_none() {
                        STONE
                    } else {
                        looks.color
                    };
                    gltf.material(
                        &format!("{name} {}", part.mesh_material),
                        &MeshMaterial {
                            color,
                            ..looks.clone()
                        },
                    )
                });
            primitive(part, *material)
        });
        let primitives = Vec::from_iter(primitives);
        let places = Vec::from_iter(
            alike
                .iter()
                .map(|it| (it.position.as_vec3(), it.rotation, it.scale)),
        );
        gltf.mesh(&format!("{name} {variant}"), primitives, &places);
    }
    gltf
}
