/* terrella info: what was understood of a file, or the GPUs. */
#include "commands/commands.h"

#include "common/setup.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_GPUS 64

static void print_gpu(size_t number, const trl_gpu_info *gpu) {
    printf("GPU %zu: %s, %" PRIu64 " MiB%s, ", number, gpu->name, gpu->memory_bytes / BYTES_PER_MIB,
           gpu->software ? ", software" : "");
    if (*gpu->missing)
        printf("not usable: it lacks %s\n", gpu->missing);
    else if (gpu->compute_raster)
        puts("compute rasteriser");
    else
        puts("hardware rasteriser only");
}

static trl_status list_gpus(trl_error *error) {
    trl_gpu_info gpus[MAX_GPUS];
    size_t count;
    TRY(trl_list_gpus(gpus, MAX_GPUS, &count, error));
    for (size_t k = 0; k < count && k < MAX_GPUS; k++)
        print_gpu(k, &gpus[k]);
    return TRL_OK;
}

static void print_line(void *user, const char *text) {
    (void)user;
    puts(text);
}

static trl_status run(const command_options *options, trl_error *error) {
    if (options->name_count == 0)
        return list_gpus(error);
    scene_request request;
    TRY(scene_request_from(options, &request, error));
    return trl_describe(&request.desc, print_line, NULL, error);
}

const command_desc info_command = {
    .name = "info",
    .arguments = "[FILE...]",
    .summary =
        "Say what was understood of a file, or make a scene of several; alone, list the GPUs",
    .example = "terrella info earthlike > my-planet.json",
    .flags = FLAGS_SCENE,
    .max_names = MAX_NAMES,
    .run = run,
};
