/* From version 3.10 GDAL has a setting for this. Before that, the driver passes over a name only if
 * a file has it. So on our threads every such name is an empty file, and on others none is. */
#include "io/gdal/addresses.h"

#include "base/host.h"
#include "io/gdal/functions.h"

static _Thread_local bool refusing;

static void *open_empty(void *user, const char *name, const char *access) {
    (void)user;
    (void)name;
    (void)access;
    static char any_handle;
    return refusing ? &any_handle : NULL;
}

static int stat_nothing(void *user, const char *name, VSIStatBufL *info, int flags) {
    (void)user;
    (void)name;
    (void)info;
    (void)flags;
    return -1;
}

static size_t read_nothing(void *file, void *bytes, size_t size, size_t count) {
    (void)file;
    (void)bytes;
    (void)size;
    (void)count;
    return 0;
}

static int seek_nowhere(void *file, vsi_l_offset offset, int whence) {
    (void)file;
    (void)offset;
    (void)whence;
    return 0;
}

static vsi_l_offset tell_start(void *file) {
    (void)file;
    return 0;
}

static int is_at_end(void *file) {
    (void)file;
    return TRUE;
}

static int close_empty(void *file) {
    (void)file;
    return 0;
}

void gdal_watch_addresses(void) {
    if (GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 10, 0))
        return;
    /* The driver takes its prefix in any case, and a file system in only one. */
    static const char *const prefixes[] = {
        "MEM:::", "MEm:::", "MeM:::", "Mem:::", "mEM:::", "mEm:::", "meM:::", "mem:::"};
    VSIFilesystemPluginCallbacksStruct *files = gdal.VSIAllocFilesystemPluginCallbacksStruct();
    files->open = open_empty;
    files->stat = stat_nothing;
    files->read = read_nothing;
    files->seek = seek_nowhere;
    files->tell = tell_start;
    files->eof = is_at_end;
    files->close = close_empty;
    for (size_t k = 0; k < COUNT_OF(prefixes); k++)
        gdal.VSIInstallPluginHandler(prefixes[k], files);
    gdal.VSIFreeFilesystemPluginCallbacksStruct(files);
}

void gdal_refuse_addresses(void) {
    refusing = true;
    gdal.CPLSetThreadLocalConfigOption("GDAL_MEM_ENABLE_OPEN", "NO");
}
