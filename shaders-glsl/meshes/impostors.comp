#version 460
// Draws impostors into the picture.

#include "meshes/picture_target.glsl"
#include "meshes/impostor_raster.glsl"
