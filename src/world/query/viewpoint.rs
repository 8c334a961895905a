//! Chooses where the view starts.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use super::spot::normal_of;
use crate::Camera;
use crate::math::camera::heading;
use crate::world::chunk::ground_shares;
use crate::world::quadtree::spacing_m;
use crate::world::{Error, World};

/// The levels searched in turn, until one has grass. Each reaches four times as far as the last.
const SEARCH_LEVELS: [usize; 4] = [3, 5, 7, 9];
/// Spots are tried on a grid that reaches this many steps each way from the centre.
const SEARCH_STEPS: i32 = 10;
/// The length of a step, in samples.
const STEP_SAMPLES: f64 = 3.0;
/// Bearings are tried this far apart.
const BEARING_STEP_DEG: usize = 20;
/// The distances at which the view is sounded, in samples. With the grid they stay within the four
/// chunks that meet at the centre.
const SOUNDINGS: [f64; 6] = [1.5, 3.0, 6.0, 11.0, 19.0, 32.0];
/// How many of the best spots are checked against the finest ground: in open country, and among woods.
const FINALISTS: [usize; 2] = [8, 24];
/// The rise to the metre of the ideal view: ground that falls gently away.
const IDEAL_RISE: f32 = -0.07;

/// The level, and the distances in metres, at which mountains are looked for.
const BACKDROP_LEVEL: usize = 8;
const BACKDROP_M: [f64; 5] = [2500.0, 4000.0, 6000.0, 8500.0, 12000.0];
/// A skyline with this rise to the metre is as good as any higher one.
const BACKDROP_RISE: f32 = 0.12;

/// The level, and the distances in metres, at which hills that hide the sun are looked for.
const SHADING_LEVEL: usize = 6;
const SHADING_HILLS_M: [f64; 5] = [400.0, 650.0, 1000.0, 1600.0, 2500.0];
/// A spot in their shadow loses to nearly any in the sun.
const SHADOW_PENALTY: f32 = 0.6;
/// About how high a wood stands.
const WOODS_M: f32 = 22.0;

struct Spot {
    point_m: DVec2,
    bearing_deg: f32,
    score: f32,
}

impl World {
    /// The camera that the scene's `camera` table describes. Without a position there, it stands on
    /// grass near the centre, facing an open view; a scene always gives the same spot.
    ///
    /// # Errors
    /// When the ground there cannot be loaded.
    pub fn start_camera(&self) -> Result<Camera, Error> {
        let view = &self.scene().camera;
        let (point_m, bearing_deg) = match view.position {
            Some(position) => (position.into(), 0.0),
            None => self.find_spot()?,
        };
        let mut floor_m = self.ground(point_m.x, point_m.y)?;
        if view.position.is_none() {
            floor_m = (self.query(point_m.x, point_m.y, 0.0)?.water_m).unwrap_or(floor_m);
        }
        let eye = DVec3::new(
            point_m.x,
            f64::from(floor_m) + f64::from(view.height),
            point_m.y,
        );
        let mut camera = Camera::new(eye, view.bearing.unwrap_or(bearing_deg), view.pitch);
        camera.fov_deg = view.fov;
        Ok(camera)
    }

    fn find_spot(&self) -> Result<(DVec2, f32), Error> {
        let bearings = self.bearings()?;
        // Among woods and mountains, the nearest few hundred metres seldom have a view.
        let first = usize::from(self.is_wooded());
        for &level in &SEARCH_LEVELS[first..] {
            let mut step_m = DVec2::splat(STEP_SAMPLES * spacing_m(level));
            if let Some(extent_m) = self.extent_m() {
                // Stay well inside a height file.
                step_m = step_m.min(extent_m * 0.3 / f64::from(SEARCH_STEPS));
            }
            let steps = -SEARCH_STEPS..=SEARCH_STEPS;
            let mut spots = Vec::new();
            for (x, z) in steps
                .clone()
                .flat_map(|z| steps.clone().map(move |x| (x, z)))
            {
                let offset = DVec2::new(x.into(), z.into());
                if let Some(mut spot) = self.rate(level, offset * step_m, &bearings)? {
                    spot.score -= 0.02 * offset.length() as f32 / SEARCH_STEPS as f32;
                    spots.push(spot);
                }
            }
            spots.sort_by(|a, b| b.score.total_cmp(&a.score));
            if let Some(spot) = self.best_on_fine_ground(&spots)? {
                return Ok((spot.point_m, spot.bearing_deg));
            }
        }
        Ok((DVec2::ZERO, 0.0))
    }

    /// A scene with no trees is spared the checks that woods need, and so keeps the spot that it has
    /// always had.
    fn is_wooded(&self) -> bool {
        !self.scene().trees.is_empty()
    }

    /// The first of `spots` that the finest ground bears out, or else the most level with grass.
    fn best_on_fine_ground<'a>(&self, spots: &'a [Spot]) -> Result<Option<&'a Spot>, Error> {
        /// The cosine of 12 degrees. On a steeper slope the grass under foot drops out of the picture.
        const LEVEL_ENOUGH: f32 = 0.978;
        let mut most_level = (0.0, None);
        for spot in spots.iter().take(FINALISTS[usize::from(self.is_wooded())]) {
            let point = self.query(spot.point_m.x, spot.point_m.y, 0.0)?;
            if point.species.is_none() {
                continue;
            }
            if !self.is_wooded()
                || point.normal.y > LEVEL_ENOUGH && self.is_open(spot, point.ground_m)?
            {
                return Ok(Some(spot));
            }
            if point.normal.y > most_level.0 {
                most_level = (point.normal.y, Some(spot));
            }
        }
        Ok(most_level.1)
    }

    /// Whether no wood stands on a spot, just ahead of it or before its sun, which a coarse level cannot tell.
    fn is_open(&self, spot: &Spot, ground_m: f32) -> Result<bool, Error> {
        const AHEAD_M: [f64; 4] = [0.0, 12.0, 25.0, 45.0];
        const MAX_SHADE: f32 = 0.1;
        for distance_m in AHEAD_M {
            let point_m = spot.point_m + heading(spot.bearing_deg).as_dvec2() * distance_m;
            let (key, chunk) = self.chunk_at(SEARCH_LEVELS[0], point_m)?;
            if chunk.shade_near(key.cells_to(point_m)) > MAX_SHADE {
                return Ok(false);
            }
        }
        self.is_sunlit(SEARCH_LEVELS[0], spot.point_m, ground_m)
    }

    /// The bearings to try, each with a reward for mountains on its skyline.
    fn bearings(&self) -> Result<Vec<(f32, f32)>, Error> {
        if let Some(bearing_deg) = self.scene().camera.bearing {
            return Ok(vec![(bearing_deg, 0.0)]);
        }
        let center_m = self.height_at(BACKDROP_LEVEL, DVec2::ZERO)?;
        let mut bearings = Vec::new();
        for bearing_deg in (0..360)
            .step_by(BEARING_STEP_DEG)
            .map(|degrees| degrees as f32)
        {
            let mut skyline = 0f32;
            for distance_m in BACKDROP_M {
                let far_m =
                    self.height_at(BACKDROP_LEVEL, heading(bearing_deg).as_dvec2() * distance_m)?;
                skyline = skyline.max((far_m - center_m) / distance_m as f32);
            }
            bearings.push((bearing_deg, skyline.min(BACKDROP_RISE)));
        }
        Ok(bearings)
    }

    /// The height of the ground at a point, with that of any woods on it.
    fn skyline_at(&self, level: usize, point_m: DVec2) -> Result<f32, Error> {
        let (key, chunk) = self.chunk_at(level, point_m)?;
        let cells = key.cells_to(point_m);
        Ok(chunk.surface_height(cells) + WOODS_M * chunk.shade_near(cells))
    }

    /// Whether the sun clears the hills and woods round a point of the ground.
    fn is_sunlit(&self, level: usize, point_m: DVec2, ground_m: f32) -> Result<bool, Error> {
        /// The sun must clear them by this rise to the metre, for the sake of the ground round the point.
        const MARGIN: f32 = 0.1;
        let sun = self.scene().sun.direction() - Vec3::Y * MARGIN;
        let near = SOUNDINGS.map(|samples| (level, samples * spacing_m(level)));
        for (level, distance_m) in near
            .into_iter()
            .chain(SHADING_HILLS_M.map(|it| (SHADING_LEVEL, it)))
        {
            let sunward_m = point_m + sun.xz().normalize_or_zero().as_dvec2() * distance_m;
            if (self.skyline_at(level, sunward_m)? - ground_m) * sun.xz().length()
                > sun.y * distance_m as f32
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The best view from a point, or `None` if nothing grows there.
    fn rate(
        &self,
        level: usize,
        point_m: DVec2,
        bearings: &[(f32, f32)],
    ) -> Result<Option<Spot>, Error> {
        let (key, chunk) = self.chunk_at(level, point_m)?;
        let cells = key.cells_to(point_m);
        let nearest = cells.round().as_ivec2();
        let species = ground_shares(
            chunk.species_at(nearest.x, nearest.y),
            self.scene().guests(),
        );
        let grass = species.map(f32::from).iter().sum::<f32>() / 255.0;
        if grass == 0.0 {
            return Ok(None);
        }
        let ground_m = chunk.surface_height(cells);
        let mut footing = grass
            - 2.0 * (1.0 - normal_of(chunk.fall(cells, key.spacing_m() as f32)).y)
            - chunk.shade_near(cells);

        if self.is_wooded() && !self.is_sunlit(level, point_m, ground_m)? {
            footing -= SHADOW_PENALTY;
        }

        let mut views = Vec::with_capacity(bearings.len());
        for &(bearing_deg, backdrop) in bearings {
            let (way, mut view) = (heading(bearing_deg).as_dvec2(), 0.0);
            for distance_m in SOUNDINGS.map(|samples| samples * spacing_m(level)) {
                let rise = (self.skyline_at(level, point_m + way * distance_m)? - ground_m)
                    / distance_m as f32;
                // Ground that blocks the view is worse than ground that drops out of it.
                view -= (rise - IDEAL_RISE).abs() + 2.0 * rise.max(0.0);
            }
            views.push(backdrop + view / SOUNDINGS.len() as f32);
        }
        // The picture spans the bearings to either side too. Among equals the first, north, wins.
        let count = views.len();
        let spots = bearings
            .iter()
            .enumerate()
            .rev()
            .map(|(i, &(bearing_deg, _))| Spot {
                point_m,
                bearing_deg,
                score: footing
                    + (views[(i + count - 1) % count] + views[i] + views[(i + 1) % count]) / 3.0,
            });
        Ok(spots.max_by(|a, b| a.score.total_cmp(&b.score)))
    }
}
