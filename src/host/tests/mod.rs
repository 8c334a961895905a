//! The renderer on a real device, judged by what can be read back from it.
//!
//! Every test draws through a [`rig::Rig`], which runs the validation layer and fails on any
//! message or leak. Pictures are tiny and grass is thin, so that a software device can keep up.

mod allocation;
mod camera;
mod cards;
mod changes;
mod cost;
mod culling;
mod device;
mod edits;
mod export;
mod ground;
mod lamps;
mod light;
mod lines;
mod marks;
mod materials;
mod meshes;
mod mist;
mod models;
mod motion;
mod occlusion;
mod placement;
mod plant_light;
mod plants;
mod projections;
mod read_back;
mod rig;
mod sky;
mod soundness;
mod trampling;
mod upscaling;
mod water;
mod wind;
mod woods;
