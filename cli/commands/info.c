/* terrella info */
#include "common/cli.h"

static void print_line(void *user, const char *text) {
    (void)user;
    puts(text);
}

static trl_status list_gpus(trl_error *error) {
    trl_gpu_info gpus[64];
    size_t count;
    TRY(trl_list_gpus(gpus, COUNT_OF(gpus), &count, error));
    for (size_t k = 0; k < count && k < COUNT_OF(gpus); k++) {
        const trl_gpu_info *g = &gpus[k];
        printf("GPU %zu: %s, %llu MiB%s, %s%s\n", k, g->name,
               (unsigned long long)(g->memory_bytes >> 20), g->software ? ", software" : "",
               *g->missing         ? "not usable: it lacks "
               : g->compute_raster ? "compute rasteriser"
                                   : "hardware rasteriser only",
               g->missing);
    }
    return TRL_OK;
}

static trl_status run(const options *o, trl_error *error) {
    if (!o->name_count)
        return list_gpus(error);
    trl_body body;
    uint32_t seed;
    trl_scene_desc desc;
    TRY(scene_desc_from(o, &body, &seed, &desc, error));
    return trl_describe(&desc, print_line, NULL, error);
}

const command info_command = {
    "info",
    "[FILE]",
    "Say what was understood of a raster, model or scene; alone, list the GPUs",
    "terrella info earthlike > my-planet.json",
    FLAGS_SCENE,
    1,
    run};
