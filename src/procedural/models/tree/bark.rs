//! The tiling bark of trees.

use glam::{IVec2, Vec2, Vec3};

use super::super::paint::{Canvas, SIDE};
use super::skeleton::Knot;
use crate::math::hash::{hash_cell, unit2};
use crate::math::smoothstep;
use crate::model::MeshMaterial;

/// The linear colour of wood that has lost its bark and weathered.
const DEAD_WOOD: Vec3 = Vec3::new(0.2, 0.185, 0.165);

pub(super) struct Bark {
    pub pattern: Pattern,
    /// The length of limb that one copy of the picture covers.
    pub tile_m: f32,
    /// The linear colours of its darker and paler parts.
    pub colors: [Vec3; 2],
    /// Multiplies the colour of old bark, which gives way between two shares of the tree's height.
    pub foot: (Vec3, [f32; 2]),
    /// Multiplies the colour of twigs, which gives way between two radii in metres.
    pub twigs: (Vec3, [f32; 2]),
}

pub(super) enum Pattern {
    /// This many ridges across the picture and plates up each, parted by furrows of a depth up to 1.
    Furrowed { plates: IVec2, depth: f32 },
    /// Smooth and pale, with level lenticels and black scars.
    Papery,
}

/// Value noise from -1 to 1 that tiles with the picture.
struct Noise {
    cells: IVec2,
    values: Vec<f32>,
}

impl Noise {
    /// Both counts must be powers of two.
    fn new(across: i32, up: i32) -> Self {
        let cells = IVec2::new(across, up);
        let value = |index: i32| unit2(hash_cell(cells, index as u32)).x * 2.0 - 1.0;
        Self {
            cells,
            values: (0..across * up).map(value).collect(),
        }
    }

    /// `point` must be above -1 on both axes.
    fn at(&self, point: Vec2) -> f32 {
        let place = (point + 1.0) * self.cells.as_vec2();
        let low = place.as_ivec2();
        let part = place - low.as_vec2();
        let blend = part * part * (3.0 - 2.0 * part);
        let value = |x: i32, y: i32| {
            let cell = (low + IVec2::new(x, y)) & (self.cells - 1);
            self.values[(cell.y * self.cells.x + cell.x) as usize]
        };
        let row = |y| value(0, y) + (value(1, y) - value(0, y)) * blend.x;
        row(0) + (row(1) - row(0)) * blend.y
    }
}

/// Cells that tile with the picture (Worley, 1996).
struct Plates {
    counts: IVec2,
    /// Each cell's point, in rows, with a border of one cell all round.
    points: Vec<Vec2>,
}

impl Plates {
    fn new(counts: IVec2) -> Self {
        let cells = (-1..=counts.y).flat_map(|y| (-1..=counts.x).map(move |x| IVec2::new(x, y)));
        let point = |cell: IVec2| cell.as_vec2() + unit2(hash_cell(cell.rem_euclid(counts), 9));
        Self {
            counts,
            points: cells.map(point).collect(),
        }
    }

    /// About how far a point is inside its plate, in cells, and the plate's own number from 0 to 1.
    /// `point` must be above -1 on both axes.
    fn at(&self, point: Vec2) -> (f32, f32) {
        let fract = |point: Vec2| point - point.as_ivec2().as_vec2();
        let place = fract(point + 1.0) * self.counts.as_vec2();
        let home = place.as_ivec2().min(self.counts - 1);
        let (mut nearest, mut least, mut next) = (Vec2::ZERO, f32::MAX, f32::MAX);
        for neighbour in 0..9 {
            let cell = home + IVec2::new(neighbour % 3, neighbour / 3);
            let other = self.points[(cell.y * (self.counts.x + 2) + cell.x) as usize];
            let distance = place.distance_squared(other);
            if distance < least {
                (nearest, least, next) = (other, distance, least);
            } else if distance < next {
                next = distance;
            }
        }
        (next.sqrt() - least.sqrt(), fract(nearest + 1.0).y)
    }
}

impl Bark {
    /// What multiplies the picture at a knot that is the share `up` of the way up its tree.
    pub fn tint(&self, knot: &Knot, up: f32) -> Vec3 {
        if knot.is_dead {
            return (DEAD_WOOD / self.colors[1]).min(Vec3::ONE);
        }
        let fade = |(tint, [from, to]): (Vec3, [f32; 2]), at: f32| {
            tint.lerp(Vec3::ONE, smoothstep(from, to, at))
        };
        fade(self.foot, up).min(fade(self.twigs, knot.radius_m))
    }

    /// Whether a knot is above the old bark and too thick for that of twigs.
    pub fn is_clean(&self, knot: &Knot, up: f32) -> bool {
        up >= self.foot.1[1] && knot.radius_m >= self.twigs.1[1]
    }

    pub fn material(&self) -> MeshMaterial {
        let (broad, fine, grain) = (Noise::new(4, 4), Noise::new(32, 32), Noise::new(128, 128));
        let [dark, pale] = self.colors;
        let point =
            |index: u32| Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) / SIDE as f32;
        let points = (0..SIDE * SIDE).map(point);
        let surface: Vec<(Vec3, f32)> = match self.pattern {
            Pattern::Furrowed { plates, depth } => {
                let plates = Plates::new(plates);
                let texel = |point: Vec2| {
                    let (broad, fine, grain) = (broad.at(point), fine.at(point), grain.at(point));
                    let warp = Vec2::new(0.005 * fine + 0.02 * broad + 0.002 * grain, 0.02 * fine);
                    let (inside, own) = plates.at(point + warp);
                    let plate = smoothstep(0.0, 0.4, inside);
                    let color = dark.lerp(pale, 0.25 + 0.5 * own + 0.2 * broad + 0.2 * fine);
                    let shade = (1.0 - 0.72 * depth * (1.0 - plate)) * (1.0 + 0.25 * grain);
                    (
                        color * shade,
                        depth * (6.0 * plate + 2.0 * fine) + 0.5 * grain,
                    )
                };
                points.map(texel).collect()
            }
            Pattern::Papery => {
                let (dashes, scars) = (Noise::new(16, 128), Noise::new(4, 16));
                let texel = |point: Vec2| {
                    let (broad, fine, grain) = (broad.at(point), fine.at(point), grain.at(point));
                    let dash = dashes.at(point);
                    let scar = scars.at(point) + 0.35 * broad + 0.25 * fine + 0.15 * grain;
                    let scar = smoothstep(0.5, 0.62, scar);
                    let mark = scar.max(0.65 * smoothstep(0.6, 0.8, dash));
                    let paper = pale * (0.88 + 0.08 * broad + 0.06 * dash);
                    (paper.lerp(dark, mark), scar * (1.5 + grain) + 0.3 * dash)
                };
                points.map(texel).collect()
            }
        };
        Canvas::relief(&surface).finish()
    }
}
