// What is known of the ground at a texel of a tile, from which its colour follows.
#ifndef VULKAN_GROUND_GROUND_FACTS_GLSL
#define VULKAN_GROUND_GROUND_FACTS_GLSL

#include "vulkan/shot/common.glsl"

#include "layers/climate.h"

struct ground_facts {
    vec3 site, up;
    float height;
    float slope;     // rise over run
    float moisture;  // 0 is desert and 1 is rainforest
    float crest;     // -1 in a gully, +1 on a ridge
    float texel;     // metres
    vec4 masks;      // of the scatter layers
    bool cleared;    // an edit has removed the scatter
    float above_sea; // vast on dry land
    uint land;       // its cover, as chunk_job.h says
};

bool is_land_known(ground_facts g) {
    return HAS(FEATURE_LAND) && (g.land & LAND_KNOWN) != 0u;
}

// From 0 to 1, with cells of size 1.
float site_noise(vec3 p, uint seed) {
    vec3 cell = floor(p);
    uvec3 index = uvec3(ivec3(cell));
    return clump_noise(index.x, index.y, index.z, p.x - cell.x, p.y - cell.y, p.z - cell.z, seed);
}

#endif
