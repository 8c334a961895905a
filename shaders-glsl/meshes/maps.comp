#version 460
// Draws meshes into the shadow maps.

#include "meshes/maps_target.glsl"
#include "meshes/raster.glsl"
