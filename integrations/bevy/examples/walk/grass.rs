use bevy::prelude::*;
use bevy_sward::{Grass, Trampler};

pub fn grow(mut commands: Commands, assets: Res<AssetServer>, walker: crate::TheWalker) {
    commands.spawn(Grass::new(assets.load("meadow.sward.toml")));
    commands.entity(*walker).insert(Trampler::default());
}
