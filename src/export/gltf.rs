//! Builds a glTF 2.0 file of meshes, with their materials and their copies.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use glam::{Quat, Vec2, Vec3};
use gltf::binary::{Glb, Header};
use image::{ImageFormat, RgbaImage};
use serde_json::{Map, Value, json};

use crate::file::{WriteError, write_with};
use crate::model::{MeshMaterial, Wrap};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// Triangles of one material.
#[derive(Default)]
pub struct Primitive {
    pub material: usize,
    pub positions: Vec<Vec3>,
    /// Of unit length.
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear, from 0 to 1.
    pub colors: Vec<Vec3>,
    pub indices: Vec<u32>,
}

#[derive(Default)]
pub struct Gltf {
    /// The top-level lists. None may be empty, so each is made with its first entry.
    lists: Map<String, Value>,
    bytes: Vec<u8>,
}

impl Gltf {
    /// Returns its index.
    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self
            .lists
            .entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .expect("it was made a list");
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        target
            .into_iter()
            .for_each(|target| view["target"] = json!(target));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn describe<T: Pod>(&mut self, items: &[T], target: Option<u32>) -> Value {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][size_of::<T>() / 4 - 1];
        let component = if target == Some(INDICES) {
            UNSIGNED_INT
        } else {
            FLOAT
        };
        json!({ "bufferView": self.view(bytemuck::cast_slice(items), target), "componentType": component, "count": items.len(), "type": kind })
    }

    fn accessor<T: Pod>(&mut self, items: &[T], target: Option<u32>) -> usize {
        let accessor = self.describe(items, target);
        self.push("accessors", accessor)
    }

    fn texture(&mut self, image: &RgbaImage, wrap: [Wrap; 2]) -> Value {
        let mut png = io::Cursor::new(Vec::new());
        image
            .write_to(&mut png, ImageFormat::Png)
            .expect("memory takes any image");
        let view = self.view(png.get_ref(), None);
        let [s, t] = wrap.map(|it| match it {
            Wrap::Repeat => 10497,
            Wrap::Clamp => 33071,
            Wrap::Mirror => 33648,
        });
        let source = self.push(
            "images",
            json!({ "bufferView": view, "mimeType": "image/png" }),
        );
        let sampler = self.push("samplers", json!({ "wrapS": s, "wrapT": t }));
        json!({ "index": self.push("textures", json!({ "source": source, "sampler": sampler })) })
    }

    /// Returns its index. Normal maps are left out, since the meshes have no tangents.
    pub fn material(&mut self, name: &str, looks: &MeshMaterial) -> usize {
        let color = looks
            .color
            .clamp(Vec3::ZERO, Vec3::ONE)
            .extend(1.0)
            .to_array();
        let surface = json!({ "baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": (1.0 - looks.gloss).clamp(0.0, 1.0) });
        let mut material = json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": looks.two_sided });
        if let Some(image) = &looks.color_map {
            material["pbrMetallicRoughness"]["baseColorTexture"] =
                self.texture(image, looks.color_wrap);
        }
        if let Some(cutoff) = looks.cutoff {
            (material["alphaMode"], material["alphaCutoff"]) = (json!("MASK"), json!(cutoff));
        }
        self.push("materials", material)
    }

    fn primitive(&mut self, primitive: &Primitive) -> Value {
        let Primitive {
            material,
            positions,
            normals,
            uvs,
            colors,
            indices,
        } = primitive;
        let mut bounded = self.describe(positions, Some(VERTICES));
        for (name, pick) in [("min", Vec3::min as fn(_, _) -> _), ("max", Vec3::max)] {
            bounded[name] = json!(
                positions
                    .iter()
                    .copied()
                    .reduce(pick)
                    .unwrap_or_default()
                    .to_array()
            );
        }
        let attributes = json!({
            "POSITION": self.push("accessors", bounded),
            "NORMAL": self.accessor(normals, Some(VERTICES)),
            "TEXCOORD_0": self.accessor(uvs, Some(VERTICES)),
            "COLOR_0": self.accessor(colors, Some(VERTICES)),
        });
        json!({ "attributes": attributes, "indices": self.accessor(indices, Some(INDICES)), "material": material })
    }

    /// Adds a mesh: where it lies, or once for each of `copies`, which are a place, a rotation and a scale.
    pub fn mesh(
        &mut self,
        name: &str,
        primitives: impl IntoIterator<Item = Primitive>,
        copies: &[(Vec3, Quat, f32)],
    ) {
        let primitives = Vec::from_iter(
            primitives
                .into_iter()
                .filter(|it| !it.indices.is_empty())
                .map(|it| self.primitive(&it)),
        );
        if primitives.is_empty() {
            return;
        }
        let mut node = json!({ "name": name, "mesh": self.push("meshes", json!({ "name": name, "primitives": primitives })) });
        if !copies.is_empty() {
            node["extensions"][INSTANCING]["attributes"] = json!({
                "TRANSLATION": self.accessor(&Vec::from_iter(copies.iter().map(|it| it.0)), None),
                "ROTATION": self.accessor(&Vec::from_iter(copies.iter().map(|it| it.1.normalize())), None),
                "SCALE": self.accessor(&Vec::from_iter(copies.iter().map(|it| Vec3::splat(it.2))), None),
            });
            self.lists
                .insert("extensionsUsed".into(), json!([INSTANCING]));
        }
        self.push("nodes", node);
    }

    /// As a `.glb`, or else as a `.gltf` that holds its own buffer.
    pub fn save(mut self, path: &Path) -> Result<(), WriteError> {
        let is_binary = super::extension_of(path) == "glb";
        let nodes = self
            .lists
            .get("nodes")
            .and_then(Value::as_array)
            .map_or(0, Vec::len);
        self.push(
            "scenes",
            if nodes > 0 {
                json!({ "nodes": Vec::from_iter(0..nodes) })
            } else {
                json!({})
            },
        );
        if !self.bytes.is_empty() {
            let mut buffer = json!({ "byteLength": self.bytes.len() });
            if !is_binary {
                buffer["uri"] = format!(
                    "data:application/octet-stream;base64,{}",
                    BASE64_STANDARD.encode(&self.bytes)
                )
                .into();
            }
            self.push("buffers", buffer);
        }
        let mut root = Value::from(self.lists);
        (root["asset"], root["scene"]) =
            (json!({ "version": "2.0", "generator": "Sward" }), json!(0));
        let json = Cow::from(root.to_string().into_bytes());
        write_with(path, |file| {
            if !is_binary {
                return file.write_all(&json);
            }
            let header = Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            };
            let bin = (!self.bytes.is_empty()).then(|| Cow::from(&self.bytes));
            Glb { header, json, bin }
                .to_writer(file)
                .map_err(io::Error::other)
        })
    }
}
