//! The ground's textures, and the table of materials that refers to them.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Zeroable;
use glam::{UVec2, Vec2};

use crate::gpu::shaders::{self, Binding};
use crate::gpu::{self, Bindings, Commands, Descriptor, Device, ImageDesc};
use crate::procedural::ground_texture::{LayerImage, TEXTURE_SIDE};
use crate::render::frame::{Plan, Table, Texture};
use crate::scene::{Border, BuiltInTexture, Material, MaterialLayer, Scene};
use crate::world::Error;
use crate::world::textures::material_textures;

/// What a scene asks for.
#[derive(Default)]
pub struct Materials {
    layers: Vec<Arc<LayerImage>>,
    described: Vec<shaders::Material>,
}

impl Materials {
    pub fn load(scene: &Scene) -> Result<Self, Error> {
        let textures = material_textures(scene)?;
        let described = (scene.materials.values().zip(&textures.index))
            .map(|(material, images)| {
                let mut described = shaders::Material {
                    layer_count: material.layers.len() as u32,
                    raggedness: if material.border == Border::Ragged {
                        1.0
                    } else {
                        0.0
                    },
                    is_rock: (is_made_of(material, BuiltInTexture::Rock) && material.grass == 0.0)
                        .into(),
                    snow_line_m: (material.lies.altitude)
                        .filter(|_| is_made_of(material, BuiltInTexture::Snow))
                        .map_or(f32::MAX, |[lowest_m, _]| lowest_m),
                    ..Zeroable::zeroed()
                };
                for ((slot, layer), &image) in described
                    .layers
                    .iter_mut()
                    .zip(&material.layers)
                    .zip(images)
                {
                    *slot = describe_layer(layer, image, &textures.images[image as usize]);
                }
                described
            })
            .collect();
        Ok(Self {
            layers: textures.images,
            described,
        })
    }
}

fn shows(layer: &MaterialLayer, texture: BuiltInTexture) -> bool {
    layer.texture == texture && layer.diffuse.is_none()
}

/// Whether a material's lowest layer is a generated texture.
fn is_made_of(material: &Material, texture: BuiltInTexture) -> bool {
    (material.layers.first()).is_some_and(|layer| shows(layer, texture))
}

fn describe_layer(layer: &MaterialLayer, index: u32, image: &LayerImage) -> shaders::MaterialLayer {
    /// The noise texture has this many features across.
    const NOISE_FEATURES: f32 = 8.0;
    /// A stone may be of any size, but a leaf may not: this share of the texture blurs one away.
    const LEAF_BLUR: f32 = 1.0 / 40.0;
    let is_litter = shows(layer, BuiltInTexture::Litter);
    // Whole repeats to a period, so that nothing jumps when the pattern's origin wraps.
    let period_m = shaders::MATERIAL_PERIOD_M as f32;
    let per_m = |size_m: f32| (period_m / size_m).round().max(1.0) / period_m;
    shaders::MaterialLayer {
        tint: layer.tint.linear(),
        repeats_per_m: per_m(layer.size),
        mean_albedo: image.mean.max(glam::Vec3::splat(1e-3)),
        gloss: layer.gloss,
        slope: layer.slope.map(f32::to_radians).into(),
        altitude_m: layer
            .altitude
            .map_or(Vec2::new(f32::MIN, f32::MAX), Vec2::from),
        noise_cover: layer.noise_cover,
        noise_per_m: per_m(layer.noise_size * NOISE_FEATURES),
        image: index as f32,
        broad_blur: if is_litter { LEAF_BLUR } else { 0.0 },
    }
}

/// What the GPU holds of them.
pub struct MaterialTextures {
    materials: Materials,
    table: Table,
    albedos: Texture,
    normals: Texture,
}

impl MaterialTextures {
    pub fn new(device: &Arc<Device>) -> gpu::Result<Self> {
        Ok(Self {
            materials: Materials::default(),
            table: Table::new(device, "materials")?,
            albedos: Texture::empty("layer albedos"),
            normals: Texture::empty("layer normals"),
        })
    }

    pub fn set(&mut self, materials: Materials) {
        let layers = &materials.layers;
        if !(self.materials.layers.iter().map(Arc::as_ptr)).eq(layers.iter().map(Arc::as_ptr)) {
            let desc = |format: Format| {
                ImageDesc::texture(format, UVec2::splat(TEXTURE_SIDE as u32))
                    .array(layers.len() as u32)
            };
            let (albedos, normals) = (layers.iter())
                .map(|it| (it.albedo.to_vec(), it.normal.to_vec()))
                .unzip();
            self.albedos.set(desc(Format::R8G8B8A8_SRGB), albedos);
            self.normals.set(desc(Format::R8G8B8A8_UNORM), normals);
        }
        self.materials = materials;
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> gpu::Result<()> {
        self.albedos.upload(commands)?;
        self.normals.upload(commands)?;
        self.table.upload(commands, plan, &self.materials.described)
    }
}

impl Bindings for MaterialTextures {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        match binding {
            Binding::Materials => Some(self.table.descriptor()),
            Binding::LayerAlbedos => self.albedos.descriptor(),
            Binding::LayerNormals => self.normals.descriptor(),
            _ => None,
        }
    }
}
