/* Gives the tests' renderers shaders that are specialised already.
 *
 * The validation layer runs spirv-opt on every pipeline that has specialisation constants, so as to
 * check the result. Tests make the same pipelines again and again, and that took half of their
 * time. Here spirv-opt runs once for each, and its result is kept on disk. The layer still checks
 * that, and the driver runs it. The command and the packages, which other tests run, are not
 * affected.
 *
 * The linker sends the renderer's calls of the two functions at the end here. */
#include "support/check.h"

#include "base/map.h"
#include "base/system.h"
#include "io/common/files.h"
#include "vulkan/gpu/pipelines.h"

#include <unistd.h>

#define SPECIALISE                                                                                 \
    "spirv-opt --target-env=vulkan1.2 --set-spec-const-default-value '0:%u 1:%u 2:%u 3:%u 4:%u' "  \
    "--freeze-spec-const --fold-spec-const-op-composite --ccp --eliminate-dead-branches "          \
    "--eliminate-dead-code-aggressive --merge-blocks --skip-validation - -o '%s'"

static const trl_host plain_host;
static system_mutex lock;
static map programs; /* by the address of the original, its variant and its features */

static void write_specialised(shader_code code, const uint32_t values[SPECIALISED_CONSTANTS],
                              const char *name) {
    char part[PATH_SIZE];
    char command[2 * PATH_SIZE];
    folder_make(TEST_SHADER_CACHE);
    snprintf(part, sizeof part, TEST_SHADER_CACHE "/%d.part", (int)getpid());
    snprintf(command, sizeof command, SPECIALISE, values[0], values[1], values[2], values[3],
             values[4], part);
    FILE *tool = popen(command, "w"); /* NOLINT(cert-env33-c) */
    CHECK(tool, "cannot run %s", command);
    fwrite(code.words, 1, code.size, tool);
    CHECK(pclose(tool) == 0 && rename(part, name) == 0, "%s failed", command);
}

static shader_code specialised_code(shader_code code,
                                    const uint32_t values[SPECIALISED_CONSTANTS]) {
    if (!code.words)
        return code;
    uint64_t hash = 0;
    for (size_t k = 0; k < code.size / sizeof *code.words; k++)
        hash = hash_pair(hash, code.words[k]);
    for (size_t k = 0; k < SPECIALISED_CONSTANTS; k++)
        hash = hash_pair(hash, values[k]);
    char name[PATH_SIZE];
    snprintf(name, sizeof name, TEST_SHADER_CACHE "/%016llx.spv", (unsigned long long)hash);
    if (!path_exists(name))
        write_specialised(code, values, name);
    file_bytes file;
    OK(file_read(&plain_host, name, SIZE_MAX / 2, &file, &error));
    return (shader_code){(const void *)file.bytes, file.size};
}

static shader specialised(shader which, feature_set features) {
    const program *original = which.program;
    feature_set used = features & original->features;
    const uint32_t values[SPECIALISED_CONSTANTS] = {[CONSTANT_FEATURES] = (uint32_t)used,
                                                    [CONSTANT_HIGH_FEATURES] =
                                                        (uint32_t)(used >> 32),
                                                    [CONSTANT_VARIANT] = which.variant,
                                                    [CONSTANT_TUNING_0] = original->tuning[0],
                                                    [CONSTANT_TUNING_1] = original->tuning[1]};
    uint64_t key = hash_pair(hash_pair((uintptr_t)original, used), which.variant);
    mutex_lock(&lock);
    program *made = map_get(&programs, key);
    if (!made) {
        made = NEW(&plain_host, program, 1);
        CHECK(made && map_put(&plain_host, &programs, key, made), "out of memory");
        *made = *original;
        made->compute = specialised_code(compute_code_for(original, used), values);
        made->plain_compute = (shader_code){0};
        made->vertex = specialised_code(original->vertex, values);
        made->fragment = specialised_code(original->fragment, values);
    }
    mutex_unlock(&lock);
    return (shader){made, which.variant};
}

/* NOLINTBEGIN(*-reserved-identifier): the linker chooses these names. */
__typeof__(pipelines_start) __real_pipelines_start;
__typeof__(pipelines_get) __real_pipelines_get;

trl_status __wrap_pipelines_start(pipelines *p, shader which, feature_set features,
                                  trl_error *error) {
    return __real_pipelines_start(p, specialised(which, features), features, error);
}

trl_status __wrap_pipelines_get(pipelines *p, shader which, feature_set features,
                                VkPipeline *pipeline, trl_error *error) {
    return __real_pipelines_get(p, specialised(which, features), features, pipeline, error);
}
/* NOLINTEND(*-reserved-identifier) */
