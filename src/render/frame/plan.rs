//! What every feature's own plan starts from: the camera, the time, the wind and the loaded ground.

use std::f32::consts::FRAC_PI_4;

use bytemuck::Zeroable;
use glam::{DVec2, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Lens, Sizes, halton_jitter_px, wind};
use crate::Camera;
use crate::gpu::shaders::{Frame, HISTORY_NONE};
use crate::math::hash;
use crate::render::options::{Embedding, Preset, Still, View, preset};
use crate::scene::Scene;
use crate::world::paging::Residency;
use crate::world::simulation::wind::WindField;
use crate::world::{Air, Error, Moment, World};

/// What one frame leaves for the next.
#[derive(Clone, Copy)]
struct Instant {
    camera: Camera,
    lod_camera: Camera,
    time_s: f64,
    air: Air,
}

pub struct Plan {
    /// Of the frame, counting from 0.
    pub number: u64,
    pub frame: Frame,
    pub lens: Lens,
    pub embedding: Embedding,
    pub preset: Preset,
    pub still: Still,
    pub sizes: Sizes,
    pub ground: Residency,
    pub time_s: f64,
    /// How far ahead of the caller's eye the frame's depth starts, which is more than 0 only if that is orthographic.
    pub eye_advance_m: f32,
    /// In this frame and the last.
    pub winds: [WindField; 2],
    /// Since the last frame, or 0 after a jump.
    pub step_s: f32,
    /// How far the mean wind has carried the air since time 0.
    pub drift_m: DVec2,
    /// Whether time has jumped, so that nothing carries over from the last frame.
    pub afresh: bool,
    /// Whether the camera, the sun, the wind, the scene or the engine's picture may differ from the
    /// last frame's.
    pub has_changed: bool,
    /// Whether the shaders differ from the last frame's, so that what they made is stale.
    pub has_new_shaders: bool,
    last: Option<Instant>,
    /// The last frame before its jitter, unless the scene has changed since.
    steady: Option<Frame>,
    /// Frames since history was last discarded, which index the jitter.
    samples: u32,
}

impl Plan {
    /// A longer step of time is a jump.
    const LONGEST_STEP_S: f64 = 1.0;

    pub fn new(world: &World) -> Self {
        Self {
            number: 0,
            frame: Frame::zeroed(),
            lens: Lens::new(
                &Camera::new(glam::DVec3::ZERO, 0.0, 0.0),
                0.0,
                UVec2::ONE,
                true,
            ),
            embedding: Embedding::default(),
            still: Still::default(),
            sizes: Sizes::default(),
            preset: preset(world.scene().render.quality),
            ground: Residency::new(world),
            time_s: 0.0,
            eye_advance_m: 0.0,
            winds: [WindField::steady(&world.scene().wind, 0, 0.0); 2],
            step_s: 0.0,
            drift_m: DVec2::ZERO,
            afresh: true,
            has_changed: true,
            has_new_shaders: false,
            last: None,
            steady: None,
            samples: 0,
        }
    }

    /// Which of the ring's two slots the frame uses.
    pub fn slot(&self) -> usize {
        (self.number % 2) as usize
    }

    /// Takes the world that replaces one with the scene `old`.
    pub fn set_world(&mut self, world: &World, old: &Scene) {
        let scene = world.scene();
        self.ground.set_world(world);
        self.preset = preset(scene.render.quality);
        self.steady = None;
        if (scene.seed, &scene.movers) != (old.seed, &old.movers) {
            self.last = None;
        }
    }

    /// Plans the next frame, but for [`Self::place_samples`].
    pub fn update(
        &mut self,
        scene: &Scene,
        view: &View,
        embedding: Embedding,
        sizes: Sizes,
    ) -> Result<(), Error> {
        /// While time stands still, new ground goes on fading in by this much a frame.
        const PAUSED_STEP_S: f32 = 1.0 / 60.0;
        let last = self
            .last
            .filter(|_| !view.is_cut)
            .filter(|last| (0.0..=Self::LONGEST_STEP_S).contains(&(view.time_s - last.time_s)));
        if view.wait_for_ground && view.camera.orthographic_m.is_some() {
            // Where its eye goes depends on the ground.
            self.ground.finish(&view.camera)?;
        }
        let camera = self.near_its_subject(view.camera);
        self.eye_advance_m =
            camera.position.distance(view.camera.position) as f32 - camera.setback_m;
        (self.still, self.sizes) = (view.still, sizes);
        let size = sizes.drawn;
        let mut now = self.advance(last, scene, view, self.narrowed(camera, size));
        let earlier_embedding = std::mem::replace(&mut self.embedding, embedding);
        self.step_s = last.map_or(0.0, |last| (now.time_s - last.time_s) as f32);
        if view.wait_for_ground {
            self.ground.finish(&now.lod_camera)?;
        } else {
            let step_s = if self.step_s > 0.0 {
                self.step_s
            } else {
                PAUSED_STEP_S
            };
            self.ground.update(&now.lod_camera, step_s);
            self.keep_above_stand_in(&mut now.camera);
            self.keep_above_stand_in(&mut now.lod_camera);
        }
        (self.last, self.afresh, self.drift_m) = (Some(now), last.is_none(), now.air.drift_m);
        (self.time_s, self.winds) = (now.time_s, [now.air.wind, last.unwrap_or(now).air.wind]);
        self.lens = Lens::new(
            &now.lod_camera,
            self.ground.eye_height_m(),
            size,
            view.skip_culling,
        );
        self.frame = self.describe(scene, view, [last.unwrap_or(now), now], size);
        self.has_changed = self.steady.replace(self.frame) != Some(self.frame)
            || embedding.has_inputs()
            || embedding.terrain != earlier_embedding.terrain;
        Ok(())
    }

    fn describe(
        &self,
        scene: &Scene,
        view: &View,
        [before, now]: [Instant; 2],
        size: UVec2,
    ) -> Frame {
        let origin = self.lens.origin.as_dvec3();
        let local = |camera: &Camera| (camera.position - origin).as_vec3();
        let aspect = size.x as f32 / size.y as f32;
        let focal_px = 0.5 * size.y as f32 / (0.5 * now.camera.fov_deg.to_radians()).tan();
        let stretch = now.camera.aspect.map_or(1.0, |it| it / aspect);
        let ray_right = now.camera.orientation * Vec3::X * stretch / focal_px;
        let shift = now.camera.orientation
            * now.camera.shift.extend(0.0)
            * (0.5 * size.y as f32 / focal_px);
        let ray_down = now.camera.orientation * Vec3::NEG_Y / focal_px;
        let sun = view.sun.as_ref().unwrap_or(&scene.sun);
        Frame {
            clip_from_local: now.camera.clip_from_local(origin, aspect),
            previous_clip_from_local: before.camera.clip_from_local(origin, aspect),
            wind: wind::describe(&now.air.wind, now.time_s, origin.xz()),
            previous_wind: wind::describe(&before.air.wind, before.time_s, origin.xz()),
            origin: self.lens.origin,
            seed: hash::mix(scene.seed),
            eye: local(&now.camera),
            near_m: Camera::NEAR_M,
            focal_px,
            forward: now.camera.forward(),
            orthographic_m: now.camera.matching_depth_m().unwrap_or(0.0),
            setback_m: now.camera.setback_m,
            ray_corner: now.camera.forward() + shift
                - 0.5 * (ray_right * size.x as f32 + ray_down * size.y as f32),
            ray_right,
            ray_down,
            size_px: size,
            corner_px: view.still.tile.map_or(UVec2::ZERO, |it| it.corner_px),
            cull_planes: self.lens.frustum.planes(),
            lod_eye: self.lens.eye,
            eye_height_m: self.lens.eye_height_m,
            previous_lod_eye: local(&before.lod_camera),
            sun: match self.embedding.light {
                Some(_) => sun.direction(),
                None => scene.sky.key_light(sun.direction()),
            },
            has_fine_detail: self.preset.has_fine_detail.into(),
            has_occlusion: (!view.skip_occlusion).into(),
            ..Frame::zeroed()
        }
    }

    /// Moves the frame's samples to their next place within each pixel. `history` is one of the
    /// `HISTORY_` constants.
    pub fn place_samples(&mut self, history: u32) {
        self.samples = match history {
            HISTORY_NONE => 0,
            _ => self.samples.wrapping_add(1),
        };
        let frame = &mut self.frame;
        frame.history = history;
        // An engine that jitters has a history of its own, for which the noise must go on changing.
        frame.sample_index = match self.embedding.jitter_px {
            Some(_) => self.number as u32,
            None => self.samples,
        };
        frame.jitter_px = (self.embedding.fixed_jitter_px())
            .unwrap_or_else(|| halton_jitter_px(frame.sample_index));
        frame.ray_corner +=
            frame.ray_right * frame.jitter_px.x + frame.ray_down * frame.jitter_px.y;
        let shift = (-2.0 * frame.jitter_px / frame.size_px.as_vec2()).extend(0.0);
        frame.clip_from_local = Mat4::from_translation(shift) * frame.clip_from_local;
    }

    /// Gives a frame that follows no other in time the wind of a moment before, and a shot's camera, so that its
    /// motion vectors show how things move. Returns that moment's length in seconds.
    pub fn look_back(&mut self, scene: &Scene) -> f32 {
        if let Some(Instant {
            mut air,
            time_s,
            camera,
            ..
        }) = self.last
        {
            air.advance(&scene.wind, camera.position.xz(), -Moment::LEAD_S);
            let (origin, size) = (self.lens.origin.as_dvec3(), self.frame.size_px);
            self.frame.previous_wind =
                wind::describe(&air.wind, time_s - Moment::LEAD_S, origin.xz());
            if let Some((_, earlier)) = self.still.lead_in {
                let earlier = self.narrowed(self.near_its_subject(earlier), size);
                self.frame.previous_clip_from_local =
                    earlier.clip_from_local(origin, size.x as f32 / size.y as f32);
            }
        }
        Moment::LEAD_S as f32
    }

    fn narrowed(&self, mut camera: Camera, size: UVec2) -> Camera {
        if size != self.sizes.picture {
            // Rounding has changed the frame's shape.
            camera
                .aspect
                .get_or_insert(self.sizes.picture.x as f32 / self.sizes.picture.y as f32);
        }
        self.still
            .tile
            .map_or(camera, |tile| tile.narrow(camera, size))
    }

    /// The size of the largest frame, or of the whole that it is a tile of. Detail follows this, so that tiles agree.
    pub fn whole_px(&self) -> UVec2 {
        self.still.tile.map_or(self.sizes.room, |it| it.whole_px)
    }

    /// The size of the picture, or of the whole that it is a tile of.
    pub fn whole_picture_px(&self) -> UVec2 {
        self.still.tile.map_or(self.sizes.picture, |it| it.whole_px)
    }

    /// Moves on, once the frame has been recorded.
    pub fn finish(&mut self) {
        self.number += 1;
        self.has_new_shaders = false;
    }

    /// Detail follows the distance from the eye, which an orthographic camera may leave anywhere along
    /// its line of sight. This moves it in towards the ground, and gives it the field of view that has
    /// its scale there.
    fn near_its_subject(&self, mut camera: Camera) -> Camera {
        /// Its view starts this far above the ground, over any tree. It stands this many heights of its view away.
        const CLEARANCE_M: f32 = 45.0;
        const DISTANCE: f32 = 2.0;
        const LEAST_FALL: f32 = 0.1;
        let Some(height_m) = camera.orthographic_m else {
            return camera;
        };
        let (forward, mut depth_m) = (camera.forward(), DISTANCE * height_m);
        if -forward.y > LEAST_FALL {
            let ahead = |depth_m: f32| camera.position + (forward * depth_m).as_dvec3();
            let to_ground_m = |depth_m: f32| {
                let ground_m = self.ground.ground(ahead(depth_m).x, ahead(depth_m).z);
                ((ground_m - camera.position.y as f32) / forward.y).max(0.0)
            };
            let subject_m = to_ground_m(to_ground_m(0.0));
            let [advance_m, start_m] = [depth_m, depth_m.max(CLEARANCE_M / -forward.y)]
                .map(|it| (subject_m - it).max(0.0));
            (camera.position, depth_m) = (ahead(advance_m), (subject_m - advance_m).max(height_m));
            camera.setback_m = advance_m - start_m;
        }
        camera.fov_deg = 2.0 * (0.5 * height_m / depth_m).atan().to_degrees();
        camera
    }

    /// The line through the middle of the picture, and the greatest angle from it to a corner.
    pub fn cone(&self) -> (Vec3, f32) {
        let ray = |x: f32, y: f32| {
            let at_px = Vec2::new(x, y)
                * self
                    .still
                    .tile
                    .map_or(self.frame.size_px, |it| it.whole_px)
                    .as_vec2()
                - self.frame.corner_px.as_vec2()
                - self.frame.jitter_px;
            self.frame.ray_corner + self.frame.ray_right * at_px.x + self.frame.ray_down * at_px.y
        };
        let middle = ray(0.5, 0.5).normalize();
        let angles = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
            .map(|(x, y)| ray(x, y).angle_between(middle));
        // What an orthographic view shows of the ground nearer than its subject lies wider.
        let least = if self.frame.orthographic_m > 0.0 {
            FRAC_PI_4
        } else {
            0.0
        };
        (middle, angles.into_iter().fold(least, f32::max))
    }

    /// Coarse ground fills valleys, and from beneath it there is only sky to see. So until the
    /// true ground has arrived under the eye, the eye is held above what stands in for it.
    fn keep_above_stand_in(&self, camera: &mut Camera) {
        const CLEARANCE_M: f32 = 1.0;
        let eye = &mut camera.position;
        if self.embedding.terrain && self.ground.is_standing_in(eye.xz()) {
            eye.y = eye
                .y
                .max((self.ground.ground(eye.x, eye.z) + CLEARANCE_M).into());
        }
    }

    fn advance(
        &self,
        last: Option<Instant>,
        scene: &Scene,
        view: &View,
        camera: Camera,
    ) -> Instant {
        let air = match last {
            Some(Instant {
                mut air, time_s, ..
            }) => {
                air.advance(&scene.wind, view.camera.position.xz(), view.time_s - time_s);
                air
            }
            None => (view.still.lead_in).map_or_else(|| Air::steady(scene, view.time_s), |it| it.0),
        };
        Instant {
            camera,
            lod_camera: self
                .last
                .filter(|_| view.freeze_culling)
                .map_or(camera, |last| last.lod_camera),
            time_s: view.time_s,
            air,
        }
    }
}
