#include "props/cubes.h"

void layer_empty(const trl_host *host, layer *l) {
    cell_set_free(host, &l->list);
    listed_places_free(host, &l->places);
    cell_set_free(host, &l->movers.earlier);
    ARRAY_FREE(host, &l->movers.places);
    ARRAY_FREE(host, &l->movers.earlier_places);
    l->instance_count = 0;
}

void layer_let_go(const trl_host *host, layer *l) {
    if (!l || --l->holders)
        return;
    layer_empty(host, l);
    scatter_free(host, &l->scatter);
    host_free(host, l);
}
