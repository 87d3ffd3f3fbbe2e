/* Placing a layer's props from a table. */
#ifndef IO_SCENES_INSTANCES_H
#define IO_SCENES_INSTANCES_H

#include "io/scenes/scene.h"

/* A row with no alt stands on the solid ground, or `above` it. The first row becomes the scene's
 * subject, if it has none. */
trl_status scene_add_instances(trl_scene *scene, trl_layer layer, const char *path,
                               trl_error *error);

/* Makes a prop at this place what a default camera shows, unless the scene has such a thing. */
void scene_show_prop(trl_scene *scene, const double at[2]);

#endif
