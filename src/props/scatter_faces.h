/* The faces that scatter cells are numbered on. A globe's are its own. Flat ground is tiled with
 * copies of the world's hexagon, which comes first; the others follow from the nearest outward.
 * Ids hold these numbers, so they belong to generator 1. */
#ifndef PROPS_SCATTER_FACES_H
#define PROPS_SCATTER_FACES_H

#include "terrain/faces.h"

uint32_t scatter_face_count(const face_set *own);
trl_face_frame scatter_face(const face_set *own, uint32_t face);

/* No face from this number on touches the disc. */
uint32_t scatter_faces_end(const face_set *own, disc area);

#endif
