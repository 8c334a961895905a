//! The tools that place, move and turn the scene's `meshes`.

use serde_json::{Value, json};
use sward::glam::DVec2;
use sward::scene::keys::{self, Kind};
use sward::scene::{Mesh, Scene};

use super::{Brush, Dab, Tool, rounded};

/// A drag that is shorter gives no direction.
const LEAST_DRAG_M: f64 = 0.3;

/// Those of the built-in models.
pub fn model_names() -> impl Iterator<Item = &'static str> {
    let kind = ["meshes", "0", "model"]
        .iter()
        .try_fold(keys::scene(), |kind, step| kind.child(&Value::Null, step));
    let words = if let Some(Kind::Choice(words)) = kind {
        &words[..]
    } else {
        &[]
    };
    words.iter().map(|it| it.name.as_str())
}

fn place_m(mesh: &Mesh) -> DVec2 {
    DVec2::new(mesh.position[0], mesh.position[2])
}

impl Brush {
    pub(super) fn handle(&mut self, scene: &mut Scene, dab: Dab) {
        let [from_m, to_m] = dab.ends_m;
        if dab.is_first && self.tool == Tool::Place && !self.erases {
            self.held = Some(scene.meshes.len());
            let mesh = scene.meshes.push_mut(Mesh::default());
            [mesh.position[0], mesh.position[2]] = rounded(from_m);
            match serde_json::from_value(json!(self.model)) {
                Ok(model) => mesh.model = model,
                Err(_) => mesh.file = Some(self.model.clone().into()),
            }
        } else if dab.is_first {
            let distances_m = scene
                .meshes
                .iter()
                .map(|mesh| place_m(mesh).distance(from_m));
            let nearest = distances_m.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            self.held = nearest
                .filter(|it| it.1 <= self.radius_m.into())
                .map(|it| it.0);
        }
        let Some(index) = self.held.filter(|&it| it < scene.meshes.len()) else {
            return;
        };
        let (mesh, way_m) = (&mut scene.meshes[index], to_m - from_m);
        let ahead_m = to_m - place_m(mesh);
        if self.erases {
            self.held = None;
            scene.meshes.remove(index);
        } else if self.tool == Tool::Move {
            [mesh.position[0], mesh.position[2]] = rounded(place_m(mesh) + way_m);
        } else if ahead_m.length() > LEAST_DRAG_M {
            mesh.rotation[0] = ahead_m.x.atan2(-ahead_m.y).to_degrees().round() as f32;
        }
    }
}
