//! Keys that add rock to the ground or cut it away.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check::Mistake;
use super::{MeshGrass, Rule, choice, table};

choice! {
    /// What a volume does to the ground and the volumes before it.
    VolumeMode {
        /// Fills with rock.
        Add,
        /// Hollows out.
        Subtract,
    }
}

table! {
    /// A layer of volume: solids or a coat on the ground, roughened by strata, joints and noise.
    Volume {
        /// Whether it fills or hollows out.
        mode: VolumeMode = VolumeMode::Add,
        /// The name of the material, among the scene's, on the surfaces that it makes.
        material: String = "rock".into(),
        /// The solids that it is made of. With none, it is a coat on sloping ground.
        solids: Vec<Solid> = Vec::new(),
        /// Whether the Y of each point of a solid counts from the ground below it, or from zero.
        above_ground: bool = true,
        /// With no solids, how far it stands out sideways from a slope or cuts into it, in metres.
        #[schemars(range(min = 0.0, max = 20.0))]
        thickness: f32 = 2.0,
        /// Whether a layer that subtracts cuts the ground, or only the volumes before it.
        cuts_ground: bool = true,
        /// Where it lies. It dwindles to nothing as the weight falls.
        lies: Rule = Rule::default(),
        /// Width of the fillet where its solids meet, in metres.
        #[schemars(range(min = 0.0, max = 20.0))]
        blend: f32 = 2.0,
        /// Beds that stand out as ledges or wear back.
        strata: Strata = Strata::default(),
        /// Upright cracks that break each bed into blocks.
        joints: Relief = Relief { size: 3.5, depth: 0.5 },
        /// Upright ribs and gullies that run through all beds.
        buttresses: Relief = Relief { size: 14.0, depth: 0.0 },
        /// Lumps of 3D noise.
        noise: Relief = Relief { size: 9.0, depth: 0.8 },
        /// Grass on its ledges.
        grass: MeshGrass = MeshGrass::default(),
    }
}

table! {
    /// Beds of rock, each worn back by its own amount.
    Strata {
        /// Mean thickness of a bed, in metres.
        #[schemars(range(min = 0.2, max = 200.0))]
        size: f32 = 2.6,
        /// How far a bed stands out or is worn back, in metres.
        #[schemars(range(min = 0.0, max = 20.0))]
        depth: f32 = 0.8,
        /// Mean height of the steps into which a sloping face is cut, in metres: each is a sheer wall
        /// over a ledge. With 0 the face keeps its slope.
        #[schemars(range(min = 0.0, max = 100.0))]
        steps: f32 = 0.0,
        /// Tilt of the beds, in degrees.
        #[schemars(range(min = 0.0, max = 80.0))]
        dip: f32 = 4.0,
        /// The bearing that they sink towards, in degrees clockwise from north.
        #[schemars(range(min = -360.0, max = 360.0))]
        bearing: f32 = 90.0,
    }
}

table! {
    /// A pattern that moves a surface in and out.
    Relief {
        /// Size of its features, in metres.
        #[schemars(range(min = 0.2, max = 1000.0))]
        size: f32 = 5.0,
        /// How far it moves the surface either way, in metres.
        #[schemars(range(min = 0.0, max = 20.0))]
        depth: f32 = 0.5,
    }
}

/// A shape in space. Points are `[x, y, z]` in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "solid", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Solid {
    /// An upright box.
    #[non_exhaustive]
    Box {
        /// The centre, as `[x, y, z]` in metres.
        #[schemars(inner(range(min = -1e7, max = 1e7)))]
        center: [f64; 3],
        /// Width, height and length, in metres.
        #[schemars(inner(range(min = 0.1, max = 2000.0)))]
        size: [f32; 3],
        /// The bearing of its length, in degrees clockwise from north.
        #[serde(default)]
        #[schemars(range(min = -360.0, max = 360.0))]
        bearing: f32,
    },
    /// A stretched ball.
    #[non_exhaustive]
    Ellipsoid {
        /// The centre, as `[x, y, z]` in metres.
        #[schemars(inner(range(min = -1e7, max = 1e7)))]
        center: [f64; 3],
        /// Width, height and length, in metres.
        #[schemars(inner(range(min = 0.1, max = 2000.0)))]
        size: [f32; 3],
        /// The bearing of its length, in degrees clockwise from north.
        #[serde(default)]
        #[schemars(range(min = -360.0, max = 360.0))]
        bearing: f32,
    },
    /// A line with a thickness and round ends: a tunnel, a pillar or an arch.
    #[non_exhaustive]
    Tube {
        /// The points in order, each `[x, y, z, radius]` in metres.
        #[schemars(length(min = 2))]
        points: Vec<[f64; 4]>,
    },
}

impl Solid {
    /// A [`Self::Box`].
    pub fn cuboid(center_m: [f64; 3], size_m: [f32; 3], bearing_deg: f32) -> Self {
        Self::Box {
            center: center_m,
            size: size_m,
            bearing: bearing_deg,
        }
    }

    /// A [`Self::Ellipsoid`].
    pub fn ellipsoid(center_m: [f64; 3], size_m: [f32; 3], bearing_deg: f32) -> Self {
        Self::Ellipsoid {
            center: center_m,
            size: size_m,
            bearing: bearing_deg,
        }
    }

    /// A [`Self::Tube`].
    pub fn tube(points_m: Vec<[f64; 4]>) -> Self {
        Self::Tube { points: points_m }
    }
}

impl Volume {
    /// A tube's points mix places and radii, so no one range fits them. These limits are those of
    /// the other solids, which bound the work of meshing.
    pub(super) fn check_tubes(&self) -> Result<(), Mistake> {
        for (index, solid) in self.solids.iter().enumerate() {
            let Solid::Tube { points } = solid else {
                continue;
            };
            let problem = if points
                .iter()
                .any(|point| !(0.0..=1000.0).contains(&point[3]))
            {
                "must each end in a radius from 0 to 1000"
            } else if points
                .iter()
                .any(|point| (point[1] - points[0][1]).abs() > 2000.0)
            {
                "must lie within 2000 m of the first in height"
            } else {
                continue;
            };
            return Err(Mistake::new(problem)
                .under("points")
                .under(index)
                .under("solids"));
        }
        Ok(())
    }
}
