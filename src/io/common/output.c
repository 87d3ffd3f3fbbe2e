#include "io/common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_ATTEMPTS 1000

static bool hidden_name(const output *out, int attempt, char path[PATH_SIZE]) {
    char own[64];
    snprintf(own, sizeof own, ".terrella-%d-%d.part", (int)getpid(), attempt);
    errno = ENAMETOOLONG;
    return path_beside(out->target, own, path, NULL) == TRL_OK;
}

/* Fails on some file systems, such as NFS, and where /proc is not mounted. */
static int open_unnamed(output *out) {
    int file = path_beside(out->target, ".", out->partial, NULL) == TRL_OK
                   ? open(out->partial, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                   : -1;
    snprintf(out->partial, sizeof out->partial, "/proc/self/fd/%d", file);
    out->unnamed = file >= 0 && access(out->partial, F_OK) == 0;
    if (file >= 0 && !out->unnamed)
        close(file);
    return out->unnamed ? file : -1;
}

static int open_hidden(output *out) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS && hidden_name(out, attempt, out->partial);
         attempt++) {
        int file = open(out->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static int open_file(output *out) {
    /* Where it leads to a file, that is the shell's to keep or replace. */
    if (strcmp(out->name, "/dev/stdout") == 0)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat earlier;
    bool exists = stat(out->name, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode))
        return open(out->name, O_WRONLY | O_CLOEXEC);
    int file = open_unnamed(out);
    file = file >= 0 ? file : open_hidden(out);
    if (file >= 0 && exists)
        fchmod(file, earlier.st_mode & 0777);
    return file;
}

static void discard(const output *out) {
    if (out->partial[0] && !out->unnamed)
        unlink(out->partial);
}

trl_status output_open(output *out, const char *name, trl_error *error) {
    if (!name || !*name)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    out->name = name, out->partial[0] = 0, out->unnamed = false;
    /* A link stays a link, and what it points to is replaced. */
    if (!realpath(name, out->target))
        TRY(path_beside(NULL, name, out->target, error));
    int file = open_file(out);
    out->stream = file >= 0 ? fdopen(file, "wb") : NULL;
    if (out->stream)
        return TRL_OK;
    error_set(error, TRL_ERROR_FILE, "cannot write %s: %s", name, strerror(errno));
    if (file >= 0)
        close(file), discard(out);
    return TRL_ERROR_FILE;
}

static bool link_as(const output *out, const char *path) {
    return linkat(AT_FDCWD, out->partial, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Linking never replaces a file, so one that must is given a hidden name, to be renamed. */
static bool give_name(output *out) {
    if (link_as(out, out->target))
        return true;
    char path[PATH_SIZE];
    for (int attempt = 0;
         errno == EEXIST && attempt < MOST_ATTEMPTS && hidden_name(out, attempt, path); attempt++)
        if (link_as(out, path)) {
            memcpy(out->partial, path, sizeof path);
            out->unnamed = false;
            return true;
        }
    return false;
}

trl_status output_close(output *out, trl_status status, trl_error *error) {
    bool written = !ferror(out->stream) && fflush(out->stream) == 0;
    if (written && status == TRL_OK && out->unnamed)
        written = give_name(out);
    int cause = errno;
    if (fclose(out->stream) != 0 && written)
        written = false, cause = errno;
    if (written && status == TRL_OK && out->partial[0] && !out->unnamed)
        written = rename(out->partial, out->target) == 0, cause = errno;
    if (!written)
        status = FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", out->name, strerror(cause));
    if (status != TRL_OK)
        discard(out);
    return status;
}

trl_status trl_write_file(const char *file, const void *bytes, size_t size, trl_error *error) {
    output out;
    TRY(output_open(&out, file, error));
    if (size)
        fwrite(bytes, 1, size, out.stream);
    return output_close(&out, TRL_OK, error);
}
