//! Chooses the terrain's patches: a walk down the quadtree, near ones first.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::gpu::shaders::{GROUND_LEVELS, MESH_RANGE, PATCH_CELLS, Patch};
use crate::render::frame::Lens;
use crate::world::paging::Residency;
use crate::world::quadtree::{FINE_LEVELS, child_level, exponent, spacing_m};

/// A square of the quadtree that is `PATCH_CELLS` cells of its level across.
#[derive(Clone, Copy)]
pub struct Node {
    pub level: usize,
    pub index: IVec2,
}

impl Node {
    pub fn size_m(self) -> i32 {
        (PATCH_CELLS >> FINE_LEVELS) << (exponent(self.level) + FINE_LEVELS as i32)
    }

    /// The nodes of a level that cover the ground within `radius_m` of the eye.
    pub fn around(lens: &Lens, level: usize, radius_m: f32) -> impl Iterator<Item = Self> + use<> {
        let size_m = f64::from(PATCH_CELLS << level);
        let eye = lens.origin.as_dvec3() + lens.eye.as_dvec3();
        let [first, last] = [-radius_m, radius_m].map(|reach| {
            ((glam::DVec2::new(eye.x, eye.z) + f64::from(reach)) / size_m)
                .floor()
                .as_ivec2()
        });
        (first.y..=last.y).flat_map(move |z| {
            (first.x..=last.x).map(move |x| Self {
                level,
                index: IVec2::new(x, z),
            })
        })
    }

    /// Its local box, between two heights above sea level.
    pub fn bounds(self, lens: &Lens, low_m: f32, high_m: f32) -> [Vec3; 2] {
        lens.local_box(self.index * self.size_m(), self.size_m(), low_m, high_m)
    }

    /// Its corners, in local X and Z.
    pub fn square(self, lens: &Lens) -> [Vec2; 2] {
        let min = (self.index * self.size_m() - lens.origin.xz()).as_vec2();
        [min, min + self.size_m() as f32]
    }

    /// Whether its nearest point is within `reach_m` of an eye that is `height_m` above it.
    pub fn is_within(self, lens: &Lens, reach_m: f32, height_m: f32) -> bool {
        let [min, max] = self.square(lens);
        let gap = (min - lens.eye.xz()).max(lens.eye.xz() - max);
        gap.max(Vec2::ZERO).length_squared() + height_m * height_m < reach_m * reach_m
    }

    /// Whether any of it is near enough to be meshed by `level` or a finer one.
    pub fn is_in_range(self, lens: &Lens, level: usize) -> bool {
        self.is_within(lens, range_m(level), lens.eye_height_m)
    }

    /// Its four children, the nearest to the eye first.
    pub fn children(self, lens: &Lens) -> [Self; 4] {
        let [min, max] = self.square(lens);
        let beyond = lens.eye.xz().cmpgt(min.midpoint(max));
        let nearest = IVec2::from(beyond);
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| Self {
            level: child_level(self.level),
            index: 2 * self.index + (nearest ^ step),
        })
    }
}

const CELLS: u32 = PATCH_CELLS as u32;
pub const INDEX_COUNT: u32 = 6 * CELLS * CELLS;

/// The triangles of the grid that every patch is an instance of.
pub fn indices() -> Vec<u32> {
    /// Cells are listed in columns this wide, whose vertices stay in the GPU's reuse cache.
    const COLUMN: u32 = 4;
    let row = CELLS + 1;
    let cells = (0..CELLS * CELLS).flat_map(|cell| {
        let x = cell / (COLUMN * CELLS) * COLUMN + cell % COLUMN;
        let z = cell / COLUMN % CELLS;
        [0, row, row + 1, 0, row + 1, 1].map(|corner| z * row + x + corner)
    });
    cells.collect()
}

/// The distance out to which a level is the mesh.
pub fn range_m(level: usize) -> f32 {
    MESH_RANGE * spacing_m(level) as f32
}

pub fn select(lens: &Lens, ground: &Residency, patches: &mut Vec<Patch>) {
    let top = GROUND_LEVELS as usize - 1;
    // A patch that starts within this reach ends within the ground that is loaded.
    let reach_m = range_m(top) - (PATCH_CELLS << top) as f32;
    patches.clear();
    // Room for every level's whole range, so that no turn or step of the camera allocates.
    let across = 2 * (MESH_RANGE as usize / PATCH_CELLS as usize + 2);
    patches.reserve(ground.level_count() * across * across);
    let finest = ground.finest_level();
    for node in Node::around(lens, top, reach_m).filter(|node| node.is_within(lens, reach_m, 0.0)) {
        visit(node, finest, lens, ground, patches);
    }
}

fn visit(node: Node, finest: usize, lens: &Lens, ground: &Residency, patches: &mut Vec<Patch>) {
    // Heights cull only the leaves: a coarse level's bounds need not hold a finer level's peaks.
    let [min, max] = node.square(lens);
    if !lens.frustum.touches_column(min, max) {
        return;
    }
    if node.level != finest && node.is_in_range(lens, child_level(node.level)) {
        for child in node.children(lens) {
            visit(child, finest, lens, ground, patches);
        }
        return;
    }
    let heights = ground.bounds(node.level, node.index);
    let [min, max] = node.bounds(lens, heights.low_m, heights.high_m);
    if lens.frustum.touches_box(min, max) {
        patches.push(Patch {
            corner: node.index * PATCH_CELLS,
            level: exponent(node.level),
            unused: 0,
        });
    }
}
