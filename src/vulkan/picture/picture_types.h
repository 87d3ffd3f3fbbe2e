/* The outputs, the exposure and the history, as C and GLSL both read them. */
#ifndef VULKAN_PICTURE_PICTURE_TYPES_H
#define VULKAN_PICTURE_PICTURE_TYPES_H

#include "vulkan/gpu/shared.h"

#define OUTPUT_DEPTH 2u
#define SHOW_LODS 1u
#define SHOW_WIREFRAME 2u
SAME_AS(OUTPUT_DEPTH, TRL_OUTPUT_DEPTH);
SAME_AS(SHOW_LODS, TRL_SHOW_LODS);
SAME_AS(SHOW_WIREFRAME, TRL_SHOW_WIREFRAME);

STRUCT(gpu_picture) {
    vec4 previous_x, previous_y,
        previous_w; /* rows of the previous camera's view, from this origin */
    ADDRESS colour, depth, ids, radiance, half_radiance, motion;
    ADDRESS sunlit, normals, half_normals, classes;
    ADDRESS history, next_history;
    /* For a host, depth is written as depth_offset + depth_scale / metres. */
    float depth_offset, depth_scale;
    uint depth_for_host;
    float exposure;
    uint outputs; /* TRL_OUTPUT_* */
    uint show;    /* TRL_SHOW_* */
    uint history_valid;
    float night_share;       /* of its tone curve */
    uint window_x, window_y; /* where the frame lies in the whole picture */
    ADDRESS clouds;
    uint is_temporal;
    uint keeps_retouch; /* if so, this holds its mean over the samples so far, as three halves: */
    ADDRESS retouch;
    float adapting_share; /* how far it brightens under trees */
    float padding;
    vec2 more_padding;
};
WHOLE_VECTORS(gpu_picture);

/* Together they are LAMP_THREADS. */
#define SHADE_GROUP_WIDTH 16u
#define SHADE_GROUP_HEIGHT 8u

/* A bus carries long rows of pixels best. */
#define TEMPORAL_GROUP_WIDTH 32u
#define TEMPORAL_GROUP_HEIGHT 4u

STRUCT(temporal_push) {
    ADDRESS result; /* where the blended colours go */
};

/* What an output holds, for enlarging it. */
#define HOLDS_LABELS 0u /* or anything else that must not be mixed */
#define HOLDS_LIGHT 1u
#define HOLDS_PIXELS 2u /* lengths in the picture */

STRUCT(enlarge_push) {
    ADDRESS from, to;
    uint width, height; /* of the result */
    uint words;         /* for each pixel */
    uint holds;
};

#endif
