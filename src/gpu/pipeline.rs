//! Compute and graphics pipelines, with layouts taken from the SPIR-V.

use std::sync::Arc;

use ash::vk::{self, ShaderStageFlags as Stages};

use super::shaders::Binding;
use super::{Device, Owned, Result, Shader, limits, old_lavapipe};

impl Shader {
    fn module(&self, device: &Arc<Device>, is_adapted: bool) -> Result<Owned<vk::ShaderModule>> {
        let mut words = device.reloaded().words(self);
        if is_adapted {
            words = old_lavapipe::with_storage_blocks(&words);
        }
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: the code came from the compiler with the built-in interface, and the module is new.
        Ok(unsafe {
            Owned::new(
                device,
                self.name,
                device.raw.create_shader_module(&info, None)?,
            )
        })
    }
}

/// A draw into the visibility buffer: triangle lists with no vertex stream, and reversed depth.
pub struct DrawDesc<'a> {
    pub vertex: &'a Shader,
    /// `None` writes depth alone.
    pub fragment: Option<&'a Shader>,
    /// The values of specialisation constants 0, 1, and so on.
    pub constants: &'a [u32],
    /// Faces that are anticlockwise on the screen are the front.
    pub cull: vk::CullModeFlags,
}

impl DrawDesc<'_> {
    pub const ID_FORMAT: vk::Format = vk::Format::R32_UINT;
    pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
}

pub struct Pipeline {
    /// Of its first shader.
    pub(super) name: &'static str,
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) layout: Owned<vk::PipelineLayout>,
    pub(super) set_layout: Owned<vk::DescriptorSetLayout>,
    pub(super) bindings: Vec<(Binding, vk::DescriptorType)>,
    pub(super) stages: Stages,
}

impl Pipeline {
    /// Every pipeline has room for this many bytes of push constants.
    pub(super) const PUSH_BYTES: u32 = 64;

    /// `constants` are the values of specialisation constants 0, 1, and so on.
    pub fn compute(device: &Arc<Device>, shader: &Shader, constants: &[u32]) -> Result<Self> {
        Self::new(
            device,
            &[(Stages::COMPUTE, shader)],
            constants,
            |stages, layout| {
                let info = vk::ComputePipelineCreateInfo::default()
                    .stage(stages[0])
                    .layout(layout);
                // SAFETY: the layout was made from this shader's own bindings.
                unsafe {
                    device
                        .raw
                        .create_compute_pipelines(device.pipeline_cache, &[info], None)
                }
            },
        )
    }

    pub fn draw(device: &Arc<Device>, desc: &DrawDesc) -> Result<Self> {
        Self::draw_where(device, desc, vk::CompareOp::GREATER)
    }

    /// As [`Self::draw`], with another test of depth.
    pub fn draw_where(device: &Arc<Device>, desc: &DrawDesc, test: vk::CompareOp) -> Result<Self> {
        let mut shaders = vec![(Stages::VERTEX, desc.vertex)];
        shaders.extend(desc.fragment.map(|shader| (Stages::FRAGMENT, shader)));
        let written = desc.fragment.map_or(vk::ColorComponentFlags::empty(), |_| {
            vk::ColorComponentFlags::RGBA
        });
        let blend = vk::PipelineColorBlendAttachmentState::default().color_write_mask(written);
        let depth = (DrawDesc::DEPTH_FORMAT, test);
        Self::graphics(
            device,
            &shaders,
            desc.constants,
            desc.cull,
            Some((DrawDesc::ID_FORMAT, blend)),
            Some(depth),
        )
    }

    /// With a vertex and a fragment shader. A depth is kept if it is `nearer` than the target's.
    pub fn depth_only(
        device: &Arc<Device>,
        [vertex, fragment]: [&Shader; 2],
        constants: &[u32],
        format: vk::Format,
        nearer: vk::CompareOp,
    ) -> Result<Self> {
        let shaders = [(Stages::VERTEX, vertex), (Stages::FRAGMENT, fragment)];
        Self::graphics(
            device,
            &shaders,
            constants,
            vk::CullModeFlags::NONE,
            None,
            Some((format, nearer)),
        )
    }

    /// Draws triangle lists into at most one colour target and one of depth.
    pub(super) fn graphics(
        device: &Arc<Device>,
        shaders: &[(Stages, &Shader)],
        constants: &[u32],
        cull: vk::CullModeFlags,
        color: Option<(vk::Format, vk::PipelineColorBlendAttachmentState)>,
        depth: Option<(vk::Format, vk::CompareOp)>,
    ) -> Result<Self> {
        let ((color_format, blend), (depth_format, nearer)) =
            (color.unzip(), depth.unwrap_or_default());
        Self::new(device, shaders, constants, |stages, layout| {
            let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
            let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
                .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
            let viewport = vk::PipelineViewportStateCreateInfo::default()
                .viewport_count(1)
                .scissor_count(1);
            let raster = vk::PipelineRasterizationStateCreateInfo::default()
                .cull_mode(cull)
                .line_width(1.0);
            let samples = vk::PipelineMultisampleStateCreateInfo::default()
                .rasterization_samples(vk::SampleCountFlags::TYPE_1);
            let depth = vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(true)
                .depth_compare_op(nearer);
            let blend =
                vk::PipelineColorBlendStateCreateInfo::default().attachments(blend.as_slice());
            let dynamic = vk::PipelineDynamicStateCreateInfo::default()
                .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
            let mut targets = vk::PipelineRenderingCreateInfo::default()
                .color_attachment_formats(color_format.as_slice())
                .depth_attachment_format(depth_format);
            let info = vk::GraphicsPipelineCreateInfo::default()
                .stages(stages)
                .vertex_input_state(&vertex_input)
                .input_assembly_state(&assembly)
                .viewport_state(&viewport)
                .rasterization_state(&raster)
                .multisample_state(&samples)
                .depth_stencil_state(&depth)
                .color_blend_state(&blend)
                .dynamic_state(&dynamic)
                .layout(layout)
                .push_next(&mut targets);
            // SAFETY: the layout was made from these shaders' own bindings.
            unsafe {
                device
                    .raw
                    .create_graphics_pipelines(device.pipeline_cache, &[info], None)
            }
        })
    }

    /// Makes the modules and layouts, and has `create` make the pipeline from them.
    pub(super) fn new(
        device: &Arc<Device>,
        shaders: &[(Stages, &Shader)],
        constants: &[u32],
        create: impl FnOnce(
            &[vk::PipelineShaderStageCreateInfo],
            vk::PipelineLayout,
        )
            -> std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Self> {
        let name = shaders[0].1.name;
        let stages = shaders
            .iter()
            .fold(Stages::empty(), |all, (stage, _)| all | *stage);
        let mut bindings: Vec<_> = shaders
            .iter()
            .flat_map(|(_, shader)| shader.bindings)
            .copied()
            .collect();
        bindings.sort_by_key(|&(binding, _)| binding as u32);
        bindings.dedup();
        debug_assert!(limits::allows_for(&bindings), "{name}");
        let is_adapted = device.is_old_lavapipe && old_lavapipe::adapt(&mut bindings);
        let entries: Vec<_> = bindings
            .iter()
            .map(|&(binding, ty)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding as u32)
                    .descriptor_type(ty)
                    .descriptor_count(1)
                    .stage_flags(stages)
            })
            .collect();

        log::debug!("made the pipeline {name} {constants:?}");
        let constant_entries: Vec<_> = (0..constants.len() as u32)
            .map(|id| vk::SpecializationMapEntry {
                constant_id: id,
                offset: 4 * id,
                size: 4,
            })
            .collect();
        let specialization = vk::SpecializationInfo::default()
            .map_entries(&constant_entries)
            .data(bytemuck::cast_slice(constants));
        let modules = shaders
            .iter()
            .map(|(_, shader)| shader.module(device, is_adapted))
            .collect::<Result<Vec<_>>>()?;
        let stage_infos: Vec<_> = shaders
            .iter()
            .zip(&modules)
            .map(|(&(stage, _), module)| {
                vk::PipelineShaderStageCreateInfo::default()
                    .stage(stage)
                    .module(module.raw)
                    .name(c"main")
                    .specialization_info(&specialization)
            })
            .collect();

        // SAFETY: each object is new, and those that it refers to are alive.
        unsafe {
            let set_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
            let set_layout = Owned::new(
                device,
                name,
                device.raw.create_descriptor_set_layout(&set_info, None)?,
            );
            let (sets, push) = (
                [set_layout.raw],
                [vk::PushConstantRange::default()
                    .stage_flags(stages)
                    .size(Self::PUSH_BYTES)],
            );
            let layout_info = vk::PipelineLayoutCreateInfo::default()
                .set_layouts(&sets)
                .push_constant_ranges(&push);
            let layout = Owned::new(
                device,
                name,
                device.raw.create_pipeline_layout(&layout_info, None)?,
            );
            let raw = create(&stage_infos, layout.raw).map_err(|(_, error)| error)?[0];
            Ok(Self {
                name,
                handle: Owned::new(device, name, raw),
                layout,
                set_layout,
                bindings,
                stages,
            })
        }
    }
}
