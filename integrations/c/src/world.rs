//! Worlds, their marks and their queries.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use sward::glam::DVec2;
use sward::scene::{Event, EventKind, Scene, Shape};
use sward::world::{HeightSource, World};

use crate::boundary::{
    Code, VERSION, call, create, given, invalid, items, null, set, text, twin, versioned,
};

type GroundFunction = unsafe extern "C" fn(*mut c_void, f64, f64, f64) -> f32;

twin! {
    SwardWorldDesc {
        version: u32,
        scene: *const c_char,
        settings: *const *const c_char,
        setting_count: u32,
        height: Option<GroundFunction>,
        density: Option<GroundFunction>,
        user: *mut c_void,
    }
    SwardMark {
        version: u32,
        kind: u32,
        time: f64,
        points: *const [f64; 2],
        point_count: u32,
        radius: f32,
        height: f32,
        spread: f32,
        speed: f32,
        duration: f32,
    }
    SwardPoint {
        version: u32,
        ground: f32,
        normal: [f32; 3],
        water: f32,
        grass_height: f32,
        cover: f32,
        wind: [f32; 2],
        burnt: f32,
        heat: f32,
    }
}

struct Ground {
    height: GroundFunction,
    density: Option<GroundFunction>,
    user: *mut c_void,
}

// SAFETY: the header asks for functions that may be called from several threads.
unsafe impl Send for Ground {}
// SAFETY: as above.
unsafe impl Sync for Ground {}

impl HeightSource for Ground {
    fn height(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        // SAFETY: the header asks that `user` outlive this.
        unsafe { (self.height)(self.user, x, z, spacing_m) }
    }

    fn density(&self, x: f64, z: f64, spacing_m: f64) -> f32 {
        // SAFETY: as above.
        (self.density).map_or(1.0, |density| unsafe {
            density(self.user, x, z, spacing_m)
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_create_world(
    desc: *const SwardWorldDesc,
    world: Option<&mut *mut World>,
) -> Code {
    // SAFETY: the pointers are as the header says.
    create("world", world, || unsafe {
        let desc = versioned("desc", desc)?;
        let mut scene = Scene::open(text("scene", desc.scene)?)?;
        for &setting in items("settings", desc.settings, desc.setting_count)? {
            scene.set(text("a setting", setting)?)?;
        }
        let SwardWorldDesc { density, user, .. } = *desc;
        Ok(match desc.height {
            Some(height) => World::with_heights(
                scene,
                Arc::new(Ground {
                    height,
                    density,
                    user,
                }),
            )?,
            None if density.is_some() => {
                return invalid("`density` is given without `height`; give both");
            }
            None => World::open(scene)?,
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn sward_destroy_world(world: Option<Box<World>>) {
    call(|| {
        drop(world);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn sward_invalidate(world: Option<&World>, x0: f64, z0: f64, x1: f64, z1: f64) -> Code {
    call(|| Ok(given("world", world)?.invalidate(DVec2::new(x0, z0), DVec2::new(x1, z1))?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_mark(world: Option<&World>, mark: *const SwardMark) -> Code {
    use EventKind::{Blast, Burn, Cut, Downwash, Flatten};
    // SAFETY: the pointers are as the header says.
    call(|| unsafe {
        let (world, mark) = (given("world", world)?, versioned("mark", mark)?);
        let Some(&kind) = [Cut, Burn, Flatten, Blast, Downwash].get(mark.kind as usize) else {
            return invalid("the mark's `kind` is not known; give one of SWARD_MARK_*");
        };
        let shape = match items("points", mark.points, mark.point_count)? {
            [] => {
                return invalid(
                    "the mark has no points; give one for a circle, or more for a stroke",
                );
            }
            &[center] => Shape::circle(center, mark.radius),
            points => Shape::path(points.to_vec(), 2.0 * mark.radius),
        };
        let mut event = Event::new(kind, mark.time, shape);
        event.height = set(mark.height).unwrap_or(event.height);
        event.spread = set(mark.spread).unwrap_or(event.spread);
        event.speed = set(mark.speed).unwrap_or(event.speed);
        event.duration = set(mark.duration).unwrap_or(event.duration);
        Ok(world.mark(event)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn sward_save_marks(
    world: Option<&World>,
    time_s: f64,
    bytes: Option<&mut *mut u8>,
    size: Option<&mut usize>,
) -> Code {
    call(|| {
        let (bytes, size) = (given("bytes", bytes)?, given("size", size)?);
        let saved = given("world", world)?
            .save_marks(time_s)?
            .into_boxed_slice();
        *size = saved.len();
        *bytes = Box::into_raw(saved).cast();
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_free_saved(bytes: *mut u8, size: usize) {
    if !bytes.is_null() {
        // SAFETY: they are what `sward_save_marks` gave.
        drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(bytes, size)) });
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_restore_marks(
    world: Option<&World>,
    bytes: *const u8,
    size: usize,
) -> Code {
    call(|| {
        if bytes.is_null() {
            return Err(null("bytes"));
        }
        // SAFETY: the pointer is as the header says.
        Ok(given("world", world)?
            .restore_marks(unsafe { std::slice::from_raw_parts(bytes, size) })?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_query(
    world: Option<&World>,
    x: f64,
    z: f64,
    time_s: f64,
    point: *mut SwardPoint,
) -> Code {
    // SAFETY: the pointer is as the header says.
    call(|| unsafe {
        versioned("point", point)?;
        let found = given("world", world)?.query(x, z, time_s)?;
        point.write(SwardPoint {
            version: VERSION,
            ground: found.ground_m,
            normal: found.normal.into(),
            water: found.water_m.unwrap_or(found.ground_m),
            grass_height: found.grass_height_m,
            cover: found.cover,
            wind: found.wind_m_s.into(),
            burnt: found.burnt,
            heat: found.heat,
        });
        Ok(())
    })
}
