//! Lays Sward's depth, motion and colour over Bevy's.

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ViewDepthTexture, ViewTarget};
use sward_wgpu::wgpu::{self, TextureFormat};

use crate::draw::Views;

/// A fragment shader of `composite.wgsl`, and the format of its colour target.
type Key = (&'static str, Option<TextureFormat>);

#[derive(Resource, Default)]
pub struct Pipelines {
    made: HashMap<Key, wgpu::RenderPipeline>,
    cropped: Option<wgpu::Texture>,
}

fn make(device: &wgpu::Device, (shader, format): Key) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("composite.wgsl"));
    let entry = |binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty: wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: default(),
            multisampled: false,
        },
        count: None,
    };
    let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[0, 1].map(entry),
    });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&group)],
        ..default()
    });
    let blend = (shader == "color").then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets = &[format.map(|format| wgpu::ColorTargetState {
        blend,
        ..format.into()
    })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(shader),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(shader),
            compilation_options: default(),
            targets,
        }),
        primitive: default(),
        // Bevy's own depths come back bit for bit, and so fail this test.
        depth_stencil: (shader == "depth_and_motion").then(|| wgpu::DepthStencilState {
            format: CORE_3D_DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: default(),
            bias: default(),
        }),
        multisample: default(),
        multiview_mask: None,
        cache: None,
    })
}

struct Pass<'a> {
    shader: &'static str,
    inputs: [&'a wgpu::Texture; 2],
    color: Option<(TextureFormat, wgpu::RenderPassColorAttachment<'a>)>,
    depth: Option<wgpu::RenderPassDepthStencilAttachment<'a>>,
    viewport: UVec4,
    corner: UVec2,
}

impl Pipelines {
    fn run(&mut self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, pass: Pass) {
        let (format, color) = pass.color.unzip();
        let pipeline =
            (self.made.entry((pass.shader, format))).or_insert_with_key(|key| make(device, *key));
        let views = pass.inputs.map(|it| it.create_view(&default()));
        let entry = |binding: u32| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::TextureView(&views[binding as usize]),
        };
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[0, 1].map(entry),
        });
        let mut commands = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("sward"),
            color_attachments: &[color],
            depth_stencil_attachment: pass.depth,
            ..default()
        });
        let ([x, y, width, height], corner) = (
            pass.viewport.as_vec4().to_array(),
            pass.corner.x | pass.corner.y << 16,
        );
        commands.set_viewport(x, y, width, height, 0.0, 1.0);
        commands.set_pipeline(pipeline);
        commands.set_bind_group(0, &group, &[]);
        commands.draw(0..3, corner..corner + 1);
    }

    /// A texture with the viewport's depth in its top left corner, where Sward reads it.
    pub fn crop(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        depth: &wgpu::Texture,
        viewport: UVec4,
    ) -> wgpu::Texture {
        // Sward refuses multisampling, with a message.
        if viewport.xy() == UVec2::ZERO || depth.sample_count() > 1 {
            return depth.clone();
        }
        let format = TextureFormat::R32Float;
        let cropped =
            (self.cropped.take().filter(|it| it.size() == depth.size())).unwrap_or_else(|| {
                device.create_texture(&wgpu::TextureDescriptor {
                    label: Some("sward's cropped depth"),
                    size: depth.size(),
                    mip_level_count: 1,
                    sample_count: 1,
                    dimension: wgpu::TextureDimension::D2,
                    format,
                    usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                        | wgpu::TextureUsages::TEXTURE_BINDING,
                    view_formats: &[],
                })
            });
        let (view, mut encoder) = (
            &cropped.create_view(&default()),
            device.create_command_encoder(&default()),
        );
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        };
        let pass = Pass {
            shader: "crop",
            inputs: [depth; 2],
            color: Some((format, attachment)),
            depth: None,
            viewport: UVec4::new(0, 0, viewport.z, viewport.w),
            corner: viewport.xy(),
        };
        self.run(device, &mut encoder, pass);
        queue.submit([encoder.finish()]);
        self.cropped.insert(cropped).clone()
    }
}

/// Before the main pass, so that it shades nothing that the grass hides.
pub fn depth_and_motion(
    eye: ViewQuery<(&ExtractedView, &ViewDepthTexture, &ViewPrepassTextures)>,
    views: Res<Views>,
    mut pipelines: ResMut<Pipelines>,
    mut context: RenderContext,
) {
    let (view, depth, prepass) = eye.into_inner();
    let (Some(outputs), Some(copy)) = (&views.outputs, &prepass.depth) else {
        return;
    };
    let pass = Pass {
        shader: "depth_and_motion",
        inputs: [&outputs.depth, &outputs.motion],
        color: prepass
            .motion_vectors
            .as_ref()
            .map(|it| (it.texture.texture.format(), it.get_attachment())),
        depth: Some(depth.get_attachment(wgpu::StoreOp::Store)),
        viewport: view.viewport,
        corner: view.viewport.xy(),
    };
    let device = context.render_device().clone();
    pipelines.run(device.wgpu_device(), context.command_encoder(), pass);
    (context.command_encoder()).copy_texture_to_texture(
        depth.texture.as_image_copy(),
        copy.texture.texture.as_image_copy(),
        prepass.size,
    );
}

/// After the opaque pass, since the grass shades Bevy's ground and covers it in the distance.
pub fn color(
    eye: ViewQuery<(&ExtractedView, &ViewTarget)>,
    mut views: ResMut<Views>,
    mut pipelines: ResMut<Pipelines>,
    mut context: RenderContext,
) {
    let (view, target) = eye.into_inner();
    let Some(color) = views.outputs.take().and_then(|it| it.color) else {
        return;
    };
    let pass = Pass {
        shader: "color",
        inputs: [&color; 2],
        color: Some((target.main_texture_format(), target.get_color_attachment())),
        depth: None,
        viewport: view.viewport,
        corner: view.viewport.xy(),
    };
    let device = context.render_device().clone();
    pipelines.run(device.wgpu_device(), context.command_encoder(), pass);
}
