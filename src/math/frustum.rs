//! The four side planes of a view, after Gribb and Hartmann, "Fast Extraction of Viewing Frustum
//! Planes from the World-View-Projection Matrix" (2001).

use glam::{Mat4, Vec2, Vec3, Vec4};

/// An endless pyramid with its apex at the eye.
///
/// Each matrix holds a plane in every row: a normal that points inwards, then an offset. So a column
/// is one coefficient of all four planes, and they are tested together, with no branch.
#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    sides: Mat4,
    /// Upright planes round the pyramid's outline on a map.
    outline: Mat4,
}

fn from_rows([a, b, c, d]: [Vec4; 4]) -> Mat4 {
    Mat4::from_cols(a, b, c, d).transpose()
}

/// The most that one axis adds to each plane's distance, between two coordinates.
fn farthest_in(coefficients: Vec4, min: f32, max: f32) -> Vec4 {
    (coefficients * min).max(coefficients * max)
}

impl Frustum {
    /// A frustum that culls nothing.
    pub fn everything() -> Self {
        Self::of_planes([Vec4::W; 4])
    }

    pub fn new(clip_from_local: Mat4) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_local.row(row));
        Self::of_planes([w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()))
    }

    /// What is inside two planes is inside any positive sum of them. Summing each plane that faces up
    /// with each that faces down, so that height cancels, leaves the outline: at most four planes.
    fn of_planes(planes: [Vec4; 4]) -> Self {
        let facing_up = planes.into_iter().filter(|plane| plane.y >= 0.0);
        let mut upright = facing_up.flat_map(|up| {
            let facing_down = planes.into_iter().filter(|plane| plane.y < 0.0);
            facing_down.map(move |down| up * -down.y + down * up.y)
        });
        Self {
            sides: from_rows(planes),
            outline: from_rows([(); 4].map(|()| upright.next().unwrap_or(Vec4::W))),
        }
    }

    /// Unit normals pointing inwards, with the offset in `w`.
    pub fn planes(&self) -> [Vec4; 4] {
        [0, 1, 2, 3].map(|row| self.sides.row(row))
    }

    /// False only if the box lies wholly outside.
    pub fn touches_box(&self, min: Vec3, max: Vec3) -> bool {
        let inside = farthest_in(self.sides.x_axis, min.x, max.x)
            + farthest_in(self.sides.y_axis, min.y, max.y)
            + farthest_in(self.sides.z_axis, min.z, max.z);
        (inside + self.sides.w_axis).cmpge(Vec4::ZERO).all()
    }

    /// False only if all that is above and below a rectangle of X and Z lies outside.
    pub fn touches_column(&self, min: Vec2, max: Vec2) -> bool {
        let inside = farthest_in(self.outline.x_axis, min.x, max.x)
            + farthest_in(self.outline.z_axis, min.y, max.y);
        (inside + self.outline.w_axis).cmpge(Vec4::ZERO).all()
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Quat, Vec3Swizzles};
    use proptest::prelude::*;

    use super::*;
    use crate::Camera;

    fn frustum(camera: &Camera) -> Frustum {
        Frustum::new(camera.clip_from_local(DVec3::ZERO, 16.0 / 9.0))
    }

    proptest! {
        #[test]
        fn the_column_of_a_point_in_view_is_kept(
            bearing in 0f32..360.0,
            pitch in -90f32..90.0,
            roll in -3f32..3.0,
            point in prop::array::uniform3(-100f32..100.0),
        ) {
            let mut camera = Camera::new(DVec3::new(0.3, 0.7, 0.2), bearing, pitch);
            camera.orientation *= Quat::from_rotation_z(roll);
            let (frustum, point) = (frustum(&camera), Vec3::from(point));
            prop_assert!(
                !frustum.touches_box(point, point)
                    || frustum.touches_column(point.xz() - 0.01, point.xz() + 0.01)
            );
        }
    }

    #[test]
    fn columns_behind_and_beside_are_culled_unless_the_eye_looks_down() {
        let [level, steep] =
            [-12.0, -80.0].map(|pitch| frustum(&Camera::new(DVec3::ZERO, 0.0, pitch)));
        for (x, z, is_ahead) in [(0.0, -50.0, true), (0.0, 50.0, false), (90.0, -50.0, false)] {
            let corner = Vec2::new(x, z);
            assert_eq!(level.touches_column(corner, corner + 8.0), is_ahead);
            assert!(steep.touches_column(corner, corner + 8.0));
        }
    }
}
