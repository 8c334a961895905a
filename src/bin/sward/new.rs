//! `sward new`: a commented scene file to edit.

use std::path::PathBuf;

use crate::scene_args::{SceneArgs, is_toml};
use crate::{Result, Usage};

#[derive(clap::Args)]
pub struct Args {
    /// The .toml to write
    file: PathBuf,
    /// The built-in scene, scene file, height file or baked world to start from
    #[arg(long, value_name = "SCENE", default_value = "meadow")]
    from: PathBuf,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result {
    let name = args.file.display();
    if !is_toml(&args.file) {
        return Err(Usage(format!(
            "a scene file's name ends in .toml; write {name}.toml"
        ))
        .into());
    }
    if args.file.exists() && !args.force {
        return Err(format!("{name} exists; choose another name, or add --force").into());
    }
    let from = SceneArgs::of(args.from, Vec::new());
    let text = from.scene()?.to_commented_toml(&args.file)?;
    if from.is_baked() {
        log::warn!("a baked world keeps no height file, edits or maps, so {name} has none");
    }
    sward::file::write(&args.file, text)?;
    log::info!("wrote {name}; `sward {name}` shows it, and follows your edits");
    Ok(())
}
