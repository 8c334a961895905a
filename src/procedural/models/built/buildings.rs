//! Houses, barns and churches, in the sizes of rural western Europe. Each faces +Z.

use glam::{Vec2, Vec3};

use super::fabric::Fabric;
use super::mason::{Coat, Mason, level, model};
use super::wing::{FOOTING_M, Style, Wall, Wing};
use crate::model::Model;

/// Sills, glazing bars and chimney pots are left out once this looks smaller than a pixel.
const DETAIL_M: f32 = 0.2;

const LIMESTONE: Coat = Coat(Fabric::Masonry, Vec3::new(0.42, 0.365, 0.255));
const GREY_STONE: Coat = Coat(Fabric::Masonry, Vec3::new(0.3, 0.28, 0.225));
const LIMEWASH: Coat = Coat(Fabric::Render, Vec3::new(0.62, 0.57, 0.47));
const OCHRE: Coat = Coat(Fabric::Render, Vec3::new(0.47, 0.39, 0.25));
const ASHLAR: Coat = Coat(Fabric::Render, Vec3::new(0.38, 0.335, 0.26));
const RED_CLAY: Coat = Coat(Fabric::Tiles, Vec3::new(0.32, 0.15, 0.085));
const BROWN_CLAY: Coat = Coat(Fabric::Tiles, Vec3::new(0.21, 0.12, 0.078));
const SLATE: Coat = Coat(Fabric::Tiles, Vec3::new(0.085, 0.092, 0.095));
const WEATHERED_OAK: Coat = Coat(Fabric::Boards, Vec3::new(0.14, 0.11, 0.08));
const GREEN_PAINT: Coat = Coat(Fabric::Boards, Vec3::new(0.06, 0.095, 0.07));
const BLUE_PAINT: Coat = Coat(Fabric::Boards, Vec3::new(0.14, 0.18, 0.21));
const OXBLOOD: Coat = Coat(Fabric::Boards, Vec3::new(0.11, 0.042, 0.03));

const fn style(walls: Coat, roof: Coat, joinery: Coat, pitch_deg: f32) -> Style {
    Style {
        walls,
        roof,
        dressing: ASHLAR,
        joinery,
        pitch_deg,
    }
}

/// A wing whose middle is some way along X.
fn wing(style: Style, x_m: f32, size_m: [f32; 2], eaves_m: f32) -> Wing {
    Wing {
        center_m: Vec2::X * x_m,
        size_m: size_m.into(),
        eaves_m,
        style,
    }
}

/// The middles of equal bays along a wall of this half length.
fn bays(count: u32, half_m: f32) -> impl Iterator<Item = (u32, f32)> {
    (0..count).map(move |bay| (bay, half_m * ((2 * bay + 1) as f32 / count as f32 - 1.0)))
}

pub fn house() -> Model {
    /// The style, the length and depth, the storeys, and the length of a low wing at one end, which
    /// is negative on the left.
    const HOUSES: [(Style, [f32; 2], u32, f32); 6] = [
        (
            style(LIMESTONE, RED_CLAY, BLUE_PAINT, 36.0),
            [10.0, 7.0],
            2,
            4.2,
        ),
        (
            style(LIMEWASH, BROWN_CLAY, GREEN_PAINT, 44.0),
            [12.5, 6.2],
            1,
            0.0,
        ),
        (
            style(OCHRE, RED_CLAY, WEATHERED_OAK, 30.0),
            [13.6, 7.6],
            2,
            0.0,
        ),
        (style(GREY_STONE, SLATE, OXBLOOD, 42.0), [9.4, 6.6], 2, -4.6),
        (
            style(LIMESTONE, BROWN_CLAY, WEATHERED_OAK, 45.0),
            [9.6, 6.4],
            1,
            -3.8,
        ),
        (
            style(LIMEWASH, RED_CLAY, BLUE_PAINT, 33.0),
            [9.8, 7.4],
            2,
            4.0,
        ),
    ];
    const STOREY_M: f32 = 2.6;
    const BAY_M: f32 = 2.9;
    const SILL_M: f32 = 0.95;
    const WINDOW_M: Vec2 = Vec2::new(0.9, 1.2);
    const DOOR_M: Vec2 = Vec2::new(1.0, 2.1);
    model(HOUSES.len() as u32, DETAIL_M, |mason, variant| {
        let (style, size_m, storeys, low_m) = HOUSES[variant as usize];
        let main = wing(
            style,
            -0.5 * low_m,
            size_m,
            STOREY_M * storeys as f32 + 0.35,
        );
        main.build(mason);
        main.chimney(mason, 1.0);
        main.chimney(mason, if storeys == 1 { -0.35 } else { -1.0 });
        let count = (size_m[0] / BAY_M).round() as u32;
        for (wall, count, door) in [(Wall::Front, count, count / 2), (Wall::Back, count - 1, 0)] {
            let half_m = main.turn_to(mason, wall);
            for (storey, (bay, x)) in
                (0..storeys).flat_map(|it| bays(count, half_m).map(move |bay| (it, bay)))
            {
                let sill_m = Vec2::new(x, SILL_M + STOREY_M * storey as f32);
                match (storey, bay == door) {
                    (0, true) => style.door(mason, x, DOOR_M),
                    _ => style.window(mason, sill_m, WINDOW_M, variant % 3 != 1),
                }
            }
        }
        for wall in [Wall::Left, Wall::Right] {
            let half_m = main.turn_to(mason, wall);
            let sill_m = Vec2::new(0.35 * half_m, main.eaves_m - 0.6);
            style.window(mason, sill_m, 0.7 * WINDOW_M, false);
        }
        if low_m != 0.0 {
            let x_m = (0.5 * size_m[0]).copysign(low_m);
            let low = wing(style, x_m, [low_m.abs(), 0.7 * size_m[1]], 2.45);
            low.build(mason);
            low.turn_to(mason, Wall::Front);
            style.door(mason, 0.0, Vec2::new(1.9, 1.9));
        }
    })
}

pub fn barn() -> Model {
    /// The style, the length and depth, and the height of the eaves.
    const BARNS: [(Style, [f32; 2], f32); 3] = [
        (
            style(LIMESTONE, BROWN_CLAY, WEATHERED_OAK, 42.0),
            [19.5, 8.6],
            4.4,
        ),
        (
            style(WEATHERED_OAK, RED_CLAY, OXBLOOD, 38.0),
            [17.0, 9.6],
            4.0,
        ),
        (
            style(GREY_STONE, SLATE, WEATHERED_OAK, 35.0),
            [14.0, 7.2],
            3.8,
        ),
    ];
    const CART_DOOR_M: Vec2 = Vec2::new(3.4, 3.1);
    model(BARNS.len() as u32, DETAIL_M, |mason, variant| {
        let (style, size_m, eaves_m) = BARNS[variant as usize];
        let barn = wing(style, 0.0, size_m, eaves_m);
        barn.build(mason);
        for wall in [Wall::Front, Wall::Back] {
            let half_m = barn.turn_to(mason, wall);
            style.door(mason, 0.0, CART_DOOR_M);
            style.door(mason, 0.7 * half_m, Vec2::new(1.1, 2.0));
            for along in [-0.75, -0.45] {
                style.window(
                    mason,
                    Vec2::new(along * half_m, 1.7),
                    Vec2::splat(0.6),
                    false,
                );
            }
        }
        for wall in [Wall::Left, Wall::Right] {
            barn.turn_to(mason, wall);
            style.lancet(mason, Vec2::Y * eaves_m, Vec2::new(0.25, 1.0));
        }
    })
}

pub fn church() -> Model {
    /// The style, the height of the tower's walls, and that of its roof.
    const CHURCHES: [(Style, f32, f32); 2] = [
        (style(LIMESTONE, RED_CLAY, WEATHERED_OAK, 42.0), 18.5, 3.0),
        (style(GREY_STONE, SLATE, OXBLOOD, 48.0), 16.0, 10.0),
    ];
    model(CHURCHES.len() as u32, DETAIL_M, |mason, variant| {
        let (style, tower_m, spire_m) = CHURCHES[variant as usize];
        let nave = wing(style, -0.5, [15.0, 8.6], 6.6);
        let chancel = wing(style, 10.2, [6.4, 6.2], 5.2);
        for (wing, count) in [(nave, 4), (chancel, 2)] {
            wing.build(mason);
            for wall in [Wall::Front, Wall::Back] {
                let half_m = wing.turn_to(mason, wall);
                for (_, x) in bays(count, half_m) {
                    style.lancet(
                        mason,
                        Vec2::new(x, 2.3),
                        Vec2::new(0.8, 0.33 * wing.eaves_m),
                    );
                    buttress(
                        mason,
                        style,
                        x + half_m / count as f32 - 0.4,
                        0.7 * wing.eaves_m,
                    );
                }
            }
        }
        chancel.turn_to(mason, Wall::Right);
        style.lancet(mason, Vec2::Y * 2.3, Vec2::new(1.7, 2.6));
        tower(mason, wing(style, -10.7, [5.4, 5.4], tower_m), spire_m);
    })
}

/// A pier with a sloping top, against the wall that the mason is turned to.
fn buttress(mason: &mut Mason, style: Style, along_m: f32, height_m: f32) {
    let at = |y: f32, depth_m: f32| level(Vec3::new(along_m, y, 0.0), 0.65, depth_m);
    mason.solid(style.walls, at(-FOOTING_M, 1.7), at(height_m - 1.0, 1.3));
    mason.solid(style.dressing, at(height_m - 1.0, 1.3), at(height_m, 0.05));
}

/// A bell tower with a door, a string course at each stage, and a pyramid for a roof.
fn tower(mason: &mut Mason, tower: Wing, spire_m: f32) {
    let (style, side_m) = (tower.style, tower.size_m.x);
    tower.raise_walls(mason);
    for wall in [Wall::Right, Wall::Back, Wall::Left, Wall::Front] {
        tower.turn_to(mason, wall);
        style.lancet(mason, Vec2::Y * 0.45 * tower.eaves_m, Vec2::new(0.35, 1.1));
        for x in [-0.75, 0.75] {
            style.lancet(
                mason,
                Vec2::new(x, tower.eaves_m - 3.7),
                Vec2::new(0.8, 1.9),
            );
        }
    }
    style.door(mason, 0.0, Vec2::new(1.7, 2.8));
    let axis = |y: f32| Vec3::new(0.0, y, -0.5 * side_m);
    for stage in [0.36, 0.72, 0.99] {
        let size_m = Vec3::new(side_m + 0.24, 0.22, side_m + 0.24);
        mason.block(style.dressing, axis(stage * tower.eaves_m), size_m);
    }
    let eaves = level(axis(tower.eaves_m), side_m + 0.6, side_m + 0.6);
    mason.solid(style.roof, eaves, [axis(tower.eaves_m + spire_m); 4]);
}
