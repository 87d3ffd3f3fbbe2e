/* What the realize shader gets beside a chunk's descriptor. */
#ifndef TERRAIN_CHUNK_JOB_H
#define TERRAIN_CHUNK_JOB_H

#include "surface/relief_octave.h"

#define CHUNK_RES 16u
#define CHUNK_GRID_VERTICES 153u
#define CHUNK_VERTICES 204u
#define CHUNK_GRID_TRIANGLES 256u
#define CHUNK_TRIANGLES 352u

/* A chunk is sampled on a lattice of 16, 32 or 64 steps a side, with one more ring around it for
 * the normals. Sample (i, j), each from -1, is grid vertex (i + 1, j + 1) at res + 3. */
#define CHUNK_TILE_RES 64u
#define CHUNK_TILE_TEXELS 2145u
#define CHUNK_MAX_SAMPLES 2346u

/* Octaves far longer than the chunk are run on the CPU, in double, at its corners and the middles
 * of its edges, and the shader interpolates that state quadratically. It is followed by a
 * lattice_anchor for each octave that the shader runs, at corner 0. */
#define FOLD_POINTS 6u
STRUCT(relief_job) {
    uint first, last;
    float datum; /* the heights in `fold` are above this */
    uint spare;
    vec4 fold[FOLD_POINTS * 2u];
};

/* A sample's height above the anchor is heights[k] + weights[k] . (land, detail), where each relief
 * is taken above its datum. Offsets count words from the start of this struct; 0 is absent. */
STRUCT(chunk_job) {
    vec4 site;          /* of corner 0; w is the anchor's height */
    vec4 common_values; /* the height, the two weights and the cutoff, for a chunk with no such
                           planes */
    uint samples;       /* steps a side */
    uint land, detail;  /* relief_job; or in generator 2, as the rules are */
    uint heights;       /* a float a sample */
    uint weights;       /* three floats: land, detail, and the detail's cutoff */
    uint colours;       /* sRGB and cover, a byte each */
    uint marks;         /* MARK_* */
    uint masks;         /* a byte for each scatter mask */
    uint cover;         /* sRGB, and a byte of LAND_* */
    uint paint;         /* not by samples, but as surface/paint.h says */
    uint rules;         /* generator 2's, as terrain/layer_job.h says */
    uint shores;        /* a byte a texel, and not a sample; see SHORE_BAND */
};

/* In a job's sampled form the relief has been run already. `heights` is then the whole height, and
 * `weights` has a word a sample: its moisture and its crest, as 16-bit signed shares of this. */
#define TRAIT_RANGE 8.0

/* The last byte of a sample's cover has two shares of 3 bits each, and two flags. */
#define LAND_SHARE_MASK 7u
#define LAND_GRASS_SHIFT 24u
#define LAND_ROCK_SHIFT 27u
#define LAND_PLAIN (1u << 30) /* the colour is all that there is to it */
#define LAND_KNOWN (1u << 31)

/* How far a texel is from generator 2's water. 0 is this many texels outside it, and 255 as many
 * inside. */
#define SHORE_BAND 1.6
#define SHORE_WORDS ((CHUNK_TILE_TEXELS + 3u) / 4u)

#define MARK_HOLE 1u
#define MARK_CLEARED 2u

#endif
