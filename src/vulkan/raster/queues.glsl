// The entries of the compute rasteriser's queues. Each is stored as one uvec4.
#ifndef VULKAN_RASTER_QUEUES_GLSL
#define VULKAN_RASTER_QUEUES_GLSL

#include "vulkan/shot/common.glsl"

// Some of one instance's triangles, for one team of threads.
struct run {
    uint cluster;
    uint index_and_view;
    uint first_triangle;
    uint triangles; // 0 for an impostor
};

void store_run(uint at, run r) {
    quads_out(frame.raster.runs).at[at] =
        uvec4(r.cluster, r.index_and_view, r.first_triangle, r.triangles);
}

run load_run(uint at) {
    uvec4 stored = quads(frame.raster.runs).at[at];
    return run(stored.x, stored.y, stored.z, stored.w);
}

const uint TERRAIN_BIT = 0x80000000u;
const uint IMPOSTOR_BIT = 0x80000000u;

// Lets raster_large.comp find a triangle again.
struct triangle_source {
    uint owner; // a cluster, or a chunk with TERRAIN_BIT
    uint index_and_view;
    uint triangle; // with IMPOSTOR_BIT, it is the one that stands for an impostor
};

// One tile of a large triangle.
struct large_entry {
    triangle_source source;
    ivec2 tile;
};

// A phase's two queues share the buffer, entry by entry.
uint large_index(uint at, bool clipped) {
    return LARGE_QUEUES * at + uint(clipped);
}

void store_large(uint at, bool clipped, large_entry e) {
    uint tile = uint(e.tile.x | e.tile.y << 16);
    quads_out(frame.raster.large).at[large_index(at, clipped)] =
        uvec4(e.source.owner, e.source.index_and_view, e.source.triangle, tile);
}

large_entry load_large(uint at, bool clipped) {
    uvec4 stored = quads(frame.raster.large).at[large_index(at, clipped)];
    return large_entry(triangle_source(stored.x, stored.y, stored.z),
                       ivec2(stored.w & 0xffffu, stored.w >> 16u));
}

#endif
