/* Starting every shader that a world can need. They compile while its ground loads, and a moving
 * camera that comes down to shadows and props does not wait for them. */
#include "vulkan/renderer.h"

/* Without cut-outs; with them; with them if any model has them; and with them if there are edits.
 */
enum { WITHOUT = 1, WITH = 2, AS_MODELS = 4, FOR_HOLES = 8 };

typedef struct wanted {
    program which;
    uint32_t only_with, features;
    uint32_t cutouts; /* the variants of it that are used */
} wanted;

static const wanted always[] = {{PROGRAM_REALIZE, 0, 0, WITHOUT},
                                {PROGRAM_POSE, 0, 0, WITHOUT},
                                {PROGRAM_SKY, FEATURE_ATMOSPHERE, 0, WITHOUT},
                                {PROGRAM_HIZ, FEATURE_PROPS, 0, WITHOUT},
                                {PROGRAM_RECEIVERS, FEATURE_PROPS | FEATURE_SHADOWS, 0, WITHOUT}};
static const wanted in_compute[] = {
    {PROGRAM_RASTER_TERRAIN, 0, 0, WITHOUT | FOR_HOLES},
    {PROGRAM_RASTER_LARGE, 0, 0, AS_MODELS | FOR_HOLES},
    {PROGRAM_RASTER_LARGE, 0, FEATURE_CLIPPING, AS_MODELS | FOR_HOLES},
    {PROGRAM_CULL_RUNS, FEATURE_PROPS, 0, WITHOUT},
    {PROGRAM_RASTER_PROPS, FEATURE_PROPS, 0, AS_MODELS}};
static const wanted in_hardware[] = {{PROGRAM_TERRAIN, 0, 0, WITHOUT | FOR_HOLES},
                                     {PROGRAM_MESH, FEATURE_PROPS, 0, WITHOUT | WITH},
                                     {PROGRAM_IMPOSTOR, FEATURE_PROPS, 0, WITHOUT},
                                     {PROGRAM_CULL_BINS, FEATURE_PROPS, 0, WITHOUT},
                                     {PROGRAM_BINS, FEATURE_PROPS, 0, WITHOUT}};

/* The variants that call for cut-outs in this world. */
static uint32_t cut_variants(const trl_renderer *r) {
    return WITH | (r->models.cutouts ? AS_MODELS : 0) |
           (r->world->ground.edits.revision ? FOR_HOLES : 0);
}

static trl_status start_all(trl_renderer *r, const wanted *list, size_t count, uint32_t pass,
                            trl_error *error) {
    uint32_t cut = cut_variants(r);
    for (const wanted *w = list; w < list + count; w++) {
        uint32_t features = r->features | pass | w->features;
        if (w->only_with & ~features)
            continue;
        if (w->cutouts & ~cut & (WITHOUT | AS_MODELS))
            TRY(pipelines_start(&r->programs, w->which, features, error));
        if (w->cutouts & cut)
            TRY(pipelines_start(&r->programs, w->which, features | FEATURE_CUTOUTS, error));
    }
    return TRL_OK;
}

trl_status compile_ahead(trl_renderer *r, trl_error *error) {
    uint64_t wish = (uint64_t)cut_variants(r) << 32 | r->features;
    if (r->compiled_for == wish)
        return TRL_OK;
    TRY(start_all(r, always, COUNT_OF(always), 0, error));
    for (uint32_t shadow = 0; shadow <= (r->features & FEATURE_SHADOWS ? 1u : 0u); shadow++)
        TRY(start_all(r, r->hardware ? in_hardware : in_compute,
                      r->hardware ? COUNT_OF(in_hardware) : COUNT_OF(in_compute),
                      shadow * FEATURE_SHADOW_PASS, error));
    r->compiled_for = wish;
    return pipelines_start(&r->programs, PROGRAM_SHADE, r->features, error);
}
