/* The arrays of a trl_picture, for code that treats them all alike. */
#ifndef BASE_PICTURE_OUTPUTS_H
#define BASE_PICTURE_OUTPUTS_H

#include <terrella/vulkan.h>

#include <string.h>

typedef struct picture_output {
    uint32_t flag; /* the TRL_OUTPUT_* that asks for it */
    size_t field;  /* the offset of its pointer in trl_picture */
    size_t pixel_bytes;
} picture_output;

#define PICTURE_OUTPUT_COUNT 9

static inline picture_output picture_output_at(size_t index) {
    static const picture_output outputs[PICTURE_OUTPUT_COUNT] = {
        {TRL_OUTPUT_COLOUR, offsetof(trl_picture, colour), 4},
        {TRL_OUTPUT_DEPTH, offsetof(trl_picture, depth), sizeof(float)},
        {TRL_OUTPUT_IDS, offsetof(trl_picture, ids), 3 * sizeof(uint32_t)},
        {TRL_OUTPUT_RADIANCE, offsetof(trl_picture, radiance), 3 * sizeof(float)},
        {TRL_OUTPUT_MOTION, offsetof(trl_picture, motion), 2 * sizeof(float)},
        {TRL_OUTPUT_SUNLIT, offsetof(trl_picture, sunlit), sizeof(float)},
        {TRL_OUTPUT_NORMALS, offsetof(trl_picture, normals), 3 * sizeof(float)},
        {TRL_OUTPUT_CLASSES, offsetof(trl_picture, classes), sizeof(uint32_t)},
        {TRL_OUTPUT_CLOUD_OPACITY, offsetof(trl_picture, cloud_opacity), sizeof(float)},
    };
    return outputs[index];
}

/* `flag` is one TRL_OUTPUT_*. They are listed in the order of their bits. */
static inline picture_output picture_output_of(uint32_t flag) {
    return picture_output_at((size_t)__builtin_ctz(flag));
}

/* NULL if the picture lacks it. */
static inline const uint8_t *picture_pixels(const trl_picture *picture, picture_output output) {
    const uint8_t *pixels;
    memcpy(&pixels, (const char *)picture + output.field, sizeof pixels);
    return pixels;
}

static inline void picture_set_pixels(trl_picture *picture, picture_output output,
                                      const uint8_t *pixels) {
    memcpy((char *)picture + output.field, &pixels, sizeof pixels);
}

#endif
