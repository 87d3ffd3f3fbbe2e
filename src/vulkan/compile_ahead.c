/* Starting every shader that a world can need. They compile while its ground loads, and a moving
 * camera that comes down to shadows and props does not wait for them. */
#include "vulkan/renderer.h"

typedef struct wanted {
    program which;
    uint32_t only_with, features;
    bool of_props; /* it has cut-outs if any model does */
} wanted;

static const wanted always[] = {
    {.which = PROGRAM_REALIZE},
    {.which = PROGRAM_POSE},
    {.which = PROGRAM_SKY, .only_with = FEATURE_ATMOSPHERE},
    {.which = PROGRAM_HIZ, .only_with = FEATURE_PROPS},
    {.which = PROGRAM_RECEIVERS, .only_with = FEATURE_PROPS | FEATURE_SHADOWS}};
static const wanted in_compute[] = {{PROGRAM_RASTER_TERRAIN, 0, 0, false},
                                    {PROGRAM_RASTER_LARGE, 0, 0, true},
                                    {PROGRAM_RASTER_LARGE, 0, FEATURE_CLIPPING, true},
                                    {PROGRAM_CULL_RUNS, FEATURE_PROPS, 0, true},
                                    {PROGRAM_RASTER_PROPS, FEATURE_PROPS, 0, true}};
static const wanted in_hardware[] = {{PROGRAM_TERRAIN, 0, 0, false},
                                     {PROGRAM_MESH, FEATURE_PROPS, 0, false},
                                     {PROGRAM_MESH, FEATURE_PROPS, 0, true},
                                     {PROGRAM_IMPOSTOR, FEATURE_PROPS, 0, true},
                                     {PROGRAM_CULL_BINS, FEATURE_PROPS, 0, true},
                                     {PROGRAM_BINS, FEATURE_PROPS, 0, true}};

static trl_status start_all(trl_renderer *r, const wanted *list, size_t count, uint32_t pass,
                            trl_error *error) {
    for (const wanted *w = list; w < list + count; w++)
        if (!(w->only_with & ~r->features))
            TRY(pipelines_start(&r->programs, w->which,
                                r->features | pass | w->features |
                                    (w->of_props && r->models.cutouts ? FEATURE_CUTOUTS : 0),
                                error));
    return TRL_OK;
}

trl_status compile_ahead(trl_renderer *r, trl_error *error) {
    uint32_t features = r->features | (r->models.cutouts ? FEATURE_CUTOUTS : 0);
    if (r->programs.made.count && r->compiled_for == features)
        return TRL_OK;
    TRY(start_all(r, always, COUNT_OF(always), 0, error));
    for (uint32_t shadow = 0; shadow <= (r->features & FEATURE_SHADOWS ? 1u : 0u); shadow++)
        TRY(start_all(r, r->hardware ? in_hardware : in_compute,
                      r->hardware ? COUNT_OF(in_hardware) : COUNT_OF(in_compute),
                      shadow * FEATURE_SHADOW_PASS, error));
    r->compiled_for = features;
    return pipelines_start(&r->programs, PROGRAM_SHADE, r->features, error);
}
