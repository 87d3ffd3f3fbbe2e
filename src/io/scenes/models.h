/* The models that a scene's layers name. */
#ifndef IO_SCENES_MODELS_H
#define IO_SCENES_MODELS_H

#include "io/scenes/scene.h"

#include <math.h>

/* The keys that every kind of entry has. Start from MODEL_KEYS_ABSENT. */
typedef struct model_keys {
    json_t *model, *switch_distances, *lods, *impostor;
    double size, tint[3];
    const char *up;
    double lod_levels, turn; /* NaN if absent */
    bool vertex_colours;
} model_keys;

#define MODEL_KEYS_ABSENT ((model_keys){.lod_levels = NAN, .turn = NAN, .vertex_colours = true})

/* clang-format off */
#define MODEL_FIELDS(keys) \
    REQUIRED("model", ANY, &(keys)->model), \
    OPTIONAL("size", NUMBER, &(keys)->size), \
    OPTIONAL("tint", TRIPLE, (keys)->tint), \
    OPTIONAL("up", TEXT, &(keys)->up), \
    OPTIONAL("turn", NUMBER, &(keys)->turn), \
    OPTIONAL("vertex_colours", FLAG, &(keys)->vertex_colours), \
    OPTIONAL("lod_levels", NUMBER, &(keys)->lod_levels), \
    OPTIONAL("switch_distances", LIST, &(keys)->switch_distances), \
    OPTIONAL("lods", LIST, &(keys)->lods), \
    OPTIONAL("impostor", ANY, &(keys)->impostor)
/* clang-format on */

typedef struct model_loader {
    trl_scene *scene;
    json_t *loaded; /* an object, from a model's keys to its handle, so that layers share it */
    struct builtin_list *gathered; /* if not NULL, models are not made, and built-ins are listed */
} model_loader;

/* Makes at once the built-in models that `name_models` asks the loader for, so that asking again
 * finds them. It reports nothing: a model that is not made here is tried again in its own place. */
void make_builtins_ahead(const model_loader *loader,
                         void (*name_models)(const model_loader *loader, json_t *entries),
                         json_t *entries);

/* For an entry of "props" or "movers", whose "model" is one name. */
trl_status load_one_model(const model_loader *loader, const model_keys *keys, trl_model *model,
                          trl_error *error);

/* For an entry of "scatter", whose "model" may be a list. There, a built-in name with no variant
 * stands for all of its variants. */
trl_status load_model_variants(const model_loader *loader, const model_keys *keys,
                               trl_model models[TRL_MAX_VARIANTS], size_t *count, trl_error *error);

#endif
