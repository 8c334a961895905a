//! Answers about single points, from the chunks that the GPU draws.

mod marks;
#[cfg(test)]
mod marks_tests;
pub(crate) mod shelter;
mod spot;
pub(crate) mod stand;
mod viewpoint;
mod weights;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use self::shelter::SHELTER_LEVEL;
use self::spot::Spot;
use self::stand::{Stand, strongest};
use super::chunk::UNIT_GAIN;
use super::features::VOXELS_A_CELL;
use super::quadtree::spacing_m;
use super::simulation::marks::state::Marked;
use super::simulation::wind;
use super::{Error, World};

/// What is at one point of the map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// Height of the ground, in metres.
    pub ground_m: f32,
    /// The ground's unit normal.
    pub normal: Vec3,
    /// Height of the water's surface in metres, where the sea, a lake or a river covers the ground.
    pub water_m: Option<f32>,
    /// The name of the strongest material.
    pub material: String,
    /// The name of the strongest species, or `None` where the ground is bare.
    pub species: Option<String>,
    /// Mean length of the blades, in metres, before wind and trampling. Where they are cut, burnt
    /// or flattened, it is the height that is left.
    pub grass_height_m: f32,
    /// How well the grass hides a crouching figure, from 0 to 1.
    pub cover: f32,
    /// The wind in metres a second, along X and Z.
    pub wind_m_s: Vec2,
    /// How much of the grass has burnt away, from 0 to 1.
    pub burnt: f32,
    /// The heat of a fire: about 1 in the flames, and falling to 0 as the embers cool.
    pub heat: f32,
}

impl World {
    /// The height of the ground in metres. The first call in an area loads its chunk.
    ///
    /// # Errors
    /// When the chunk cannot be loaded, or the point is outside the world.
    pub fn ground(&self, x: f64, z: f64) -> Result<f32, Error> {
        Ok(Spot::at(self, DVec2::new(x, z))?.height_m())
    }

    /// The height in metres of the highest ground or rock volume at a point. Under an arch or in a
    /// cave, [`Self::ground`] gives the floor and this gives the top of the roof.
    ///
    /// # Errors
    /// As for [`Self::ground`].
    pub fn top(&self, x: f64, z: f64) -> Result<f32, Error> {
        let point_m = DVec2::new(x, z);
        let mut top_m = self.ground(x, z)?;
        // A chunk's rock starts up to a voxel before its corner.
        let voxel_m = spacing_m(0) / f64::from(VOXELS_A_CELL);
        let mut seen = Vec::new();
        for shift in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE] {
            let (key, chunk) = self.chunk_at(0, point_m + shift * voxel_m)?;
            if seen.contains(&key) {
                continue;
            }
            seen.push(key);
            let here = (point_m - key.corner_m()).as_vec2();
            for corners in chunk.features.rock.triangles() {
                let corners = corners.map(|corner| corner.position_m(key));
                let [a, b, c] = corners.map(|corner| corner.xz() - here);
                let weights = Vec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
                if weights.min_element() >= 0.0 && weights.element_sum() > 0.0 {
                    top_m = top_m.max(
                        weights.dot(corners.map(|corner| corner.y).into()) / weights.element_sum(),
                    );
                }
            }
        }
        Ok(top_m)
    }

    fn height_at(&self, level: usize, point_m: DVec2) -> Result<f32, Error> {
        let (key, chunk) = self.chunk_at(level, point_m)?;
        Ok(chunk.surface_height(key.cells_to(point_m)))
    }

    /// As [`Self::query`], for a render thread: it never waits for a network. While the chunk of a
    /// streamed world is on its way, or if the query fails, it gives `None`.
    pub fn try_query(&self, x: f64, z: f64, time_s: f64) -> Option<Point> {
        let point_m = DVec2::new(x, z);
        let is_at_hand = self.is_at_hand(0, point_m)
            && (self.upwind(point_m)).all(|(there_m, _)| self.is_at_hand(SHELTER_LEVEL, there_m));
        is_at_hand.then(|| self.point(point_m, time_s, false).ok())?
    }

    /// Ground, grass, cover and wind at a point, `time_s` seconds into the scene.
    ///
    /// # Errors
    /// As for [`Self::ground`], and when the time is not finite.
    pub fn query(&self, x: f64, z: f64, time_s: f64) -> Result<Point, Error> {
        self.point(DVec2::new(x, z), time_s, true)
    }

    fn point(&self, point_m: DVec2, time_s: f64, waits: bool) -> Result<Point, Error> {
        let scene = self.drawn_scene();
        let (marked, gusts_m_s) = self.with_marks(time_s, waits, |field, _| {
            let gusts = field
                .gusts
                .iter()
                .map(|it| it.at(time_s).velocity_at(point_m));
            (
                field.tiles.at(point_m, time_s, &scene.marks),
                gusts.sum::<Vec2>(),
            )
        })?;
        let spot = Spot::at(self, point_m)?;
        let materials = (0..scene.materials.len())
            .map(|index| spot.blend(|chunk, at| chunk.materials(at)[index]));
        let material = strongest(materials).and_then(|index| scene.materials.get_index(index));
        let stand = self.stand(&spot, point_m, &marked);
        let grows = f32::from(stand.species.is_some());
        let open_m_s = wind::velocity(&scene.wind, scene.seed, point_m, time_s);
        Ok(Point {
            ground_m: spot.height_m(),
            normal: spot.normal(),
            water_m: self.water_m(&spot),
            material: material.map(|(name, _)| name.clone()).unwrap_or_default(),
            species: stand.species,
            grass_height_m: stand.height_m,
            cover: stand.cover,
            wind_m_s: open_m_s * self.exposure(point_m)? + gusts_m_s,
            burnt: grows * marked.burnt,
            heat: grows * marked.heat,
        })
    }

    fn water_m(&self, spot: &Spot) -> Option<f32> {
        let sea_m = (self.scene().water.level).filter(|&level| spot.height_m() < level);
        spot.water_m().into_iter().chain(sea_m).reduce(f32::max)
    }

    fn stand(&self, spot: &Spot, point_m: DVec2, marked: &Marked) -> Stand {
        let scene = self.drawn_scene();
        let is_excluded = (scene.exclude.iter()).any(|shape| shape.signed_distance(point_m) < 0.0);
        if is_excluded || self.water_m(spot).is_some() {
            return Stand::default();
        }
        let shares = (0..scene.species.len())
            .map(|index| spot.blend(|chunk, at| chunk.species(at)[index]) / 255.0);
        let stature = spot.blend(|chunk, at| chunk.samples[at].stature) / UNIT_GAIN;
        Stand::of(scene, point_m, shares, stature, marked)
    }
}
