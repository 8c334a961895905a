//! The land before any edit: a base, plus layers of noise, then erosion.

use std::sync::{Arc, OnceLock};

use super::drainage::Drainage;
use super::erosion::{self, Eroded};
use super::grid::Span;
use super::gullies::Gullies;
use super::perlin::reseed;
use super::raster::Raster;
use super::relief::{Relief, default_layers};
use crate::import::height::HeightFile;
use crate::scene::{Erosion, Scene};
use crate::world::{Error, HeightSource};

pub struct NaturalLand {
    base: Option<Arc<dyn HeightSource>>,
    /// Those below the spacing of the height file.
    gullies: Option<Gullies>,
    altitude_m: f32,
    layers: Vec<Relief>,
    pub eroded: Option<Eroded>,
    /// Where drainage is worked out. Endless land has none, unless streams are to be found on it.
    square: Option<Span>,
    pub sea_m: Option<f32>,
    drainage: OnceLock<Option<Drainage>>,
}

impl NaturalLand {
    /// `file` is the base, if that is a height file. `progress` is told the share of erosion that is done.
    pub fn new(
        scene: &Scene,
        base: Option<Arc<dyn HeightSource>>,
        file: Option<&HeightFile>,
        progress: &dyn Fn(f32),
    ) -> Result<Self, Error> {
        let terrain = &scene.terrain;
        let layers = match &terrain.noise {
            Some(layers) => layers.clone(),
            None if base.is_some() => Vec::new(),
            None => default_layers(),
        };
        let file_m = file.map(|file| {
            let spacing_m = file.extent_m() / (file.samples().as_dvec2() - 1.0);
            (file.extent_m().max_element(), spacing_m.max_element())
        });
        let gullies =
            |(_, spacing_m)| Gullies::new(spacing_m, terrain.gullies, reseed(scene.seed, 3001));
        let square = match &terrain.erosion {
            Some(keys) => Some(erosion::square(keys, file_m)?),
            None if file.is_some() || scene.water.drainage.is_some() => {
                Some(erosion::square(&Erosion::default(), file_m)?)
            }
            None => None,
        };
        let mut land = Self {
            base,
            gullies: file_m.map(gullies),
            altitude_m: terrain.altitude,
            layers: ((0..).zip(&layers))
                .map(|(i, layer)| Relief::new(layer, reseed(scene.seed, i)))
                .collect(),
            eroded: None,
            square,
            sea_m: scene.water.level,
            drainage: OnceLock::new(),
        };
        if let (Some(keys), Some(square)) = (&terrain.erosion, square) {
            let source_m = land.raster_m(square);
            if let Some(node) = source_m.values.iter().position(|it| !it.is_finite()) {
                return Err(Error::Invalid(format!(
                    "the ground's height at {} is {}; a height source must give a finite height everywhere",
                    square.node_m(node),
                    source_m[node]
                )));
            }
            land.eroded = Some(Eroded::new(scene, keys, &source_m, progress));
        }
        Ok(land)
    }

    /// The height in metres at each node of `span`, without what is too fine for its step.
    pub fn heights(&self, span: Span) -> Vec<f32> {
        let mut heights_m = self.base_m(span);
        let gullies_m =
            (self.gullies.as_ref()).and_then(|it| it.over(span, |span| self.base_m(span)));
        for (height_m, gully_m) in heights_m.iter_mut().zip(gullies_m.into_iter().flatten()) {
            *height_m += gully_m;
        }
        for layer in &self.layers {
            layer.raise(span, &mut heights_m);
        }
        if let Some(eroded) = &self.eroded {
            eroded.apply(span, &mut heights_m);
        }
        heights_m
    }

    fn base_m(&self, span: Span) -> Vec<f32> {
        match &self.base {
            None => vec![self.altitude_m; span.side * span.side],
            Some(base) => span.map(|x, z| {
                let point = span.point_m(x, z);
                self.altitude_m + base.height(point.x, point.y, span.step_m)
            }),
        }
    }

    fn raster_m(&self, span: Span) -> Raster<f32> {
        let values = self.heights(span);
        Raster { span, values }
    }

    /// The heights of the square on which drainage is worked out, if there is one.
    pub fn square_m(&self) -> Option<Raster<f32>> {
        let eroded_m = self.eroded.as_ref().map(Eroded::heights_m);
        eroded_m.or_else(|| Some(self.raster_m(self.square?)))
    }

    /// The drainage of that square. The first call works it out.
    pub fn drainage(&self) -> Option<&Drainage> {
        let work_out = || {
            Some(Drainage::new(
                &self.square_m()?,
                self.sea_m.unwrap_or(f32::MIN),
            ))
        };
        self.drainage.get_or_init(work_out).as_ref()
    }
}
