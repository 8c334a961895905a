//! Keys for numbers that change with time, and the curves through them.

use serde_json::{Value, json};

use super::check::{self, Mistake};
use super::keys::{self, Kind};
use super::{Scene, choice, set, suggest, table};

const MAX_KEYFRAMES: usize = 10_000;
/// These turn the shorter way round.
const BEARINGS: [&str; 4] = ["bearing", "azimuth", "moon_azimuth", "direction"];

choice! {
    /// How numbers go on from a keyframe to their next.
    Ease {
        /// Along a curve that has no corners and never overshoots. It starts and ends at rest.
        Smooth,
        /// At an even rate.
        Linear,
        /// They stay, and then jump: a cut.
        Hold,
    }
}

table! {
    /// What some numbers are at one time. Before its first keyframe and after its last, a number stays as that has it.
    Keyframe {
        /// The scene's time, in seconds.
        #[schemars(range(min = -86400.0, max = 86400.0))]
        time: f64 = 0.0,
        /// The name of one of the scene's `cameras`, whose numbers the camera takes.
        camera: Option<String> = None,
        /// Any numbers that do not reshape the ground, each written as for `--set`: `"sun.elevation=4"`.
        set: Vec<String> = Vec::new(),
        /// How they go on from here.
        ease: Ease = Ease::Smooth,
    }
}

struct Knot {
    time_s: f64,
    numbers: Vec<f64>,
    ease: Ease,
}

/// The course of one key, which is a number or a list of them.
pub(crate) struct Track {
    /// As it is written, with dots.
    pub key: String,
    is_list: bool,
    /// In order of time, with no two at once.
    knots: Vec<Knot>,
}

impl Track {
    fn is_bearing(&self) -> bool {
        BEARINGS.contains(&self.key.rsplit('.').next().unwrap_or_default())
    }

    pub fn times_s(&self) -> impl Iterator<Item = f64> {
        self.knots.iter().map(|knot| knot.time_s)
    }

    /// The rate of one number from a knot to the next. It is 0 where there is no such move.
    fn rate(&self, from: usize, number: usize) -> f64 {
        match self.knots.get(from..from.saturating_add(2)) {
            Some([a, b]) if a.ease != Ease::Hold => {
                (b.numbers[number] - a.numbers[number]) / (b.time_s - a.time_s)
            }
            _ => 0.0,
        }
    }

    /// The harmonic mean of the rates on either side keeps a cubic monotone (Fritsch and Butland, "A Method for
    /// Constructing Local Monotone Piecewise Cubic Interpolants", 1984).
    fn tangent(&self, knot: usize, number: usize) -> f64 {
        let [before, after] = [knot.wrapping_sub(1), knot].map(|it| self.rate(it, number));
        if before * after > 0.0 {
            2.0 * before * after / (before + after)
        } else {
            0.0
        }
    }

    pub fn at(&self, time_s: f64) -> Vec<f64> {
        let index = self
            .knots
            .partition_point(|it| it.time_s <= time_s)
            .saturating_sub(1);
        let from = &self.knots[index];
        let span_s = self
            .knots
            .get(index + 1)
            .map_or(1.0, |to| to.time_s - from.time_s);
        let t = ((time_s - from.time_s) / span_s).clamp(0.0, 1.0);
        let value = |(number, start): (usize, &f64)| {
            let rate = self.rate(index, number);
            let [first, last] = [index, index + 1].map(|it| self.tangent(it, number) - rate);
            let bend = if from.ease == Ease::Smooth && rate != 0.0 {
                (1.0 - t) * (first * (1.0 - t) - last * t)
            } else {
                0.0
            };
            let value = start + span_s * t * (rate + bend);
            if self.is_bearing() {
                value.rem_euclid(360.0)
            } else {
                value
            }
        };
        from.numbers.iter().enumerate().map(value).collect()
    }

    /// Writes it into the values of a scene, if they have its table.
    pub fn apply(&self, values: &mut Value, time_s: f64) {
        let numbers = self.at(time_s);
        if let Some(value) = values.pointer_mut(&format!("/{}", self.key.replace('.', "/"))) {
            *value = if self.is_list {
                json!(numbers)
            } else {
                json!(numbers[0])
            };
        }
    }
}

/// The dotted key and the value of an assignment to a number, or a list of them, that `scene` has.
fn read_assignment(scene: &Value, assignment: &str) -> Result<(String, Value), String> {
    let (key, text) = assignment
        .split_once('=')
        .ok_or("has no value; write KEY=VALUE, as in sun.elevation=4")?;
    let steps = set::steps_of(key);
    let (mut kind, mut value) = (keys::scene(), scene);
    for step in &steps {
        let part = value
            .get(step)
            .or_else(|| value.get(step.parse::<usize>().ok()?));
        (kind, value) = kind.child(value, step).zip(part).ok_or_else(|| {
            let known = value.as_object().into_iter().flat_map(|it| it.keys());
            format!(
                "names `{step}`, which the scene lacks; {}",
                suggest(step, known.map(String::as_str))
            )
        })?;
    }
    let is_number = |kind: &Kind| matches!(kind, Kind::Number(_) | Kind::Spread(_));
    let is_fixed_list = matches!(kind, Kind::List(item, lengths) if matches!(**item, Kind::Number(_)) && lengths.start() == lengths.end());
    if !(is_number(kind) || is_fixed_list) || ["keyframes", "cameras"].contains(&steps[0].as_str())
    {
        return Err(
            "is not of a number that can change smoothly; set it in the scene instead".into(),
        );
    }
    let value = check::read(kind, &set::parse(kind, text.trim())).map_err(|it| it.problem)?;
    Ok((steps.join("."), value))
}

impl Scene {
    pub(super) fn check_keyframes(&self) -> Result<(), Mistake> {
        match self.keyframes.len() {
            0 => Ok(()),
            1..=MAX_KEYFRAMES => self.read_tracks().map(drop),
            count => Err(Mistake::new(format!(
                "must have at most {MAX_KEYFRAMES} entries, not {count}"
            ))
            .under("keyframes")),
        }
    }

    /// Those of a scene that has been validated.
    pub(crate) fn tracks(&self) -> Vec<Track> {
        self.read_tracks().unwrap_or_default()
    }

    fn assignments(
        &self,
        values: &Value,
        keyframe: &Keyframe,
    ) -> Result<Vec<(String, Value)>, Mistake> {
        let mut all = Vec::new();
        if let Some(name) = &keyframe.camera {
            let camera = values["cameras"][name].as_object().ok_or_else(|| {
                let hint = suggest(name, self.cameras.keys().map(String::as_str));
                Mistake::new(format!(
                    "is \"{name}\", which is not among the scene's cameras; {hint}"
                ))
                .under("camera")
            })?;
            let set = camera.iter().filter(|(_, value)| !value.is_null());
            all.extend(set.map(|(key, value)| (format!("camera.{key}"), value.clone())));
        }
        for (index, assignment) in keyframe.set.iter().enumerate() {
            let mistake = |problem| {
                Mistake::new(format!("(\"{assignment}\") {problem}"))
                    .under(index)
                    .under("set")
            };
            all.push(read_assignment(values, assignment).map_err(mistake)?);
        }
        Ok(all)
    }

    fn read_tracks(&self) -> Result<Vec<Track>, Mistake> {
        let (values, mut tracks) = (self.to_value(), Vec::<Track>::new());
        let mut keyframes = Vec::from_iter(self.keyframes.iter().enumerate());
        keyframes.sort_by(|a, b| a.1.time.total_cmp(&b.1.time));
        for (index, keyframe) in keyframes {
            for (key, value) in self
                .assignments(&values, keyframe)
                .map_err(|it| it.under(index).under("keyframes"))?
            {
                let track = match tracks.iter().position(|it| it.key == key) {
                    Some(known) => &mut tracks[known],
                    None => tracks.push_mut(Track {
                        key,
                        is_list: value.is_array(),
                        knots: Vec::new(),
                    }),
                };
                let list = value
                    .as_array()
                    .map_or(std::slice::from_ref(&value), Vec::as_slice);
                let mut numbers = Vec::from_iter(list.iter().filter_map(Value::as_f64));
                track.knots.pop_if(|last| last.time_s == keyframe.time);
                if let Some(last) = track.knots.last().filter(|_| track.is_bearing()) {
                    numbers[0] = last.numbers[0]
                        + (numbers[0] - last.numbers[0] + 180.0).rem_euclid(360.0)
                        - 180.0;
                }
                track.knots.push(Knot {
                    time_s: keyframe.time,
                    numbers,
                    ease: keyframe.ease,
                });
            }
        }
        Ok(tracks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn track(keyframes: &[(f64, &str, &str)]) -> Track {
        let entry = |(time, set, ease): &(f64, &str, &str)| {
            format!("[[keyframes]]\ntime = {time}\nset = ['{set}']\nease = '{ease}'\n")
        };
        Scene::parse(&String::from_iter(keyframes.iter().map(entry)), "")
            .unwrap()
            .tracks()
            .remove(0)
    }

    #[test]
    fn a_smooth_track_meets_its_keyframes_with_no_corner_or_overshoot() {
        let track = track(&[
            (4.0, "wind.speed=12", "smooth"),
            (0.0, "wind.speed=0", "smooth"),
            (1.0, "wind.speed=10", "smooth"),
        ]);
        let speeds = Vec::from_iter((-100..500).map(|it| track.at(f64::from(it) / 100.0)[0]));
        assert_eq!(
            [
                speeds[0],
                speeds[100],
                speeds[200],
                speeds[500],
                speeds[599]
            ],
            [0.0, 0.0, 10.0, 12.0, 12.0]
        );
        assert!(speeds.is_sorted());
        assert!(
            speeds
                .windows(3)
                .all(|it| (it[0] + it[2] - 2.0 * it[1]).abs() < 0.007)
        );
    }

    #[test]
    fn bearings_turn_the_short_way_and_a_hold_cuts() {
        let turning = track(&[
            (0.0, "camera.bearing=350", "linear"),
            (4.0, "camera.bearing=30", "hold"),
            (6.0, "camera.bearing=90", "smooth"),
        ]);
        assert_eq!(
            [0.5, 2.0, 5.9, 6.0].map(|it| turning.at(it)[0]),
            [355.0, 10.0, 30.0, 90.0]
        );
        let moving = track(&[
            (0.0, "camera.position=0,2", "smooth"),
            (2.0, "camera.position=[4, 6]", "smooth"),
        ]);
        assert_eq!(moving.at(1.0), [2.0, 4.0]);
    }

    #[test]
    fn mistakes_name_their_line_and_remedy() {
        for (line, words) in [
            ("set = ['sun.elevaton=3']", "elevation"),
            ("set = ['sun.elevation=300']", "from -90 to 90"),
            ("set = ['grass.mode=off']", "not of a number"),
            ("set = ['sun.elevation']", "KEY=VALUE"),
            ("camera = 'wdie'", "wide"),
        ] {
            let error = Scene::parse(&format!("[cameras.wide]\n[[keyframes]]\n{line}"), "my.toml")
                .unwrap_err()
                .to_string();
            assert!(
                error.starts_with("my.toml:3") && error.contains(words),
                "{error}"
            );
        }
    }
}
