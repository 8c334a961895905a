//! A world as its scene's keyframes have it at each time.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::generate::same_ground;
use super::simulation::wind::WindField;
use super::{Error, World};
use crate::Camera;
use crate::scene::{Scene, Track};

/// The keys that go into a [`Camera`], and so need no new world.
const POSE: [&str; 5] = [
    "camera.position",
    "camera.height",
    "camera.bearing",
    "camera.pitch",
    "camera.fov",
];
/// The wind is followed in steps of this length.
const WIND_STEP_S: f64 = 0.25;

/// The wind of an instant, and how far it has carried the air since time 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Air {
    pub wind: WindField,
    pub drift_m: DVec2,
}

impl Air {
    pub fn steady(scene: &Scene, time_s: f64) -> Self {
        let wind = WindField::steady(&scene.wind, scene.seed, time_s);
        Self {
            wind,
            drift_m: wind.mean_m_s().as_dvec2() * time_s,
        }
    }

    pub fn advance(&mut self, keys: &crate::scene::Wind, eye_m: DVec2, step_s: f64) {
        self.wind.advance(keys, eye_m, step_s);
        self.drift_m += self.wind.mean_m_s().as_dvec2() * step_s;
    }
}

/// One instant of a [`Shot`]. It is the same whichever instants came before it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// The world to draw, if it is not that of the shot's last moment.
    pub new_world: Option<World>,
    /// The scene's time, in seconds.
    pub time_s: f64,
    /// The camera.
    pub camera: Camera,
    /// The camera [`Self::LEAD_S`] earlier, for motion blur and motion vectors.
    pub earlier_camera: Camera,
    pub(crate) air: Air,
}

impl Moment {
    /// The seconds over which a still's motion is measured.
    pub const LEAD_S: f64 = 1.0 / 60.0;
}

/// Plays the keyframes of a world's scene. With none, every moment has that world and its starting camera.
pub struct Shot {
    /// As the last moment had it, and the values of its scene.
    world: World,
    shown: Option<Value>,
    values: Value,
    start: Camera,
    pose: [Option<Track>; POSE.len()],
    tracks: Vec<Track>,
    /// The air after a whole number of steps, which spares the next moment from starting again.
    followed: Option<(u64, Air)>,
}

impl Shot {
    /// # Errors
    /// When a keyframe would reshape the ground, or the ground under the camera cannot be loaded.
    pub fn new(world: &World) -> Result<Self, Error> {
        let mut tracks = world.scene().tracks();
        let pose = POSE.map(|key| tracks.extract_if(.., |it| it.key == key).next());
        let values = json!(world.scene());
        for track in &tracks {
            for time_s in track.times_s() {
                let mut changed = values.clone();
                track.apply(&mut changed, time_s);
                if !same_ground(&scene_of(changed)?, world.scene()) {
                    return Err(Error::Invalid(format!(
                        "a keyframe cannot change `{}`, since that remakes the ground; set it in the scene instead",
                        track.key
                    )));
                }
            }
        }
        Ok(Self {
            world: world.clone(),
            shown: None,
            values,
            start: world.start_camera()?,
            pose,
            tracks,
            followed: None,
        })
    }

    /// The time of the last keyframe, in seconds, if there are any.
    pub fn end_s(&self) -> Option<f64> {
        self.world
            .scene()
            .keyframes
            .iter()
            .map(|it| it.time)
            .reduce(f64::max)
    }

    /// # Errors
    /// When numbers that are keyed apart clash, or the ground under the camera cannot be loaded.
    pub fn at(&mut self, time_s: f64) -> Result<Moment, Error> {
        if !(-1e12..1e12).contains(&time_s) {
            return Err(Error::Invalid(
                "the time is not finite; give it in seconds".into(),
            ));
        }
        let mut new_world = None;
        if !self.tracks.is_empty() {
            let mut values = self.values.clone();
            self.tracks
                .iter()
                .for_each(|track| track.apply(&mut values, time_s));
            if self.shown.as_ref() != Some(&values) {
                self.world = self.world.with_scene(scene_of(values.clone())?)?;
                (self.shown, new_world) = (Some(values), Some(self.world.clone()));
            }
        }
        let camera = self.camera(time_s)?;
        // Across a cut there is no motion, and a hold has none before it.
        let [earlier_camera, before] =
            [Moment::LEAD_S, 2.0 * Moment::LEAD_S].map(|it| self.camera(time_s - it));
        let earlier_camera = earlier_camera?;
        let earlier_camera = if earlier_camera == before? {
            camera
        } else {
            earlier_camera
        };
        Ok(Moment {
            new_world,
            time_s,
            camera,
            earlier_camera,
            air: self.air(time_s)?,
        })
    }

    fn place_m(&self, time_s: f64) -> DVec2 {
        self.pose[0]
            .as_ref()
            .map_or(self.start.position.xz(), |it| {
                DVec2::from_slice(&it.at(time_s))
            })
    }

    fn camera(&self, time_s: f64) -> Result<Camera, Error> {
        /// The eye rides on the mean of the ground this far round it, so that no bump shakes it.
        const SMOOTHING_M: f64 = 2.0;
        const CLEARANCE_M: f64 = 0.1;
        if self.pose.iter().all(Option::is_none) {
            return Ok(self.start);
        }
        let keys = &self.world.scene().camera;
        let right = self.start.orientation * Vec3::X;
        let own = [
            (1, keys.height),
            (2, right.z.atan2(right.x).to_degrees()),
            (3, keys.pitch),
            (4, keys.fov),
        ];
        let [height_m, bearing, pitch, fov] = own.map(|(index, own)| {
            self.pose[index]
                .as_ref()
                .map_or(own, |it| it.at(time_s)[0] as f32)
        });
        let place_m = self.place_m(time_s);
        let ground_m = |offset_m: DVec2| {
            self.world
                .ground(place_m.x + offset_m.x, place_m.y + offset_m.y)
                .map(f64::from)
        };
        let round = (0..12).map(|it| {
            ground_m(
                DVec2::from_angle(2.4 * f64::from(it))
                    * SMOOTHING_M
                    * (f64::from(it) / 11.0).sqrt(),
            )
        });
        let altitude_m = (round.sum::<Result<f64, _>>()? / 12.0 + f64::from(height_m))
            .max(ground_m(DVec2::ZERO)? + CLEARANCE_M);
        let mut camera = Camera::new(DVec3::new(place_m.x, altitude_m, place_m.y), bearing, pitch);
        camera.fov_deg = fov;
        Ok(camera)
    }

    /// Gusts and clouds are where the changing wind has carried them.
    fn air(&mut self, time_s: f64) -> Result<Air, Error> {
        let tracks = Vec::from_iter(self.tracks.iter().filter(|it| it.key.starts_with("wind.")));
        let times_s = || tracks.iter().flat_map(|it| it.times_s());
        let (Some(first_s), Some(last_s)) = (
            times_s().reduce(f64::min).filter(|&it| it < time_s),
            times_s().reduce(f64::max),
        ) else {
            return Ok(Air::steady(self.world.scene(), time_s));
        };
        let wind_at = |time_s: f64| {
            let mut values = json!({ "wind": self.values["wind"] });
            tracks
                .iter()
                .for_each(|track| track.apply(&mut values, time_s));
            serde_json::from_value(values["wind"].take())
                .map_err(|error| Error::Invalid(error.to_string()))
        };
        let steps = ((time_s.min(last_s) - first_s) / WIND_STEP_S) as u64;
        let (done, mut air) = match self.followed.filter(|it| it.0 <= steps) {
            Some(followed) => followed,
            None => (
                0,
                Air::steady(
                    &Scene {
                        wind: wind_at(first_s)?,
                        seed: self.world.scene().seed,
                        ..Scene::default()
                    },
                    first_s,
                ),
            ),
        };
        let step_end_s = |step: u64| first_s + step as f64 * WIND_STEP_S;
        for end_s in (done + 1..=steps).map(step_end_s) {
            air.advance(&wind_at(end_s)?, self.place_m(end_s), WIND_STEP_S);
        }
        self.followed = Some((steps, air));
        air.advance(
            &wind_at(time_s)?,
            self.place_m(time_s),
            time_s - step_end_s(steps),
        );
        Ok(air)
    }
}

fn scene_of(values: Value) -> Result<Scene, Error> {
    serde_json::from_value(values)
        .map_err(|error| Error::Invalid(format!("the keyframes cannot be played: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shot(keyframes: &str) -> Result<Shot, Error> {
        let text = format!(
            "terrain.noise = []\ncamera.position = [0, 0]\ncameras.far = {{ position = [40, 0], height = 9, fov = 20 }}\nkeyframes = [{keyframes}]"
        );
        Shot::new(&World::open(Scene::parse(&text, "")?)?)
    }

    #[test]
    fn the_camera_moves_with_no_new_world_and_the_sun_with_one() {
        let mut shot = shot("{ set = ['camera.position=0,0', 'camera.height=1'] }, { time = 2, camera = 'far', set = ['sun.elevation=9'] }, { time = 4, set = ['sun.elevation=1'] }").unwrap();
        assert_eq!(shot.end_s(), Some(4.0));
        let first = shot.at(0.5).unwrap();
        let halfway = shot.at(1.0).unwrap();
        assert!(first.new_world.is_some() && halfway.new_world.is_none());
        assert_eq!(
            (halfway.camera.position, halfway.camera.fov_deg),
            (DVec3::new(20.0, 5.0, 0.0), 20.0)
        );
        assert!((19.0..19.9).contains(&halfway.earlier_camera.position.x));
        assert_eq!(
            shot.at(3.0)
                .unwrap()
                .new_world
                .unwrap()
                .scene()
                .sun
                .elevation,
            5.0
        );
    }

    #[test]
    fn a_rising_wind_carries_the_air_on_and_is_the_same_in_any_order() {
        let keyframes =
            "{ time = 100, set = ['wind.speed=2'] }, { time = 110, set = ['wind.speed=12'] }";
        let (mut played, mut jumped) = (shot(keyframes).unwrap(), shot(keyframes).unwrap());
        let drifts_m = Vec::from_iter(
            (990..1120).map(|it| played.at(f64::from(it) / 10.0).unwrap().air.drift_m),
        );
        assert!(
            drifts_m
                .windows(2)
                .all(|it| (0.19..1.25).contains(&it[0].distance(it[1])))
        );
        for index in [90, 37] {
            assert_eq!(
                jumped
                    .at(f64::from(990 + index) / 10.0)
                    .unwrap()
                    .air
                    .drift_m,
                drifts_m[index as usize]
            );
        }
    }

    #[test]
    fn a_number_that_reshapes_the_ground_is_named() {
        let error = shot("{ set = ['terrain.altitude=3'] }")
            .err()
            .unwrap()
            .to_string();
        assert!(error.contains("`terrain.altitude`"), "{error}");
    }
}
