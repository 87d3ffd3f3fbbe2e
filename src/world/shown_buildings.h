/* The faces of the buildings that a view's cameras need. */
#ifndef WORLD_SHOWN_BUILDINGS_H
#define WORLD_SHOWN_BUILDINGS_H

#include "props/buildings.h"
#include "terrain/selection.h"

enum { SHOWN_NEAR, SHOWN_AFAR, SHOWN_DETAILS };

/* One cell at one detail. */
typedef struct shown_faces {
    batch batches[BUILDING_MODELS];
    uint64_t revision; /* of the cell, when they were made; 0 if they are yet to be */
    uint32_t cell;
    uint32_t gathered_at; /* the place of its batches, when the view last listed them */
    bool from_afar, out_of_memory;
    float range;
} shown_faces;

typedef struct shown_cell {
    shown_faces *faces[SHOWN_DETAILS]; /* or NULL */
    camera_set cameras[SHOWN_DETAILS]; /* that draw each */
} shown_cell;

/* Starts zeroed. */
typedef struct shown_buildings {
    ARRAY(shown_cell) cells; /* by their numbers in the world */
    ARRAY(shown_faces *) wanted;
    uint64_t revision;
    bool missing;
} shown_buildings;

/* A camera that need not settle gets only the nearest of what it lacks. */
trl_status shown_buildings_update(shown_buildings *shown, prop_set *props, const selection *cameras,
                                  size_t count, trl_error *error);
void shown_buildings_free(const trl_host *host, shown_buildings *shown);

#endif
