//! A steady frame takes nothing from the heap. Drivers and layers have allocators of their own, so
//! only Sward and its crates are counted.

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::Cell;

use glam::{DVec2, DVec3};

use super::rig::Rig;
use crate::render::View;
use crate::world::Body;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    /// Asks for the place of the next allocation to be printed.
    static TELL: Cell<bool> = const { Cell::new(false) };
}

fn count() {
    let count = ALLOCATIONS.get();
    if TELL.replace(false) {
        eprintln!("allocated in\n{}", Backtrace::force_capture());
    }
    ALLOCATIONS.set(count + 1);
}

struct Counting;

// SAFETY: the system's allocator does the work, and the counter needs no allocation.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count();
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count();
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        count();
        // SAFETY: the caller's promise.
        unsafe { System.realloc(pointer, layout, bytes) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Draws a frame, and returns how often this thread allocated for it.
fn allocations(rig: &mut Rig, view: &View) -> u64 {
    let before = ALLOCATIONS.get();
    rig.draw(view);
    ALLOCATIONS.get() - before
}

/// Stands until the renderer has settled, then checks that neither standing nor flying on allocates.
fn check_steady(settings: &[&str]) {
    let mut rig = Rig::new(settings);
    let mut view = rig.view([0.0, 0.0], 12.0, 0.0, -25.0);
    let bodies = [Body::sphere(view.camera.position - DVec3::Y * 11.8, 0.5)];
    (view.bodies, view.probes) = (&bodies, &[DVec2::ZERO]);
    assert!(
        allocations(&mut rig, &view) > 0,
        "the counter is not counting"
    );
    view.wait_for_ground = false;

    let mut run = |frames: u32, speed_m_s: f64, is_steady: bool| -> Vec<u64> {
        let frame = |_| {
            view.time_s += 0.25;
            view.camera.position.z -= 0.25 * speed_m_s;
            TELL.set(is_steady);
            let count = allocations(&mut rig, &view);
            TELL.set(false);
            count
        };
        (0..frames).map(frame).collect()
    };
    run(8, 0.0, false);
    assert_eq!(run(6, 0.0, true), [0; 6]);
    // Far enough for new chunks to be asked for and taken in.
    assert_eq!(run(30, 10.0, true), [0; 30]);
}

#[test]
fn a_steady_frame_allocates_nothing_standing_or_flying() {
    let settings = [
        "terrain.noise=none",
        "wind.speed=5",
        "movers=[{ path = [[0, -3], [4, -5], [-2, -6]], repeat = true, figure = true }]",
        "exclude=[{ shape = 'path', points = [[2, 9], [2, -50], [4, -200]], width = 1 }]",
    ];
    check_steady(&settings);
}

#[test]
fn nor_does_one_with_scatter_and_a_grassy_mesh() {
    let settings = [
        "render.quality=low",
        "grass.distance=160",
        "scatter.stones={ model = 'boulder', spacing = 12, distance = 40 }",
        // It comes into view on the way, and needs no new pipeline then.
        "meshes=[{ model = 'boulder', position = [0, 0, -60], scale = 4, grass = {} }]",
    ];
    check_steady(&settings);
}

#[test]
fn nor_does_one_with_plants() {
    let settings = [
        "version=2",
        "species.meadow={ density = 20 }",
        "species.daisy.among=meadow",
        "grass.distance=40",
        "wind.speed=5",
    ];
    check_steady(&settings);
}
