//! Lists the trees, scattered things and placed meshes of an area, as the frame's own shaders stand them.

use std::sync::Arc;

use bytemuck::Zeroable;
use glam::{DVec2, DVec3, IVec2, Quat, Vec3, Vec3Swizzles};

use super::Meshes;
use super::library::Library;
use crate::gpu::Access::{Anything, ComputeWrite, HostRead};
use crate::gpu::shaders::{
    self, Binding, GROUP_SIDE, Instance, MeshWork, QUEUE_INSTANCES, SCATTER_STEPS_PER_M,
    TREE_TILE_SIDE, TreeTile,
};
use crate::gpu::{Bindings, Buffer, Commands, Descriptor, Device, Everything, Kernel, Result};
use crate::render::frame::Plan;
use crate::render::grass::Ground;

/// Farther than anything is seen.
const ENDLESS_M: f32 = 1e7;

/// One copy of a model.
#[derive(Clone, Copy)]
pub struct Standing {
    /// Among those of all the [`Library`]'s models.
    pub variant: u32,
    pub position: DVec3,
    pub rotation: Quat,
    pub scale: f32,
    pub tint: Vec3,
}

impl Standing {
    fn of(instance: &Instance, origin_m: DVec3) -> Self {
        let &Instance {
            variant,
            position,
            rotation,
            scale,
            tint,
            ..
        } = instance;
        Self {
            variant,
            position: origin_m + position.as_dvec3(),
            rotation: Quat::from_vec4(rotation),
            scale,
            tint,
        }
    }
}

/// What stands in for the frame's tables and queues while one square is listed.
pub struct CopyExport {
    square_m: [DVec2; 2],
    origin_m: DVec3,
    /// The groups of the trees, the scatter and the lines.
    groups: [[u32; 3]; 3],
    tables: [(Binding, Buffer); 2],
    work: Buffer,
    instances: Buffer,
    placed: Vec<Standing>,
}

/// The first cell of a grid that reaches into a square, its corner, and the cells along the square's side.
fn cells(spacing_steps: u32, [min_m, max_m]: [DVec2; 2]) -> (IVec2, DVec2, u32) {
    let spacing_m = f64::from(spacing_steps) / f64::from(SCATTER_STEPS_PER_M);
    let first = (min_m / spacing_m).floor();
    (
        first.as_ivec2(),
        first * spacing_m,
        ((max_m / spacing_m).ceil() - first).max_element() as u32,
    )
}

impl CopyExport {
    /// The ground is at its finest over a square of this side round the eye.
    pub const SIDE_M: f64 = 96.0;

    pub fn kernels() -> [Kernel; 3] {
        [
            &shaders::MESHES_TREES_COMP,
            &shaders::MESHES_SCATTER_COMP,
            &shaders::MESHES_LINES_COMP,
        ]
        .map(Kernel::new)
    }

    pub fn record(
        &self,
        commands: &mut Commands,
        kernels: &[Kernel; 3],
        (ground, meshes): (Ground, &Meshes),
    ) -> Result<()> {
        for (kernel, groups) in kernels
            .iter()
            .zip(self.groups)
            .filter(|it| !it.1.contains(&0))
        {
            commands.barrier(&[(&Everything, Anything, ComputeWrite)]);
            commands.bind_kernel(kernel, &[true.into()], &[self, meshes, &ground])?;
            commands.dispatch(groups);
        }
        commands.barrier(&[(&Everything, ComputeWrite, HostRead)]);
        Ok(())
    }

    /// Those of the square, once the commands have run; `None` if there was no room for them all.
    pub fn read(self) -> Option<impl Iterator<Item = Standing>> {
        let work: MeshWork =
            bytemuck::pod_read_unaligned(&self.work.bytes()[..size_of::<MeshWork>()]);
        let listed = self
            .instances
            .bytes()
            .chunks_exact(size_of::<Instance>())
            .take(work.queues[QUEUE_INSTANCES as usize].w as usize);
        let listed = Vec::from_iter(
            listed.map(|it| Standing::of(&bytemuck::pod_read_unaligned(it), self.origin_m)),
        );
        let [min_m, max_m] = self.square_m;
        let is_within = move |it: &Standing| {
            it.position.xz().cmpge(min_m).all() && it.position.xz().cmplt(max_m).all()
        };
        (work.dropped == 0).then(|| listed.into_iter().chain(self.placed).filter(is_within))
    }
}

impl Meshes {
    pub fn library(&self) -> &Library {
        &self.scenery.library
    }

    /// Prepares to list a square round the eye of the last frame, with nothing thinned or faded by distance.
    pub fn begin_export(
        &self,
        device: &Arc<Device>,
        plan: &Plan,
        square_m: [DVec2; 2],
    ) -> Result<CopyExport> {
        let (origin_m, mut frame) = (plan.frame.origin.as_dvec3(), self.frame);
        let (mut side, mut candidates, mut tiles) = (0, self.scenery.lines.count(), Vec::new());
        let kinds = &mut frame.kinds[..self.scenery.kinds.len()];
        for kind in kinds.iter_mut() {
            let corner_m;
            (kind.first_cell, corner_m, kind.side) = cells(kind.spacing_steps, square_m);
            (kind.first_corner, kind.reach_m) = ((corner_m - origin_m.xz()).as_vec2(), ENDLESS_M);
            (side, candidates) = (
                side.max(kind.side),
                candidates + (kind.side as usize).pow(2),
            );
        }
        if !self.scenery.woods.is_empty() {
            let (first, corner_m, across) =
                cells(frame.woods.spacing_steps * TREE_TILE_SIDE as u32, square_m);
            let tile_m =
                frame.woods.spacing_steps as f32 / SCATTER_STEPS_PER_M * TREE_TILE_SIDE as f32;
            tiles.extend((0..across * across).map(|index| {
                let offset = IVec2::new((index % across) as i32, (index / across) as i32);
                let corner = (corner_m - origin_m.xz()).as_vec2() + offset.as_vec2() * tile_m;
                TreeTile {
                    first_cell: (first + offset) * TREE_TILE_SIDE,
                    corner,
                    ring: 0,
                    views: 1,
                }
            }));
            candidates += tiles.len() * TREE_TILE_SIDE.pow(2) as usize;
        }
        let [tree_groups, scatter_groups] =
            [TREE_TILE_SIDE as u32, side].map(|it| it.div_ceil(GROUP_SIDE));
        let groups = [
            [tree_groups, tree_groups, tiles.len() as u32],
            [scatter_groups, scatter_groups, kinds.len() as u32],
            [
                (self.scenery.lines.count() as u32).div_ceil(GROUP_SIDE * GROUP_SIDE),
                1,
                1,
            ],
        ];
        let capacity = candidates
            .min(device.limits.max_storage_buffer_range as usize / size_of::<Instance>())
            .min(1 << 21);
        (frame.woods.first_ring_m, frame.instance_capacity) = (ENDLESS_M, capacity as u32);
        Ok(CopyExport {
            square_m,
            origin_m,
            groups,
            tables: [
                (
                    Binding::MeshFrame,
                    Buffer::filled(device, "export table", &[frame])?,
                ),
                (
                    Binding::TreeTiles,
                    Buffer::filled(device, "export table", &tiles)?,
                ),
            ],
            work: Buffer::filled(device, "export queues", &[MeshWork::zeroed()])?,
            instances: Buffer::mapped(device, "exported copies", capacity * size_of::<Instance>())?,
            placed: self
                .scenery
                .placed
                .iter()
                .map(|it| Standing::of(&it.instance(it.origin_m), it.origin_m))
                .collect(),
        })
    }
}

impl Bindings for CopyExport {
    fn get(&self, binding: Binding) -> Option<Descriptor> {
        let buffer = match binding {
            Binding::MeshWork => &self.work,
            Binding::Instances => &self.instances,
            _ => &self.tables.iter().find(|it| it.0 == binding)?.1,
        };
        Some(buffer.descriptor())
    }
}
