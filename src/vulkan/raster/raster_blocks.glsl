// Under a curved lens, a shape may be a thin arc across a tile. So a workgroup first finds the
// blocks of the tile whose rays may meet it, and then draws only those.
//
// The includer defines THREADS, and later the two functions that are declared here.
#ifndef VULKAN_RASTER_RASTER_BLOCKS_GLSL
#define VULKAN_RASTER_RASTER_BLOCKS_GLSL

#include "vulkan/shot/lens.glsl"

const int BLOCK_SIDE = 8; // pixels
const int BLOCKS_A_SIDE = LENS_TILE / BLOCK_SIDE;
const int BLOCKS = BLOCKS_A_SIDE * BLOCKS_A_SIDE;

// `cone` is as lens_cone() gives a tile's.
bool shape_may_touch(vec4 cone);
void draw_shape_at(ivec2 pixel);

shared uint touched_count;
shared ivec2 touched_blocks[BLOCKS]; // their first pixels

// Around the rays of its corners, with room for the bend of its sides.
vec4 block_cone(ivec2 first) {
    const float WIDEST_BLOCK = 0.25; // radians
    const vec4 EVERY_RAY = vec4(0.0, 0.0, 1.0, 2.0);
    bool is_known = VIEW(CAMERA_VIEW).pixel_size * float(BLOCK_SIDE) < WIDEST_BLOCK;
    mat4x3 corners;
    [[unroll]] for (int k = 0; k < 4; k++) {
        ivec2 pixel = first + ivec2(k & 1, k >> 1) * (BLOCK_SIDE - 1);
        vec3 ray = lens_ray(min(pixel, image_size() - 1));
        is_known = is_known && ray != vec3(0.0);
        corners[k] = normalize(ray);
    }
    vec3 axis = normalize(corners * vec4(1.0));
    float chord = max(max(distance(axis, corners[0]), distance(axis, corners[1])),
                      max(distance(axis, corners[2]), distance(axis, corners[3])));
    return is_known ? vec4(axis, chord * (1.1 + 2.0 * chord)) : EVERY_RAY;
}

// Every thread of the workgroup must call this. `tile` is its first pixel.
void draw_shape_in_blocks(ivec2 tile) {
    int lane = int(gl_LocalInvocationIndex);
    if (lane == 0)
        touched_count = 0u;
    barrier();
    for (int k = lane; k < BLOCKS; k += THREADS) {
        ivec2 first = tile + ivec2(k % BLOCKS_A_SIDE, k / BLOCKS_A_SIDE) * BLOCK_SIDE;
        if (all(lessThan(first, image_size())) && shape_may_touch(block_cone(first)))
            touched_blocks[atomicAdd(touched_count, 1u)] = first;
    }
    barrier();
    const int PIXELS = BLOCK_SIDE * BLOCK_SIDE;
    for (int k = lane; k < int(touched_count) * PIXELS; k += THREADS) {
        ivec2 pixel = touched_blocks[k / PIXELS] + ivec2(k, k / BLOCK_SIDE) % BLOCK_SIDE;
        if (all(lessThan(pixel, image_size())))
            draw_shape_at(pixel);
    }
    barrier();
}

#endif
