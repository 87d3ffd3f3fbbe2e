/* Lamps along a map's streets and runways. */
#ifndef IO_SCENES_STREET_LAMPS_H
#define IO_SCENES_STREET_LAMPS_H

#include "base/map.h"
#include "io/scenes/scene.h"

typedef struct lamp_post {
    double at[2];
    bool is_of_runway;
} lamp_post;

/* Zeroed, it has seen nothing. */
typedef struct street_lamps {
    ARRAY(lamp_post) posts;
    map built; /* the blocks that have a building */
} street_lamps;

/* Looks at the roads and buildings of a batch, once its items are set. */
trl_status street_lamps_note(street_lamps *lamps, const trl_scene *scene, size_t count,
                             const trl_map_feature *features, trl_error *error);

/* Streets are lit near buildings, or everywhere on a map that has none. */
trl_status street_lamps_add(street_lamps *lamps, trl_scene *scene, trl_error *error);

void street_lamps_free(street_lamps *lamps, const trl_host *host);

#endif
