#include "base/cache_file.h"

#include "base/cache_folder.h"
#include "base/maths.h"

#include <string.h>

#define BLOCKS_PER_READ 8
#define LANES 4 /* sums that do not wait for each other */
#define ODD_MULTIPLIER 0x9e3779b97f4a7c15u

static uint64_t block_count(uint64_t size) {
    return (size + CACHE_BLOCK_SIZE - 1) / CACHE_BLOCK_SIZE;
}

/* The folder may move, so only the last part counts. */
static uint64_t seed_of(const char *name) {
    return hash_text(0, path_last_part(name));
}

static uint32_t checksum(const cache_file *file, uint64_t block, const uint8_t *bytes) {
    uint64_t sums[LANES] = {0};
    for (size_t start = 0; start < CACHE_BLOCK_SIZE; start += sizeof sums) {
        for (size_t lane = 0; lane < LANES; lane++) {
            uint64_t word;
            memcpy(&word, bytes + start + lane * sizeof word, sizeof word);
            uint64_t product = (sums[lane] ^ word) * ODD_MULTIPLIER;
            sums[lane] = product ^ product >> 29;
        }
    }
    uint64_t sum = hash_pair(file->seed, block);
    for (size_t lane = 0; lane < LANES; lane++)
        sum = hash_pair(sum, sums[lane]);
    /* Never 0, so that a file of zeros is never sound. */
    return MAX((uint32_t)sum, 1);
}

void cache_file_close(cache_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->checksums)
        host_free(file->host, file->checksums);
    *file = (cache_file){0};
}

bool cache_file_open(cache_file *file, const trl_host *host, const char *name, uint64_t size) {
    uint64_t found_size = 0;
    *file = (cache_file){
        .host = host, .stream = regular_file_open(name, &found_size), .seed = seed_of(name)};
    uint64_t blocks = block_count(size);
    size_t checksums_size = blocks * sizeof *file->checksums;
    if (file->stream && found_size == blocks * CACHE_BLOCK_SIZE + checksums_size)
        file->checksums = NEW_RAW(host, uint32_t, blocks);
    if (!file->checksums || file_read_at(file->stream, blocks * CACHE_BLOCK_SIZE, file->checksums,
                                         checksums_size) != 0) {
        cache_file_close(file);
        return false;
    }
    file_hold(file->stream);
    return true;
}

/* Gives 0, or the cause of failure. */
static int write_checksums(cache_file *file, uint64_t size) {
    uint8_t bytes[BLOCKS_PER_READ][CACHE_BLOCK_SIZE] = {0};
    uint64_t blocks = block_count(size);
    int cause = file_write_at(file->stream, size, bytes, blocks * CACHE_BLOCK_SIZE - size);
    for (uint64_t first = 0; first < blocks && !cause; first += BLOCKS_PER_READ) {
        size_t count = MIN(BLOCKS_PER_READ, blocks - first);
        cause =
            file_read_at(file->stream, first * CACHE_BLOCK_SIZE, bytes, count * CACHE_BLOCK_SIZE);
        for (size_t k = 0; k < count; k++)
            file->checksums[first + k] = checksum(file, first + k, bytes[k]);
    }
    if (cause)
        return cause;
    return file_write_at(file->stream, blocks * CACHE_BLOCK_SIZE, file->checksums,
                         blocks * sizeof *file->checksums);
}

static trl_status seal(cache_file *file, const char *name, uint64_t size, trl_error *error) {
    file->checksums = NEW_RAW(file->host, uint32_t, block_count(size));
    if (!file->checksums)
        return FAIL_MEMORY(error);
    int cause = write_checksums(file, size);
    if (cause)
        return FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", name, strerror(cause));
    return TRL_OK;
}

trl_status cache_file_make(cache_file *file, const trl_host *host, const char *name, uint64_t size,
                           cache_filler *fill, void *user, trl_error *error) {
    whole_file made;
    TRY(whole_file_open(&made, name, WHOLE_FILE_CACHE, error));
    *file = (cache_file){.host = host, .stream = made.stream, .seed = seed_of(name)};
    file_hold(file->stream);
    trl_status status = fill(user, error);
    if (status == TRL_OK)
        status = seal(file, name, size, error);
    if (status != TRL_OK) {
        whole_file_close(&made, status, NULL);
        file->stream = NULL;
        cache_file_close(file);
        return status;
    }
    /* Without a name it still serves this run. */
    if (whole_file_commit(&made, NULL) != TRL_OK)
        host_log(host, TRL_LOG_WARNING, "cannot keep %s for the next run: %s", name,
                 strerror(made.cause));
    cache_folder_prune_beside(host, name);
    return TRL_OK;
}

bool cache_file_read(const cache_file *file, uint64_t offset, void *bytes, size_t size) {
    if (!file->checksums)
        return file_read_at(file->stream, offset, bytes, size) == 0;
    uint8_t blocks[BLOCKS_PER_READ * CACHE_BLOCK_SIZE];
    for (size_t done = 0; done < size;) {
        uint64_t first = (offset + done) / CACHE_BLOCK_SIZE;
        size_t skipped = (offset + done) % CACHE_BLOCK_SIZE;
        size_t wanted = MIN(size - done, sizeof blocks - skipped);
        size_t count = block_count(skipped + wanted);
        if (file_read_at(file->stream, first * CACHE_BLOCK_SIZE, blocks, count * CACHE_BLOCK_SIZE))
            return false;
        for (size_t k = 0; k < count; k++)
            if (checksum(file, first + k, blocks + k * CACHE_BLOCK_SIZE) !=
                file->checksums[first + k])
                return false;
        memcpy((uint8_t *)bytes + done, blocks + skipped, wanted);
        done += wanted;
    }
    return true;
}
