#include "io/rasters/cache_inputs.h"

#include "base/maths.h"
#include "io/common/files.h"
#include "io/common/text.h"

#include <string.h>

#define MAX_NESTING 32       /* of mosaics and folders */
#define VRT_MAGIC_REACH 1024 /* bytes */
#define MAX_MOSAIC_SIZE (1024 * MEBIBYTE)

/* These find their members by a query, and do not list them. */
#define UNLISTED_FORMATS "GTI GDALG STACIT STACTA"

/* A mosaic can have many thousands of members, so those of the usual formats are not opened to ask
 * for their files. */
#define ONE_FILE_ENDINGS ".tif .tiff .hgt .png .jpg .jpeg .jp2 .asc .xyz .dem .dt0 .dt1 .dt2 .nc"
#define RAW_ENDINGS ".bil .bip .bsq .flt .img .dat"

/* After this many members in a row from one folder, it is quicker to list that than to look for the
 * sidecars of each. */
#define MEMBERS_BEFORE_LISTING 64

/* Those that can change a member's cells: its no-data value, its mask and its overviews. */
static const char *const sidecar_endings[] = {".aux.xml", ".msk", ".ovr"};

/* A walk over the files of a raster. Each step is false if some file cannot be accounted for. */
typedef struct file_walk {
    const trl_host *host;
    uint64_t sum; /* of each file's hash, since a folder lists them in no order */
    int depth;
    ARRAY(uint64_t) opened; /* the hashes of the members that were opened, which may form a ring */

    char folder[PATH_SIZE]; /* of the latest members */
    size_t members_in_folder;
    bool folder_may_have[COUNT_OF(sidecar_endings)];
} file_walk;

typedef struct folder_walk {
    file_walk *walk;
    const char *folder;
} folder_walk;

static uint64_t hash_facts(const file_facts *facts) {
    const uint64_t parts[] = {facts->device, facts->number, facts->size, facts->modified,
                              facts->changed};
    uint64_t hash = 0;
    for (size_t k = 0; k < COUNT_OF(parts); k++)
        hash = hash_pair(hash, parts[k]);
    return hash;
}

static bool add_folder(file_walk *walk, const char *folder);

static bool add_entry(void *user, const char *name) {
    const folder_walk *in = user;
    char path[PATH_SIZE];
    file_facts facts;
    if (snprintf(path, sizeof path, "%s/%s", in->folder, name) >= PATH_SIZE ||
        !file_facts_of(path, &facts))
        return false;
    in->walk->sum += hash_facts(&facts);
    return !facts.is_folder || add_folder(in->walk, path);
}

/* Some formats, such as Zarr, are folders whose files GDAL does not list. */
static bool add_folder(file_walk *walk, const char *folder) {
    walk->depth++;
    folder_walk in = {walk, folder};
    bool whole = walk->depth < MAX_NESTING && folder_visit(folder, add_entry, &in);
    walk->depth--;
    return whole;
}

static bool add_path(file_walk *walk, const char *path, file_facts *facts) {
    if (!file_facts_of(path, facts))
        return false;
    /* Two members that swap names are another mosaic. */
    walk->sum += hash_text(hash_facts(facts), path_last_part(path));
    return !facts->is_folder || add_folder(walk, path);
}

/* For GDAL's names for a part of a file: NETCDF:"a.nc":z, GPKG:a.gpkg:dem, /vsizip/a.zip/b.tif and
 * vrt://a.tif?bands=2. It is the first stretch between their punctuation that is a file. A relative
 * one may be meant from beside `mosaic`. */
static bool add_container(file_walk *walk, const char *name, const char *mosaic) {
    const char *const punctuation = ":\"{}?";
    for (const char *start = name; *start; start += strspn(start, punctuation)) {
        while (starts_with(start, "/vsi") && strchr(start + 1, '/')) {
            start = strchr(start + 1, '/');
            start += starts_with(start, "/vsi") ? 0 : 1;
        }
        start += starts_with(start, "//") ? strlen("//") : 0;
        size_t size = strcspn(start, punctuation);
        for (size_t end = 1; end <= size && end < PATH_SIZE; end++) {
            if (end < size && start[end] != '/')
                continue;
            char given[PATH_SIZE];
            char beside[PATH_SIZE];
            snprintf(given, sizeof given, "%.*s", (int)end, start);
            if (path_beside(mosaic, given, beside, NULL) != TRL_OK)
                return false;
            const char *const paths[] = {given, beside};
            bool found = false;
            for (size_t k = 0; k < COUNT_OF(paths); k++) {
                file_facts facts;
                if (file_facts_of(paths[k], &facts) && facts.is_regular) {
                    walk->sum += hash_facts(&facts);
                    found = true;
                }
            }
            if (found)
                return true;
        }
        start += size;
    }
    return false;
}

/* GDAL leaves sources such as NETCDF:"a.nc":z out of a mosaic's list of files. */
static bool add_unlisted_sources(file_walk *walk, const char *mosaic) {
    /* Bare cells, for one, are opened through a VRT that is no file. */
    char first_bytes[VRT_MAGIC_REACH];
    file_start(mosaic, first_bytes, sizeof first_bytes);
    if (!strstr(first_bytes, "<VRTDataset"))
        return true;
    file_bytes xml;
    if (file_read(walk->host, mosaic, MAX_MOSAIC_SIZE, &xml, NULL) != TRL_OK)
        return false;
    bool whole = true;
    for (char *tag = strstr((char *)xml.bytes, "<Source"); tag && whole;
         tag = strstr(tag + 1, "<Source")) {
        if (!starts_with(tag, "<SourceFilename") && !starts_with(tag, "<SourceDataset"))
            continue;
        char *name = tag + strcspn(tag, ">");
        size_t size = strcspn(name, "<");
        if (!memchr(name, ':', size))
            continue;
        char source[PATH_SIZE];
        snprintf(source, sizeof source, "%.*s", (int)MIN(size - 1, PATH_SIZE), name + 1);
        for (char *quote = strstr(source, "&quot;"); quote; quote = strstr(quote, "&quot;"))
            memset(quote, '"', strlen("&quot;"));
        /* A plain name that has a colon in it is on the list. */
        char path[PATH_SIZE];
        bool is_plain = path_beside(mosaic, source, path, NULL) == TRL_OK && path_exists(path);
        whole = is_plain || path_exists(source) || add_container(walk, source, mosaic);
    }
    host_free(walk->host, xml.bytes);
    return whole;
}

static void add_sidecar(file_walk *walk, const char *name, size_t kept, const char *ending) {
    char path[PATH_SIZE];
    file_facts facts;
    if (snprintf(path, sizeof path, "%.*s%s", (int)kept, name, ending) < PATH_SIZE)
        add_path(walk, path, &facts);
}

static bool note_sidecar_ending(void *user, const char *name) {
    file_walk *walk = user;
    for (size_t k = 0; k < COUNT_OF(sidecar_endings); k++)
        walk->folder_may_have[k] |= strstr(name, sidecar_endings[k]) != NULL;
    return true;
}

static void set_folder_may_have_all(file_walk *walk, bool may) {
    for (size_t k = 0; k < COUNT_OF(sidecar_endings); k++)
        walk->folder_may_have[k] = may;
}

static void enter_folder_of(file_walk *walk, const char *member) {
    size_t size = (size_t)(path_last_part(member) - member);
    bool is_same = strlen(walk->folder) == size && strncmp(walk->folder, member, size) == 0;
    if (!is_same || walk->members_in_folder == 0) {
        snprintf(walk->folder, sizeof walk->folder, "%.*s", (int)size, member);
        walk->members_in_folder = 0;
        set_folder_may_have_all(walk, true);
    }
    walk->members_in_folder++;
    if (walk->members_in_folder != MEMBERS_BEFORE_LISTING)
        return;
    set_folder_may_have_all(walk, false);
    if (!folder_visit(size ? walk->folder : ".", note_sidecar_ending, walk))
        set_folder_may_have_all(walk, true);
}

static void add_sidecars(file_walk *walk, const char *name) {
    enter_folder_of(walk, name);
    for (size_t k = 0; k < COUNT_OF(sidecar_endings); k++)
        if (walk->folder_may_have[k])
            add_sidecar(walk, name, strlen(name), sidecar_endings[k]);
    if (!has_ending(name, RAW_ENDINGS))
        return;
    size_t stem = (size_t)(strrchr(name, '.') - name);
    add_sidecar(walk, name, strlen(name), ".hdr");
    add_sidecar(walk, name, stem, ".hdr");
    add_sidecar(walk, name, stem, ".HDR");
    add_sidecar(walk, name, stem, ".ige");
}

static bool add_dataset(file_walk *walk, GDALDatasetH dataset, const char *name);

static bool add_member(file_walk *walk, const char *name, const file_facts *facts) {
    if (has_ending(name, ONE_FILE_ENDINGS " " RAW_ENDINGS)) {
        add_sidecars(walk, name);
        return true;
    }
    uint64_t identity = hash_facts(facts);
    for (size_t k = 0; k < walk->opened.count; k++)
        if (walk->opened.items[k] == identity)
            return true;
    if (walk->depth == MAX_NESTING || !ARRAY_PUSH(walk->host, &walk->opened, identity))
        return false;
    /* If it is no raster, it is bare cells or a sidecar. */
    GDALDatasetH member = gdal.GDALOpenEx(name, GDAL_OF_RASTER, NULL, NULL, NULL);
    if (!member)
        return true;
    walk->depth++;
    bool whole = add_dataset(walk, member, name);
    walk->depth--;
    gdal.GDALClose(member);
    return whole;
}

/* All but the file `name` itself. */
static bool add_dataset(file_walk *walk, GDALDatasetH dataset, const char *name) {
    const char *format = dataset_format(dataset);
    if (is_word_of(UNLISTED_FORMATS, format, strlen(format)))
        return false;
    bool is_mosaic = strcmp(format, "VRT") == 0;
    bool whole = true;
    char **files = gdal.GDALGetFileList(dataset);
    for (char **file = files; file && *file && whole; file++) {
        file_facts facts;
        if (strcmp(*file, name) == 0)
            continue;
        if (!add_path(walk, *file, &facts))
            whole = add_container(walk, *file, name);
        else if (is_mosaic)
            whole = add_member(walk, *file, &facts);
    }
    gdal.CSLDestroy(files);
    return whole && (!is_mosaic || add_unlisted_sources(walk, name));
}

bool hash_raster_files(const trl_host *host, GDALDatasetH dataset, const char *name,
                       uint64_t *hash) {
    file_walk walk = {.host = host};
    file_facts facts;
    bool whole = add_path(&walk, name, &facts) && add_dataset(&walk, dataset, name);
    ARRAY_FREE(host, &walk.opened);
    *hash = walk.sum;
    return whole;
}
