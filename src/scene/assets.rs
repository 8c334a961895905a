//! The scenes, species, trees and materials that are embedded from `assets/`.

use std::collections::BTreeSet;

/// `(folder, name, text)` of every built-in.
const ASSETS: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

/// The folder of the species that have parts. Those of single blades are in `species`.
pub(super) const PLANTS: &str = "plants";

/// The names of the built-in `"scenes"`, `"species"`, `"trees"` or `"materials"`. Any other word has
/// none.
///
/// Each species can be the `base` of a species in a scene of any version.
pub fn builtin_names(folder: &str) -> impl Iterator<Item = &'static str> {
    let assets = ASSETS.iter().filter(|asset| table_of(asset.0) == folder);
    BTreeSet::from_iter(assets.map(|asset| asset.1)).into_iter()
}

/// The kind of table that a folder's files hold.
fn table_of(folder: &str) -> &str {
    if folder == PLANTS { "species" } else { folder }
}

/// The TOML of one built-in.
pub(super) fn text(folder: &str, name: &str) -> Option<&'static str> {
    let asset = ASSETS.iter().find(|it| (it.0, it.1) == (folder, name));
    asset.map(|asset| asset.2)
}
