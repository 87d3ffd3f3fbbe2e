/* One step of a relief generator, as both C and GLSL read it. */
#ifndef SURFACE_RELIEF_OCTAVE_H
#define SURFACE_RELIEF_OCTAVE_H

#include "base/shared.h"

#define RELIEF_MAX_OCTAVES 32

/* A generator runs its octaves from long to short, and so the kinds in this order. */
#define OCTAVE_FIELDS 0u /* broad fields: continents, mountain belts, hills, moisture */
#define OCTAVE_SHAPE 1u  /* turns those fields into a height and a ruggedness */
#define OCTAVE_CRATERS 2u
#define OCTAVE_HILLS 3u   /* gradient noise, perhaps creased into valleys or ridges */
#define OCTAVE_GULLIES 4u /* furrows that run down the slope so far, and so branch */
#define OCTAVE_GRAIN 5u   /* plain roughness */
#define OCTAVE_KINDS 6

#define SHAPE_EARTH 0u
#define SHAPE_MOON 1u
#define SHAPE_ISLAND 2u

STRUCT(relief_octave) {
    vec4 x, y, z; /* the rows of the matrix from sites to the lattice */
    float size;   /* of a lattice cell, in metres */
    float calm;   /* the amplitude is calm + rough * ruggedness */
    float rough;
    float wet;   /* the amplitude of moisture */
    float style; /* fields: the amplitude of hills. Hills: +1 valleys, -1 ridges. Grain: 1 to
                    restart ruggedness */
    float log_size;
    uint seed; /* for OCTAVE_SHAPE, a SHAPE_* */
    uint kind;
};

/* Where a site lies in an octave's lattice. */
STRUCT(lattice_anchor) {
    uvec4 cell;
    vec4 fraction;
};

#endif
