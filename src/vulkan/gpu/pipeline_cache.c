#include "vulkan/gpu/pipeline_cache.h"

#include "base/maths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Past this it holds mostly the shaders of other versions, and is begun again. */
#define LARGEST_FILE (64 << 20)
#define NAME_SIZE 64

/* Drivers trust what they are given, so the file ends with a checksum. */
static uint64_t checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = size;
    for (size_t k = 0; k < size; k += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, bytes + k, MIN(sizeof word, size - k));
        sum = hash_pair(sum, word);
    }
    return sum;
}

static uint8_t *load(const trl_host *host, const char *name, size_t *size) {
    struct stat info;
    uint64_t sum;
    if (stat(name, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size <= (off_t)sizeof sum ||
        info.st_size > LARGEST_FILE)
        return NULL;
    size_t expected = (size_t)info.st_size - sizeof sum;
    uint8_t *bytes = NEW_RAW(host, uint8_t, expected);
    FILE *file = bytes ? fopen(name, "rbe") : NULL;
    if (file && fread(bytes, expected, 1, file) && fread(&sum, sizeof sum, 1, file) &&
        sum == checksum(bytes, expected))
        *size = expected;
    if (file)
        fclose(file);
    return bytes;
}

trl_status pipeline_cache_open(pipeline_cache *cache, const device *d, const char *folder,
                               trl_error *error) {
    size_t size = strlen(folder) + NAME_SIZE;
    if (!(cache->file = NEW(d->host, char, size)))
        return FAIL_MEMORY(error);
    snprintf(cache->file, size, "%s/pipelines-%016llx", folder,
             (unsigned long long)checksum(d->cache_id, sizeof d->cache_id));
    uint8_t *bytes = load(d->host, cache->file, &cache->loaded_size);
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = cache->loaded_size,
                                      .pInitialData = bytes};
    VkPipelineCache handle;
    VkResult result = d->vk.CreatePipelineCache(d->handle, &info, NULL, &handle);
    host_free(d->host, bytes);
    if (result != VK_SUCCESS)
        return vulkan_failure(result, "vkCreatePipelineCache", error);
    cache->handle = handle;
    return TRL_OK;
}

/* Under another name first, since many runs may share the folder. */
static void save(const char *name, const uint8_t *bytes, size_t size) {
    char temporary[4096];
    uint64_t sum = checksum(bytes, size);
    int file = snprintf(temporary, sizeof temporary, "%s.XXXXXX", name) < (int)sizeof temporary
                   ? mkstemp(temporary)
                   : -1;
    if (file < 0)
        return;
    bool whole =
        write(file, bytes, size) == (ssize_t)size && write(file, &sum, sizeof sum) == sizeof sum;
    if (close(file) != 0 || !whole || rename(temporary, name) != 0)
        unlink(temporary);
}

void pipeline_cache_close(pipeline_cache *cache, const device *d) {
    size_t size = 0;
    uint8_t *bytes = NULL;
    if (cache->handle &&
        d->vk.GetPipelineCacheData(d->handle, cache->handle, &size, NULL) == VK_SUCCESS &&
        size > cache->loaded_size)
        bytes = NEW_RAW(d->host, uint8_t, size);
    if (bytes && d->vk.GetPipelineCacheData(d->handle, cache->handle, &size, bytes) == VK_SUCCESS)
        save(cache->file, bytes, size);
    d->vk.DestroyPipelineCache(d->handle, cache->handle, NULL);
    host_free(d->host, bytes);
    host_free(d->host, cache->file);
}
