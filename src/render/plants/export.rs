//! Grows every plant of an area in full detail, and makes meshes of their organs.
//!
//! The frame's own shaders do both. They are given tables in which nothing is far or narrow.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec2, IVec2, Vec3, Vec3Swizzles};

use super::{Plants, tiles};
use crate::gpu::Access::{Anything, ComputeWrite, HostRead};
use crate::gpu::shaders::{
    self, Binding, Counters, ExportedOrgan, ExportedVertex, Frame, PLACE_GROUP, PackedPlant,
    PlantFrame, PlantTile,
};
use crate::gpu::{self, Bindings, Buffer, Commands, Descriptor, Device, Everything, Kernel};
use crate::procedural::plants::Organ;
use crate::render::Error;
use crate::render::frame::Plan;
use crate::render::grass::{Grass, Ground};
use crate::scene::{Form, Scene};

/// The most roots that are tried. Their plants fill the least range that a storage buffer may have.
const MAX_ROOTS: u64 = 1 << 22;
/// The most organs. They come to about 6 GB.
const MAX_ORGANS: usize = 8_000_000;
/// Organs are posed this many at a time.
const BATCH: usize = 1 << 15;
const MAX_SEGMENTS: u32 = 8;
const MAX_ROW_VERTICES: u32 = 6;
/// Farther than anything is seen, and near enough that its square is finite.
const ENDLESS_M: f32 = 1e7;

/// The vertices of one organ of a specimen, and how they are joined.
#[derive(Clone, Copy)]
pub struct Grid {
    /// Its place among the organs of all specimens.
    organ: u32,
    /// Its place among its species' parts.
    pub part: usize,
    form: Form,
    segments: u32,
    row_vertices: u32,
}

impl Grid {
    fn of(organ: &Organ, index: u32, form: Form, is_cut: bool) -> Self {
        /// How far a chord may stray from its curve, and a leaf twist within one segment.
        const TOLERANCE_M: f32 = 0.004;
        const TWIST_RAD: f32 = 1.0;
        /// An outline gets a segment for each of these, and no fewer than four.
        const OUTLINE_STEP_M: f32 = 0.012;
        /// A narrower bead is an octahedron.
        const ROUND_BEAD_M: f32 = 0.004;
        let [a, b, c] = organ.legs.map(Vec3::normalize_or_zero);
        let length_m = organ.length_m * (organ.span[1] - organ.span[0]);
        let by_curve = (length_m * (a.distance(b) + b.distance(c)) / (8.0 * TOLERANCE_M)).sqrt();
        let by_twist = (organ.twist[1] - organ.twist[0]).abs() / TWIST_RAD;
        let (segments, row_vertices) = match form {
            Form::Leaf if is_cut => (by_curve.max(length_m / OUTLINE_STEP_M).max(4.0), 3),
            Form::Leaf => (by_curve.max(by_twist), 3),
            Form::Stem => (by_curve, 3),
            Form::Bead if organ.width_m < ROUND_BEAD_M => (2.0, 4),
            Form::Bead => (4.0, MAX_ROW_VERTICES),
        };
        Self {
            organ: index,
            part: organ.part,
            form,
            segments: (segments.ceil() as u32).clamp(2, MAX_SEGMENTS),
            row_vertices,
        }
    }

    pub fn vertices(self) -> u32 {
        (self.segments + 1) * self.row_vertices
    }

    pub fn triangles(self) -> Vec<[u32; 3]> {
        let (row, is_bead) = (self.row_vertices, self.form == Form::Bead);
        let mut triangles = Vec::new();
        for segment in 0..self.segments {
            for column in 0..row - u32::from(self.form == Form::Leaf) {
                let [left, right] = [column, (column + 1) % row].map(|it| segment * row + it);
                // A bead's first and last rings are points.
                if !(is_bead && segment == 0) {
                    triangles.push([left, right, left + row]);
                }
                if !(is_bead && segment + 1 == self.segments) {
                    triangles.push([right, right + row, left + row]);
                }
            }
        }
        triangles
    }
}

/// The mesh that every plant of one specimen has.
#[derive(Default)]
struct Topology {
    grids: Vec<Grid>,
    vertices: u32,
    triangles: Vec<[u32; 3]>,
}

impl Topology {
    fn add(&mut self, grid: Grid) {
        let triangles = grid.triangles().into_iter();
        (self.triangles).extend(triangles.map(|it| it.map(|corner| corner + self.vertices)));
        self.vertices += grid.vertices();
        self.grids.push(grid);
    }
}

/// The plants of an area, from [`Self::place`] and [`Self::select`] to [`Self::pose`].
pub struct PlantExport {
    /// In local metres.
    area: [DVec2; 2],
    /// By species, and then by specimen.
    topologies: Vec<Vec<Topology>>,
    /// Each one's place in `placed`, its species and its specimen.
    plants: Vec<[u32; 3]>,
    groups: u32,
    /// What stands in for the frame's tables.
    tables: Vec<(Binding, Buffer)>,
    /// The frame with its eye out of reach of any plant, and a lens that resolves them all.
    distant_frame: Buffer,
    counters: Buffer,
    placed: Buffer,
    batch: Buffer,
    batch_size: (u32, usize),
    vertices: Buffer,
    place: Kernel,
    pose: Kernel,
}

impl Plants {
    /// Prepares to grow what is rooted between two corners, in world metres, as the last frame would.
    pub fn begin_export(
        &self,
        device: &Arc<Device>,
        (plan, scene, grass): (&Plan, &Scene, &Grass),
        area: [DVec2; 2],
    ) -> Result<PlantExport, Error> {
        let origin = plan.lens.origin.xz();
        let (mut species, mut plant_species) = (grass.species().to_vec(), self.species.clone());
        let (mut topologies, mut tiles, mut groups, mut roots) = (Vec::new(), Vec::new(), 0, 0);
        for (kind, (written, flora)) in
            (scene.species.values().zip(grass.community().iter())).enumerate()
        {
            let specimens: &mut Vec<Topology> = topologies.push_mut(Vec::new());
            let Some(flora) = flora else { continue };
            let (species, plant) = (&mut species[kind], &mut plant_species[kind]);
            (species.thinning_m, plant.sparse_m) = (ENDLESS_M, ENDLESS_M);
            plant.roots_per_m2 = written.density * scene.grass.density;
            for (organs, first) in flora.specimens.iter().zip(plant.first_organs) {
                let topology = specimens.push_mut(Topology::default());
                for (organ, index) in organs.iter().zip(first..).filter(|it| !it.0.is_sleeve) {
                    let is_cut = flora.surfaces[organ.part].is_cut;
                    topology.add(Grid::of(
                        organ,
                        index,
                        written.parts[organ.part].form,
                        is_cut,
                    ));
                }
            }

            let (side_m, step_m) = (tiles::side_m(plant), tiles::longest_step_m(species));
            let candidates = (plant.roots_per_m2 * (side_m * side_m) as f32).ceil() as u32;
            let [first, last] = [area[0] - f64::from(step_m), area[1] + f64::from(step_m)]
                .map(|corner| (corner / f64::from(side_m)).floor().as_ivec2());
            let across = last - first + 1;
            roots += u64::from(candidates) * across.element_product() as u64;
            if roots > MAX_ROOTS {
                return Err(too_much(format_args!("over {MAX_ROOTS} roots to try")));
            }
            for place in (0..across.element_product()).filter(|_| candidates > 0) {
                let corner_m = (first + IVec2::new(place % across.x, place / across.x)) * side_m;
                let min = (corner_m - origin).as_vec2();
                tiles.push(PlantTile {
                    corner_m,
                    first_group: groups,
                    candidates,
                    shapes: grass.shapes_near(min - step_m, min + side_m as f32 + step_m),
                    species: kind as u32,
                    side_m,
                    ..Zeroable::zeroed()
                });
                groups += candidates.div_ceil(PLACE_GROUP);
            }
        }

        // With no room for jobs, the tile pass writes plants alone.
        let plant_frame = PlantFrame {
            tile_count: tiles.len() as u32,
            plant_capacity: roots as u32,
            least_per_m: ENDLESS_M.powi(-2),
            ..Zeroable::zeroed()
        };
        let grass_frame = shaders::GrassFrame {
            distance_m: ENDLESS_M,
            ..*grass.frame()
        };
        let distant_frame = Frame {
            lod_eye: plan.frame.lod_eye + Vec3::Y * ENDLESS_M.sqrt(),
            focal_px: ENDLESS_M * ENDLESS_M,
            ..plan.frame
        };
        let mapped = |name: &str, bytes: usize| Buffer::mapped(device, name, bytes);
        let most_vertices = BATCH * ((MAX_SEGMENTS + 1) * MAX_ROW_VERTICES) as usize;
        Ok(PlantExport {
            area: area.map(|corner| corner - origin.as_dvec2()),
            topologies,
            plants: Vec::new(),
            groups,
            tables: vec![
                (
                    Binding::PlantFrame,
                    Buffer::filled(device, "export table", &[plant_frame])?,
                ),
                (
                    Binding::GrassFrame,
                    Buffer::filled(device, "export table", &[grass_frame])?,
                ),
                (
                    Binding::Species,
                    Buffer::filled(device, "export table", &species)?,
                ),
                (
                    Binding::PlantSpecies,
                    Buffer::filled(device, "export table", &plant_species)?,
                ),
                (
                    Binding::PlantTiles,
                    Buffer::filled(device, "export table", &tiles)?,
                ),
            ],
            distant_frame: Buffer::filled(device, "export table", &[distant_frame])?,
            counters: Buffer::filled(device, "export table", &[Counters::zeroed()])?,
            placed: mapped("exported plants", roots as usize * size_of::<PackedPlant>())?,
            batch: mapped("exported organs", BATCH * size_of::<ExportedOrgan>())?,
            batch_size: (0, 0),
            vertices: mapped(
                "exported vertices",
                most_vertices * size_of::<ExportedVertex>(),
            )?,
            place: Kernel::new(&shaders::PLANTS_PLACE_COMP),
            pose: Kernel::new(&shaders::EXPORT_PLANTS_COMP),
        })
    }
}

fn too_much(what: std::fmt::Arguments) -> Error {
    Error::Invalid(format!(
        "the area has {what}, which is more than one export takes; export it in smaller parts"
    ))
}

impl PlantExport {
    /// The last frame must have culled nothing.
    pub fn place(
        &self,
        commands: &mut Commands,
        frame: (Ground, &Grass, &Plants),
    ) -> gpu::Result<()> {
        commands.barrier(&[(&Everything, Anything, ComputeWrite)]);
        commands.bind_kernel(&self.place, &[], &[self, &frame.0, frame.1, frame.2])?;
        commands.dispatch_rows(self.groups);
        commands.barrier(&[(&Everything, ComputeWrite, HostRead)]);
        Ok(())
    }

    /// Once they are placed, keeps the plants of the area, in an order that is the same on every run.
    pub fn select(&mut self) -> Result<(), Error> {
        let counters: Counters =
            bytemuck::pod_read_unaligned(&self.counters.bytes()[..size_of::<Counters>()]);
        let placed = self.placed.bytes().chunks_exact(size_of::<PackedPlant>());
        let mut kept: Vec<(PackedPlant, u32)> = (placed.map(bytemuck::pod_read_unaligned))
            .zip(0..counters.plants)
            .filter(|(plant, _): &(PackedPlant, u32)| {
                let root = plant.root.xz().as_dvec2();
                root.cmpge(self.area[0]).all() && root.cmplt(self.area[1]).all()
            })
            .collect();
        kept.sort_by(|(a, _), (b, _)| {
            (a.root.z.total_cmp(&b.root.z))
                .then_with(|| bytemuck::bytes_of(a).cmp(bytemuck::bytes_of(b)))
        });
        // As `pack_plant` in `plants/plant.glsl` has them.
        self.plants = (kept.iter())
            .map(|(plant, index)| [*index, plant.traits & 31, plant.traits >> 5 & 31])
            .collect();
        match self.sum(|it| it.grids.len()) {
            organs if organs > MAX_ORGANS => Err(too_much(format_args!(
                "{organs} leaves, stems and beads, over the limit of {MAX_ORGANS}"
            ))),
            _ => Ok(()),
        }
    }

    fn each(&self) -> impl Iterator<Item = (u32, &Topology)> {
        (self.plants.iter()).map(|&[index, species, specimen]| {
            (index, &self.topologies[species as usize][specimen as usize])
        })
    }

    fn sum(&self, of: impl Fn(&Topology) -> usize) -> usize {
        self.each().map(|(_, topology)| of(topology)).sum()
    }

    /// How many plants, vertices and triangles there are.
    pub fn counts(&self) -> [usize; 3] {
        [
            self.plants.len(),
            self.sum(|it| it.vertices as usize),
            self.sum(|it| it.triangles.len()),
        ]
    }

    /// Plant by plant, the index of its first vertex and its triangles, which count from that.
    pub fn triangles(&self) -> impl Iterator<Item = (u32, &[[u32; 3]])> {
        self.each().scan(0, |next, (_, topology)| {
            let first = std::mem::replace(next, *next + topology.vertices);
            Some((first, &topology.triangles[..]))
        })
    }

    /// Every organ, for [`Self::load_batch`].
    pub fn organs(&self) -> Vec<ExportedOrgan> {
        let organs = self.each().flat_map(|(plant, topology)| {
            topology.grids.iter().map(move |grid| ExportedOrgan {
                plant,
                organ: grid.organ,
                segments: grid.segments,
                row_vertices: grid.row_vertices,
                first_vertex: 0,
            })
        });
        organs.collect()
    }

    /// The species and the grid of each of [`Self::organs`].
    pub fn grids(&self) -> Vec<(usize, Grid)> {
        let plants = self.plants.iter().zip(self.each());
        plants
            .flat_map(|(plant, (_, topology))| {
                topology.grids.iter().map(|&grid| (plant[1] as usize, grid))
            })
            .collect()
    }

    /// Takes the next batch off the front of `organs`. Returns whether there was one.
    pub fn load_batch(&mut self, organs: &mut impl Iterator<Item = ExportedOrgan>) -> bool {
        let (mut count, mut first_vertex) = (0, 0);
        let slots = self
            .batch
            .bytes_mut()
            .chunks_exact_mut(size_of::<ExportedOrgan>());
        for (slot, organ) in slots.zip(organs) {
            slot.copy_from_slice(bytemuck::bytes_of(&ExportedOrgan {
                first_vertex,
                ..organ
            }));
            first_vertex += (organ.segments + 1) * organ.row_vertices;
            count += 1;
        }
        self.batch_size = (count, first_vertex as usize);
        count > 0
    }

    /// Works out the batch's vertices. If it `is_textured`, outlines and veins are left to the parts' textures.
    pub fn pose(
        &self,
        commands: &mut Commands,
        frame: (Ground, &Grass, &Plants),
        is_textured: bool,
    ) -> gpu::Result<()> {
        let distant = (Binding::Frame, self.distant_frame.descriptor());
        let pipeline = self.pose.get(commands, &[0, 0, 0, 0, is_textured.into()])?;
        commands.barrier(&[(&Everything, Anything, ComputeWrite)]);
        commands.bind(&pipeline, &[&distant, self, &frame.0, frame.1, frame.2])?;
        commands.push(&pipeline, &self.batch_size.0);
        commands.dispatch([self.batch_size.0.div_ceil(PLACE_GROUP), 1, 1]);
        commands.barrier(&[(&self.vertices, ComputeWrite, HostRead)]);
        Ok(())
    }

    /// The batch's [`ExportedVertex`]es, once it is posed.
    pub fn vertices(&self) -> &[u8] {
        &self.vertices.bytes()[..self.batch_size.1 * size_of::<ExportedVertex>()]
    }
}

impl Bindings for PlantExport {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let buffer = match binding {
            Binding::Counters => &self.counters,
            Binding::Plants => &self.placed,
            Binding::ExportedOrgans => &self.batch,
            Binding::ExportedVertices => &self.vertices,
            _ => &self.tables.iter().find(|it| it.0 == binding)?.1,
        };
        Some(buffer.descriptor())
    }
}
