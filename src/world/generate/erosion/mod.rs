//! Simulated erosion over one square of the land.
//!
//! Nothing here calls a transcendental function, whose last bit differs between systems: a stream that
//! turns the other way at one node changes a whole valley, and baked shards must agree.

mod cache;
mod deposition;
mod incision;
mod smoothing;
#[cfg(test)]
pub mod tests;

use glam::{DVec2, FloatExt, Vec3};
use xxhash_rust::xxh64::xxh64;

use self::cache::Cache;
use super::grid::Span;
use super::gullies::Gullies;
use super::perlin::reseed;
use super::raster::{Pyramid, Raster};
use crate::math::smoothstep;
use crate::scene::{Erosion, Scene};
use crate::world::Error;

/// Part of the key of every kept result. Raise it with any change to what the simulation gives.
const REVISION: u32 = 2;
/// The side of the square on land with no height file.
const DEFAULT_EXTENT_M: f64 = 12288.0;
/// Cells along the square's side: the least, the most that are chosen unasked, and the most.
const MIN_CELLS: f64 = 64.0;
const DEFAULT_CELLS: f64 = 1024.0;
const MAX_CELLS: f64 = 2048.0;

/// The square that `keys` ask for. `file_m` is the side of the height file and its spacing, if there is one.
pub fn square(keys: &Erosion, file_m: Option<(f64, f64)>) -> Result<Span, Error> {
    let (whole_m, finest_m) = file_m.unwrap_or((DEFAULT_EXTENT_M, 1.0));
    let extent_m = keys.extent.map_or(whole_m, f64::from);
    let fitting_m = |cells: f64| ((extent_m / cells).ceil() as u64).next_power_of_two();
    let power_of_two = |spacing_m: f64| 1u64 << (spacing_m as u64).max(1).ilog2();
    let step_m = match keys.spacing {
        Some(spacing_m) => power_of_two(spacing_m.into()),
        None => fitting_m(DEFAULT_CELLS).max(power_of_two(finest_m)),
    } as f64;
    if extent_m / step_m > MAX_CELLS {
        return Err(Error::Invalid(format!(
            "terrain.erosion would have {} cells a side, and the limit is {MAX_CELLS}; \
             give a smaller extent, or a spacing of at least {}",
            (extent_m / step_m).ceil(),
            fitting_m(MAX_CELLS)
        )));
    }
    let (center_m, extent_m) = (DVec2::from(keys.center), extent_m.max(MIN_CELLS * step_m));
    Ok(Span::about(
        center_m,
        extent_m,
        step_m,
        incision::BLOCK_CELLS,
    ))
}

/// All that a simulation depends on, but for the heights.
#[derive(Debug)]
struct Settings {
    seed: u32,
    /// Rivers end at this height.
    sea_m: f32,
    strength: f32,
    /// The tangent of the talus angle.
    talus: f32,
    deposit: f32,
    /// Erosion dies away over this distance from the border.
    margin_m: f32,
    /// Hollows of this size are left for lakes.
    lake_m2: Option<f32>,
}

impl Settings {
    fn new(scene: &Scene, keys: &Erosion, span: Span) -> Self {
        /// As a share of the square's side, and at least, in cells: a few of the coarsest lattice's.
        const MARGIN: f32 = 0.05;
        const LEAST_MARGIN_CELLS: f32 = 24.0;
        // Lambert's continued fraction.
        let (angle, squared) = (
            keys.talus.to_radians(),
            keys.talus.to_radians() * keys.talus.to_radians(),
        );
        Self {
            seed: reseed(scene.seed, 3000),
            sea_m: scene.water.level.unwrap_or(f32::MIN),
            strength: keys.strength,
            talus: angle / (1.0 - squared / (3.0 - squared / (5.0 - squared / 7.0))),
            deposit: keys.deposit,
            margin_m: (MARGIN * span.side as f32).max(LEAST_MARGIN_CELLS) * span.step_m as f32,
            lake_m2: scene.water.drainage.as_ref().map(|it| it.lake_area * 1e4),
        }
    }

    /// For each node, from 0 on the border to 1 beyond the margin.
    fn inland(&self, span: Span) -> Vec<f32> {
        span.map(|x, z| {
            let cells = x.min(z).min(span.side - 1 - x.max(z));
            smoothstep(0.0, self.margin_m, cells as f32 * span.step_m as f32)
        })
    }

    /// The share of `rise_m` that ground at `height_m` takes: none under the sea, so that shores stay.
    #[inline(always)]
    fn ashore(&self, height_m: f32, rise_m: f32) -> f32 {
        ((height_m - self.sea_m) / (rise_m + 1e-3)).clamp(0.0, 1.0)
    }
}

/// The eroded heights and then the depths of deposit, in metres.
fn simulate(source_m: &Raster<f32>, settings: &Settings, progress: &dyn Fn(f32)) -> Vec<f32> {
    /// The share of the time that incision takes.
    const INCISION: f32 = 0.85;
    let mut heights_m = incision::incise(source_m, settings, &|share| progress(INCISION * share));
    let deposit_m = deposition::deposit(&mut heights_m, settings);
    [heights_m.values, deposit_m.values].concat()
}

/// The result of a simulation, ready to be sampled.
pub struct Eroded {
    /// In metres: the height after erosion, that before it, and the depth of deposit.
    fields_m: Pyramid<Vec3>,
    gullies: Gullies,
}

impl Eroded {
    /// Erodes `source_m`, or finds the result of an earlier run.
    pub fn new(
        scene: &Scene,
        keys: &Erosion,
        source_m: &Raster<f32>,
        progress: &dyn Fn(f32),
    ) -> Self {
        let (span, count) = (source_m.span, source_m.values.len());
        let settings = Settings::new(scene, keys, span);
        let version = env!("CARGO_PKG_VERSION");
        let key = xxh64(
            format!("{version} {REVISION} {settings:?} {span:?}").as_bytes(),
            0,
        );
        let key = xxh64(bytemuck::cast_slice(&source_m.values), key);
        let cache = Cache::of_user();
        let kept = cache.as_ref().and_then(|it| it.load(key, 2 * count));
        let values_m = kept.unwrap_or_else(|| {
            let values_m = simulate(source_m, &settings, progress);
            cache.inspect(|it| it.store(key, &values_m));
            progress(1.0);
            values_m
        });
        let node_m =
            |node: usize| Vec3::new(values_m[node], source_m[node], values_m[count + node]);
        Self {
            fields_m: Pyramid::new(Raster::from_fn(span, node_m)),
            gullies: Gullies::new(span.step_m, keys.gullies, reseed(settings.seed, 100)),
        }
    }

    /// The heights at the simulation's own nodes.
    pub fn heights_m(&self) -> Raster<f32> {
        let fields_m = self.fields_m.finest();
        Raster::from_fn(fields_m.span, |node| fields_m[node].x)
    }

    /// The depth of deposit at the nodes of `span`.
    pub fn deposit_m(&self, span: Span) -> impl Iterator<Item = f32> {
        self.fields_m.over(span).into_iter().map(|it| it.z.max(0.0))
    }

    /// Turns the source's heights at the nodes of `span` into those of the eroded land.
    pub fn apply(&self, span: Span, heights_m: &mut [f32]) {
        /// A deposit this deep has buried all that was finer than a cell.
        const BURIES_M: f32 = 2.0;

        let square = self.fields_m.finest().span;
        if !square.area().touches(span.area()) {
            return;
        }
        let fields_m = self.fields_m.over(span);
        let coarse_m = |span| self.fields_m.over(span).iter().map(|it| it.x).collect();
        let gullies_m = self.gullies.over(span, coarse_m);
        // The outermost cell blends into the land outside. A wider seam would dam the rivers that leave.
        let seam_m = square.step_m as f32;
        for (node, height_m) in heights_m.iter_mut().enumerate() {
            let [mut eroded_m, source_m, deposit_m] = fields_m[node].to_array();
            if span.step_m < square.step_m {
                let fine_m = *height_m - source_m + gullies_m.as_ref().map_or(0.0, |it| it[node]);
                eroded_m += fine_m * smoothstep(BURIES_M, 0.0, deposit_m);
            }
            let inside = smoothstep(0.0, seam_m, square.inset_m(span.node_m(node)));
            *height_m = height_m.lerp(eroded_m, inside);
        }
    }
}
