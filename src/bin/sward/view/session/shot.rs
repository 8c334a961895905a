//! Keyframes in the window: playing and scrubbing them, and setting them from the view.

use egui::{Slider, TextEdit, Ui};
use sward::render::View;
use sward::scene::{Keyframe, Scene, Viewpoint};
use sward::world::{Shot, World};

use super::Session;
use crate::Result;
use crate::view::commands::Command;

/// The slider reaches this far past the last keyframe, for the next.
const SPARE_S: f64 = 10.0;

#[derive(Default)]
pub struct Timeline {
    /// If the scene has keyframes.
    shot: Option<Shot>,
    /// Whether the eye keeps to the shot's camera. Moving lets go of it.
    pub follows: bool,
    /// What is being typed: an assignment to key, and a camera's name.
    assignment: String,
    name: String,
}

impl Timeline {
    pub fn set_world(&mut self, world: &World) -> Result {
        self.shot = None;
        self.shot = (!world.scene().keyframes.is_empty())
            .then(|| Shot::new(world))
            .transpose()?;
        Ok(())
    }

    fn end_s(&self) -> f64 {
        self.shot.as_ref().and_then(Shot::end_s).unwrap_or(0.0)
    }
}

/// Puts `assignments` into the keyframe at a time, in place of any of the same keys.
fn set_keys(scene: &mut Scene, time_s: f64, assignments: Vec<String>) {
    let index = scene
        .keyframes
        .iter()
        .position(|it| it.time == time_s)
        .unwrap_or_else(|| {
            let index = scene.keyframes.partition_point(|it| it.time < time_s);
            scene.keyframes.insert_mut(index, Keyframe::default()).time = time_s;
            index
        });
    let key = |assignment: &str| assignment.split('=').next().map(|it| it.trim().to_owned());
    let set = &mut scene.keyframes[index].set;
    set.retain(|old| assignments.iter().all(|new| key(new) != key(old)));
    set.extend(assignments);
}

impl Session {
    /// Gives the renderer the world of the present time, and returns the view of it.
    pub fn keyed_view(&mut self) -> Result<View<'static>> {
        let Some(shot) = &mut self.timeline.shot else {
            return Ok(View::new(self.pilot.camera(), self.time_s));
        };
        let mut moment = shot.at(self.time_s)?;
        if let Some(world) = &moment.new_world {
            self.screen.renderer_mut().set_world(world)?;
        }
        if self.timeline.follows {
            self.pilot.jump(&moment.camera);
        }
        (moment.camera, moment.earlier_camera) = (self.pilot.camera(), self.pilot.camera());
        Ok(View::of(&moment))
    }

    pub fn play_shot(&mut self) {
        if !(0.0..self.timeline.end_s()).contains(&self.time_s) {
            self.time_s = 0.0;
        }
        (self.is_paused, self.timeline.follows, self.flight) = (false, true, None);
    }

    /// The scene's camera, moved to the eye.
    fn viewpoint(&self) -> Viewpoint {
        let [x, height, z, bearing, pitch] = self
            .pilot
            .pose(self.screen.renderer())
            .map(|it| (it * 100.0).round() / 100.0);
        let mut view = self.document.scene().camera.clone();
        (view.position, view.height, view.bearing) =
            (Some([x, z]), height.max(0.05) as f32, Some(bearing as f32));
        (view.pitch, view.fov) = (pitch as f32, self.pilot.camera().fov_deg);
        view
    }

    pub fn key_view(&mut self) -> Result {
        let Viewpoint {
            position,
            height,
            bearing,
            pitch,
            fov,
            ..
        } = self.viewpoint();
        let ([x, z], bearing) = (position.unwrap_or_default(), bearing.unwrap_or_default());
        let keys = [
            format!("position={x},{z}"),
            format!("height={height}"),
            format!("bearing={bearing}"),
            format!("pitch={pitch}"),
            format!("fov={fov}"),
        ];
        self.key(keys.map(|it| format!("camera.{it}")).into())
    }

    fn key(&mut self, assignments: Vec<String>) -> Result {
        self.time_s = (self.time_s * 100.0).round() / 100.0;
        self.document
            .edit(|scene| set_keys(scene, self.time_s, assignments))?;
        self.notices
            .say(format!("set a keyframe at {} s", self.time_s));
        Ok(())
    }

    fn seek(&mut self, time_s: f64) {
        (
            self.time_s,
            self.is_paused,
            self.timeline.follows,
            self.flight,
        ) = (time_s, true, true, None);
    }

    pub fn shot_tab(&mut self, ui: &mut Ui) {
        let result = self.keyframes_part(ui).and_then(|()| self.cameras_part(ui));
        self.notices.check(result);
    }

    fn keyframes_part(&mut self, ui: &mut Ui) -> Result {
        let mut time_s = self.time_s;
        ui.spacing_mut().slider_width = 250.0;
        let slider = Slider::new(&mut time_s, 0.0..=self.timeline.end_s() + SPARE_S)
            .clamping(egui::SliderClamping::Never);
        if ui.add(slider.max_decimals(2).suffix(" s")).changed() {
            self.seek(time_s);
        }
        ui.horizontal(|ui| {
            self.button(ui, self.timeline.shot.is_some(), "Play", Command::PlayShot);
            self.button(ui, !self.is_paused, "Pause", Command::Pause);
            self.button(ui, true, "Key the view", Command::KeyView);
        });
        if let Some(assignment) = entry(
            ui,
            &mut self.timeline.assignment,
            "sun.elevation=4",
            "Key it",
        ) {
            self.key(vec![assignment])?;
        }
        for (index, keyframe) in self
            .document
            .scene()
            .keyframes
            .clone()
            .into_iter()
            .enumerate()
        {
            let keys = keyframe
                .set
                .iter()
                .filter_map(|it| it.split(['.', '=']).next());
            let what: indexmap::IndexSet<&str> =
                keyframe.camera.as_deref().into_iter().chain(keys).collect();
            match listed(
                ui,
                &format!("{} s: {}", keyframe.time, Vec::from_iter(what).join(", ")),
            ) {
                Some(Click::Go) => self.seek(keyframe.time),
                Some(Click::Remove) => self
                    .document
                    .edit(|scene| drop(scene.keyframes.remove(index)))?,
                None => {}
            }
        }
        Ok(())
    }

    fn cameras_part(&mut self, ui: &mut Ui) -> Result {
        ui.separator();
        if let Some(name) = entry(
            ui,
            &mut self.timeline.name,
            "a name for this view",
            "Add camera",
        ) {
            let view = self.viewpoint();
            self.document
                .edit(|scene| scene.cameras.insert(name, view))?;
        }
        for (name, view) in Vec::from_iter(
            self.document
                .scene()
                .cameras
                .iter()
                .map(|(name, view)| (name.clone(), view.clone())),
        ) {
            match listed(ui, &name) {
                Some(Click::Go) => {
                    let world = self.screen.renderer().world();
                    let mut scene = world.scene().clone();
                    (scene.camera, self.timeline.follows) = (view, false);
                    self.pilot.jump(&world.with_scene(scene)?.start_camera()?);
                }
                Some(Click::Remove) => self
                    .document
                    .edit(|scene| scene.cameras.remove(&name))
                    .map(drop)?,
                None => {}
            }
        }
        Ok(())
    }
}

/// A text field with a button, which hands over the text.
fn entry(ui: &mut Ui, text: &mut String, hint: &str, label: &str) -> Option<String> {
    let row = ui.horizontal(|ui| {
        ui.add(
            TextEdit::singleline(text)
                .hint_text(hint)
                .desired_width(200.0),
        );
        ui.add_enabled(!text.trim().is_empty(), egui::Button::new(label))
            .clicked()
    });
    row.inner.then(|| std::mem::take(text).trim().into())
}

enum Click {
    Go,
    Remove,
}

fn listed(ui: &mut Ui, label: &str) -> Option<Click> {
    let row = ui.horizontal(|ui| {
        let removes = ui.small_button("remove").clicked().then_some(Click::Remove);
        ui.link(label).clicked().then_some(Click::Go).or(removes)
    });
    row.inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_replaces_its_like_and_keyframes_stay_in_order() {
        let mut scene = Scene::default();
        for (time_s, assignment) in [
            (2.0, "wind.speed=1"),
            (1.0, "sun.elevation=3"),
            (2.0, "sun.elevation=4"),
            (2.0, "wind.speed = 5"),
        ] {
            set_keys(&mut scene, time_s, vec![assignment.into()]);
        }
        let all = Vec::from_iter(scene.keyframes.iter().map(|it| (it.time, it.set.join(" "))));
        assert_eq!(
            all,
            [
                (1.0, "sun.elevation=3".into()),
                (2.0, "sun.elevation=4 wind.speed = 5".into())
            ]
        );
    }
}
