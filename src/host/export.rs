//! Writes what the renderer works out on the GPU to files for other tools.

use std::io::{self, Write};
use std::path::Path;

use glam::{DVec2, DVec3, Vec3};

use super::frames::Frames;
use super::{Offscreen, Radiance};
use crate::Camera;
use crate::file::{self, WriteError};
use crate::render::{Error, LightExport, PlantExport, View};
use crate::scene::{GrassMode, Scene};

/// What [`Offscreen::export`] writes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Export {
    /// The plants that are rooted in the ground between the north-west and the south-east corner
    /// of an area, posed and in full detail, as a binary PLY. The area may be 64 m across, and hold
    /// 8 million leaves, stems and beads.
    Plants([DVec2; 2]),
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
        /// The ground is at its finest this far round the eye.
        const MAX_SIDE_M: f64 = 64.0;
        let Self::Plants([min, max]) = *self else {
            return Ok(());
        };
        let problem = if !min.cmplt(max).all() {
            "the area is empty; give its lesser X and Z first".into()
        } else if (max - min).max_element() > MAX_SIDE_M {
            format!("the area is over {MAX_SIDE_M} m across; export it in smaller parts")
        } else if scene.species.values().all(|it| it.parts.is_empty()) {
            "the scene has no plants, since none of its species has `parts`, and single blades are \
             not exported; name a plant in a scene of version 2, as `pasture` does"
                .into()
        } else if scene.grass.mode != GrassMode::Blades {
            "no plants grow in this `grass.mode`; set it to `blades`".into()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }
}

impl Offscreen {
    /// Writes part of the world, as it is at the scene's time `time_s`, to a file. It draws a frame
    /// of its own to do so, for which a picture of any size will do.
    pub fn export(
        &mut self,
        what: Export,
        time_s: f64,
        path: impl AsRef<Path>,
    ) -> Result<(), ExportError> {
        let world = self.renderer().world().clone();
        what.check(world.scene())?;
        let camera = match what {
            Export::Plants([min, max]) => {
                let middle = min.midpoint(max);
                let ground_m = world.ground(middle.x, middle.y).map_err(Error::from)?;
                let eye = DVec3::new(middle.x, f64::from(ground_m) + 1.0, middle.y);
                Camera::new(eye, 0.0, 0.0)
            }
            Export::Light => world.start_camera().map_err(Error::from)?,
        };
        // The widest lens draws the least.
        let camera = Camera::turned(camera.position, camera.orientation, 170.0);
        self.draw(&View {
            wait_for_ground: true,
            skip_culling: true,
            ..View::new(camera, time_s)
        })?;
        match what {
            Export::Plants(area) => self.frames.export_plants(area, path.as_ref()),
            Export::Light => self.frames.export_light(camera.forward(), path.as_ref()),
        }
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

    fn export_plants(&mut self, area: [DVec2; 2], path: &Path) -> Result<(), ExportError> {
        let mut plants = self.renderer.begin_export(area)?;
        self.run_now(|commands, renderer| plants.place(commands, renderer.growth()))?;
        plants.select()?;
        let mut failure = None;
        let written = file::write_with(path, |file| {
            write_header(file, &plants)?;
            let mut organs = plants.organs().into_iter();
            while plants.load_batch(&mut organs) {
                let posed =
                    self.run_now(|commands, renderer| plants.pose(commands, renderer.growth()));
                if let Err(error) = posed {
                    failure = Some(error);
                    return Err(io::ErrorKind::Other.into());
                }
                file.write_all(plants.vertices())?;
            }
            write_faces(file, &plants)
        });
        failure.map_or(Ok(()), Err)?;
        written?;
        let [count, _, triangles] = plants.counts();
        log::info!("wrote {count} plants as {triangles} triangles");
        Ok(())
    }
}

fn write_header(file: &mut impl Write, plants: &PlantExport) -> io::Result<()> {
    /// The fields of `ExportedVertex`.
    const PROPERTIES: &str = "x y z u reflectance_r reflectance_g reflectance_b v \
                              transmittance_r transmittance_g transmittance_b gloss";
    let [count, vertices, triangles] = plants.counts();
    writeln!(file, "ply\nformat binary_little_endian 1.0")?;
    writeln!(file, "comment {count} plants, in metres with Y up")?;
    writeln!(file, "element vertex {vertices}")?;
    for name in PROPERTIES.split(' ') {
        writeln!(file, "property float {name}")?;
    }
    writeln!(file, "element face {triangles}")?;
    writeln!(file, "property list uchar uint vertex_indices\nend_header")
}

fn write_faces(file: &mut impl Write, plants: &PlantExport) -> io::Result<()> {
    for (first, triangles) in plants.triangles() {
        for [a, b, c] in triangles {
            let mut face = [3; 13];
            face[1..].copy_from_slice(bytemuck::bytes_of(&[first + a, first + b, first + c]));
            file.write_all(&face)?;
        }
    }
    Ok(())
}
