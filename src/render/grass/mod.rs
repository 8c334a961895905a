//! Blades and cards: placed tile by tile on the compute queue, and drawn by both rasterisers.

mod budget;
mod card;
mod draw;
mod place;
mod plan;
mod species;
mod stand;
mod tiles;

use std::sync::Arc;

use ash::vk::Format;
use glam::Vec2;

use self::budget::{Bounds, Budget, Room};
pub use self::card::Card;
use self::draw::Rasterisers;
pub use self::place::Ground;
use self::place::Placers;
pub use self::stand::per_height_m;
use self::tiles::Tiles;
use super::frame::{Plan, Ring, Table, Texture, Uniform};
use super::interaction::field_desc;
use crate::gpu::shaders::{
    self, Arguments, Binding, Counters, GrassFrame, KIND_TERRAIN, PackedBlade,
};
use crate::gpu::{Bindings, Buffer, Commands, Descriptor, Device, Image, Result};
use crate::world::community::Community;

/// What the compute queue makes for the graphics queue.
struct Slot {
    blades: Buffer,
    counters: Buffer,
    arguments: Buffer,
    canopy: Image,
}

struct Tables {
    species: Table,
    tiles: Table,
    shapes: Table,
    shape_points: Table,
    probes: Table,
}

/// The vectors keep their room, so a steady frame allocates nothing.
pub struct Grass {
    uniform: Uniform<GrassFrame>,
    species: Vec<shaders::Species>,
    tiles: Tiles,
    probes: Vec<Vec2>,
    room: Room,
    /// The species' bounds for which distant blades go unstored, if they do.
    unstored_for: Option<Bounds>,
    budget: Budget,
    /// Multiplies the estimate of the room that blades need. It grows if any are ever dropped.
    headroom: f32,
    community: Community,
    card: Card,
    card_texture: Texture,
    tables: Tables,
    ring: Ring<Slot>,
    placers: Placers,
    rasterisers: Rasterisers,
}

impl Grass {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let ring = Ring::new(|slot| {
            let buffer =
                |name: &str, bytes: usize| Buffer::new(device, &format!("{slot} {name}"), bytes);
            Ok(Slot {
                blades: buffer("blades", 0)?,
                counters: buffer("counters", size_of::<Counters>())?,
                arguments: buffer(
                    "indirect arguments",
                    (shaders::SIFT_ARGUMENTS as usize + 1) * size_of::<Arguments>(),
                )?,
                canopy: Image::new(
                    device,
                    &format!("{slot} canopy"),
                    field_desc(Format::R16G16_SFLOAT),
                )?,
            })
        })?;
        let card = Card::default();
        let (desc, layers) = card.texels();
        Ok(Self {
            uniform: Uniform::new(device, "grass frame")?,
            species: Vec::new(),
            tiles: Tiles::default(),
            probes: Vec::new(),
            room: Room::default(),
            unstored_for: None,
            budget: Budget::default(),
            headroom: 1.0,
            community: Community::default(),
            card,
            card_texture: Texture::new("card", desc, layers),
            tables: Tables {
                species: Table::new(device, "species")?,
                tiles: Table::new(device, "tiles")?,
                shapes: Table::new(device, "shapes")?,
                shape_points: Table::new(device, "shape points")?,
                probes: Table::new(device, "probes")?,
            },
            ring,
            placers: Placers::new(),
            rasterisers: Rasterisers::new(device)?,
        })
    }

    /// The plants among the species.
    pub fn community(&self) -> &Community {
        &self.community
    }

    pub fn set_community(&mut self, community: Community) {
        self.community = community;
    }

    pub fn species(&self) -> &[shaders::Species] {
        &self.species
    }

    /// The exclusion shapes near a local box, as the tile passes take them.
    pub fn shapes_near(&self, min: Vec2, max: Vec2) -> u32 {
        self.tiles.shapes_near(min, max)
    }

    /// Whether any species grows blades or cards.
    pub fn has_blades(&self) -> bool {
        self.uniform.has_blades != 0
    }

    pub fn has_plants(&self) -> bool {
        self.species.iter().any(|species| species.is_plant != 0)
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    pub fn set_card(&mut self, card: Card) {
        if card != self.card {
            let (desc, layers) = card.texels();
            self.card_texture.set(desc, layers);
            self.card = card;
        }
    }

    /// What the shaders are told in this frame.
    pub fn frame(&self) -> &GrassFrame {
        &self.uniform
    }

    /// Whether anything grows.
    pub fn any(&self) -> bool {
        self.uniform.kind != KIND_TERRAIN
    }

    pub fn blades(&self) -> &Buffer {
        &self.ring.blades
    }

    pub fn counters(&self) -> &Buffer {
        &self.ring.counters
    }

    /// Uploads the tables, empties the bins, and makes room for the blades.
    pub fn upload(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        self.ring.turn_to(plan);
        let slot = &mut *self.ring;
        let bytes = self.budget.capacity() as usize * size_of::<PackedBlade>();
        commands.fit(&mut slot.blades, bytes)?;
        commands.initialize(&slot.canopy);
        commands.zero(&slot.counters);
        self.card_texture.upload(commands)?;
        self.uniform.upload(commands, plan)?;
        let tables = &mut self.tables;
        tables.species.upload(commands, plan, &self.species)?;
        tables.tiles.upload(commands, plan, &self.tiles.tiles)?;
        tables.shapes.upload(commands, plan, &self.tiles.shapes)?;
        tables
            .shape_points
            .upload(commands, plan, &self.tiles.points)?;
        tables.probes.upload(commands, plan, &self.probes)
    }
}

impl Bindings for Grass {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        Some(match binding {
            Binding::GrassFrame => self.uniform.descriptor(),
            Binding::Species => self.tables.species.descriptor(),
            Binding::Tiles => self.tables.tiles.descriptor(),
            Binding::Shapes => self.tables.shapes.descriptor(),
            Binding::ShapePoints => self.tables.shape_points.descriptor(),
            Binding::Probes => self.tables.probes.descriptor(),
            Binding::CardTexture => self.card_texture.descriptor()?,
            Binding::Blades => self.ring.blades.descriptor(),
            Binding::Counters => self.ring.counters.descriptor(),
            Binding::Arguments => self.ring.arguments.descriptor(),
            Binding::Canopy => self.ring.canopy.descriptor(),
            _ => return None,
        })
    }
}
