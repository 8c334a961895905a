//! The view and the world at each instant of a run with no window: from the keyframes, `--camera` and `--fly`.

use sward::render::{Renderer, View};
use sward::world::{Moment, Shot, World};

use crate::Result;
use crate::draw_args::DrawArgs;
use crate::flight::Flight;

/// The ground that a frame goes by.
#[derive(Clone, Copy, PartialEq)]
pub enum Floor {
    /// The finest, for which it waits.
    Exact,
    /// What has been loaded so far.
    Shown,
}

pub struct Director {
    shot: Shot,
    /// Takes the place of the keyframes' camera.
    flight: Option<Flight>,
}

impl Director {
    pub fn new(world: &World, draw: &DrawArgs) -> Result<Self> {
        let has_own_camera = draw.fly != 0.0 || draw.camera.is_some();
        Ok(Self {
            shot: Shot::new(world)?,
            flight: has_own_camera
                .then(|| Flight::new(world, draw.fly))
                .transpose()?,
        })
    }

    pub fn end_s(&self) -> Option<f64> {
        self.shot.end_s()
    }

    /// The view `elapsed_s` after `--time`, for which `renderer` is given the world. A flight rests until then.
    pub fn view(
        &mut self,
        draw: &DrawArgs,
        renderer: &mut Renderer,
        elapsed_s: f64,
        floor: Floor,
    ) -> Result<View<'static>> {
        let mut moment = self.shot.at(draw.time + elapsed_s)?;
        if let Some(world) = &moment.new_world {
            renderer.set_world(world)?;
        }
        if let Some(flight) = &self.flight {
            let surface = |x, z| match floor {
                Floor::Shown => Ok(renderer.shown_surface(x, z)),
                Floor::Exact => Ok(renderer
                    .world()
                    .query(x, z, 0.0)
                    .map(|it| it.water_m.unwrap_or(it.ground_m))?),
            };
            moment.camera = flight.camera(elapsed_s.max(0.0), surface)?;
            moment.earlier_camera =
                flight.camera((elapsed_s - Moment::LEAD_S).max(0.0), surface)?;
        }
        let mut view = draw.adjusted(View::of(&moment));
        view.wait_for_ground = floor == Floor::Exact;
        Ok(view)
    }
}
