/* A temporary folder to work in, files to put in it, and running the command there. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "support/check.h"

#include "io/common/files.h"
#include "io/gdal/functions.h"

/* A group's set-up and teardown. Between them the folder is the working one, and holds the cache.
 */
int scratch_enter(void **state);
int scratch_leave(void **state);

void scratch_bytes(const char *name, const void *bytes, size_t size);
void scratch_text(const char *name, const char *text);

/* Single quotes become double ones, which keeps JSON readable in C. */
void scratch_json(const char *name, const char *format, ...) PRINTF_LIKE(2);

/* The file's text, valid until the fourth call after. */
const char *scratch_read(const char *name);
void scratch_cut(const char *name, double share_kept);
size_t scratch_count(const char *folder);

typedef struct fixture {
    int width, height;
    /* Given a cell's centre in the file's coordinates, or with no transform its column and row. */
    double (*value)(double x, double y);
    double transform[6];
    const char *crs, *driver, *option, *unit; /* the driver is GTiff unless named */
    GDALDataType type;                        /* Float32 unless named */
    int bands;                                /* band k, from 0, holds the value over k + 1 */
    double scale, offset, nodata;             /* 0: not declared */
    bool pixel_is_point;
} fixture;

void scratch_raster(const char *name, fixture f);

/* Skips the test if this build of GDAL lacks the driver, as it may one that is a plugin. */
void scratch_need_driver(const char *name);

/* Keeps the log, a line a message, and the last progress. */
typedef struct heard {
    char log[8192];
    double fraction;
    int reports;
} heard;
extern heard scratch_heard;

/* Forgets what was heard before. */
const trl_host *scratch_host(void);

trl_status scratch_try(const char *name, trl_scene **scene, trl_error *error);
trl_scene *scratch_open(const char *name);

/* Opens a scene file of version 1 with these keys, quoted as for scratch_json. */
trl_scene *scratch_scene(const char *format, ...) PRINTF_LIKE(1);
double scratch_height(const trl_scene *scene, double first, double second);

/* The height at a place in a scene of one elevation entry, which is given as for scratch_json. */
double scratch_entry_height(const char *entry, double first, double second);

/* Checks that a scene with these keys is refused, with these words. */
void scratch_refused(const char *keys, const char *words);

/* What trl_describe says, valid until the next call. */
const char *scratch_describe(const char *name);

typedef struct outcome {
    int status;
    const char *out, *err; /* as scratch_read gives them */
} outcome;

/* Runs a line of shell, in which `terrella` is the command under test. */
outcome scratch_run(const char *format, ...) PRINTF_LIKE(1);

/* From now on a system call fails with `cause` if that argument, from 0, has that value. There is
 * no way back, so it is for a child process. */
void scratch_refuse_call(long call, size_t argument, uint32_t value, int cause);

#define SAYS(text, words)                                                                          \
    do {                                                                                           \
        const char *said = (text);                                                                 \
        CHECK(strstr(said, words), "\"%s\" is not in: %.900s", words, said);                       \
    } while (0)
#define DOES_NOT_SAY(text, words)                                                                  \
    do {                                                                                           \
        const char *said = (text);                                                                 \
        CHECK(!strstr(said, words), "\"%s\" is in: %.900s", words, said);                          \
    } while (0)

#endif
