/* Generator 2 compiles a stack of layers into steps that work on registers. This is one step, as
 * both C and GLSL read it. A register holds a value and its gradient, and each step adds to one. */
#ifndef LAYERS_STEP_H
#define LAYERS_STEP_H

#include "base/shared.h"

#define REGISTERS 48u
#define REGISTER_ONE 0u /* it always holds 1, and stands for "none" */

/* These read a lattice, whose cells are `size` wide. `more.w` is the logarithm of that. */
#define OP_NOISE 0u
#define OP_WARP 1u    /* adds metres to the gradient's place */
#define OP_GULLIES 2u /* down the slope of `from`, and of its own sum so far times `by` */
#define OP_DUNES 3u   /* `more` has the wind's east, north and whether the ground is flat */
#define OP_CRATERS 4u /* also adds their ejecta, times `by`, to `from`; crater_rules.h has more */
#define LATTICE_OPS 5u
/* These take t = (from - origin) * scale, and add amount * by * f(t). */
#define OP_ADD 5u
#define OP_RAMP 6u /* from 0 to 1 as t is, with corners that are rounded over more.x and more.y */
#define OP_TERRACES 7u
#define OP_STRATA 8u
#define POINTWISE_OPS 9u
#define OP_SLOPE 9u /* of `from`, in degrees */
#define OP_LATITUDE 10u
#define OP_DISTANCE 11u /* from `x`, rounded over `size` */
/* For these two, `seed` is an INPUT_* or an OUTPUT_*. */
#define OP_INPUT 12u
#define OP_OUTPUT 13u
#define OP_FOLDED 14u /* only in a chunk's job; see terrain/layer_job.h */

#define STEP_FIRST 1u  /* it sets `to`, which has nothing yet */
#define STEP_SLOPED 2u /* a later step needs its gradient */
#define STEP_FADES 4u  /* it is left out where measured ground has cells as small as its own */
#define STEP_STYLE_SHIFT 4u

/* Of noise. */
#define NOISE_SMOOTH 0u
#define NOISE_RIDGES 1u
#define NOISE_BILLOWS 2u
#define NOISE_BLOCKS 3u
/* Of latitude. */
#define LATITUDE_SIGNED 0u
#define LATITUDE_ABSOLUTE 1u
#define LATITUDE_POLAR 2u /* the square of its sine */

/* What the CPU samples for a program. */
#define INPUT_BASE 0u /* measured or drained ground, with its slope */
#define INPUT_RAIN 1u
#define INPUT_RIVER 2u
#define INPUT_HILLS 3u
#define INPUT_UPLAND 4u
#define INPUT_RASTER 5u /* and the three after it */
#define SAMPLED_INPUTS 9u
/* The finished ground, for the rules of its cover. */
#define INPUT_HEIGHT 9u
#define INPUT_SLOPE 10u
#define INPUT_MOISTURE 11u
#define INPUT_CREST 12u
#define INPUT_COUNT 13u

/* The ground's, above its base. */
#define OUTPUT_HEIGHT 0u
#define OUTPUT_MOISTURE 1u
#define OUTPUT_CREST 2u
/* What rivers need besides the first two. */
#define OUTPUT_HILLS 3u
#define OUTPUT_PLATEAU 4u
#define OUTPUT_SHARE 5u /* of a scatter layer, or of one layer's craters */
/* Shares of the ground. A material's step has its colour in `x`, and what it is like in `y`. */
#define MATERIAL_SLOTS 28u
#define CANOPY_SLOTS 16u
#define OUTPUT_MATERIAL 6u
#define OUTPUT_CANOPY (OUTPUT_MATERIAL + MATERIAL_SLOTS)
#define OUTPUT_COUNT_OF_LAYERS (OUTPUT_CANOPY + CANOPY_SLOTS)

STRUCT(layer_step) {
    uint op, to, from, by;
    uint warp; /* it moves the place at which a lattice is read */
    uint gate; /* where it is 0 the result will be multiplied by 0, and need not be found */
    uint seed, flags;
    float amount, origin, scale, size;
    vec4 x, y, z; /* the rows of the matrix from sites to the lattice */
    vec4 more;
};

#endif
