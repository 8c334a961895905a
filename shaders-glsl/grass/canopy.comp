#version 460
// Maps the canopy near the eye, clump by clump and with its trails, for sunlight to march through.

#include "grass/canopy.glsl"
#include "interaction/trampled.glsl"

layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(binding = BIND_CANOPY, rg16f) writeonly uniform image2D canopy_field;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    vec2 point = field_point(texel);
    Canopy canopy = canopy_at(point, map_lod(point), 0.5 / float(FIELD_TEXELS_PER_M), 1.0, 0.0);
    uint kind = canopy.dominant;
    if (grass_frame.kind == KIND_BLADE) {
        vec2 clump_point = pattern_point(point, CLUMP_PERIOD_M);
        Clump clump = in_patches(clump_at(kind, clump_point), clump_point, 0.0);
        float relative = clump_top_m(kind, clump) / species[kind].mean_top_m;
        canopy.top_m *= relative;
        // Pulling blades in leaves the rim of a clump thin.
        const float RIM_THINNING = 2.0;  // more moves more leaf from the rim to the centre
        canopy.leaf_area *= relative * (1.0 + RIM_THINNING * species[kind].clump_pull * (MEAN_CLUMP_RIM - clump.rim));
    }
    if (HAS_PLANTS && species[kind].is_plant != 0u) {
        // A plant's top leans by less than its push, since its foot is stiff.
        const float TOP_LEAN = 0.7;
        canopy.top_m *= cos(TOP_LEAN * min(length(site_lean(kind, canopy.plants.site, point, 0.0)), TRAMPLED_LEAN));
    }
    // Pressed blades lie in a mat, of which only the top is seen, open to the sky.
    const float MAT_HEIGHT_SHARE = 0.1, MAT_LEAF_SHARE = 0.15;
    float standing = standing_share(point);
    canopy.top_m *= mix(MAT_HEIGHT_SHARE, 1.0, standing);
    canopy.leaf_area *= mix(MAT_LEAF_SHARE, 1.0, standing);
    imageStore(canopy_field, texel, vec4(canopy.top_m, canopy.leaf_area, 0.0, 0.0));
}
