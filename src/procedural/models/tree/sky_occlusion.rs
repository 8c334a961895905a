//! How much sky reaches each point of a crown, and from which side. The leaves are a cloud on a
//! grid, and light is swept through it from each of a cell's 26 neighbours.

use glam::{IVec3, Vec3, Vec4};

use crate::model::bounds;

/// About how many cells the grid has: enough to tell the lit side of a lobe from its shaded side.
const CELLS: f32 = 14_000.0;
/// The share of the sky that a direction below, on and above the horizon stands for.
const SKY_SHARES: [f32; 3] = [0.012, 0.041, 0.0626];

pub(super) struct SkyOcclusion {
    min_m: Vec3,
    cell_m: f32,
    size: IVec3,
    /// For each cell, the sum of the directions that light comes from, and then its openness.
    light: Vec<Vec4>,
    exposure: Vec<f32>,
}

pub(super) struct Light {
    /// The share of the sky's light that arrives.
    pub openness: f32,
    /// The share of all directions from which the point is seen.
    pub exposure: f32,
    /// The unit vector towards the open.
    pub outwards: Vec3,
}

impl SkyOcclusion {
    /// Each of `shadows` is a place, and the area of light that is stopped there in square metres.
    pub fn new(shadows: &[(Vec3, f32)]) -> Self {
        let (min_m, max_m) = bounds(shadows.iter().map(|shadow| shadow.0));
        let cell_m = ((max_m - min_m).element_product() / CELLS).cbrt();
        // Two empty cells lie all round.
        let size = ((max_m - min_m) / cell_m).as_ivec3() + 5;
        let count = size.element_product() as usize;
        let mut sky = Self {
            min_m: min_m - 2.0 * cell_m,
            cell_m,
            size,
            light: vec![Vec4::ZERO; count],
            exposure: vec![0.0; count],
        };
        let mut depths = vec![0.0; count];
        for &(point_m, area_m2) in shadows {
            for (cell, weight) in sky.corners(point_m) {
                depths[cell] += weight * area_m2 / (cell_m * cell_m);
            }
        }
        // What half a cell lets through along an axis, a face's diagonal and the cell's diagonal.
        let halves = [1.0f32, 2.0, 3.0].map(|squared| {
            let passed = |depth: &f32| (-0.5 * squared.sqrt() * depth).exp();
            depths.iter().map(passed).collect::<Vec<f32>>()
        });
        for neighbour in (0..27).filter(|&neighbour| neighbour != 13) {
            let step = IVec3::new(neighbour % 3, neighbour / 3 % 3, neighbour / 9) - 1;
            sky.sweep(step, &halves[step.length_squared() as usize - 1]);
        }
        sky
    }

    /// Adds the light that comes from the direction of `step`.
    fn sweep(&mut self, step: IVec3, halves: &[f32]) {
        let count = halves.len();
        let stride = self.index(step) as isize;
        let way = step.as_vec3().normalize();
        let share = SKY_SHARES[(step.y + 1) as usize];
        // The open side counts, above or below, with a leaning to the sky.
        let weights = (way * (share + SKY_SHARES[2])).extend(share);
        let mut leaving = vec![1.0; count];
        let mut visit = |cell: usize, is_border: bool| {
            let arriving = match is_border {
                true => 1.0,
                false => leaving[cell.wrapping_add_signed(stride)] * halves[cell],
            };
            leaving[cell] = if is_border {
                1.0
            } else {
                arriving * halves[cell]
            };
            self.light[cell] += weights * arriving;
            self.exposure[cell] += arriving / 26.0;
        };
        let [columns, rows, layers] = self.size.to_array().map(|side| side as usize);
        let ordered = |at: usize, count: usize| if stride > 0 { count - 1 - at } else { at };
        for line in (0..rows * layers).map(|line| ordered(line, rows * layers)) {
            let is_edge = |at: usize, count: usize| at == 0 || at == count - 1;
            let is_border = is_edge(line % rows, rows) || is_edge(line / rows, layers);
            for column in (0..columns).map(|column| ordered(column, columns)) {
                visit(
                    line * columns + column,
                    is_border || is_edge(column, columns),
                );
            }
        }
    }

    fn index(&self, cell: IVec3) -> i32 {
        (cell.z * self.size.y + cell.y) * self.size.x + cell.x
    }

    /// The eight cells round a point, with their trilinear weights.
    fn corners(&self, point_m: Vec3) -> [(usize, f32); 8] {
        let place = (point_m - self.min_m) / self.cell_m;
        let place = place.clamp(Vec3::ZERO, self.size.as_vec3() - 1.001);
        let low = place.as_ivec3();
        std::array::from_fn(|corner| {
            let corner = corner as i32;
            let cell = low + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
            let weight = (1.0 - (place - cell.as_vec3()).abs()).element_product();
            (self.index(cell) as usize, weight)
        })
    }

    pub fn at(&self, point_m: Vec3) -> Light {
        let (mut light, mut exposure) = (Vec4::ZERO, 0.0);
        for (cell, weight) in self.corners(point_m) {
            light += self.light[cell] * weight;
            exposure += self.exposure[cell] * weight;
        }
        Light {
            openness: light.w.min(1.0),
            exposure,
            outwards: light.truncate().normalize_or(Vec3::Y),
        }
    }
}
