//! The least wgpu engine that can draw a crate and its shadow. It knows nothing of the grass.

use sward::glam::{DMat4, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Result;

pub const EYE: Vec3 = Vec3::new(0.0, 2.6, 5.0);
pub const FOV_DEG: f32 = 50.0;
pub const NEAR_M: f32 = 0.2;
pub const FAR_M: f32 = 4000.0;
pub const TO_SUN: Vec3 = Vec3::new(-0.8, 0.48, 0.36);
/// Irradiances, pre-exposed as the colour is.
pub const SUN: Vec3 = Vec3::new(6.5, 5.7, 4.6);
pub const SKY: Vec3 = Vec3::new(0.7, 1.0, 1.5);

pub fn look() -> Quat {
    Quat::from_rotation_x(-20f32.to_radians())
}

/// Draws the crate from one point of view.
struct Pass {
    pipeline: wgpu::RenderPipeline,
    constants: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

impl Pass {
    fn new(device: &wgpu::Device, color: Option<TextureFormat>) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
        let targets = &[color.map(Into::into)];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: color.map(|_| wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let constants = buffer(device, size_of::<[Vec4; 7]>(), BufferUsages::UNIFORM);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: constants.as_entire_binding(),
            }],
        });
        Self {
            pipeline,
            constants,
            bindings,
        }
    }

    fn draw(
        &self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        clip: Mat4,
        depth: &wgpu::Texture,
        color: Option<&wgpu::Texture>,
    ) {
        let light = [TO_SUN, SUN, SKY].map(|it| it.extend(0.0));
        let constants = [&[0, 1, 2, 3].map(|it| clip.col(it))[..], &light].concat();
        queue.write_buffer(&self.constants, 0, bytemuck::cast_slice(&constants));
        let color = color.map(|it| it.create_view(&Default::default()));
        let attachment = |view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                // Sward reads the colour only where there is depth, so it is not cleared.
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Load,
                    store: wgpu::StoreOp::Store,
                },
            })
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(color.iter().map(attachment)),
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..36, 0..1);
    }
}

fn buffer(device: &wgpu::Device, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: bytes as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

pub fn target(device: &wgpu::Device, size: UVec2, format: TextureFormat) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        texture_binding_view_dimension: None,
        view_formats: &[],
    })
}

pub struct Host {
    pub color: wgpu::Texture,
    pub depth: wgpu::Texture,
    pub shadow_map: wgpu::Texture,
    /// One cascade.
    pub sun_from_world: [DMat4; 1],
    /// Right and down.
    pub jitter_px: Vec2,
    passes: [Pass; 2],
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Host {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, size: UVec2) -> Self {
        let sun = Mat4::orthographic_rh(-8.0, 8.0, -8.0, 8.0, 0.0, 60.0)
            * Mat4::look_at_rh(30.0 * TO_SUN, Vec3::ZERO, Vec3::Y);
        Self {
            color: target(&device, size, TextureFormat::Rgba16Float),
            depth: target(&device, size, TextureFormat::Depth32Float),
            shadow_map: target(&device, UVec2::splat(512), TextureFormat::Depth32Float),
            sun_from_world: [sun.as_dmat4()],
            jitter_px: Vec2::ZERO,
            passes: [None, Some(TextureFormat::Rgba16Float)].map(|it| Pass::new(&device, it)),
            device,
            queue,
        }
    }

    /// Submits the shadow map, the depth and the colour.
    pub fn draw(&self) {
        let size = UVec2::new(self.color.width(), self.color.height()).as_vec2();
        let clip =
            Mat4::from_translation((Vec2::new(-2.0, 2.0) * self.jitter_px / size).extend(0.0))
                * Mat4::perspective_rh(FOV_DEG.to_radians(), size.x / size.y, NEAR_M, FAR_M)
                * Mat4::from_rotation_translation(look(), EYE).inverse();
        let (queue, mut encoder) = (
            &self.queue,
            self.device.create_command_encoder(&Default::default()),
        );
        self.passes[0].draw(
            queue,
            &mut encoder,
            self.sun_from_world[0].as_mat4(),
            &self.shadow_map,
            None,
        );
        self.passes[1].draw(queue, &mut encoder, clip, &self.depth, Some(&self.color));
        queue.submit([encoder.finish()]);
    }

    pub fn wait(&self) -> Result<()> {
        Ok(self
            .device
            .poll(wgpu::PollType::wait_indefinitely())
            .map(drop)?)
    }

    /// The bytes of a texture that has four to a texel.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<Vec<u8>> {
        let row = 4 * texture.width() as usize;
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let buffer = &buffer(
            &self.device,
            pitch * texture.height() as usize,
            BufferUsages::MAP_READ,
        );
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(pitch as u32),
            ..Default::default()
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |_| ());
        self.queue.submit([encoder.finish()]);
        self.wait()?;
        Ok(buffer
            .get_mapped_range(..)?
            .chunks(pitch)
            .flat_map(|it| &it[..row])
            .copied()
            .collect())
    }
}
