/* Listing the craters that generator 2's layers make. */
#ifndef SURFACE_CRATERS_H
#define SURFACE_CRATERS_H

#include "surface/layered.h"

typedef struct crater_search {
    vector centre;
    double within; /* metres along the ground */
    double larger;
    bool (*visit)(void *user, const trl_crater *crater);
    void *user;
} crater_search;

/* Keeps what a listing needs of the graph, which later rules add to. */
trl_status craters_prepare(layered_ground *l, trl_error *error);

trl_status craters_list(surface *ground, const crater_search *search, trl_error *error);

#endif
