//! The built-in rocks and plants.

mod boulder;
mod built;
mod fern;
mod paint;
mod tree;

use self::tree::species;
use crate::model::Model;
use crate::scene::BuiltInModel;

/// The same kind always gives the same model.
pub(crate) fn generate(kind: BuiltInModel) -> Model {
    match kind {
        BuiltInModel::Boulder => boulder::generate(),
        BuiltInModel::Fern => fern::generate(),
        BuiltInModel::Shrub => tree::generate(&species::SHRUB),
        BuiltInModel::Pine => tree::generate(&species::PINE),
        BuiltInModel::Oak => tree::generate(&species::OAK),
        BuiltInModel::Birch => tree::generate(&species::BIRCH),
        BuiltInModel::Spruce => tree::generate(&species::SPRUCE),
        BuiltInModel::Hawthorn => tree::generate(&species::HAWTHORN),
        BuiltInModel::Beech => tree::generate(&species::BEECH),
        BuiltInModel::Poplar => tree::generate(&species::POPLAR),
        BuiltInModel::Wall => built::wall(),
        BuiltInModel::Fence => built::fence(),
        BuiltInModel::Gate => built::gate(),
        BuiltInModel::House => built::house(),
        BuiltInModel::Barn => built::barn(),
        BuiltInModel::Church => built::church(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Lod, MAX_LODS, Part, bounds};

    #[test]
    fn generated_models_get_lighter_with_each_level_and_keep_their_size() {
        use BuiltInModel::*;
        for kind in [Boulder, Fern, Shrub, Pine, Oak] {
            for variant in generate(kind).variants {
                let triangles = |lod: &Lod| lod.parts.iter().flat_map(Part::triangles).count();
                let top = |lod: &Lod| {
                    bounds(lod.parts.iter().flat_map(Part::triangles).flatten())
                        .1
                        .y
                };
                assert!((3..=MAX_LODS).contains(&variant.lods.len()), "{kind:?}");
                for pair in variant.lods.windows(2) {
                    assert!(triangles(&pair[1]) < triangles(&pair[0]), "{kind:?}");
                    assert!(pair[1].error_m > pair[0].error_m, "{kind:?}");
                    assert!(
                        (top(&pair[1]) / top(&pair[0]) - 1.0).abs() < 0.3,
                        "{kind:?}"
                    );
                }
            }
        }
    }
}
