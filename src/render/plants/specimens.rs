//! The organs, parts and textures of a scene's specimens, on the GPU.

use std::sync::Arc;

use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use half::f16;

use crate::gpu::shaders::{
    self, Binding, PART_FLUTTERS, PART_FORM_SHIFT, PART_INDEX_BITS, PART_IS_BITTEN, PART_IS_CUT,
    PART_IS_FINE, PART_IS_SLEEVE, PlantPart,
};
use crate::gpu::{Bindings, Buffer, Commands, Descriptor, Device, ImageDesc, Result, Sampling};

use crate::procedural::plants::surface::{self, Surface};
use crate::procedural::plants::{Organ, SPECIMENS};
use crate::render::frame::Texture;
use crate::scene::{Form, Part, Scene, Species, Veins};
use crate::world::community::Community;

/// An array that the next frame uploads, on the compute queue. It is replaced rather than changed.
struct Array {
    pending: Option<Vec<u8>>,
    buffer: Buffer,
}

impl Array {
    fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        Buffer::new(device, name, 0).map(|buffer| Self {
            pending: None,
            buffer,
        })
    }

    fn set<T: Pod>(&mut self, items: &[T]) {
        self.pending = Some(bytemuck::cast_slice(items).to_vec());
    }

    fn upload(&mut self, commands: &mut Commands) -> Result<()> {
        if let Some(bytes) = self.pending.take() {
            commands.renew(&mut self.buffer, bytes.len())?;
            commands.upload(&self.buffer, &bytes)?;
        }
        Ok(())
    }
}

pub struct Specimens {
    community: Community,
    /// For each species, the first organ of each specimen, and the end of the last.
    first_organs: Vec<[u32; SPECIMENS + 1]>,
    /// What the GPU has of the parts, and this frame's.
    held_parts: [Vec<PlantPart>; 2],
    parts: Array,
    organs: Array,
    vanishing: Array,
    textures: Texture,
}

fn describe_textures(count: usize) -> ImageDesc {
    ImageDesc::texture(
        Format::R16G16B16A16_SFLOAT,
        UVec2::splat(surface::SIDE as u32),
    )
    .array(count as u32)
    .sampled(Sampling::Clamped)
}

impl Specimens {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let blank = ImageDesc::texture(Format::R16G16B16A16_SFLOAT, UVec2::ONE).array(1);
        Ok(Self {
            community: Community::default(),
            first_organs: Vec::new(),
            held_parts: Default::default(),
            parts: Array::new(device, "plant parts")?,
            organs: Array::new(device, "organs")?,
            vanishing: Array::new(device, "organs' vanishing widths")?,
            textures: Texture::new("part textures", blank, vec![vec![0; 8]]),
        })
    }

    pub fn any(&self) -> bool {
        self.community.iter().any(|flora| flora.is_some())
    }

    pub fn first_organs(&self, species: usize) -> [u32; SPECIMENS + 1] {
        self.first_organs[species]
    }

    /// Takes up whatever differs in `community`, which is that of `scene`.
    pub fn follow(&mut self, community: &Community, scene: &Scene) {
        if !self.community.is_same_as(community) {
            self.community = community.clone();
            self.lay_out(scene);
        }
        let [held, wanted] = &mut self.held_parts;
        wanted.clear();
        for (species, flora) in scene.species.values().zip(community.iter()) {
            let surfaces = flora.iter().flat_map(|flora| &flora.surfaces);
            wanted.extend(
                (species.parts.values().zip(surfaces))
                    .map(|(part, surface)| describe_part(species, part, surface)),
            );
        }
        if held != wanted {
            self.parts.set(wanted);
            held.clone_from(wanted);
        }
    }

    fn lay_out(&mut self, scene: &Scene) {
        let (mut organs, mut vanishing, mut first_part) = (Vec::new(), Vec::new(), 0);
        // Layer 0 stands for no texture.
        let plain = surface::plain();
        let mut layers = vec![&plain];
        self.first_organs.clear();
        for (species, flora) in scene.species.values().zip(self.community.iter()) {
            let first_organs = self.first_organs.push_mut([organs.len() as u32; _]);
            let Some(flora) = flora else { continue };
            let words: Vec<u32> = (species.parts.iter().zip(&flora.surfaces).zip(first_part..))
                .map(|(((name, part), surface), index)| {
                    let layer = surface.texture.as_ref().map_or(0, |texture| {
                        (layers.iter().position(|&known| known == texture)).unwrap_or_else(|| {
                            layers.push(texture);
                            layers.len() - 1
                        })
                    });
                    let bears = species
                        .parts
                        .values()
                        .any(|other| other.on.as_ref() == Some(name));
                    index | (layer as u32) << PART_INDEX_BITS | flags(part, surface, bears)
                })
                .collect();
            first_part += words.len() as u32;
            for (specimen, end) in flora.specimens.iter().zip(&mut first_organs[1..]) {
                vanishing.extend(specimen.iter().map(|organ| organ.vanish_m));
                organs.extend(specimen.iter().map(|organ| {
                    describe_organ(
                        organ,
                        words[organ.part],
                        &species.parts[organ.part],
                        &flora.surfaces[organ.part],
                    )
                }));
                *end = organs.len() as u32;
            }
        }
        self.organs.set(&organs);
        self.vanishing.set(&vanishing);
        if !organs.is_empty() {
            (self.textures).set(
                describe_textures(layers.len()),
                layers.into_iter().cloned().collect(),
            );
        }
    }

    pub fn upload(&mut self, commands: &mut Commands) -> Result<()> {
        self.parts.upload(commands)?;
        self.organs.upload(commands)?;
        self.vanishing.upload(commands)?;
        self.textures.upload(commands)
    }
}

impl Bindings for Specimens {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::PlantParts => self.parts.buffer.descriptor(),
            Binding::Organs => self.organs.buffer.descriptor(),
            Binding::Vanishing => self.vanishing.buffer.descriptor(),
            Binding::PartTextures => self.textures.descriptor()?,
            _ => return None,
        })
    }
}

/// `bears` says whether other parts are on it, which would be left behind if it fluttered.
fn flags(part: &Part, surface: &Surface, bears: bool) -> u32 {
    let form = match part.form {
        Form::Leaf => shaders::FORM_LEAF,
        Form::Stem => shaders::FORM_STEM,
        Form::Bead => shaders::FORM_BEAD,
    };
    let flutters = part.form != Form::Bead && !bears;
    let has_florets = part.form == Form::Bead && part.veins == Veins::Florets;
    (form << PART_FORM_SHIFT)
        | (u32::from(surface.is_cut) * PART_IS_CUT)
        | (u32::from(surface.is_fine) * PART_IS_FINE)
        | (u32::from(flutters) * PART_FLUTTERS)
        | (u32::from(has_florets) * shaders::PART_HAS_FLORETS)
}

fn describe_part(species: &Species, part: &Part, surface: &Surface) -> PlantPart {
    let [base_color, color, tip_color] = surface.colors;
    PlantPart {
        base_color,
        color,
        tip_color,
        translucency: surface.translucency,
        gloss: part
            .gloss
            .unwrap_or(species.gloss.iter().sum::<f32>() / 4.0),
        is_foliage: surface.is_foliage.into(),
        fineness: surface.fineness,
        ..Zeroable::zeroed()
    }
}

fn describe_organ(organ: &Organ, word: u32, part: &Part, surface: &Surface) -> shaders::Organ {
    /// Insects have been at broad leaves that are older than this.
    const BITTEN_AGE: f32 = 0.38;
    const PART_INDEX: u32 = (1 << PART_INDEX_BITS) - 1;
    let [a, b, c] = organ.legs;
    let [from, to] = organ
        .span
        .map(|share| (share * f32::from(u16::MAX)).round() as u32);
    let traits = [
        organ.fill(surface).max(1.0 / 255.0),
        organ.taper(part),
        part.ruffle,
        organ.age,
    ];
    shaders::Organ {
        base: organ.base,
        half_width_m: 0.5 * organ.width_m,
        a,
        length_m: organ.length_m,
        b,
        fold: organ.fold,
        c,
        rank: organ.rank,
        side: organ.side,
        part: match organ.is_sleeve {
            true => word & PART_INDEX | shaders::FORM_STEM << PART_FORM_SHIFT | PART_IS_SLEEVE,
            false => {
                word | (u32::from(surface.is_foliage && organ.age > BITTEN_AGE) * PART_IS_BITTEN)
                    | (u32::from(organ.is_torn) * shaders::PART_IS_TORN)
            }
        },
        twist: bytemuck::cast(organ.twist.map(|angle| f16::from_f32(angle).to_bits())),
        merge_m: organ.merge_m,
        span: from | to << 16,
        traits: u32::from_le_bytes(traits.map(|share| (share * 255.0).round() as u8)),
    }
}
