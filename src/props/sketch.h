/* A small orthographic rasteriser, for measuring coverage and baking impostors. */
#ifndef PROPS_SKETCH_H
#define PROPS_SKETCH_H

#include "props/mesh.h"

typedef struct sketch_pixel {
    float b, c; /* the weights of the triangle's second and third corners */
    uint32_t part;
    const uint32_t *corners;
} sketch_pixel;

typedef struct sketch {
    float *nearness; /* toward the viewer, in radii; -infinity where nothing was drawn */
    sketch_pixel
        *pixels;   /* what was drawn there; or NULL, and all that is drawn is infinitely near */
    uint32_t side; /* at least 4 */
    vector centre;
    double radius;
    basis axes; /* right, down, and toward the viewer */
} sketch;

/* Clears it, and views the sphere from the unit direction `from`, which must not be vertical. */
void sketch_begin(sketch *s, vector from);

/* A cut-out's image is square, and its side a power of two, as the pool's are. */
void sketch_draw(sketch *s, const trl_vertex *vertices, const uint32_t *indices, size_t count,
                 const cutout *cut, uint32_t part);
size_t sketch_covered(const sketch *s);

#endif
