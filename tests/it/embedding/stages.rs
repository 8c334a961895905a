//! Choosing how much of a frame is recorded, and changing that between frames.

use glam::{Vec2, Vec3, Vec4};
use sward::render::{DepthRange, Embedding, InputImage, Light, Stage};

use super::example::engine;
use super::rig::{Rig, SIZE, mean, rig};

#[test]
fn what_is_left_out_is_not_recorded() {
    let mut rig = rig();
    let optional = [
        "terrain", "claim", "gbuffer", "shade", "veil", "temporal", "bloom", "tone_map",
    ];
    let grass_only = rig.grass_only();
    let cases = [
        (
            Embedding::default(),
            Stage::Picture,
            "terrain shade temporal bloom tone_map",
        ),
        (grass_only, Stage::Antialiased, "claim shade veil temporal"),
        (grass_only, Stage::Lit, "claim shade veil"),
        (grass_only, Stage::GBuffer, "claim gbuffer"),
    ];
    for (mut embedding, stage, expected) in cases {
        embedding.stage = stage;
        // A new haze makes the sky's tables stale, but only light needs them.
        let haze = format!("sky.haze={}", expected.len() as f32 / 10.0);
        // Low quality has no bloom to leave out.
        rig.set(&[&haze, "render.quality=medium", "grass.distance=4"]);
        let mut passes = rig.passes(&embedding);
        assert_eq!(
            passes.iter().any(|name| name.starts_with("sky_")),
            stage != Stage::GBuffer,
            "{passes:?}"
        );
        passes.retain(|name| optional.contains(name));
        assert_eq!(passes.join(" "), expected);
        let outputs = rig.draw(&embedding);
        assert_eq!(outputs.picture.is_some(), stage == Stage::Picture);
        assert_eq!(outputs.gbuffer.is_some(), outputs.color.is_none());
    }
}

#[test]
fn no_earlier_frame_leaks_through_a_change_of_stage_or_size() {
    let mut rig = rig();
    let lit = rig.grass_only();
    let (mut gbuffer, mut antialiased) = (lit, lit);
    (gbuffer.stage, antialiased.stage) = (Stage::GBuffer, Stage::Antialiased);
    // The second frame is the first that has a history.
    let second_frame = |rig: &mut Rig| {
        rig.draw(&antialiased);
        rig.colors(&antialiased)
    };
    rig.draw(&lit);
    let first = second_frame(&mut rig);
    assert_ne!(mean(first.iter().copied()), Vec4::ZERO);

    rig.draw(&Embedding::default());
    rig.draw(&gbuffer);
    assert!(second_frame(&mut rig) == first);
    rig.renderer.resize(SIZE / 2).unwrap();
    rig.draw(&gbuffer);
    rig.renderer.resize(SIZE).unwrap();
    assert!(second_frame(&mut rig) == first);
}

#[test]
fn a_bad_embedding_is_refused_and_the_next_frame_is_drawn() {
    type Mistake = fn(&mut Embedding);
    let mut rig = rig();
    let good = rig.grass_only();
    let before = rig.depths(&good);
    let mistakes: [(Mistake, &str); 6] = [
        (
            |it| it.depth_range = DepthRange::reversed(100.0, 0.1),
            "far plane beyond",
        ),
        (
            |it| it.depth_range = DepthRange::standard(0.0, f32::NAN),
            "near plane above 0",
        ),
        (
            |it| it.jitter_px = Some(Vec2::new(0.0, 3.0)),
            "from -1 to 1",
        ),
        (|it| it.jitter_px = Some(Vec2::NAN), "from -1 to 1"),
        (
            |it| it.light = Some(Light::new(Vec3::ONE, Vec3::NEG_X)),
            "not negative",
        ),
        (
            |it| it.color = Some(InputImage::new(Default::default(), engine::READ_LAYOUT)),
            "null view",
        ),
    ];
    for (make, remedy) in mistakes {
        let mut embedding = good;
        make(&mut embedding);
        let message = rig.try_draw(&embedding).unwrap_err().to_string();
        assert!(message.contains(remedy), "{message}");
    }
    assert!(rig.depths(&good) == before);
}
