/* The datasets that no thread is reading. Each holds a file open, and a scene can have more rasters
 * than a process may have files. So they are in one list, and the oldest is closed when it is full.
 */
#include "base/maths.h"
#include "io/rasters/steps.h"

#include <string.h>

#define MAX_IDLE_DATASETS 8192

/* A dataset can hold several files, and the host needs some too. */
#define ALLOWED_FILES_PER_DATASET 4

typedef struct idle_dataset {
    const raster *owner;
    GDALDatasetH dataset;
} idle_dataset;

/* One for the process, as the limit on files is. */
static struct {
    system_mutex lock;
    idle_dataset items[MAX_IDLE_DATASETS + 1]; /* the oldest first */
    size_t count, room;
} idle;

static void lock_list(void) {
    mutex_lock(&idle.lock);
}

static void unlock_list(void) {
    mutex_unlock(&idle.lock);
}

static void prepare_list(void) {
    idle.room = MIN(process_open_file_limit() / ALLOWED_FILES_PER_DATASET, MAX_IDLE_DATASETS);
    call_around_forks(lock_list, unlock_list, unlock_list);
}

static GDALDatasetH remove_at(size_t index) {
    GDALDatasetH dataset = idle.items[index].dataset;
    idle.count--;
    memmove(&idle.items[index], &idle.items[index + 1], (idle.count - index) * sizeof *idle.items);
    return dataset;
}

void raster_keep_idle(const raster *r, GDALDatasetH dataset) {
    static system_once prepared;
    run_once(&prepared, prepare_list);
    lock_list();
    idle.items[idle.count++] = (idle_dataset){r, dataset};
    GDALDatasetH oldest = idle.count > idle.room ? remove_at(0) : NULL;
    unlock_list();
    if (oldest)
        gdal.GDALClose(oldest);
}

GDALDatasetH raster_take_idle(const raster *r) {
    GDALDatasetH dataset = NULL;
    lock_list();
    for (size_t k = idle.count; k > 0 && !dataset; k--)
        if (idle.items[k - 1].owner == r)
            dataset = remove_at(k - 1);
    unlock_list();
    return dataset;
}
