//! Writes what the renderer works out on the GPU to files for other tools.

mod copies;
mod plants;

use std::path::Path;

use glam::{DVec2, DVec3, Vec3};

use super::frames::Frames;
use super::{Offscreen, Radiance};
use crate::Camera;
use crate::export::wrong_extension;
use crate::file::WriteError;
use crate::render::{Error, LightExport, View};
use crate::scene::{GrassMode, Scene};

/// What [`Offscreen::export`] writes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Export {
    /// The plants that are rooted in the ground between the north-west and the south-east corner
    /// of an area, posed and in full detail, as a `.ply`, `.glb` or `.gltf`. The area may be 64 m across, and hold
    /// 8 million leaves, stems and beads.
    Plants([DVec2; 2]),
    /// The trees, scattered things and placed meshes that stand in such an area, as a `.csv` or as instances in a `.glb`
    /// or `.gltf`. The area may be 4,096 m across, and have 16 million places to try.
    Instances([DVec2; 2]),
    /// The sky at the scene's camera, in the units of a [`Radiance`], as a panorama in an OpenEXR
    /// file. Its header holds the sun, the haze and the ground's mean albedo.
    Light,
}

/// Why nothing was exported. A file that was there is untouched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// It was refused, or could not be worked out.
    #[error(transparent)]
    Render(#[from] Error),
    /// The file could not be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Export {
    /// Refuses what cannot be exported from a scene, as far as that shows without a GPU.
    pub fn check(&self, scene: &Scene) -> Result<(), Error> {
        const MAX_PLACES: f64 = 16e6;
        // The ground is at its finest over the first round the eye.
        let ([min, max], max_side_m, is_plants) = match *self {
            Self::Plants(area) => (area, 64.0, true),
            Self::Instances(area) => (area, 4096.0, false),
            Self::Light => return Ok(()),
        };
        let spacings_m = scene
            .scatter
            .values()
            .map(|it| it.spacing)
            .chain(scene.trees.values().map(|it| it.spacing));
        let places = (max - min).element_product()
            * spacings_m.map(|it| f64::from(it).powi(-2)).sum::<f64>();
        let problem = if !min.cmplt(max).all() {
            "the area is empty; give its lesser X and Z first".into()
        } else if (max - min).max_element() > max_side_m {
            format!("the area is over {max_side_m} m across; export it in smaller parts")
        } else if !is_plants && places > MAX_PLACES {
            format!(
                "the area has {places:.0} places for copies, and the limit is {MAX_PLACES}; export it in smaller parts"
            )
        } else if is_plants && scene.species.values().all(|it| it.parts.is_empty()) {
            "the scene has no plants, since none of its species has `parts`, and single blades are \
             not exported; name a plant in a scene of version 2, as `pasture` does"
                .into()
        } else if is_plants && scene.grass.mode != GrassMode::Blades {
            "no plants grow in this `grass.mode`; set it to `blades`".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// Refuses a file of a kind that cannot hold it.
    pub fn check_file(&self, path: &Path) -> Result<(), Error> {
        let extensions: &[&str] = match self {
            Self::Plants(_) => &["ply", "glb", "gltf"],
            Self::Instances(_) => &["csv", "glb", "gltf"],
            Self::Light => &["exr"],
        };
        wrong_extension(path, extensions).map_or(Ok(()), |it| Err(Error::Invalid(it)))
    }
}

impl Offscreen {
    /// Writes part of the world, as it is at the scene's time `time_s`, to a file. It draws frames of its own to do
    /// so, for which a picture of any size will do. `progress` is told the share done.
    pub fn export(
        &mut self,
        what: Export,
        time_s: f64,
        path: impl AsRef<Path>,
        progress: &dyn Fn(f32),
    ) -> Result<(), ExportError> {
        let (world, path) = (self.renderer().world().clone(), path.as_ref());
        what.check(world.scene())?;
        what.check_file(path)?;
        match what {
            Export::Plants(area) => {
                self.draw_round(area, time_s, true)?;
                self.frames.export_plants(area, path)
            }
            Export::Instances(area) => self.export_copies(area, time_s, path, progress),
            Export::Light => {
                let camera = world.start_camera().map_err(Error::from)?;
                self.draw_from(camera, time_s, true)?;
                self.frames.export_light(camera.forward(), path)
            }
        }
    }

    /// Draws a frame from the middle of an area.
    fn draw_round(
        &mut self,
        [min, max]: [DVec2; 2],
        time_s: f64,
        skip_culling: bool,
    ) -> Result<(), Error> {
        let middle = min.midpoint(max);
        let ground_m = self.renderer().world().ground(middle.x, middle.y)?;
        let eye = DVec3::new(middle.x, f64::from(ground_m) + 1.0, middle.y);
        self.draw_from(Camera::new(eye, 0.0, 0.0), time_s, skip_culling)
    }

    fn draw_from(&mut self, camera: Camera, time_s: f64, skip_culling: bool) -> Result<(), Error> {
        // The widest lens draws the least.
        let camera = Camera::turned(camera.position, camera.orientation, 170.0);
        self.draw(&View {
            wait_for_ground: true,
            skip_culling,
            ..View::new(camera, time_s)
        })
    }
}

impl Frames {
    fn export_light(&mut self, line_of_sight: Vec3, path: &Path) -> Result<(), ExportError> {
        let export = LightExport::new(&self.gpu.device).map_err(Error::from)?;
        self.run_now(|commands, renderer| {
            export.record(commands, renderer.surfaces(), line_of_sight)
        })?;
        let (light, panorama) = export.read();
        let sky = Radiance {
            size: LightExport::SIZE,
            pixels: panorama.iter().map(|it| it.truncate().into()).collect(),
        };
        let attributes = [
            ("sunDirection", light.sun_direction),
            ("sunIrradiance", light.sun_irradiance),
            ("hazeRadiance", light.haze_radiance),
            ("hazeTransmittance", light.haze_transmittance),
            ("groundAlbedo", light.ground_albedo),
        ];
        Ok(sky.save_with(path, &attributes)?)
    }
}
