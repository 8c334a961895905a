//! The parts of a building: walls under a pitched roof, and the openings and chimneys in them.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3};

use super::fabric::Fabric;
use super::mason::{Coat, Mason, level};

/// Walls go this far down, since distant ground is drawn only roughly level.
pub const FOOTING_M: f32 = 2.0;
/// How far a roof stands out over the walls and over the gables, and its thickness.
const EAVES_M: f32 = 0.4;
const VERGE_M: f32 = 0.18;
const ROOF_M: f32 = 0.16;
const GLASS: Coat = Coat(Fabric::Glass, Vec3::new(0.012, 0.014, 0.016));
const FRAME: Coat = Coat(Fabric::Render, Vec3::new(0.55, 0.53, 0.48));

/// What one building is made of.
#[derive(Clone, Copy)]
pub struct Style {
    pub walls: Coat,
    pub roof: Coat,
    /// Of sills, lintels and chimneys.
    pub dressing: Coat,
    /// Of doors and shutters.
    pub joinery: Coat,
    pub pitch_deg: f32,
}

/// Four walls under a roof whose ridge runs along X.
#[derive(Clone, Copy)]
pub struct Wing {
    /// Of its floor, along X and Z.
    pub center_m: Vec2,
    pub size_m: Vec2,
    pub eaves_m: f32,
    pub style: Style,
}

/// One of a wing's walls. The value is the number of quarter turns from the front.
#[derive(Clone, Copy)]
pub enum Wall {
    Front,
    Right,
    Back,
    Left,
}

impl Wing {
    fn rise(&self) -> f32 {
        self.style.pitch_deg.to_radians().tan()
    }

    fn ridge_m(&self) -> f32 {
        self.eaves_m + 0.5 * self.size_m.y * self.rise()
    }

    fn frame(&self) -> Affine3A {
        Affine3A::from_translation(Vec3::new(self.center_m.x, 0.0, self.center_m.y))
    }

    /// Moves the mason's origin to the foot of the middle of a wall, with +Z out of it, and gives
    /// half the wall's length.
    pub fn turn_to(&self, mason: &mut Mason, wall: Wall) -> f32 {
        let half_m = 0.5 * self.size_m;
        let (along_m, out_m) = match wall {
            Wall::Front | Wall::Back => (half_m.x, half_m.y),
            Wall::Right | Wall::Left => (half_m.y, half_m.x),
        };
        mason.frame = self.frame()
            * Affine3A::from_rotation_y(FRAC_PI_2 * wall as u8 as f32)
            * Affine3A::from_translation(Vec3::Z * out_m);
        along_m
    }

    /// The walls up to the eaves.
    pub fn raise_walls(&self, mason: &mut Mason) {
        for wall in [Wall::Front, Wall::Right, Wall::Back, Wall::Left] {
            let x = self.turn_to(mason, wall);
            mason.eaves_m = matches!(wall, Wall::Front | Wall::Back).then_some(self.eaves_m);
            let corners = [
                (-x, -FOOTING_M),
                (x, -FOOTING_M),
                (x, self.eaves_m),
                (-x, self.eaves_m),
            ];
            mason.face(self.style.walls, corners.map(|(x, y)| Vec3::new(x, y, 0.0)));
        }
        mason.eaves_m = None;
    }

    /// The walls, the gables and the roof.
    pub fn build(&self, mason: &mut Mason) {
        self.raise_walls(mason);
        let (apex, roof) = (Vec3::Y * self.ridge_m(), self.style.roof);
        for wall in [Wall::Right, Wall::Left] {
            let x = self.turn_to(mason, wall);
            let [left, right] = [-x, x].map(|x| Vec3::new(x, self.eaves_m, 0.0));
            mason.face(self.style.walls, [left, right, apex, apex]);
        }
        for wall in [Wall::Front, Wall::Back] {
            let x = self.turn_to(mason, wall) + VERGE_M;
            let edge = Vec3::new(0.0, self.eaves_m - EAVES_M * self.rise(), EAVES_M);
            let ridge = apex.with_z(-0.5 * self.size_m.y);
            let under = [
                edge.with_x(-x),
                edge.with_x(x),
                ridge.with_x(x),
                ridge.with_x(-x),
            ];
            mason.solid(roof, under, under.map(|it| it + Vec3::Y * ROOF_M));
        }
        mason.frame = self.frame();
        let length_m = self.size_m.x + 2.0 * VERGE_M;
        let capping = Coat(Fabric::Render, 0.8 * roof.1);
        mason.solid(
            capping,
            level(apex + Vec3::Y * 0.05, length_m, 0.4),
            level(apex + Vec3::Y * (ROOF_M + 0.08), length_m, 0.12),
        );
    }

    /// A stack on the ridge, some way along it from -1 to 1, with a ledge and two pots.
    pub fn chimney(&self, mason: &mut Mason, along: f32) {
        const STACK_M: Vec3 = Vec3::new(0.6, 1.7, 1.0);
        const POT: Coat = Coat(Fabric::Render, Vec3::new(0.27, 0.13, 0.07));
        mason.frame = self.frame();
        let x = along * (0.5 * (self.size_m.x - STACK_M.x) - 0.02);
        let foot = Vec3::new(x, self.ridge_m() - 0.6, 0.0);
        mason.block(self.style.walls, foot, STACK_M);
        if mason.is_near {
            let top = foot + Vec3::Y * STACK_M.y;
            mason.block(self.style.dressing, top, STACK_M.with_y(0.0) + 0.1);
            for z in [-0.25, 0.25] {
                mason.block(POT, top.with_z(z), Vec3::new(0.2, 0.45, 0.2));
            }
        }
    }
}

/// An upright rectangle that stands on a point and faces +Z.
fn panel(mason: &mut Mason, coat: Coat, foot: Vec3, size_m: Vec2) {
    let corners = [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)];
    mason.face(
        coat,
        corners.map(|it| foot + (Vec2::from(it) * size_m).extend(0.0)),
    );
}

impl Style {
    /// Jambs and a lintel that stand out round an opening, so that it lies in their shade.
    fn surround(&self, mason: &mut Mason, foot: Vec3, size_m: Vec2) {
        const JAMB_M: f32 = 0.14;
        const DEPTH_M: f32 = 0.14;
        for side in [-0.5, 0.5] {
            let jamb = foot + Vec3::X * side * (size_m.x + JAMB_M);
            mason.block(self.dressing, jamb, Vec3::new(JAMB_M, size_m.y, DEPTH_M));
        }
        let lintel = Vec3::new(size_m.x + 3.0 * JAMB_M, 0.22, DEPTH_M + 0.02);
        mason.block(self.dressing, foot + Vec3::Y * size_m.y, lintel);
    }

    /// A casement on the wall that the mason is turned to, from the middle of its sill.
    pub fn window(&self, mason: &mut Mason, sill_m: Vec2, size_m: Vec2, has_shutters: bool) {
        const BAR_M: f32 = 0.04;
        let foot = sill_m.extend(0.0);
        panel(mason, GLASS, foot.with_z(0.015), size_m);
        for side in [-1.0, 1.0].into_iter().filter(|_| has_shutters) {
            let hung = foot + Vec3::new(side * (0.75 * size_m.x + 0.15), 0.0, 0.05);
            panel(mason, self.joinery, hung, size_m * Vec2::new(0.5, 1.0));
        }
        if !mason.is_near {
            return;
        }
        self.surround(mason, foot, size_m);
        mason.block(
            self.dressing,
            foot - Vec3::Y * 0.1,
            Vec3::new(size_m.x + 0.4, 0.1, 0.24),
        );
        for across in [-0.5, 0.0, 0.5] {
            let stile = foot + Vec3::new(across * (size_m.x - BAR_M), 0.0, 0.03);
            panel(mason, FRAME, stile, size_m.with_x(BAR_M));
        }
        for third in 0..4 {
            let rail = foot + Vec3::new(0.0, third as f32 / 3.0 * (size_m.y - BAR_M), 0.025);
            panel(mason, FRAME, rail, size_m.with_y(BAR_M));
        }
    }

    /// A boarded door with its step, some way along the wall that the mason is turned to.
    pub fn door(&self, mason: &mut Mason, along_m: f32, size_m: Vec2) {
        let foot = Vec3::X * along_m;
        panel(mason, self.joinery, foot.with_z(0.02), size_m);
        if mason.is_near {
            self.surround(mason, foot, size_m);
            mason.block(
                self.dressing,
                foot.with_y(-0.3),
                Vec3::new(size_m.x + 0.4, 0.42, 0.7),
            );
        }
    }

    /// A tall window with a pointed head, from the middle of its sill.
    pub fn lancet(&self, mason: &mut Mason, sill_m: Vec2, size_m: Vec2) {
        for (coat, border_m, out_m) in [(self.dressing, 0.16, 0.02), (GLASS, 0.0, 0.04)] {
            let (foot, size_m) = (
                (sill_m - Vec2::Y * border_m).extend(out_m),
                size_m + Vec2::new(2.0, 1.0) * border_m,
            );
            panel(mason, coat, foot, size_m);
            let arch =
                |x: f32, y: f32| foot + Vec3::new(x * size_m.x, size_m.y + y * size_m.x, 0.0);
            mason.face(
                coat,
                [
                    arch(-0.5, 0.0),
                    arch(0.5, 0.0),
                    arch(0.34, 0.45),
                    arch(-0.34, 0.45),
                ],
            );
            mason.face(
                coat,
                [
                    arch(-0.34, 0.45),
                    arch(0.34, 0.45),
                    arch(0.0, 0.8),
                    arch(0.0, 0.8),
                ],
            );
        }
    }
}
