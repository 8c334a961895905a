"""Turns the plants that `sward export` wrote into a Mitsuba mesh."""

import re
from pathlib import Path

import mitsuba as mi
import numpy as np

from shot import Array

Texture = float | dict[str, str]

# The cuticle's index of refraction, which gives F0 = 0.04.
COAT_ETA: float = 1.5
# The share of light from all sides that a coat of a grass's gloss reflects, and so keeps from the leaf below it.
COAT_ALBEDO: float = 0.07
# As in Sward's own highlight.
LEAST_ALPHA: float = 0.02
# Mitsuba blends lobes and cannot add them, so each is divided by its share. The shares steer only the sampling.
COAT_SHARE: float = 0.2
DIFFUSE_SHARE: float = (1 - COAT_SHARE) / 2


def leaf_bsdf(reflectance: Texture, transmittance: Texture, alpha: Texture) -> "mi.BSDF":
    """Lambertian reflection and transmission under a GGX coat. Both colours come divided by `DIFFUSE_SHARE`."""
    reflection = {"type": "twosided", "bsdf": {"type": "diffuse", "reflectance": reflectance}}
    # With these settings the principled BSDF has no lobe but diffuse transmission.
    transmission = {"type": "principledthin", "base_color": transmittance, "diff_trans": 2.0, "spec_trans": 0.0}
    # A conductor that absorbs nothing has a dielectric's Fresnel term.
    coat = {"type": "roughconductor", "distribution": "ggx", "alpha": alpha, "eta": COAT_ETA, "k": 0.0, "specular_reflectance": 1 / COAT_SHARE}
    diffuse = {"type": "blendbsdf", "weight": 0.5, "reflection": reflection, "transmission": transmission}
    return mi.load_dict({"type": "blendbsdf", "weight": COAT_SHARE, "diffuse": diffuse, "coat": {"type": "twosided", "bsdf": coat}})


def read_mesh(path: Path) -> "mi.Mesh":
    with path.open("rb") as file:
        header = file.read(1024).partition(b"end_header\n")
    text, start = header[0].decode(), len(header[0] + header[1])
    vertex_count, face_count = (int(count) for count in re.findall(r"element \w+ (\d+)", text))
    names = re.findall(r"property float (\w+)", text)
    vertices = np.memmap(path, "<f4", "r", start, (vertex_count, len(names)))
    faces = np.memmap(path, [("count", "u1"), ("corners", "<u4", 3)], "r", start + vertices.nbytes, (face_count,))
    corners = np.array(faces["corners"])

    def columns(first: str, count: int) -> Array:
        return np.array(vertices[:, names.index(first) :][:, :count])

    # Mitsuba interpolates the attributes of vertices wrongly in an instance, so each face gets its mean.
    def on_faces(values: Array) -> Array:
        return np.asarray(sum(values.take(corners[:, corner], axis=0) for corner in range(3)) / 3)

    reflectance, transmittance = columns("reflectance_r", 3), columns("transmittance_r", 3)
    # White petals may claim to scatter more light than falls on them.
    gain = (1 - COAT_ALBEDO) / DIFFUSE_SHARE / np.maximum(reflectance + transmittance, 1)
    alpha = np.maximum((1 - columns("gloss", 1)) ** 2, LEAST_ALPHA)
    attributes = {"face_reflectance": reflectance * gain, "face_transmittance": transmittance * gain, "face_alpha": alpha}

    properties = mi.Properties()
    properties["bsdf"] = leaf_bsdf(*({"type": "mesh_attribute", "name": name} for name in attributes))
    properties["face_normals"] = True
    mesh = mi.Mesh("plants", vertex_count, face_count, props=properties)
    for name, values in attributes.items():
        mesh.add_attribute(name, values.shape[1], on_faces(values).ravel())
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"], buffers["faces"] = columns("x", 3).ravel(), corners.ravel()
    buffers.update()
    return mesh
