//! Posed plants, as PLY or as glTF.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};
use image::RgbaImage;

use super::ExportError;
use crate::export::extension_of;
use crate::export::gltf::{Gltf, Primitive};
use crate::file;
use crate::gpu::shaders::ExportedVertex;
use crate::host::frames::Frames;
use crate::model::{MeshMaterial, Wrap, unorm};
use crate::procedural::plants::surface::{SIDE, Surface};
use crate::render::{Error, PlantExport};
use crate::scene::Color;

/// A glTF file is made in memory, where so many come to about 1 GB.
const MAX_GLTF_VERTICES: usize = 16_000_000;
/// A part's texture multiplies its colour by up to this, and glTF's by at most 1.
const HEADROOM: f32 = 1.6;

impl Frames {
    pub(super) fn export_plants(
        &mut self,
        area: [DVec2; 2],
        path: &Path,
    ) -> Result<(), ExportError> {
        let mut plants = self.renderer.begin_export(area)?;
        self.run_now(|commands, renderer| plants.place(commands, renderer.growth()))?;
        plants.select()?;
        match extension_of(path).as_str() {
            "ply" => self.write_ply(&mut plants, path)?,
            _ => self.gltf(&mut plants)?.save(path)?,
        }
        let [count, _, triangles] = plants.counts();
        log::info!("wrote {count} plants as {triangles} triangles");
        Ok(())
    }

    fn write_ply(&mut self, plants: &mut PlantExport, path: &Path) -> Result<(), ExportError> {
        let mut failure = None;
        let written = file::write_with(path, |file| {
            write_header(file, plants)?;
            let mut organs = plants.organs().into_iter();
            while plants.load_batch(&mut organs) {
                if let Err(error) = self
                    .run_now(|commands, renderer| plants.pose(commands, renderer.growth(), false))
                {
                    failure = Some(error);
                    return Err(io::ErrorKind::Other.into());
                }
                file.write_all(plants.vertices())?;
            }
            write_faces(file, plants)
        });
        failure.map_or(Ok(()), Err)?;
        Ok(written?)
    }

    /// A mesh for each species, with a material for each of its parts.
    fn gltf(&mut self, plants: &mut PlantExport) -> Result<Gltf, Error> {
        let [_, vertices, _] = plants.counts();
        if vertices > MAX_GLTF_VERTICES {
            return Err(Error::Invalid(format!(
                "the area has {vertices} vertices, and the limit for glTF is {MAX_GLTF_VERTICES}; export it in smaller parts, or as a .ply"
            )));
        }
        let (mut organs, mut grids) = (plants.organs().into_iter(), plants.grids().into_iter());
        let mut species = BTreeMap::<usize, BTreeMap<usize, Primitive>>::new();
        while plants.load_batch(&mut organs) {
            self.run_now(|commands, renderer| plants.pose(commands, renderer.growth(), true))?;
            let posed: Vec<ExportedVertex> = bytemuck::pod_collect_to_vec(plants.vertices());
            let mut rest = &posed[..];
            while !rest.is_empty()
                && let Some((kind, grid)) = grids.next()
            {
                let own;
                (own, rest) = rest.split_at(grid.vertices() as usize);
                append(
                    species
                        .entry(kind)
                        .or_default()
                        .entry(grid.part)
                        .or_default(),
                    own,
                    &grid.triangles(),
                );
            }
        }

        let (mut gltf, scene) = (Gltf::default(), self.renderer.world().scene());
        let floras = Vec::from_iter(self.renderer.growth().1.community().iter());
        for (kind, parts) in species {
            let (Some((name, keys)), Some(flora)) = (scene.species.get_index(kind), floras[kind])
            else {
                continue;
            };
            let primitives = Vec::from_iter(parts.into_iter().map(|(part, primitive)| {
                let label = format!(
                    "{name} {}",
                    keys.parts.get_index(part).map_or("", |it| it.0)
                );
                Primitive {
                    material: gltf.material(&label, &material(&flora.surfaces[part])),
                    ..primitive
                }
            }));
            gltf.mesh(name, primitives, &[]);
        }
        Ok(gltf)
    }
}

fn append(primitive: &mut Primitive, vertices: &[ExportedVertex], triangles: &[[u32; 3]]) {
    let first = primitive.positions.len() as u32;
    let mut normals = vec![Vec3::ZERO; vertices.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|it| vertices[it as usize].position);
        triangle
            .iter()
            .for_each(|&it| normals[it as usize] += (b - a).cross(c - a));
    }
    primitive
        .positions
        .extend(vertices.iter().map(|it| it.position));
    primitive
        .normals
        .extend(normals.iter().map(|it| (*it * 1e6).normalize_or(Vec3::Y)));
    primitive
        .uvs
        .extend(vertices.iter().map(|it| Vec2::new(it.across, it.along)));
    primitive.colors.extend(
        vertices
            .iter()
            .map(|it| (it.reflectance * HEADROOM).min(Vec3::ONE)),
    );
    primitive
        .indices
        .extend(triangles.as_flattened().iter().map(|it| first + it));
}

fn material(surface: &Surface) -> MeshMaterial {
    const GLOSS: f32 = 0.45;
    let color_map = surface.texture.as_ref().map(|bytes| {
        let halves: Vec<[u16; 4]> = bytemuck::pod_collect_to_vec(&bytes[..8 * SIDE * SIDE]);
        Arc::new(RgbaImage::from_fn(SIDE as u32, SIDE as u32, |x, y| {
            let [red, green, blue, alpha] =
                halves[y as usize * SIDE + x as usize].map(|it| half::f16::from_bits(it).to_f32());
            let Color([red, green, blue]) =
                Color::from_linear(Vec3::new(red, green, blue) / HEADROOM);
            [red, green, blue, unorm(alpha)].into()
        }))
    });
    MeshMaterial {
        color: Vec3::splat(if color_map.is_some() {
            1.0
        } else {
            1.0 / HEADROOM
        }),
        color_map,
        color_wrap: [Wrap::Clamp; 2],
        cutoff: surface.is_cut.then_some(0.5),
        gloss: GLOSS,
        two_sided: true,
        ..MeshMaterial::default()
    }
}

fn write_header(file: &mut impl Write, plants: &PlantExport) -> io::Result<()> {
    /// The fields of `ExportedVertex`.
    const PROPERTIES: &str = "x y z u reflectance_r reflectance_g reflectance_b v \
                              transmittance_r transmittance_g transmittance_b gloss";
    let [count, vertices, triangles] = plants.counts();
    writeln!(file, "ply\nformat binary_little_endian 1.0")?;
    writeln!(file, "comment {count} plants, in metres with Y up")?;
    writeln!(file, "element vertex {vertices}")?;
    for name in PROPERTIES.split(' ') {
        writeln!(file, "property float {name}")?;
    }
    writeln!(file, "element face {triangles}")?;
    writeln!(file, "property list uchar uint vertex_indices\nend_header")
}

fn write_faces(file: &mut impl Write, plants: &PlantExport) -> io::Result<()> {
    for (first, triangles) in plants.triangles() {
        for [a, b, c] in triangles {
            let mut face = [3; 13];
            face[1..].copy_from_slice(bytemuck::bytes_of(&[first + a, first + b, first + c]));
            file.write_all(&face)?;
        }
    }
    Ok(())
}
