/* bench start: a whole process that draws one picture, beside one that only opens a device. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/host_device.h"
#include "bench/spread.h"
#include "common/setup.h"

#define ROUNDS 5
#define PICTURE_NAME "bench-start.png"

trl_status bench_bare_vulkan(const command_options *options, json_t *results, trl_error *error) {
    (void)results;
    trl_renderer_desc desc = renderer_desc_from(options);
    host_device host = {0};
    trl_status status = host_device_open(&host, &desc, error);
    host_device_close(&host);
    return status;
}

static trl_status time_process(const char *const *words, double *ms, trl_error *error) {
    double start = clock_ms();
    TRY(run_own_program(words, error));
    *ms = clock_ms() - start;
    return TRL_OK;
}

/* They take turns, after one round that warms the caches. */
static trl_status time_both(const char *picture, const command_options *options,
                            double drawing[ROUNDS], double bare[ROUNDS], trl_error *error) {
    char gpu[16];
    snprintf(gpu, sizeof gpu, "%.0f", given_or(options->gpu, 0));
    const char *gpu_flag = is_given(options->gpu) ? "--gpu" : NULL;
    const char *draws[] = {"terrella", "render", "earthlike", "-o", picture, gpu_flag, gpu, NULL};
    const char *opens[] = {"terrella", "bench", "bare-vulkan", gpu_flag, gpu, NULL};
    for (int round = -1; round < ROUNDS; round++) {
        TRY(time_process(draws, &drawing[MAX(round, 0)], error));
        TRY(time_process(opens, &bare[MAX(round, 0)], error));
    }
    return TRL_OK;
}

trl_status bench_start(const command_options *options, json_t *results, trl_error *error) {
    char folder[PATH_SIZE];
    if (!user_cache_folder(folder))
        return FAIL(error, TRL_ERROR_FILE, "start needs a cache folder, to time warm caches");
    char picture[PATH_SIZE + sizeof PICTURE_NAME];
    snprintf(picture, sizeof picture, "%s/" PICTURE_NAME, folder);

    double drawing[ROUNDS];
    double bare[ROUNDS];
    trl_status status = time_both(picture, options, drawing, bare, error);
    file_remove(picture);
    TRY(status);
    double seconds = spread_of(drawing, ROUNDS).median / 1000;
    double bare_seconds = spread_of(bare, ROUNDS).median / 1000;
    printf("start: terrella render takes %.2f s, which is %.2f s more than opening a device; "
           "median of %d\n\n",
           seconds, seconds - bare_seconds, ROUNDS);
    json_array_append_new(results, json_pack("{ss sf sf}", "name", "start", "seconds", seconds,
                                             "bare_vulkan_seconds", bare_seconds));
    return TRL_OK;
}
