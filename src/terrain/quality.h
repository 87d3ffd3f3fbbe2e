/* What each trl_quality gives up for speed. */
#ifndef TERRAIN_QUALITY_H
#define TERRAIN_QUALITY_H

#include <terrella/view.h>

#define LEAST_PIXEL_ERROR 0.05
#define MOST_PIXEL_ERROR 1000.0

typedef struct quality_settings {
    double pixel_error;     /* unless the frame has its own */
    double shadow_map_side; /* as a share of the usual one */
    uint32_t cloud_pixels;  /* along the side of a texel of clouds and fog, in a large picture */
    bool bounce;            /* if the world has it */
    /* A frame that need not settle is drawn at half its width and height, and enlarged. */
    bool streams_at_half_size;
} quality_settings;

static inline quality_settings frame_quality(const trl_frame *frame) {
    switch (frame->quality) {
    case TRL_QUALITY_EXACT:
        return (quality_settings){.pixel_error = 1, .shadow_map_side = 1, .cloud_pixels = 1};
    case TRL_QUALITY_FASTER:
        return (quality_settings){.pixel_error = 2, .shadow_map_side = 0.75, .cloud_pixels = 4};
    case TRL_QUALITY_FASTEST:
        return (quality_settings){.pixel_error = 4,
                                  .shadow_map_side = 0.5,
                                  .cloud_pixels = 4,
                                  .streams_at_half_size = true};
    default:
        return (quality_settings){
            .pixel_error = 1, .shadow_map_side = 1, .cloud_pixels = 2, .bounce = true};
    }
}

static inline double frame_pixel_error(const trl_frame *frame) {
    return frame->pixel_error != 0 ? frame->pixel_error : frame_quality(frame).pixel_error;
}

#endif
