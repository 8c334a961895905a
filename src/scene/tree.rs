//! Keys that grow woods.

use std::path::PathBuf;

use super::check::Mistake;
use super::{BuiltInModel, Color, Rule, Scene, suggest, table};

table! {
    /// One kind of tree in the woods, which reach to the horizon.
    Tree {
        /// The built-in kind that it starts from. By default the one of its own name, if any.
        base: Option<String> = None,
        /// The generated model to use, where `file` is not set.
        model: BuiltInModel = BuiltInModel::Oak,
        /// A glTF 2.0 file (`.gltf` or `.glb`), relative to the scene file.
        file: Option<PathBuf> = None,
        /// Mean distance between trunks where it has the ground to itself, in metres.
        #[schemars(range(min = 2.0, max = 100.0))]
        spacing: f32 = 8.0,
        /// Least and greatest multiple of the model's size.
        #[schemars(inner(range(min = 0.0001, max = 10000.0)))]
        scale: [f32; 2] = [0.7, 1.3],
        /// How deep the model's origin is buried, in metres before scaling.
        #[schemars(range(min = -100.0, max = 100.0))]
        sink: f32 = 0.0,
        /// Multiplies its colour.
        tint: Color = Color::hex(0xffffff),
        /// How much it bends in the wind: 0 is rigid and 1 like a tree.
        #[schemars(range(min = 0.0, max = 10.0))]
        sway: f32 = 1.0,
        /// An earlier kind that it mixes with. It then takes its share from that kind's ground alone, so the
        /// wood keeps its outline.
        among: Option<String> = None,
        /// Where it grows. Trees keep clear of water, rock volumes and `exclude`.
        grows: Rule = Rule::default(),
    }
}

impl Scene {
    pub(super) fn check_trees(&self) -> Result<(), Mistake> {
        for (index, (name, kind)) in self.trees.iter().enumerate() {
            let earlier = || self.trees.keys().take(index).map(String::as_str);
            if let Some(host) = kind
                .among
                .as_deref()
                .filter(|host| !earlier().any(|it| it == *host))
            {
                let hint = if index == 0 {
                    "put that kind first".into()
                } else {
                    suggest(host, earlier())
                };
                let problem =
                    format!("is \"{host}\", which is not among the trees before it; {hint}");
                return Err(Mistake::new(problem)
                    .under("among")
                    .under(name)
                    .under("trees"));
            }
        }
        Ok(())
    }
}
