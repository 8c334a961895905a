//! Keys that stand models on the land, one by one or by rule.

use std::path::PathBuf;

use super::check::Mistake;
use super::{Color, MAX_TREES, Named, Rule, Scene, choice, suggest, table};

/// The most kinds of scattered thing that one scene can hold.
pub const MAX_SCATTER: usize = 16;

choice! {
    /// A model that Sward generates, in several variants.
    BuiltInModel {
        /// A weathered stone about 2 m across.
        Boulder,
        /// A rosette of fronds about 0.9 m tall.
        Fern,
        /// A leafy bush about 1.8 m tall.
        Shrub,
        /// A Scots pine about 16 m tall.
        Pine,
        /// A spreading broad-leaved tree about 13 m tall.
        Oak,
        /// A slim, white-barked tree with hanging twigs, about 15 m tall.
        Birch,
        /// A narrow, dark conifer about 20 m tall.
        Spruce,
        /// A hedge shrub about 3.5 m tall and 4 m wide, leafy to the ground.
        Hawthorn,
        /// A smooth-barked broad-leaved tree about 19 m tall.
        Beech,
        /// A Lombardy poplar: a column about 22 m tall.
        Poplar,
        /// A length of dry stone wall, 3 m long and 1.3 m tall.
        Wall,
        /// A length of post and rail fence, 3 m long and 1.2 m tall.
        Fence,
        /// A five-barred gate with its posts, 3.6 m long.
        Gate,
        /// A house of one or two storeys, within 15 by 9 m.
        House,
        /// A barn of stone or boards, within 21 by 11 m.
        Barn,
        /// A village church with a tower, within 29 by 12 m.
        Church,
    }
}

table! {
    /// One model in one place.
    Mesh {
        /// The generated model to use, where `file` is not set.
        model: BuiltInModel = BuiltInModel::Boulder,
        /// A glTF 2.0 file (`.gltf` or `.glb`), relative to the scene file.
        file: Option<PathBuf> = None,
        /// Which of a generated model's variants to use.
        variant: u32 = 0,
        /// Where the model's origin lies, as `[x, y, z]` in metres.
        #[schemars(inner(range(min = -1e7, max = 1e7)))]
        position: [f64; 3] = [0.0; 3],
        /// Whether Y counts from the highest ground or rock there, or from zero.
        above_ground: bool = true,
        /// Bearing, pitch and roll, in degrees. With none, the model's -Z points north.
        #[schemars(inner(range(min = -360.0, max = 360.0)))]
        rotation: [f32; 3] = [0.0; 3],
        /// Multiplies its size.
        #[schemars(range(min = 0.0001, max = 10000.0))]
        scale: f32 = 1.0,
        /// Multiplies its colour.
        tint: Color = Color::hex(0xffffff),
        /// The name of one of the scene's materials, to cover it in place of its own textures. A
        /// boulder takes `rock` if the scene has it.
        material: Option<String> = None,
        /// How much it bends in the wind: 0 is rigid and 1 like a tree. By default 1 for generated
        /// plants and 0 for all else.
        #[schemars(range(min = 0.0, max = 10.0))]
        sway: Option<f32> = None,
        /// Grass that grows on it.
        grass: Option<MeshGrass> = None,
    }
}

table! {
    /// Grass on the faces of a mesh or a volume.
    MeshGrass {
        /// The name of one of the scene's species. By default the first.
        species: Option<String> = None,
        /// Least and greatest slope of the faces that it grows on, in degrees.
        #[schemars(inner(range(min = 0.0, max = 90.0)))]
        slope: [f32; 2] = [0.0, 40.0],
        /// Share of the species' full density, from 0 to 1.
        #[schemars(range(min = 0.0, max = 1.0))]
        share: f32 = 1.0,
    }
}

table! {
    /// Copies of one model, strewn over the ground by rule.
    Scatter {
        /// The generated model to use, where `file` is not set.
        model: BuiltInModel = BuiltInModel::Boulder,
        /// A glTF 2.0 file (`.gltf` or `.glb`), relative to the scene file.
        file: Option<PathBuf> = None,
        /// Mean distance between copies where the rule gives its full weight, in metres.
        #[schemars(range(min = 0.25, max = 1000.0))]
        spacing: f32 = 10.0,
        /// Distance by which the last copy has faded out, in metres. It is at most 400 times
        /// `spacing`.
        #[schemars(range(min = 5.0, max = 6000.0))]
        distance: f32 = 400.0,
        /// Least and greatest multiple of the model's size. Small copies are the commoner.
        #[schemars(inner(range(min = 0.0001, max = 10000.0)))]
        scale: [f32; 2] = [0.7, 1.3],
        /// How far a copy leans with the ground, from 0 (upright) to 1. By default 1 for boulders,
        /// 0.5 for ferns and shrubs and 0 for all else.
        #[schemars(range(min = 0.0, max = 1.0))]
        align: Option<f32> = None,
        /// How deep the model's origin is buried, in metres before scaling.
        #[schemars(range(min = -100.0, max = 100.0))]
        sink: f32 = 0.0,
        /// Multiplies its colour.
        tint: Color = Color::hex(0xffffff),
        /// The name of one of the scene's materials, to cover it in place of its own textures. A
        /// boulder takes `rock` if the scene has it.
        material: Option<String> = None,
        /// How much it bends in the wind: 0 is rigid and 1 like a tree. By default 1 for generated
        /// plants and 0 for all else.
        #[schemars(range(min = 0.0, max = 10.0))]
        sway: Option<f32> = None,
        /// Where it lies. Nothing is scattered under water, on rock volumes or in `exclude`.
        lies: Rule = Rule::default(),
    }
}

impl MeshGrass {
    /// The place of its species among the scene's.
    pub(crate) fn species_index(&self, scene: &Scene) -> usize {
        let named = self
            .species
            .as_ref()
            .and_then(|name| scene.species.get_index_of(name));
        named.unwrap_or(0)
    }
}

impl Scene {
    /// Checks the names by which volumes, meshes and scatter refer to materials and species.
    pub(super) fn check_models(&self) -> Result<(), Mistake> {
        for (key, count, most) in [
            ("scatter", self.scatter.len(), MAX_SCATTER),
            ("trees", self.trees.len(), MAX_TREES),
        ] {
            if count > most {
                let problem = format!("must have at most {most} entries, not {count}");
                return Err(Mistake::new(problem).under(key));
            }
        }
        let check = |material: Option<&String>, grass: Option<&MeshGrass>| {
            let species = grass.and_then(|grass| grass.species.as_ref());
            check_name(material, &self.materials, "materials")
                .map_err(|it| it.under("material"))?;
            check_name(species, &self.species, "species")
                .map_err(|it| it.under("species").under("grass"))
        };
        for (index, volume) in self.volumes.iter().enumerate() {
            check(Some(&volume.material), Some(&volume.grass))
                .and_then(|()| volume.check_tubes())
                .map_err(|it| it.under(index).under("volumes"))?;
        }
        for (index, mesh) in self.meshes.iter().enumerate() {
            check(mesh.material.as_ref(), mesh.grass.as_ref())
                .map_err(|it| it.under(index).under("meshes"))?;
        }
        for (name, kind) in self.scatter.iter() {
            check(kind.material.as_ref(), None).map_err(|it| it.under(name).under("scatter"))?;
        }
        Ok(())
    }
}

fn check_name<T>(name: Option<&String>, known: &Named<T>, what: &str) -> Result<(), Mistake> {
    match name {
        Some(name) if !known.contains_key(name) => {
            let hint = suggest(name, known.keys().map(String::as_str));
            Err(Mistake::new(format!(
                "is \"{name}\", which is not among the scene's {what}; {hint}"
            )))
        }
        _ => Ok(()),
    }
}
