//! Rock, plants and placed meshes: what the GPU holds of them, and what each frame tells it.
//!
//! All three are instances of meshlets of triangles, and take one path. `docs/rocks-and-plants.md`
//! describes it.

mod emitter_batches;
mod export;
mod library;
mod lines;
mod maps;
mod meshlets;
mod passes;
mod placed;
mod rock_pages;
mod scenery;
mod store;
mod texture_layers;
mod woods;

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{UVec2, UVec4, Vec3Swizzles};

use self::emitter_batches::EmitterBatches;
pub use self::export::{CopyExport, Standing};
pub use self::library::Library;
use self::library::Tables;
use self::lines::LinePass;
use self::maps::{Maps, Outlook};
use self::meshlets::Meshlets;
use self::passes::Pipelines;
use self::rock_pages::{Eye, RockPages, WINDOW_PAGES};
pub use self::scenery::Scenery;
use self::store::{Geometry, MESHLET_VERTEX_BYTES, Scratch, Sizes};
use super::frame::{Plan, Table};
use crate::gpu::shaders::{
    Binding, GrassFrame, IMPOSTOR_GROUP, Impostor, Instance, KIND_BLADE, MESHLET_SIZE, MeshFrame,
    MeshWork, QUEUE_BATCH, QUEUE_INSTANCES, ScatterKind, SitePage, TreeTile,
};
use crate::gpu::{Bindings, Commands, Descriptor, Device, Error, Result};
use crate::world::LEVELS;

/// Room for about a million triangles of rock.
const ROCK_MESHLETS: usize = 20_000;
/// Room for the trees of the woods that are near enough to be meshes, even through a long lens.
const MAX_MESH_TREES: usize = 1 << 16;
/// More tiles than the woods have at 1920x1080, so that no turn of the camera allocates.
const USUAL_TREE_TILES: usize = 2048;
/// The most scattered things that one frame draws or takes shadows from as meshes.
const MAX_SCATTERED: usize = 1 << 18;

/// What the graphics queue has yet to be sent.
#[derive(Default)]
struct Pending {
    tables: Option<Tables>,
    /// Each run with the index of its first meshlet.
    meshlets: Vec<(u32, Meshlets)>,
    sites: Vec<(usize, SitePage)>,
}

impl Pending {
    fn clear(&mut self) {
        self.tables = None;
        self.meshlets.clear();
        self.sites.clear();
    }
}

pub struct Meshes {
    scenery: Arc<Scenery>,
    /// The scenery that the GPU holds, until the next frame uploads the present one.
    held: Arc<Scenery>,
    pipelines: Pipelines,
    is_hybrid: bool,
    /// `None` until the first frame.
    geometry: Option<Arc<Geometry>>,
    scratch: Scratch,
    emitter_batches: EmitterBatches,
    lines: LinePass,
    rock: RockPages,
    maps: Maps,
    /// For each page of each kind of scatter, the revision that the GPU has.
    site_revisions: Vec<u64>,
    pending: Pending,
    frame: MeshFrame,
    /// Those that the CPU places. The scatter pass adds the rest.
    instances: Vec<Instance>,
    tree_tiles: Vec<TreeTile>,
    tree_tile_table: Table,
    /// Whether there are both blades and rigid models that they could come up through.
    clips_blades: bool,
}

impl Meshes {
    /// With nothing to draw.
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            held: Arc::default(),
            scenery: Arc::default(),
            pipelines: Pipelines::new(),
            is_hybrid: false,
            geometry: None,
            scratch: Scratch::new(device, Sizes::default())?,
            emitter_batches: EmitterBatches::new(device, &[], false)?,
            lines: LinePass::new(),
            rock: RockPages::new(0..0),
            maps: Maps::default(),
            site_revisions: Vec::new(),
            pending: Pending::default(),
            frame: MeshFrame::zeroed(),
            instances: Vec::new(),
            tree_tiles: Vec::with_capacity(USUAL_TREE_TILES),
            tree_tile_table: Table::new(device, "tree tiles")?,
            clips_blades: false,
        })
    }

    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    pub fn set_scenery(&mut self, scenery: Scenery) {
        self.scenery = scenery.into();
    }

    /// Says whether the picture's meshlets go through the compute rasteriser.
    pub fn set_hybrid(&mut self, is_hybrid: bool) {
        self.is_hybrid = is_hybrid;
    }

    fn stock(
        commands: &mut Commands,
        scenery: &Scenery,
        pending: &mut Pending,
    ) -> Result<Geometry> {
        let mut tables = scenery.library.tables();
        let models = tables.meshlet_count;
        let count = models
            + if scenery.has_volumes {
                ROCK_MESHLETS
            } else {
                0
            };
        let limits = &commands.device().limits;
        if count * MESHLET_VERTEX_BYTES > limits.max_storage_buffer_range as usize
            || tables.texture_count.max(tables.impostors.len())
                > limits.max_image_array_layers as usize
        {
            return Err(Error::ModelsTooLarge);
        }
        let geometry = Geometry::new(commands, &scenery.library, &mut tables, count)?;
        pending.meshlets.append(&mut tables.meshlets);
        pending.tables = Some(tables);
        Ok(geometry)
    }

    /// Whether there is anything to draw. If not, no mesh pass runs.
    pub fn any(&self) -> bool {
        !self.scenery.is_empty()
    }

    /// Whether the graphics queue will cut short some of the blades and plants.
    pub fn clips_blades(&self) -> bool {
        self.any() && self.clips_blades
    }

    /// The impostors that the picture has room for, or `None` if no mesh pass runs.
    pub fn impostor_capacity(&self) -> Option<u32> {
        self.any().then_some(self.frame.impostor_capacities.x)
    }

    /// The queues and the instances of the last frame.
    #[cfg(test)]
    pub fn instances(&self) -> [&crate::gpu::Buffer; 2] {
        [&self.scratch.work, &self.scratch.instances]
    }

    /// Plans the frame, and uploads what the compute queue needs through `commands`.
    pub fn upload(
        &mut self,
        commands: &mut Commands,
        plan: &Plan,
        grass: &GrassFrame,
    ) -> Result<()> {
        let (scenery, preset) = (&self.scenery.clone(), &plan.preset);
        if !Arc::ptr_eq(scenery, &self.held) {
            self.adopt(commands, scenery)?;
        }
        self.fit_scratch(commands, plan)?;
        if !self.any() {
            return Ok(());
        }
        let (frame, pages) = (&plan.frame, plan.ground.pages());
        let origin_m = frame.origin.as_dvec3();
        let eye_m = origin_m + frame.lod_eye.as_dvec3();
        let eye = Eye {
            point_m: eye_m.xz(),
            height_m: frame.eye_height_m,
        };
        if scenery.has_volumes {
            self.rock.update(pages, eye, &mut self.pending.meshlets);
        }
        self.instances.clear();
        self.instances.extend(
            self.rock
                .iter()
                .map(|(index, held)| held.instance(&self.rock.standing(&pages[index]), origin_m)),
        );
        self.instances
            .extend(scenery.placed.iter().map(|mesh| mesh.instance(origin_m)));

        let Sizes {
            instances,
            impostors,
            map_side,
            ..
        } = self.scratch.sizes;
        let ground_revision = pages
            .iter()
            .map(|page| page.revision)
            .fold(0, u64::wrapping_add);
        let outlook = Outlook {
            origin_m,
            eye_m,
            forward: plan.cone().0,
            sun: frame.sun,
            ground_revision,
            is_still: !plan.has_changed && !plan.has_new_shaders,
            side: map_side,
        };
        // A frame that starts afresh owes nothing to earlier ones.
        if plan.afresh {
            self.maps = Maps::default();
        }
        self.frame.drawn_views = self.maps.aim(&outlook, &mut self.frame.maps);
        (self.frame.map_side, self.frame.instance_capacity) = (map_side, instances as u32);
        self.frame.error_px = preset.mesh_error_px;
        for (slot, kind) in self.frame.kinds.iter_mut().zip(&scenery.kinds) {
            *slot = placed::centred(kind, eye_m, origin_m);
        }
        self.renew_sites(plan);
        self.frame.impostor_capacities = UVec2::from(impostors.map(|count| count as u32));
        self.frame.woods = scenery.woods.describe(plan);
        scenery
            .woods
            .select(plan, &self.frame, &mut self.tree_tiles);
        self.tree_tile_table
            .upload(commands, plan, &self.tree_tiles)?;

        let has_solids =
            !scenery.placed.is_empty() || scenery.kinds.iter().any(|kind| kind.copies.sway == 0.0);
        self.clips_blades = (has_solids || scenery.lines.has_solids()) && grass.kind == KIND_BLADE;
        if grass.kind == KIND_BLADE {
            self.emitter_batches
                .stock(commands, &scenery.placed, &self.rock, grass.distance_m)?;
            self.emitter_batches
                .select(commands, frame, grass, &self.rock, pages)?;
        } else {
            self.emitter_batches.in_view.clear();
        }
        Ok(())
    }

    /// Remakes whatever differs in `scenery`.
    fn adopt(&mut self, commands: &mut Commands, scenery: &Arc<Scenery>) -> Result<()> {
        let old = std::mem::replace(&mut self.held, scenery.clone());
        self.maps = Maps::default();
        let same_volumes = old.has_volumes == scenery.has_volumes;
        if !same_volumes || !Arc::ptr_eq(&old.library, &scenery.library) {
            self.pending.meshlets.clear();
            let mut stock =
                |commands: &mut Commands| Self::stock(commands, scenery, &mut self.pending);
            // Rock follows the eye, and so is each view's own.
            let geometry = match scenery.has_volumes {
                true => Arc::new(stock(commands)?),
                false => commands.shared(Arc::as_ptr(&scenery.library).addr() as u64, stock)?,
            };
            self.rock = RockPages::new(geometry.spare.clone());
            commands
                .retired()
                .replace(&mut self.geometry, Some(geometry));
        }
        if !same_volumes || !Arc::ptr_eq(&old.placed, &scenery.placed) {
            let batches =
                EmitterBatches::new(commands.device(), &scenery.placed, scenery.has_volumes)?;
            commands
                .retired()
                .replace(&mut self.emitter_batches, batches);
        }
        Ok(())
    }

    fn fit_scratch(&mut self, commands: &mut Commands, plan: &Plan) -> Result<()> {
        let Scenery {
            placed,
            kinds,
            woods,
            library,
            ..
        } = &*self.scenery;
        let candidates: usize = kinds.iter().map(|kind| (kind.side as usize).pow(2)).sum();
        let candidates = candidates + self.scenery.lines.count();
        let trees = woods.most_trees(plan);
        let instances = LEVELS * WINDOW_PAGES
            + placed.len()
            + (candidates + trees[0].min(MAX_MESH_TREES)).min(MAX_SCATTERED);
        // Each of the two queues may take half of the largest buffer.
        let most_impostors = commands.device().limits.max_storage_buffer_range as usize
            / (2 * size_of::<Impostor>());
        let copies = usize::from(library.has_impostors()) * (placed.len() + candidates);
        // A copy can be in four maps, but under two thirds of the candidates are within their reach.
        let impostors = [trees[0] + copies, trees[1] + 3 * copies];
        let sizes = match self.any() {
            true => Sizes {
                instances: instances.next_multiple_of(1 << 14),
                impostors: impostors.map(|it| it.next_multiple_of(1 << 14).min(most_impostors)),
                kinds: kinds.len(),
                map_side: plan.preset.shadow_map_side,
            },
            false => Sizes::default(),
        };
        if sizes != self.scratch.sizes {
            let scratch = Scratch::new(commands.device(), sizes)?;
            commands.retired().replace(&mut self.scratch, scratch);
            self.site_revisions = vec![0; sizes.kinds * WINDOW_PAGES];
            self.pending.sites.reserve(self.site_revisions.len());
            self.maps = Maps::default();
        }
        Ok(())
    }

    /// Queues the sites of every page that has changed.
    fn renew_sites(&mut self, plan: &Plan) {
        for (index, revision) in self.site_revisions.iter_mut().enumerate() {
            let kind = index / WINDOW_PAGES;
            let page = &plan.ground.pages()
                [self.scenery.kinds[kind].level as usize * WINDOW_PAGES + index % WINDOW_PAGES];
            if std::mem::replace(revision, page.revision) != page.revision {
                let mut sites = page.chunk.iter().flat_map(|chunk| &chunk.features.sites);
                let chances = sites
                    .find(|sites| usize::from(sites.kind) == kind)
                    .map(|sites| bytemuck::cast(*sites.chances));
                self.pending.sites.push((
                    index,
                    SitePage {
                        fade: page.fade,
                        chances: chances.unwrap_or([0; _]),
                    },
                ));
            }
        }
    }

    fn draws(&self, view: u32) -> bool {
        self.frame.drawn_views >> view & 1 == 1
    }

    fn kinds(&self) -> &[ScatterKind] {
        &self.frame.kinds[..self.scenery.kinds.len()]
    }

    /// The queues as a frame starts: empty, but for the CPU's instances.
    fn first_work(&self) -> MeshWork {
        let mut work = MeshWork {
            queues: [UVec4::new(0, 1, 1, 0); _],
            draw: UVec4::new(3 * MESHLET_SIZE, 0, 0, 0),
            impostor_draw: UVec4::new(6 * IMPOSTOR_GROUP, 0, 0, 0),
            ..MeshWork::zeroed()
        };
        let count = self.instances.len() as u32;
        work.queues[QUEUE_INSTANCES as usize] = UVec4::new(
            count.next_multiple_of(QUEUE_BATCH).min(u16::MAX.into()),
            1,
            1,
            count,
        );
        work
    }
}

impl Bindings for Meshes {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let (geometry, scratch) = (self.geometry.as_deref()?, &self.scratch);
        Some(match binding {
            Binding::Emitters => self.emitter_batches.emitters.descriptor(),
            Binding::EmitterBatches => self.emitter_batches.table.descriptor(),
            Binding::Meshlets => geometry.meshlets.descriptor(),
            Binding::MeshVertices => geometry.vertices.descriptor(),
            Binding::Variants => geometry.variants.descriptor(),
            Binding::MeshMaterials => geometry.mesh_materials.descriptor(),
            Binding::MeshColors => geometry.colors.descriptor()?,
            Binding::MeshNormals => geometry.normals.descriptor()?,
            Binding::MeshFrame => scratch.frame.descriptor(),
            Binding::MeshWork => scratch.work.descriptor(),
            Binding::LineKinds | Binding::LineCopies => self.lines.get(binding)?,
            Binding::Sites => scratch.sites.descriptor(),
            Binding::Instances => scratch.instances.descriptor(),
            Binding::MeshletJobs => scratch.jobs.descriptor(),
            Binding::Blocks => scratch.blocks.descriptor(),
            Binding::ImpostorAtlas => geometry.impostor_atlas.descriptor()?,
            Binding::Impostors => scratch.impostors.descriptor(),
            Binding::LargeImpostors => scratch.large_impostors.descriptor(),
            Binding::TreeTiles => self.tree_tile_table.descriptor(),
            Binding::MeshMaps => scratch.maps.descriptor(),
            Binding::SkyOcclusion => scratch.sky_occlusion.descriptor(),
            _ => return None,
        })
    }
}
