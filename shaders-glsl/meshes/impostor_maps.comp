#version 460
// Draws impostors into the shadow maps.

#include "meshes/maps_target.glsl"
#include "meshes/impostor_raster.glsl"
