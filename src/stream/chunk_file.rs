//! One chunk as a file: a checksum, then its ground and features in one arithmetic-coded stream.
//!
//! Values are rounded to steps that depend on the level alone, so neighbours still meet exactly.

use std::mem::offset_of;
use std::ops::RangeInclusive;

use xxhash_rust::xxh64::Xxh64;

use super::entropy::{Coder, IntegerModel, Reader, Writer};
use super::format::Digest;
use super::mesh;
use super::plane::Planes;
use crate::scene::{MAX_MATERIALS, MAX_SCATTER, MAX_SPECIES, Scene};
use crate::world::chunk::{
    FINEST_STEP_LOG2, SAMPLES, TREE_WEIGHT_STEP, TreeWeights, ground_shares,
};
use crate::world::features::{RockVertex, STEPS_A_VOXEL, Sites, VOXELS_A_CELL};
use crate::world::fine::FineChunks;
use crate::world::water::WaterSample;
use crate::world::{
    CHUNK_CELLS, Chunk, ChunkKey, Features, GroundSample, HEIGHTS_SIDE, LEVELS, SAMPLES_SIDE,
};

/// These bound what a file can make a client allocate. Dense rock has 50,000 triangles in 150 KB.
pub const MAX_CHUNK_BYTES: u64 = 8 << 20;
const MAX_TRIANGLES: usize = 1 << 20;
const TRIANGLES_A_BYTE: usize = 32;
/// Rock lies over its own chunk and the voxel before it. A file may stray by a chunk each way.
const CHUNK_STEPS: i32 = CHUNK_CELLS as i32 * VOXELS_A_CELL * STEPS_A_VOXEL;
const ROCK_STEPS: RangeInclusive<i32> = -CHUNK_STEPS..=2 * CHUNK_STEPS;
const MAGIC: &[u8; 4] = b"SWCH";
const CHANNELS: usize = size_of::<GroundSample>();

/// What a chunk's file takes from its world's manifest.
#[derive(Clone, Copy)]
pub struct Context {
    pub id: Digest,
    pub version: u64,
    /// The species that have a plane: the scene's, and at least eight.
    species: usize,
    /// The same for materials.
    materials: usize,
    /// As [`Scene::guests`].
    guests: u32,
    /// The kinds of tree.
    trees: usize,
    has_water: bool,
    pub has_fine_ground: bool,
}

impl Context {
    pub fn new(id: Digest, version: u64, scene: &Scene) -> Self {
        Self {
            id,
            version,
            species: scene.species.len().max(MAX_SPECIES),
            materials: scene.materials.len().max(MAX_MATERIALS),
            guests: scene.guests(),
            trees: scene.trees.len(),
            has_water: scene.water.has_bodies(),
            has_fine_ground: scene.terrain.halvings().is_some_and(|it| it > 0),
        }
    }
}

/// What the values of a chunk are rounded to. Each file holds its own.
#[derive(Clone, Copy)]
pub struct Steps {
    /// Heights are multiples of two to this power, in metres.
    height_log2: i8,
    /// For the weights of species and materials.
    weight: u8,
    tint: u8,
    stature: u8,
    /// For the normals of rock.
    pub normal: u8,
}

/// The steps of each level. Level 0, whose steps the fine levels share, keeps its ground exactly as it was generated.
/// The others start 96 cells from the eye, where half a 32nd of a cell is a sixth of a pixel, and
/// lie ever deeper in haze. The top levels have finer heights than that, to keep lakes in shape.
pub const STEPS: [Steps; LEVELS] = [
    Steps::new(FINEST_STEP_LOG2, 1, 1, 1, 4),
    Steps::new(-5, 8, 2, 2, 8),
    Steps::new(-4, 16, 4, 8, 12),
    Steps::new(-2, 16, 4, 16, 12),
    Steps::new(-1, 32, 8, 32, 12),
    Steps::new(0, 32, 8, 32, 12),
    Steps::new(1, 64, 8, 64, 12),
    Steps::new(2, 64, 16, 64, 12),
    Steps::new(2, 64, 16, 64, 12),
    Steps::new(3, 64, 16, 64, 12),
];

impl Steps {
    const fn new(height_log2: i8, weight: u8, tint: u8, stature: u8, normal: u8) -> Self {
        Self {
            height_log2,
            weight,
            tint,
            stature,
            normal,
        }
    }

    pub fn height_m(self) -> f32 {
        2f32.powi(self.height_log2.into())
    }

    /// The step of one byte of a ground sample.
    pub fn of_channel(self, channel: usize) -> i32 {
        i32::from(match channel {
            _ if channel < offset_of!(GroundSample, tint) => self.weight,
            _ if channel < offset_of!(GroundSample, stature) => self.tint,
            _ => self.stature,
        })
    }
}

/// The file of the chunk `key` of a world.
pub fn encode(chunk: &Chunk, key: ChunkKey, context: Context) -> Result<Vec<u8>, &'static str> {
    let steps = STEPS[usize::from(key.base().level)];
    let (mut writer, step_m) = (Writer::new(), steps.height_m());
    let fits = |height_m: &f32| (height_m / step_m).abs() < i32::MAX as f32;
    if !chunk.heights.iter().all(fits) {
        return Err("its ground is too high or too low; keep it within 4,000 km of zero");
    }
    let heights = chunk
        .heights
        .iter()
        .map(|height_m| (height_m / step_m).round() as i32);
    Planes::new(HEIGHTS_SIDE).code(&mut writer, heights.collect());
    let mut planes = Planes::new(SAMPLES_SIDE).in_version(context.version);
    code_trees(
        &mut writer,
        &mut planes,
        &mut chunk.trees.clone(),
        steps,
        context,
    );
    let mut write_plane = |step: i32, byte: &dyn Fn(usize) -> u8| {
        let values = (0..SAMPLES).map(|index| (i32::from(byte(index)) + step / 2) / step);
        planes.code(&mut writer, values.collect());
    };
    let samples: &[[u8; CHANNELS]] = bytemuck::cast_slice(&chunk.samples);
    for (channel, step) in (0..CHANNELS).map(|channel| (channel, steps.of_channel(channel))) {
        write_plane(step, &|index| samples[index][channel]);
    }
    for species in MAX_SPECIES..context.species {
        write_plane(steps.weight.into(), &|index| chunk.species(index)[species]);
    }
    for material in MAX_MATERIALS..context.materials {
        write_plane(steps.weight.into(), &|index| {
            chunk.materials(index)[material]
        });
    }
    let (mut fine, mut presence) = (chunk.fine, chunk.presence.clone());
    code_fine_ground(&mut writer, &mut fine, &mut presence, key, context);
    code_water(&mut writer, &mut chunk.water.clone(), key, context);
    code_features(
        &mut writer,
        &mut chunk.features.clone(),
        steps,
        context,
        MAX_TRIANGLES,
    )
    .ok_or("its rock is too detailed to bake")?;
    let mut body = vec![
        steps.height_log2 as u8,
        steps.weight,
        steps.tint,
        steps.stature,
        steps.normal,
    ];
    body.extend(writer.finish());
    Ok(seal(&body, key, context.id))
}

/// Puts the header before a body.
pub fn seal(body: &[u8], key: ChunkKey, id: Digest) -> Vec<u8> {
    [&MAGIC[..], &checksum(body, key, id), body].concat()
}

/// It covers the chunk's place and world too, so a file that belongs elsewhere fails it.
fn checksum(body: &[u8], key: ChunkKey, id: Digest) -> [u8; 8] {
    let mut hash = Xxh64::new(id.0);
    hash.update(
        [key.level.into(), key.x, key.z]
            .map(i32::to_le_bytes)
            .as_flattened(),
    );
    hash.update(body);
    hash.digest().to_le_bytes()
}

/// The body of a file, if the file is whole and is this chunk of this world.
pub fn verify(file: &[u8], key: ChunkKey, id: Digest) -> Result<&[u8], &'static str> {
    let rest = file.strip_prefix(MAGIC).ok_or("it is not a chunk")?;
    match rest.split_first_chunk() {
        Some((stored, body)) if *stored == checksum(body, key, id) => Ok(body),
        _ => Err("its checksum is wrong"),
    }
}

/// Reads what `encode` wrote, or says why `file` is not that.
pub fn decode(file: &[u8], key: ChunkKey, context: Context) -> Result<Chunk, &'static str> {
    contents(verify(file, key, context.id)?, key, context)
        .ok_or("its contents are not those of a chunk")
}

fn contents(body: &[u8], key: ChunkKey, context: Context) -> Option<Chunk> {
    let (&[height_log2, weight, tint, stature, normal], rest) = body.split_first_chunk()?;
    let steps = Steps::new(height_log2 as i8, weight, tint, stature, normal);
    if !(-16..=8).contains(&steps.height_log2) {
        return None;
    }
    let (mut reader, step_m) = (Reader::new(rest), steps.height_m());
    let heights = Planes::new(HEIGHTS_SIDE).code(&mut reader, Vec::new());
    let heights = heights
        .into_iter()
        .map(|steps| steps as f32 * step_m)
        .collect();

    let mut chunk = Chunk::bare(heights, context.species, context.materials);
    let mut planes = Planes::new(SAMPLES_SIDE).in_version(context.version);
    code_trees(&mut reader, &mut planes, &mut chunk.trees, steps, context);
    let mut read_plane = |step: i32| {
        let values = planes.code(&mut reader, Vec::new()).into_iter();
        values.map(move |value| value.saturating_mul(step).clamp(0, 255) as u8)
    };
    let samples: &mut [[u8; CHANNELS]] = bytemuck::cast_slice_mut(&mut chunk.samples);
    for channel in 0..CHANNELS {
        for (sample, byte) in samples
            .iter_mut()
            .zip(read_plane(steps.of_channel(channel)))
        {
            sample[channel] = byte;
        }
    }
    for (fours, count) in [
        (&mut chunk.later_species, context.species - MAX_SPECIES),
        (
            &mut chunk.later_materials,
            context.materials - MAX_MATERIALS,
        ),
    ] {
        for later in 0..count {
            let plane = &mut fours[later / 4 * SAMPLES..];
            for (four, byte) in plane.iter_mut().zip(read_plane(steps.weight.into())) {
                four[later % 4] = byte;
            }
        }
    }
    for index in 0..SAMPLES {
        // Rounding can take the sum past all of the ground.
        let weights = chunk.species(index);
        let sum: u32 = ground_shares(weights, context.guests)
            .map(u32::from)
            .iter()
            .sum();
        if sum > 255 {
            chunk.set_species(index, &weights.map(|it| (u32::from(it) * 255 / sum) as u8));
        }
    }
    code_fine_ground(
        &mut reader,
        &mut chunk.fine,
        &mut chunk.presence,
        key,
        context,
    );
    code_water(&mut reader, &mut chunk.water, key, context);
    let max_triangles = MAX_TRIANGLES.min(body.len() * TRIANGLES_A_BYTE);
    code_features(
        &mut reader,
        &mut chunk.features,
        steps,
        context,
        max_triangles,
    )?;
    reader.is_at_end().then_some(chunk)
}

/// Writes or reads the presence of a fine chunk or, in a world that has any, those within a chunk of level 0.
fn code_fine_ground(
    coder: &mut impl Coder,
    fine: &mut FineChunks,
    presence: &mut Vec<u8>,
    key: ChunkKey,
    context: Context,
) {
    if key.depth() > 0 {
        let values = presence.iter().copied().map(i32::from).collect();
        let values = Planes::new(SAMPLES_SIDE).code(coder, values);
        *presence = values
            .into_iter()
            .map(|it| it.clamp(0, 255) as u8)
            .collect();
    } else if key.level == 0 && context.has_fine_ground {
        let mut model = IntegerModel::NEW;
        for bit in 0..FineChunks::MOST {
            let is_set = coder.integer(&mut model, (fine.0 >> bit & 1) as i32) != 0;
            fine.0 |= u128::from(is_set) << bit;
        }
    }
}

/// Writes or reads the weights of trees, in a world that has any. They come first, since the ground follows their shade.
fn code_trees(
    coder: &mut impl Coder,
    planes: &mut Planes,
    trees: &mut Vec<TreeWeights>,
    steps: Steps,
    context: Context,
) {
    let mut model = IntegerModel::NEW;
    if context.trees == 0 || coder.integer(&mut model, (!trees.is_empty()).into()) == 0 {
        return;
    }
    trees.resize(SAMPLES, TreeWeights::default());
    // Each wrong weight moves a whole tree, so their steps are a quarter of the other weights'.
    let step = i32::from((steps.weight / 4).max(TREE_WEIGHT_STEP));
    for kind in 0..context.trees {
        let values = trees
            .iter()
            .map(|it| (i32::from(it[kind]) + step / 2) / step);
        let values = planes.code(coder, values.collect());
        for (weights, value) in trees.iter_mut().zip(values) {
            weights[kind] = value.saturating_mul(step).clamp(0, 255) as u8;
        }
    }
}

/// Writes or reads the lakes and rivers, in a world that has any.
fn code_water(
    coder: &mut impl Coder,
    water: &mut Vec<WaterSample>,
    key: ChunkKey,
    context: Context,
) {
    let mut model = IntegerModel::NEW;
    if !context.has_water || coder.integer(&mut model, (!water.is_empty()).into()) == 0 {
        return;
    }
    let (spacing_m, mut planes) = (key.spacing_m() as f32, Planes::new(SAMPLES_SIDE));
    let counts: Vec<_> = water.iter().map(|it| it.counts(spacing_m)).collect();
    let planes =
        [0, 1, 2, 3].map(|plane| planes.code(coder, counts.iter().map(|it| it[plane]).collect()));
    let sample =
        |index: usize| WaterSample::from_counts(planes.each_ref().map(|it| it[index]), spacing_m);
    *water = (0..SAMPLES).map(sample).collect();
}

/// Writes or reads the features, or gives `None` if they are too many or refer to what cannot exist.
fn code_features(
    coder: &mut impl Coder,
    Features { rock, sites }: &mut Features,
    steps: Steps,
    context: Context,
    max_triangles: usize,
) -> Option<()> {
    let mut counts = IntegerModel::NEW;
    let mut below = |coder: &mut _, value: usize, limit: usize| {
        usize::try_from(Coder::integer(coder, &mut counts, value as i32))
            .ok()
            .filter(|&value| value < limit)
    };
    let triangles = below(coder, rock.indices.len() / 3, max_triangles + 1)?;
    let vertices = below(coder, rock.vertices.len(), 3 * triangles + 1)?;
    rock.indices.resize(3 * triangles, 0);
    rock.vertices.resize(vertices, bytemuck::Zeroable::zeroed());
    let parents = mesh::code_triangles(coder, rock.indices.as_chunks_mut().0, vertices)?;
    mesh::code_vertices(coder, &mut rock.vertices, &parents, steps.normal);

    let none = || Sites {
        kind: 0,
        chances: Box::new([0; CHUNK_CELLS * CHUNK_CELLS]),
    };
    sites.resize_with(below(coder, sites.len(), MAX_SCATTER + 1)?, none);
    let mut planes = Planes::new(CHUNK_CELLS);
    for Sites { kind, chances } in sites {
        *kind = below(coder, usize::from(*kind), MAX_SCATTER)? as u8;
        let values = planes.code(coder, chances.map(i32::from).into());
        chances
            .iter_mut()
            .zip(values)
            .for_each(|(chance, value)| *chance = value as u8);
    }
    let is_possible = |vertex: &RockVertex| {
        usize::from(vertex.material) < context.materials
            && usize::from(vertex.species) < context.species
            && ROCK_STEPS.contains(&vertex.steps.x)
            && ROCK_STEPS.contains(&vertex.steps.z)
    };
    rock.vertices.iter().all(is_possible).then_some(())
}
