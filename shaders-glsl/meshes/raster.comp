#version 460
// Draws meshes into the picture.

#include "meshes/picture_target.glsl"
#include "meshes/raster.glsl"
