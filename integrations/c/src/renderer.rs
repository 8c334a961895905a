//! The device's requirements, and the life of a renderer.

use std::cell::RefCell;

use sward::ash::{self, vk};
use sward::glam::UVec2;
use sward::render::{Additions, DeviceHandles, Renderer, Requirements};
use sward::world::World;

use crate::boundary::{
    Code, Failure, Result, call, create, given, handle, invalid, twin, versioned,
};

twin! {
    SwardGpu {
        version: u32,
        get_instance_proc_addr: Option<vk::PFN_vkGetInstanceProcAddr>,
        instance: vk::Instance,
        physical_device: vk::PhysicalDevice,
    }
    SwardRendererDesc {
        version: u32,
        gpu: *const SwardGpu,
        device: vk::Device,
        graphics_family: u32,
        compute_family: u32,
        frames_in_flight: u32,
        width: u32,
        height: u32,
        debug_utils: vk::Bool32,
        pipeline_cache: vk::PipelineCache,
    }
}

/// # Safety
/// The pointer is as the header says.
unsafe fn load(gpu: *const SwardGpu) -> Result<(ash::Instance, vk::PhysicalDevice, Requirements)> {
    // SAFETY: the caller's promise.
    unsafe {
        let gpu = versioned("gpu", gpu)?;
        let get_instance_proc_addr = given("get_instance_proc_addr", gpu.get_instance_proc_addr)?;
        let (instance, physical) = (
            handle("instance", gpu.instance)?,
            handle("physical_device", gpu.physical_device)?,
        );
        let instance = ash::Instance::load(
            &ash::StaticFn {
                get_instance_proc_addr,
            },
            instance,
        );
        let needs = Requirements::of(&instance, physical);
        match needs.missing.join(", ").as_str() {
            "" => Ok((instance, physical, needs)),
            missing => Err(Failure(
                Code::Device,
                format!("the GPU lacks {missing}; update its driver, or choose another"),
            )),
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_add_requirements(
    gpu: *const SwardGpu,
    info: Option<&mut vk::DeviceCreateInfo>,
) -> Code {
    thread_local! {
        static ADDITIONS: RefCell<Additions> = RefCell::default();
    }
    // SAFETY: the pointers are as the header says, which also says how long the additions last.
    call(|| unsafe {
        let (info, (_, _, needs)) = (given("info", info)?, load(gpu)?);
        *info = needs.add_to(*info, &mut *ADDITIONS.with(RefCell::as_ptr));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_create_renderer(
    desc: *const SwardRendererDesc,
    world: Option<&World>,
    renderer: Option<&mut *mut Renderer>,
) -> Code {
    // SAFETY: the pointers and handles are as the header says.
    create("renderer", renderer, || unsafe {
        let (desc, world) = (versioned("desc", desc)?, given("world", world)?);
        let (instance, gpu, needs) = load(desc.gpu)?;
        let families = instance.get_physical_device_queue_family_properties(gpu);
        let can = |family: u32, flags| {
            families
                .get(family as usize)
                .is_some_and(|it| it.queue_flags.contains(flags))
        };
        if !can(
            desc.graphics_family,
            vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE,
        ) || !can(desc.compute_family, vk::QueueFlags::COMPUTE)
        {
            return invalid(
                "a queue family is not valid; give one for graphics and compute, and one for compute",
            );
        } else if !(1..=16).contains(&desc.frames_in_flight) {
            return invalid("`frames_in_flight` is not valid; give from 1 to 16");
        }
        let device = ash::Device::load(instance.fp_v1_0(), handle("device", desc.device)?);
        let mut handles = DeviceHandles::new(&instance, gpu, &device, needs, desc.graphics_family);
        handles.compute_family = desc.compute_family;
        handles.debug_utils = desc.debug_utils != vk::FALSE;
        handles.pipeline_cache = desc.pipeline_cache;
        Ok(Renderer::new(
            handles,
            desc.frames_in_flight as usize,
            world,
            UVec2::new(desc.width, desc.height),
        )?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sward_create_view(
    first: Option<&Renderer>,
    width: u32,
    height: u32,
    renderer: Option<&mut *mut Renderer>,
) -> Code {
    create("renderer", renderer, || {
        // SAFETY: the header asks for the same.
        Ok(unsafe { given("first", first)?.new_view(UVec2::new(width, height)) }?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn sward_destroy_renderer(renderer: Option<Box<Renderer>>) {
    call(|| {
        drop(renderer);
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "C" fn sward_resize(renderer: Option<&mut Renderer>, width: u32, height: u32) -> Code {
    call(|| Ok(given("renderer", renderer)?.resize(UVec2::new(width, height))?))
}

#[unsafe(no_mangle)]
extern "C" fn sward_set_world(renderer: Option<&mut Renderer>, world: Option<&World>) -> Code {
    call(|| Ok(given("renderer", renderer)?.set_world(given("world", world)?)?))
}
