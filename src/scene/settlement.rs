//! Keys that lay out hamlets, farms, roads and fields.

use std::path::PathBuf;

use super::check::Mistake;
use super::{BuiltInModel, Scene, Shape, choice, table};

/// Bounds the number of fields to about 5,000.
const MAX_RADIUS_IN_FIELDS: f32 = 40.0;
/// The frontage and depth of a building whose model gives none, in metres.
const USUAL_FOOTPRINT_M: [f32; 2] = [12.0, 9.0];

choice! {
    /// What a building is for, which decides where it stands.
    BuildingRole {
        /// A hamlet has several, and a farm one.
        Dwelling,
        /// A hamlet has one to every four dwellings, and a farm two.
        Outbuilding,
        /// A hamlet has one, near its middle.
        Landmark,
    }
}

table! {
    /// A model that a settlement may stand on a plot, with its +Z facing the road.
    Building {
        /// The generated model to use, where `file` is not set.
        model: BuiltInModel = BuiltInModel::House,
        /// A glTF 2.0 file (`.gltf` or `.glb`), relative to the scene file. Its origin should be on
        /// the ground, in the middle.
        file: Option<PathBuf> = None,
        /// What it is for. Those of one role are equally likely.
        role: BuildingRole = BuildingRole::Dwelling,
        /// Multiplies the model's size.
        #[schemars(range(min = 0.0001, max = 10000.0))]
        scale: f32 = 1.0,
        /// Its frontage and depth once it is scaled, in metres. By default a generated building's
        /// own, or else 12 by 9.
        #[schemars(inner(range(min = 1.0, max = 100.0)), extend("unordered" = true))]
        size: Option<[f32; 2]> = None,
    }
}

table! {
    /// Hamlets and farms on level, dry ground, with roads between them and fields round them.
    Settlement {
        /// Chooses another layout on the same land.
        seed: u32 = 0,
        /// The middle of the settled land, as `[x, z]` in metres. The first hamlet lies near it.
        #[schemars(inner(range(min = -9e6, max = 9e6)))]
        center: [f64; 2] = [0.0, 0.0],
        /// How far the settled land reaches, in metres. It is at most 40 times `field_size`.
        #[schemars(range(min = 100.0, max = 6000.0))]
        radius: f32 = 1000.0,
        /// Shapes that it leaves alone.
        #[schemars(length(max = 256))]
        avoid: Vec<Shape> = Vec::new(),
        /// The number of hamlets, if there are sites for them.
        #[schemars(range(min = 0, max = 32))]
        hamlets: u32 = 2,
        /// Least and greatest number of dwellings in a hamlet.
        #[schemars(inner(range(min = 1.0, max = 100.0)))]
        dwellings: [f32; 2] = [8.0, 16.0],
        /// The number of farms that stand alone, if there are sites for them.
        #[schemars(range(min = 0, max = 200))]
        farms: u32 = 4,
        /// The models to build. By default a house, a barn and a church.
        #[schemars(length(max = 64))]
        buildings: Vec<Building> = Building::generated(),
        /// The steepest ground that is levelled for a building, in degrees.
        #[schemars(range(min = 0.5, max = 30.0))]
        building_slope: f32 = 8.0,
        /// The width of roads, in metres.
        #[schemars(range(min = 1.0, max = 12.0))]
        road_width: f32 = 3.5,
        /// The steepest climb that a road's route may take, in degrees.
        #[schemars(range(min = 1.0, max = 30.0))]
        road_slope: f32 = 10.0,
        /// The side of a typical field, in metres.
        #[schemars(range(min = 40.0, max = 1000.0))]
        field_size: f32 = 170.0,
        /// The steepest ground that is farmed, in degrees.
        #[schemars(range(min = 0.0, max = 45.0))]
        field_slope: f32 = 14.0,
    }
}

impl Building {
    fn generated() -> Vec<Self> {
        let kinds = [
            (BuiltInModel::House, BuildingRole::Dwelling),
            (BuiltInModel::Barn, BuildingRole::Outbuilding),
            (BuiltInModel::Church, BuildingRole::Landmark),
        ];
        Vec::from(kinds.map(|(model, role)| Self {
            model,
            role,
            ..Self::default()
        }))
    }

    /// Its frontage and depth.
    pub(crate) fn size_m(&self) -> [f32; 2] {
        let own = self.model.footprint_m().filter(|_| self.file.is_none());
        let scaled = own.map(|own| own.map(|side_m| (side_m * self.scale).clamp(1.0, 100.0)));
        self.size.or(scaled).unwrap_or(USUAL_FOOTPRINT_M)
    }
}

impl Scene {
    pub(super) fn check_settlement(&self) -> Result<(), Mistake> {
        let too_early = |shapes: &[Shape]| {
            let index = shapes
                .iter()
                .position(|it| matches!(it, Shape::Layout { .. }));
            let problem =
                "cannot name the layout, which depends on it; give a circle, polygon or path";
            index.map_or(Ok(()), |index| Err(Mistake::new(problem).under(index)))
        };
        for (index, lake) in self.water.lakes.iter().enumerate() {
            too_early(&lake.inside).map_err(|it| {
                it.under("inside")
                    .under(index)
                    .under("lakes")
                    .under("water")
            })?;
        }
        let Some(keys) = &self.settlement else {
            return Ok(());
        };
        too_early(&keys.avoid).map_err(|it| it.under("avoid").under("settlement"))?;
        let most_m = MAX_RADIUS_IN_FIELDS * keys.field_size;
        if keys.radius > most_m {
            let problem = format!(
                "would hold too many fields; make it at most {most_m}, or make `field_size` larger"
            );
            return Err(Mistake::new(problem).under("radius").under("settlement"));
        }
        Ok(())
    }
}
