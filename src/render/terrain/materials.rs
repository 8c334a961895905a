//! The ground's textures, and the table of materials that refers to them.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::Zeroable;
use glam::{UVec2, Vec2};

use crate::gpu::shaders::{self, Binding};
use crate::gpu::{self, Bindings, Commands, Descriptor, Device, ImageDesc};
use crate::procedural::ground_texture::{LayerImage, Map, TEXTURE_SIDE, map_bytes};
use crate::render::frame::{Plan, Table, Texture};
use crate::scene::{Border, BuiltInTexture, Material, MaterialLayer, Scene};
use crate::world::Error;
use crate::world::textures::material_textures;

const _: () = assert!(shaders::SMALL_MAP_SIDE as usize == TEXTURE_SIDE);

/// What a scene asks for.
#[derive(Default)]
pub struct Materials {
    layers: Vec<Arc<LayerImage>>,
    described: Vec<shaders::Material>,
}

impl Materials {
    pub fn load(scene: &Scene) -> Result<Self, Error> {
        let textures = material_textures(scene)?;
        let places = places(&textures.images);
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
                    let (image, maps) = (&textures.images[image as usize], places[image as usize]);
                    *slot = describe_layer(material, layer, image, maps);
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

/// Large maps have an array of their own, so that they do not enlarge the rest.
fn is_large(map: &Map) -> bool {
    map.side > TEXTURE_SIDE
}

/// Where each image's maps lie, each in the array for its size.
fn places(images: &[Arc<LayerImage>]) -> Vec<shaders::LayerMaps> {
    let mut counts = [0.0; 2];
    let mut next_layer = |map: &Map| {
        let count = &mut counts[usize::from(is_large(map))];
        std::mem::replace(count, *count + 1.0)
    };
    let place = |image: &Arc<LayerImage>| shaders::LayerMaps {
        layers: image.maps().map(&mut next_layer).into(),
        sides: image.maps().map(|map| map.side as f32).into(),
    };
    images.iter().map(place).collect()
}

/// Makes an array as large as the largest of `maps`. A smaller one fills the mips that it has, and the
/// shader reads no others. With no maps it is one texel, since it must still be bound.
fn fill<'a>(array: &mut Texture, maps: impl Iterator<Item = &'a Map> + Clone) {
    let side = maps.clone().map(|map| map.side).max().unwrap_or(1);
    let padded = |bytes: &[u8]| [&vec![0; map_bytes(side) - bytes.len()][..], bytes].concat();
    let mut layers: Vec<_> = maps.map(|map| padded(&map.bytes)).collect();
    if layers.is_empty() {
        layers.push(padded(&[]));
    }
    let desc = ImageDesc::texture(Format::R8G8B8A8_SRGB, UVec2::splat(side as u32));
    array.set(desc.array(layers.len() as u32), layers);
}

/// How far the highest of a layer's clods or stones stands out of the ground, or 0 if it is drawn flat.
fn relief_m(material: &Material, layer: &MaterialLayer, image: &LayerImage) -> f32 {
    use BuiltInTexture::{Clods, Gravel, Scree, Soil};
    /// Where more grass than this grows, it hides the ground.
    const MAX_GRASS: f32 = 0.5;
    /// Anything taller would be missed from the ground's outline.
    const MAX_RELIEF_M: f32 = 0.25;
    match layer.texture {
        Soil | Clods | Gravel | Scree if material.grass <= MAX_GRASS => {
            (image.relief * layer.size).min(MAX_RELIEF_M)
        }
        _ => 0.0,
    }
}

fn describe_layer(
    material: &Material,
    layer: &MaterialLayer,
    image: &LayerImage,
    maps: shaders::LayerMaps,
) -> shaders::MaterialLayer {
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
        image: maps,
        relief_m: relief_m(material, layer, image),
        broad_blur: if is_litter { LEAF_BLUR } else { 0.0 },
    }
}

/// What the GPU holds of them.
pub struct MaterialTextures {
    materials: Materials,
    table: Table,
    small_maps: Texture,
    large_maps: Texture,
}

impl MaterialTextures {
    pub fn new(device: &Arc<Device>) -> gpu::Result<Self> {
        Ok(Self {
            materials: Materials::default(),
            table: Table::new(device, "materials")?,
            small_maps: Texture::empty("small layer maps"),
            large_maps: Texture::empty("large layer maps"),
        })
    }

    pub fn set(&mut self, materials: Materials) {
        let layers = &materials.layers;
        if !(self.materials.layers.iter().map(Arc::as_ptr)).eq(layers.iter().map(Arc::as_ptr)) {
            let maps = layers.iter().flat_map(|image| image.maps());
            fill(
                &mut self.small_maps,
                maps.clone().filter(|it| !is_large(it)),
            );
            fill(&mut self.large_maps, maps.filter(|it| is_large(it)));
        }
        self.materials = materials;
    }

    pub fn has_large_maps(&self) -> bool {
        (self.materials.layers.iter().flat_map(|image| image.maps())).any(is_large)
    }

    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> gpu::Result<()> {
        self.small_maps.upload(commands)?;
        self.large_maps.upload(commands)?;
        self.table.upload(commands, plan, &self.materials.described)
    }
}

impl Bindings for MaterialTextures {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        match binding {
            Binding::Materials => Some(self.table.descriptor()),
            Binding::SmallLayerMaps => self.small_maps.descriptor(),
            Binding::LargeLayerMaps => self.large_maps.descriptor(),
            _ => None,
        }
    }
}
