#include "vulkan/gpu/pipeline_cache.h"

#include "base/maths.h"
#include "base/system.h"

#include <string.h>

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

/* Sets *size only if the file is sound. Free the result in either case. */
static uint8_t *load(const trl_host *host, const char *name, size_t *size) {
    uint64_t file_size;
    FILE *file = regular_file_open(name, &file_size);
    if (!file)
        return NULL;
    uint64_t sum;
    uint8_t *bytes = NULL;
    if (file_size > sizeof sum && file_size <= LARGEST_FILE) {
        size_t expected = (size_t)file_size - sizeof sum;
        bytes = NEW_RAW(host, uint8_t, expected);
        bool whole = bytes && fread(bytes, expected, 1, file) && fread(&sum, sizeof sum, 1, file);
        if (whole && sum == checksum(bytes, expected))
            *size = expected;
    }
    fclose(file);
    return bytes;
}

trl_status pipeline_cache_open(pipeline_cache *cache, const device *d, const char *folder,
                               trl_error *error) {
    size_t size = strlen(folder) + NAME_SIZE;
    cache->file = NEW(d->host, char, size);
    if (!cache->file)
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

/* A cache that cannot be written only makes the next start slower. */
static void save(const char *name, const uint8_t *bytes, size_t size) {
    whole_file file;
    if (whole_file_open(&file, name, WHOLE_FILE_CACHE, NULL) != TRL_OK)
        return;
    uint64_t sum = checksum(bytes, size);
    fwrite(bytes, size, 1, file.stream);
    fwrite(&sum, sizeof sum, 1, file.stream);
    whole_file_close(&file, TRL_OK, NULL);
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
