//! Aims the shadow cascades and the maps from above, and says which must be drawn again.

use glam::{DVec3, Vec3};

use crate::gpu::shaders::{
    MAP_CENTER_DEPTH_M, MapView, SOLIDS_REACH_M, VIEW_OVERHEAD, VIEW_SOLIDS, VIEWS,
};
use crate::render::frame::Map;

/// Half the side of the nearest cascade, and of each as a multiple of the last's.
const FIRST_REACH_M: f32 = 13.0;
const REACH_STEP: f32 = 3.3;
const OVERHEAD_REACH_M: f32 = 180.0;
/// The centre of a map that is drawn every frame lies this share of its reach ahead of the eye.
const LEAD: f32 = 0.55;
/// A map that reaches farther than this is too coarse to show the wind, and is kept from frame to
/// frame. It is centred on the eye, so that turning round costs nothing.
const KEPT_BEYOND_M: f32 = 150.0;
/// A kept map is drawn again once the eye has moved this share of its reach.
const SLACK: f32 = 0.03;

/// What the maps are wanted for.
pub struct Outlook {
    pub origin_m: DVec3,
    pub eye_m: DVec3,
    pub forward: Vec3,
    pub sun: Vec3,
    /// Changes whenever the ground does.
    pub ground_revision: u64,
    /// Whether the camera, the wind and the scene are as they were in the last frame.
    pub is_still: bool,
    /// Of each map, in texels.
    pub side: u32,
}

/// What one map was drawn for.
#[derive(Clone, Copy)]
struct Drawn {
    center_m: DVec3,
    light: Vec3,
    ground_revision: u64,
}

#[derive(Default)]
pub struct Maps {
    /// The first view is the picture's, and has no map.
    drawn: [Option<Drawn>; VIEWS as usize],
    /// Counts frames, so that kept maps take turns.
    turn: u32,
}

impl Maps {
    /// Fills in `views`, and returns a bit for each that this frame must draw. New ground renews
    /// only one kept map a frame.
    pub fn aim(&mut self, outlook: &Outlook, views: &mut [MapView]) -> u32 {
        let mut redrawn = 1;
        self.turn = (self.turn + 1) % VIEWS;
        for ((view, drawn), slot) in (0..).zip(&mut self.drawn).zip(views).skip(1) {
            let (reach_m, light) = match view {
                VIEW_OVERHEAD => (OVERHEAD_REACH_M, Vec3::Y),
                VIEW_SOLIDS => (SOLIDS_REACH_M, Vec3::Y),
                _ => (
                    FIRST_REACH_M * REACH_STEP.powi(view as i32 - 1),
                    outlook.sun,
                ),
            };
            let is_kept = reach_m > KEPT_BEYOND_M;
            let lead_m = if is_kept { 0.0 } else { reach_m * LEAD };
            let center_m = outlook.eye_m + (outlook.forward * lead_m).as_dvec3();
            let may_wait = view != self.turn;
            let holds = |drawn: &Drawn| {
                (is_kept || outlook.is_still && drawn.ground_revision == outlook.ground_revision)
                    && drawn.light == light
                    && drawn.center_m.distance(center_m) < f64::from(SLACK * reach_m)
                    && (drawn.ground_revision == outlook.ground_revision || may_wait)
            };
            let held = drawn.filter(holds);
            redrawn |= u32::from(held.is_none()) << view;
            let ground_revision = outlook.ground_revision;
            *slot = drawn
                .insert(held.unwrap_or(Drawn {
                    center_m,
                    light,
                    ground_revision,
                }))
                .view(reach_m, outlook);
        }
        redrawn
    }
}

impl Drawn {
    fn view(&self, reach_m: f32, &Outlook { origin_m, side, .. }: &Outlook) -> MapView {
        let map = Map {
            center_m: self.center_m,
            light: self.light,
            reach_m,
            side,
            depth_bias_m: MAP_CENTER_DEPTH_M,
        };
        map.view(origin_m)
    }
}
