//! The models that a scene uses, and their tables for the GPU.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use bytemuck::Zeroable;
use glam::Vec3;
use rayon::prelude::*;

use super::meshlets::Meshlets;
use super::texture_layers::TextureLayers;
use crate::gpu::shaders::{
    self, MESH_LODS, MESH_MATERIAL_CROWN_NORMALS, MESH_MATERIAL_TWO_SIDED, MeshLod, MeshMaterial,
    NO_MATERIAL, Variant, WRAP_BITS, WRAP_CLAMP, WRAP_MIRROR, WRAP_REPEAT,
};
use crate::import::gltf::{self, ModelError};
use crate::model::impostor::{self, Impostor};
use crate::model::{self, MAX_LODS, Model, Wrap, sphere_round};
use crate::procedural::models;
use crate::scene::{BuiltInModel, Scene};

const _: () = assert!(MAX_LODS == MESH_LODS as usize);
const _: () = assert!(
    impostor::IMPOSTOR_SIDE == shaders::IMPOSTOR_SIDE as usize
        && impostor::IMPOSTOR_BEARINGS == shaders::IMPOSTOR_BEARINGS as usize
        && impostor::IMPOSTOR_ROWS == shaders::IMPOSTOR_ROWS as usize
        && impostor::IMPOSTOR_ROW_RAD == shaders::IMPOSTOR_ROW_RAD
        && impostor::IMPOSTOR_MIPS == shaders::IMPOSTOR_MIPS as usize
);

/// The material of volumes. It has two sides, so that a chunk whose neighbour has yet to arrive shows
/// rock inside.
pub const ROCK_MESH_MATERIAL: u32 = 0;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    BuiltIn(BuiltInModel),
    File(PathBuf),
}

impl Source {
    pub fn new(model: BuiltInModel, file: &Option<PathBuf>) -> Self {
        file.clone().map_or(Self::BuiltIn(model), Self::File)
    }

    fn modified(&self) -> Option<SystemTime> {
        let Self::File(path) = self else { return None };
        path.metadata().and_then(|file| file.modified()).ok()
    }

    /// The index of the material that covers it.
    pub fn material(&self, named: Option<&str>, scene: &Scene) -> u32 {
        let name = named.or((*self == Self::BuiltIn(BuiltInModel::Boulder)).then_some("rock"));
        name.and_then(|name| scene.materials.get_index_of(name))
            .map_or(NO_MATERIAL, |index| index as u32)
    }

    pub fn usual_sway(&self) -> f32 {
        match self {
            Self::BuiltIn(BuiltInModel::Boulder) | Self::File(_) => 0.0,
            Self::BuiltIn(model) if model.is_built() => 0.0,
            Self::BuiltIn(_) => 1.0,
        }
    }

    /// Whether it gets impostors, given those models that the scene uses as trees. A fern is too small
    /// to need them.
    fn is_pictured(&self, trees: &[Self]) -> bool {
        trees.contains(self)
            || self.usual_sway() > 0.0 && *self != Self::BuiltIn(BuiltInModel::Fern)
    }

    pub fn usual_align(&self) -> f32 {
        match self {
            Self::BuiltIn(BuiltInModel::Boulder) => 1.0,
            Self::BuiltIn(BuiltInModel::Fern | BuiltInModel::Shrub) => 0.5,
            _ => 0.0,
        }
    }
}

#[derive(Clone)]
pub struct Entry {
    source: Source,
    modified: Option<SystemTime>,
    pub model: Arc<Model>,
    /// One for each variant, or none.
    impostors: Arc<[Impostor]>,
}

#[derive(Default)]
pub struct Library {
    entries: Vec<Entry>,
    /// Made along with the models, so that no frame has to, and kept until a frame takes them.
    tables: Mutex<Option<Tables>>,
}

/// What the GPU keeps of a library.
pub struct Tables {
    /// Each run with the index of its first meshlet.
    pub meshlets: Vec<(u32, Meshlets)>,
    pub meshlet_count: usize,
    pub variants: Vec<Variant>,
    pub mesh_materials: Vec<MeshMaterial>,
    /// These two are as [`TextureLayers::encode`] gives them.
    pub colors: (u32, Vec<Vec<u8>>),
    pub normals: (u32, Vec<Vec<u8>>),
    /// The layers of the atlas.
    pub impostors: Vec<Vec<u8>>,
    /// The layers of the larger of `colors` and `normals`.
    pub texture_count: usize,
}

impl Library {
    /// The library for `scene`, unless this one will do. Models that both have are not made again.
    pub fn changed_for(&self, scene: &Scene) -> Result<Option<Self>, ModelError> {
        let meshes = scene
            .meshes
            .iter()
            .map(|mesh| Source::new(mesh.model, &mesh.file));
        let lines = (scene.lines.iter()).map(|line| Source::new(line.model, &line.file));
        let pictured = pictured_sources(scene);
        let mut sources = Vec::new();
        for source in meshes.chain(lines).chain(pictured.iter().cloned()).chain(
            scene
                .scatter
                .values()
                .map(|kind| Source::new(kind.model, &kind.file)),
        ) {
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        let known = |source: &Source| {
            self.entries.iter().find(|entry| {
                entry.source == *source
                    && entry.modified == source.modified()
                    && entry.impostors.is_empty() != source.is_pictured(&pictured)
            })
        };
        if sources.len() == self.entries.len()
            && sources.iter().all(|source| known(source).is_some())
        {
            return Ok(None);
        }
        let entry = |source: Source| {
            if let Some(entry) = known(&source) {
                return Ok(entry.clone());
            }
            let modified = source.modified();
            let model = match &source {
                Source::BuiltIn(kind) => models::generate(*kind),
                Source::File(path) => gltf::load(path)?,
            };
            let variants = if source.is_pictured(&pictured) {
                &model.variants[..]
            } else {
                &[]
            };
            let bake = |variant| Impostor::bake(variant, &model.mesh_materials);
            Ok(Entry {
                impostors: variants.par_iter().map(bake).collect(),
                source,
                modified,
                model: Arc::new(model),
            })
        };
        let entries = sources.into_par_iter().map(entry);
        let entries = entries.collect::<Result<Vec<_>, _>>()?;
        Ok(Some(Self {
            tables: Mutex::new(Some(Tables::of(&entries))),
            entries,
        }))
    }

    /// A model that the scene names, and where its variants lie in the tables.
    pub fn find(&self, source: &Source) -> Option<(&Model, Range<u32>)> {
        let mut end = 0;
        self.entries.iter().find_map(|entry| {
            let first = end;
            end += entry.model.variants.len() as u32;
            (entry.source == *source).then_some((&*entry.model, first..end))
        })
    }

    /// How far from its origin any part of a model lies.
    pub fn span_m(&self, source: &Source) -> f32 {
        let variants = self
            .find(source)
            .into_iter()
            .flat_map(|(model, _)| &model.variants);
        let spans_m = variants
            .map(|it| it.bounds_m())
            .map(|(min, max)| max.max(-min).length());
        spans_m.fold(0.0, f32::max)
    }

    /// The name of the model that has one of all the variants, that model, and which of its own the variant is.
    pub fn variant(&self, index: u32) -> (String, &Model, usize) {
        let mut all = self
            .entries
            .iter()
            .flat_map(|entry| (0..entry.model.variants.len()).map(move |it| (entry, it)));
        let (entry, variant) = all
            .nth(index as usize)
            .expect("copies are of the library's variants");
        let name = match &entry.source {
            Source::BuiltIn(model) => format!("{model:?}").to_lowercase(),
            Source::File(path) => path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
        };
        (name, &entry.model, variant)
    }

    pub fn has_impostors(&self) -> bool {
        self.entries.iter().any(|entry| !entry.impostors.is_empty())
    }

    pub fn tables(&self) -> Tables {
        let mut tables = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        tables.take().unwrap_or_else(|| Tables::of(&self.entries))
    }
}

/// The models that the scene uses as trees: in its woods, or as files that sway.
fn pictured_sources(scene: &Scene) -> Vec<Source> {
    let meshes = scene.meshes.iter().map(|it| (&it.file, it.sway));
    let scatter = scene.scatter.values().map(|it| (&it.file, it.sway));
    let lines = scene.lines.iter().map(|it| (&it.file, it.sway));
    let swaying = meshes
        .chain(scatter)
        .chain(lines)
        .filter(|(_, sway)| *sway > Some(0.0));
    let files = swaying.filter_map(|(file, _)| file.clone().map(Source::File));
    let trees = scene
        .trees
        .values()
        .map(|it| Source::new(it.model, &it.file));
    let mut sources: Vec<_> = trees.chain(files).collect();
    sources.dedup();
    sources
}

fn pack_wrap(axes: [Wrap; 2]) -> u32 {
    let [u, v] = axes.map(|wrap| match wrap {
        Wrap::Repeat => WRAP_REPEAT,
        Wrap::Clamp => WRAP_CLAMP,
        Wrap::Mirror => WRAP_MIRROR,
    });
    u | v << WRAP_BITS
}

fn describe_material(
    mesh_material: &model::MeshMaterial,
    [colors, normals]: &mut [TextureLayers; 2],
) -> MeshMaterial {
    let cutoff = mesh_material.cutoff.unwrap_or(0.0);
    MeshMaterial {
        color: mesh_material.color,
        cutoff,
        color_layer: colors.add(mesh_material.color_map.as_ref(), cutoff),
        normal_layer: normals.add(mesh_material.normal_map.as_ref(), 0.0),
        color_wrap: pack_wrap(mesh_material.color_wrap),
        normal_wrap: pack_wrap(mesh_material.normal_wrap),
        normal_scale: mesh_material.normal_scale,
        gloss: mesh_material.gloss,
        translucency: mesh_material.translucency,
        flags: u32::from(mesh_material.two_sided) * MESH_MATERIAL_TWO_SIDED
            + u32::from(mesh_material.crown_normals) * MESH_MATERIAL_CROWN_NORMALS,
    }
}

impl Tables {
    fn of(entries: &[Entry]) -> Self {
        let rock = model::MeshMaterial {
            two_sided: true,
            ..model::MeshMaterial::default()
        };
        let mut layers = Default::default();
        let mut mesh_materials = vec![describe_material(&rock, &mut layers)];
        // Each with its model's first material, and its impostor.
        let mut variants = Vec::new();
        for Entry {
            model, impostors, ..
        } in entries
        {
            for (index, variant) in model.variants.iter().enumerate() {
                variants.push((variant, mesh_materials.len(), impostors.get(index)));
            }
            let own = model.mesh_materials.iter();
            mesh_materials.extend(own.map(|it| describe_material(it, &mut layers)));
        }
        let cut = variants
            .par_iter()
            .map(|&(variant, first_mesh_material, _)| {
                let lods = variant.lods.par_iter();
                lods.map(|lod| Meshlets::of_parts(&lod.parts, first_mesh_material))
                    .collect()
            });
        let (cut, (colors, normals)): (Vec<_>, _) = rayon::join(
            || cut.collect(),
            || rayon::join(|| layers[0].encode(), || layers[1].encode()),
        );
        let mut tables = Self {
            meshlets: Vec::new(),
            meshlet_count: 0,
            variants: Vec::new(),
            mesh_materials,
            colors,
            normals,
            impostors: Vec::new(),
            texture_count: layers[0].count().max(layers[1].count()),
        };
        for ((variant, _, impostor), lods) in variants.into_iter().zip(cut) {
            tables.add_variant(variant, lods, impostor);
        }
        tables
    }

    /// `lods` are as [`Meshlets::of_parts`] gives them.
    fn add_variant(
        &mut self,
        variant: &model::Variant,
        lods: Vec<(Meshlets, u32)>,
        impostor: Option<&Impostor>,
    ) {
        let parts = variant.lods.iter().flat_map(|lod| &lod.parts);
        let points = parts
            .flat_map(|part| &part.vertices)
            .map(|vertex| vertex.position_m);
        let mut entry = Variant {
            sphere: sphere_round(points.clone()),
            lod_count: variant.lods.len() as u32,
            height_m: points.map(|point: Vec3| point.y).fold(1e-6, f32::max),
            impostor_layer: -1,
            ..Variant::zeroed()
        };
        if let Some(impostor) = impostor {
            entry.impostor_layer = self.impostors.len() as i32;
            (entry.impostor_size_m, entry.translucency) = (impostor.size_m, impostor.translucency);
            self.impostors.push(impostor.texels.as_flattened().into());
        }
        for ((lod, slot), (mut run, drawn)) in variant.lods.iter().zip(&mut entry.lods).zip(lods) {
            *slot = MeshLod {
                first_meshlet: self.meshlet_count as u32,
                meshlet_count: drawn,
                error_m: lod.error_m,
            };
            run.move_to(slot.first_meshlet);
            self.meshlet_count += run.headers.len();
            self.meshlets.push((slot.first_meshlet, run));
        }
        self.variants.push(entry);
    }
}
