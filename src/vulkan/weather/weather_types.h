/* Clouds, fog and what they leave on the ground, as C and GLSL both read them. */
#ifndef VULKAN_WEATHER_WEATHER_TYPES_H
#define VULKAN_WEATHER_WEATHER_TYPES_H

#include "vulkan/shot/shot_types.h"

#define CLOUD_LAYERS 3u
SAME_AS(CLOUD_LAYERS, TRL_MAX_CLOUD_LAYERS);

/* The volume of noise repeats. Red and alpha are billows, and green and blue are smooth. Each has a
 * mean of 0 and a deviation of 1, and three octaves, of which the longest has so many cells. */
#define NOISE_SIDE 96u
#define NOISE_CELLS 6u
#define NOISE_GROUP_SIDE 4u

/* One scale at which the noise is read. Its rows take a position and 1 into the volume. */
STRUCT(gpu_octave) {
    vec4 x, y, z;
    float cell; /* metres, of its longest cells */
    float padding;
    vec2 more_padding;
};

/* Lengths are metres. */
STRUCT(gpu_cloud_layer) {
    gpu_octave groups, columns; /* these say where clouds stand, */
    gpu_octave billows, wisps;  /* and these give them their shape */
    float base, depth, cover;
    float extinction; /* a metre, in full cloud */
    float softness;   /* from its surface to there */
    float billow_height, wisp_height;
    float bias; /* on the columns' noise, which makes the cover come true */
};
WHOLE_VECTORS(gpu_cloud_layer);

/* It is whole below top - softness, and gone above top + softness. */
STRUCT(gpu_fog) {
    float extinction; /* a metre; 0 if there is none */
    float top, softness;
    float patchiness; /* the share of its softness by which noise moves its top */
};

#define FOGS 2u /* the fog itself, and then falling rain or snow */

#define CLOUD_MAP_NONE 0u
#define CLOUD_MAP_OF_SYSTEMS 1u
#define CLOUD_MAP_OF_COVER 2u

/* The veils are what clouds put before the scene. Each texel has it as far as the nearest and the
 * farthest of the pixels that read it. */
#define VEIL_NEAR 0u /* their light, and the share that gets through */
#define VEIL_FAR 1u
/* Kilometres to each, and the share of the haze before each that is sunlit. */
#define VEIL_RANGES 2u
/* The radiance that clouds add to the air under them, and the sky that they leave. */
#define VEIL_SHELTER 3u
#define VEIL_LAYERS 4u

STRUCT(gpu_weather) {
    gpu_cloud_layer layers[CLOUD_LAYERS]; /* from the lowest */
    gpu_flat_map map;
    gpu_fog fogs[FOGS];
    gpu_octave fog_patches;
    uint layer_count;
    uint map_kind;
    float systems;
    uint veil_pixels; /* along a texel's side */
    float wetness, snow_cover;
    uint window_x, window_y; /* of the frame in its whole picture, in texels */
    vec2 steadying;          /* pixels, that undo the jitter of temporal antialiasing */
    vec2 padding;
};
WHOLE_VECTORS(gpu_weather);

#endif
