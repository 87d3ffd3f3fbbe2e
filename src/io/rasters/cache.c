/* Naming what is kept of a raster between runs. */
#include "base/maths.h"
#include "io/rasters/steps.h"

#include <string.h>
#include <sys/stat.h>

/* Raise it when cells come to be read in another way, so that what was kept is not used. */
#define READER_VERSION 1

/* A mask's classes are told apart to one part in this many. */
#define CLASS_STEPS 1024

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = hash_pair(hash, (uint8_t)*text);
    return hash;
}

static uint64_t hash_settings(const raster *r) {
    char settings[256];
    snprintf(settings, sizeof settings, "%d %d %d %d %a %d", READER_VERSION, r->use, r->band,
             r->has_nodata, r->nodata, r->colours.linear);
    uint64_t hash = hash_text(0, settings);
    /* One file can have many paths, so its name counts only if it holds more than a path. */
    if (strcmp(r->open_name, r->name) != 0)
        hash = hash_text(hash, r->open_name);
    for (size_t k = 0; k < r->class_count; k++)
        hash = hash_pair(hash, (uint64_t)(int64_t)(r->classes[k] * CLASS_STEPS));
    return hash;
}

/* Which file it is, its size, and when it was last changed. */
static uint64_t hash_file_identity(uint64_t hash, const char *name) {
    struct stat info;
    if (stat(name, &info) != 0)
        return hash;
    const uint64_t facts[] = {info.st_dev, info.st_ino, (uint64_t)info.st_size,
                              (uint64_t)info.st_mtim.tv_sec, (uint64_t)info.st_mtim.tv_nsec};
    for (size_t k = 0; k < COUNT_OF(facts); k++)
        hash = hash_pair(hash, facts[k]);
    return hash;
}

bool raster_cache_path(const raster *r, GDALDatasetH dataset, const char *ending,
                       char path[PATH_SIZE]) {
    /* Nothing says when a remote file changes. */
    char folder[PATH_SIZE];
    if (r->remote || !user_cache_folder(folder) || !path_is_writable(folder))
        return false;
    uint64_t key = hash_settings(r);
    char **files = gdal.CSLAddString(gdal.GDALGetFileList(dataset), r->name);
    for (char **file = files; *file; file++)
        key = hash_file_identity(key, *file);
    gdal.CSLDestroy(files);
    return snprintf(path, PATH_SIZE, "%s/%016llx%s", folder, (unsigned long long)key, ending) <
           PATH_SIZE;
}
