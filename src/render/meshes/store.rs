//! The buffers and images of the mesh passes. Only the graphics queue touches them, but for the
//! textures, which are written once.

use std::ops::Range;
use std::sync::Arc;

use ash::vk::Format;
use glam::{IVec2, UVec2};

use super::library::{Library, Tables};
use super::rock_pages::WINDOW_PAGES;
use crate::gpu::shaders::{
    BLOCK_CAPACITY, IMPOSTOR_BEARINGS, IMPOSTOR_MIPS, IMPOSTOR_ROWS, IMPOSTOR_SIDE, Impostor,
    Instance, MESHLET_CAPACITY, MESHLET_SIZE, MeshFrame, MeshVertex, MeshWork, Meshlet, SitePage,
    VIEWS,
};
use crate::gpu::{Buffer, Commands, Device, Image, ImageDesc, Result, Sampling};
use crate::render::frame::Texture;

pub const MESHLET_VERTEX_BYTES: usize = MESHLET_SIZE as usize * size_of::<MeshVertex>();

/// What depends on the models. Rock takes the meshlets after theirs.
pub struct Geometry {
    pub meshlets: Buffer,
    pub vertices: Buffer,
    pub variants: Buffer,
    pub mesh_materials: Buffer,
    pub colors: Texture,
    pub normals: Texture,
    pub impostor_atlas: Texture,
    /// The meshlets that are left for rock.
    pub spare: Range<u32>,
    /// Views share it by the address of this, which must not come to mean another.
    _library: Arc<Library>,
}

impl Geometry {
    /// Uploads the textures. The buffers are for the graphics queue to fill.
    pub fn new(
        commands: &mut Commands,
        library: &Arc<Library>,
        tables: &mut Tables,
        meshlet_count: usize,
    ) -> Result<Self> {
        let device = commands.device();
        let texture = |name: &'static str, format: Format, encoded: &mut (u32, Vec<Vec<u8>>)| {
            let (side, layers) = std::mem::take(encoded);
            let desc = ImageDesc::texture(format, UVec2::splat(side)).array(layers.len() as u32);
            Texture::new(name, desc, layers)
        };
        let mut geometry = Self {
            spare: tables.meshlet_count as u32..meshlet_count as u32,
            _library: library.clone(),
            meshlets: Buffer::new(device, "meshlets", meshlet_count * size_of::<Meshlet>())?,
            vertices: Buffer::new(
                device,
                "meshlet vertices",
                meshlet_count * MESHLET_VERTEX_BYTES,
            )?,
            variants: Buffer::new(device, "variants", size_of_val(&tables.variants[..]))?,
            mesh_materials: Buffer::new(
                device,
                "mesh materials",
                size_of_val(&tables.mesh_materials[..]),
            )?,
            colors: texture("mesh colours", Format::R8G8B8A8_SRGB, &mut tables.colors),
            normals: texture("mesh normals", Format::R8G8B8A8_UNORM, &mut tables.normals),
            impostor_atlas: impostor_atlas(std::mem::take(&mut tables.impostors)),
        };
        geometry.colors.upload(commands)?;
        geometry.normals.upload(commands)?;
        geometry.impostor_atlas.upload(commands)?;
        Ok(geometry)
    }
}

/// With no layers it is one texel, which nothing reads.
fn impostor_atlas(mut layers: Vec<Vec<u8>>) -> Texture {
    let mut size = (IVec2::new(IMPOSTOR_BEARINGS, IMPOSTOR_ROWS) * IMPOSTOR_SIDE).as_uvec2();
    let mut mips = IMPOSTOR_MIPS as u32;
    if layers.is_empty() {
        (size, mips) = (UVec2::ONE, 1);
        layers.push(vec![0; 8]);
    }
    let desc = ImageDesc::texture(Format::R32G32_UINT, size)
        .with_mips(mips)
        .sampled(Sampling::Nearest);
    Texture::new("impostors", desc.array(layers.len() as u32), layers)
}

/// What the sizes of a [`Scratch`] follow from. All are 0 in a scene with no meshes.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sizes {
    pub instances: usize,
    /// For the picture, and for the maps.
    pub impostors: [usize; 2],
    pub kinds: usize,
    pub map_side: u32,
}

/// What each frame fills, and the scatter's sites.
pub struct Scratch {
    pub sizes: Sizes,
    pub frame: Buffer,
    pub work: Buffer,
    pub sites: Buffer,
    pub instances: Buffer,
    pub jobs: Buffer,
    pub blocks: Buffer,
    pub impostors: Buffer,
    pub large_impostors: Buffer,
    pub maps: Buffer,
    pub sky_occlusion: Image,
}

impl Scratch {
    pub fn new(device: &Arc<Device>, sizes: Sizes) -> Result<Self> {
        // One queue for the picture and one for the maps.
        let queues = |capacity: u32| {
            if sizes.instances == 0 {
                0
            } else {
                2 * capacity as usize * size_of::<UVec2>()
            }
        };
        let sky_occlusion = ImageDesc::storage(
            Format::R16_SFLOAT,
            UVec2::splat((sizes.map_side / 2).max(1)),
        );
        Ok(Self {
            sizes,
            frame: Buffer::new(device, "mesh frame", size_of::<MeshFrame>())?,
            work: Buffer::new(device, "mesh queues", size_of::<MeshWork>())?,
            sites: Buffer::new(
                device,
                "scatter sites",
                sizes.kinds * WINDOW_PAGES * size_of::<SitePage>(),
            )?,
            instances: Buffer::new(device, "instances", sizes.instances * size_of::<Instance>())?,
            jobs: Buffer::new(device, "meshlet jobs", queues(MESHLET_CAPACITY))?,
            blocks: Buffer::new(device, "triangle blocks", queues(BLOCK_CAPACITY))?,
            impostors: Buffer::new(
                device,
                "impostors",
                sizes.impostors.iter().sum::<usize>() * size_of::<Impostor>(),
            )?,
            large_impostors: Buffer::new(device, "large impostors", queues(BLOCK_CAPACITY) / 2)?,
            maps: Buffer::new(
                device,
                "shadow maps",
                ((VIEWS - 1) * sizes.map_side.pow(2)) as usize * size_of::<f32>(),
            )?,
            sky_occlusion: Image::new(
                device,
                "sky occlusion",
                sky_occlusion.sampled(Sampling::Clamped),
            )?,
        })
    }
}
