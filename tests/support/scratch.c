#include "support/scratch.h"

#include <dirent.h>
#include <ftw.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int size = vsnprintf(text, sizeof(text), format, arguments);                               \
        va_end(arguments);                                                                         \
        CHECK(size < (int)sizeof(text), "the text is too long");                                   \
    } while (0)

static char own_folder[PATH_SIZE];
heard scratch_heard;

int scratch_enter(void **state) {
    (void)state;
    const char *parent = getenv("TMPDIR");
    snprintf(own_folder, sizeof own_folder, "%s/terrella-test-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(own_folder) || chdir(own_folder) != 0)
        return -1;
    char cache[PATH_SIZE + 8];
    snprintf(cache, sizeof cache, "%s/cache", own_folder);
    GDALAllRegister();
    return setenv("XDG_CACHE_HOME", cache, 1);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    return chdir("/") | nftw(own_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void scratch_bytes(const char *name, const void *bytes, size_t size) {
    FILE *stream = fopen(name, "wb");
    CHECK(stream, "cannot write %s", name);
    size_t written = fwrite(bytes, 1, size, stream);
    CHECK(fclose(stream) == 0 && written == size, "cannot write %s", name);
}

void scratch_text(const char *name, const char *text) {
    scratch_bytes(name, text, strlen(text));
}

void scratch_json(const char *name, const char *format, ...) {
    char text[16384];
    FORMAT_INTO(text, format);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    scratch_text(name, text);
}

const char *scratch_read(const char *name) {
    static char texts[4][1 << 20];
    static unsigned next;
    char *text = texts[next++ % 4];
    FILE *stream = fopen(name, "rb");
    CHECK(stream, "cannot read %s", name);
    size_t size = fread(text, 1, sizeof *texts, stream);
    fclose(stream);
    CHECK(size < sizeof *texts, "%s is too long", name);
    text[size] = 0;
    return text;
}

void scratch_cut(const char *name, double share_kept) {
    struct stat info;
    CHECK(stat(name, &info) == 0 && truncate(name, (off_t)((double)info.st_size * share_kept)) == 0,
          "cannot cut %s", name);
}

size_t scratch_count(const char *folder) {
    DIR *list = opendir(folder);
    if (!list)
        return 0;
    size_t count = 0;
    while (readdir(list))
        count++;
    closedir(list);
    return count - 2;
}

static void fill_band(GDALRasterBandH band, int number, const fixture *f) {
    const double *g = f->transform[1] != 0 ? f->transform : (double[]){-0.5, 1, 0, -0.5, 0, 1};
    for (int y = 0; y < f->height; y++) {
        double row[8192];
        for (int x = 0; x < f->width; x++)
            row[x] = f->value(g[0] + (x + 0.5) * g[1] + (y + 0.5) * g[2],
                              g[3] + (x + 0.5) * g[4] + (y + 0.5) * g[5]) /
                     number;
        assert_int_equal(
            GDALRasterIO(band, GF_Write, 0, y, f->width, 1, row, f->width, 1, GDT_Float64, 0, 0),
            CE_None);
    }
    if (f->scale != 0) {
        GDALSetRasterScale(band, f->scale);
        GDALSetRasterOffset(band, f->offset);
    }
    if (f->nodata != 0)
        GDALSetRasterNoDataValue(band, f->nodata);
    if (f->unit)
        GDALSetRasterUnitType(band, f->unit);
}

void scratch_raster(const char *name, fixture f) {
    assert_in_range(f.width, 1, 8192);
    GDALDatasetH cells = GDALCreate(GDALGetDriverByName("MEM"), "", f.width, f.height,
                                    MAX(f.bands, 1), f.type ? f.type : GDT_Float32, NULL);
    for (int k = 1; k <= MAX(f.bands, 1); k++)
        fill_band(GDALGetRasterBand(cells, k), k, &f);
    if (f.transform[1] != 0)
        GDALSetGeoTransform(cells, f.transform);
    if (f.crs) {
        OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
        assert_int_equal(OSRSetFromUserInput(system, f.crs), OGRERR_NONE);
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
        GDALSetSpatialRef(cells, system);
        OSRRelease(system);
    }
    if (f.pixel_is_point)
        GDALSetMetadataItem(cells, "AREA_OR_POINT", "Point", NULL);
    GDALDatasetH file =
        GDALCreateCopy(GDALGetDriverByName(f.driver ? f.driver : "GTiff"), name, cells, FALSE,
                       (char *[]){(char *)f.option, NULL}, NULL, NULL);
    CHECK(file, "cannot write %s", name);
    GDALClose(file);
    GDALClose(cells);
}

void scratch_need_driver(const char *name) {
    if (!GDALGetDriverByName(name))
        skip();
}

static pthread_mutex_t hearing = PTHREAD_MUTEX_INITIALIZER;

static void append_line(char *to, size_t size, const char *start, const char *text) {
    snprintf(to + strlen(to), size - strlen(to), "%s%s\n", start, text);
}

static void hear_log(void *user, trl_log_level level, const char *message) {
    heard *h = user;
    pthread_mutex_lock(&hearing);
    append_line(h->log, sizeof h->log, level == TRL_LOG_NOTE ? "note: " : "warning: ", message);
    pthread_mutex_unlock(&hearing);
}

static void hear_progress(void *user, const char *task, double fraction) {
    (void)task;
    heard *h = user;
    pthread_mutex_lock(&hearing);
    h->fraction = fraction;
    h->reports++;
    pthread_mutex_unlock(&hearing);
}

const trl_host *scratch_host(void) {
    static const trl_host host = {.struct_size = sizeof host,
                                  .user = &scratch_heard,
                                  .log = hear_log,
                                  .progress = hear_progress};
    scratch_heard = (heard){0};
    return &host;
}

trl_status scratch_try(const char *name, trl_scene **scene, trl_error *error) {
    trl_scene_desc desc = {.struct_size = sizeof desc, .host = scratch_host(), .name = name};
    return trl_scene_open(&desc, scene, error);
}

trl_scene *scratch_open(const char *name) {
    trl_scene *scene;
    OK(scratch_try(name, &scene, &error));
    return scene;
}

trl_scene *scratch_scene(const char *format, ...) {
    char keys[8192];
    FORMAT_INTO(keys, format);
    scratch_json("scene.json", "{'version': 1, %s}", keys);
    return scratch_open("scene.json");
}

double scratch_height(const trl_scene *scene, double first, double second) {
    double height;
    OK(trl_world_heights(trl_scene_world(scene), 1, (const double[][2]){{first, second}}, &height,
                         &error));
    return height;
}

double scratch_entry_height(const char *entry, double first, double second) {
    trl_scene *scene = scratch_scene("'elevation': [%s]", entry);
    double height = scratch_height(scene, first, second);
    trl_scene_close(scene);
    return height;
}

void scratch_refused(const char *keys, const char *words) {
    scratch_json("scene.json", "{'version': 1, %s}", keys);
    trl_scene *scene;
    trl_error error = {0};
    CHECK(scratch_try("scene.json", &scene, &error) != TRL_OK, "%s was opened", keys);
    SAYS(error.message, words);
}

static char description[16384];

static void keep_line(void *user, const char *text) {
    append_line(user, sizeof description, "", text);
}

const char *scratch_describe(const char *name) {
    description[0] = 0;
    trl_scene_desc desc = {.struct_size = sizeof desc, .host = scratch_host(), .name = name};
    OK(trl_describe(&desc, keep_line, description, &error));
    return description;
}

outcome scratch_run(const char *format, ...) {
    char line[8192], script[sizeof line + PATH_SIZE];
    FORMAT_INTO(line, format);
    snprintf(script, sizeof script, "terrella() { '%s' \"$@\"; }; (%s) </dev/null >.out 2>.err",
             TEST_COMMAND, line);
    int status = system(script);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, scratch_read(".out"),
                     scratch_read(".err")};
}

void scratch_refuse_call(long call, size_t argument, uint32_t value, int cause) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS,
                 (uint32_t)(offsetof(struct seccomp_data, args) + 8 * argument)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (uint32_t)cause),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
    prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules});
}
