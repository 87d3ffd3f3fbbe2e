/* A scene's "movers": layers whose instances follow paths. */
#ifndef IO_SCENES_MOVERS_H
#define IO_SCENES_MOVERS_H

#include "io/scenes/models.h"

/* Adds an entry's layer. Its movers appear when the scene's time is set. */
trl_status scene_add_movers(const model_loader *loader, json_t *entry, trl_error *error);

void scene_free_movers(trl_scene *scene);

#endif
