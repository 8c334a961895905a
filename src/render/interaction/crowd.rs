//! Sorts bodies and their stamps into bins, so that each costs only the pixels and the ground near it.

use glam::{IVec2, Vec2, Vec3};

use crate::gpu::shaders::{
    BODY_BIN_PX, BRUSH_M, Body, FIELD_SIDE, FIELD_TEXELS_PER_M, Frame, MAX_BODY_BLUR_M,
    SHADOW_BIN_M, SHADOW_BINS_SIDE, STAMP_BIN_TEXELS, Stamp,
};
use crate::render::frame::{Bins, Plan};

/// Joins runs of bodies that lie close together into groups.
pub fn group(bodies: &mut [Body]) {
    /// The longest side of a group's box, which holds a figure, and the most bodies in one.
    const SIDE_M: f32 = 2.1;
    const MOST: usize = 16;
    let corners = |it: &Body| (it.a.min(it.b) - it.radius_m, it.a.max(it.b) + it.radius_m);
    let mut first = 0;
    while first < bodies.len() {
        let ((mut min, mut max), mut count) = (corners(&bodies[first]), 1);
        for (low, high) in bodies[first + 1..].iter().take(MOST - 1).map(corners) {
            // The next figure may stand within that box's side, but is as tall again.
            let size = max.max(high) - min.min(low);
            if size.max_element() > SIDE_M || size.element_sum() > 2.0 * SIDE_M {
                break;
            }
            (min, max, count) = (min.min(low), max.max(high), count + 1);
        }
        bodies[first].group_sphere = min.midpoint(max).extend(0.5 * min.distance(max));
        bodies[first].group_count = count as u32;
        first += count;
    }
}

fn groups(bodies: &[Body]) -> impl Iterator<Item = (usize, Vec3, f32)> {
    let firsts = bodies.iter().enumerate().filter(|it| it.1.group_count > 0);
    firsts.map(|(index, body)| (index, body.group_sphere.truncate(), body.group_sphere.w))
}

/// Each of these returns where its grid starts.
pub fn bin_in_picture(bins: &mut Bins, bodies: &[Body], frame: &Frame) -> u32 {
    for (index, center, radius_m) in groups(bodies) {
        bins.add_sphere(index, frame, center.extend(radius_m), BODY_BIN_PX);
    }
    bins.finish_picture(frame.size_px, BODY_BIN_PX)
}

/// From local space to the cells of a grid that faces the sun.
pub fn shadow_axes(plan: &Plan) -> [Vec3; 2] {
    let (right, up) = plan.frame.sun.any_orthonormal_pair();
    [right, up].map(|axis| axis / SHADOW_BIN_M)
}

pub fn bin_shadows(bins: &mut Bins, bodies: &[Body], axes: [Vec3; 2]) -> u32 {
    for (index, center, radius_m) in groups(bodies) {
        let cell = Vec2::from(axes.map(|axis| axis.dot(center)));
        let reach = (radius_m + MAX_BODY_BLUR_M) / SHADOW_BIN_M;
        bins.add(index, cell - reach, cell + reach);
    }
    bins.finish(IVec2::splat(SHADOW_BINS_SIDE), true)
}

pub fn bin_stamps(bins: &mut Bins, stamps: &[Stamp]) -> u32 {
    let side = FIELD_SIDE / STAMP_BIN_TEXELS;
    let cell = |point: Vec2| {
        point * FIELD_TEXELS_PER_M as f32 / STAMP_BIN_TEXELS as f32 + (side / 2) as f32
    };
    for (index, stamp) in stamps.iter().enumerate() {
        let reach_m = stamp.radius_m + BRUSH_M;
        let (low, high) = (stamp.from.min(stamp.to), stamp.from.max(stamp.to));
        bins.add(index, cell(low - reach_m), cell(high + reach_m));
    }
    bins.finish(IVec2::splat(side), false)
}
