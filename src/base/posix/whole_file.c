/* Writing a file whole or not at all, with Linux's unnamed files where they can be had. The static
 * functions here leave the cause of a failure in errno. */
#include "base/native.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Fails on some file systems, such as NFS, and where /proc is not mounted. */
static int create_unnamed(whole_file *file, int flags, mode_t mode) {
    char folder[PATH_SIZE];
    if (!path_beside_target(file, ".", folder))
        return -1;
    int descriptor = open(folder, flags | O_TMPFILE, mode);
    if (descriptor < 0)
        return -1;
    snprintf(file->temporary, sizeof file->temporary, "/proc/self/fd/%d", descriptor);
    if (access(file->temporary, F_OK) != 0) {
        close(descriptor);
        return -1;
    }
    file->where = WRITTEN_UNNAMED;
    return descriptor;
}

static int create_hidden(whole_file *file, int flags, mode_t mode) {
    for (int attempt = 0; attempt < HIDDEN_NAMES_TO_TRY; attempt++) {
        if (!hidden_path(file, attempt, file->temporary))
            return -1;
        int descriptor = open(file->temporary, flags | O_CREAT | O_EXCL, mode);
        if (descriptor >= 0) {
            file->where = WRITTEN_HIDDEN;
            return descriptor;
        }
        if (errno != EEXIST)
            return -1;
    }
    return -1;
}

static int create_temporary(whole_file *file, int flags, mode_t mode) {
    int descriptor = create_unnamed(file, flags, mode);
    return descriptor >= 0 ? descriptor : create_hidden(file, flags, mode);
}

static int open_output(whole_file *file) {
    /* Where it leads to a file, that is the shell's to keep or replace. */
    if (strcmp(file->name, STANDARD_OUTPUT) == 0)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat earlier;
    bool exists = stat(file->name, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode))
        return open(file->name, O_WRONLY | O_CLOEXEC);
    int descriptor = create_temporary(file, O_WRONLY | O_CLOEXEC, DEFFILEMODE);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, earlier.st_mode & ACCESSPERMS);
    return descriptor;
}

static bool link_as(const whole_file *file, const char *path) {
    return linkat(AT_FDCWD, file->temporary, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* Puts an unnamed file in its folder. Linking never replaces a file, so if the target exists it is
 * given a hidden name instead. */
static bool link_if_unnamed(whole_file *file) {
    if (file->where != WRITTEN_UNNAMED)
        return true;
    if (link_as(file, file->target)) {
        file->where = WRITTEN_IN_PLACE;
        return true;
    }
    for (int attempt = 0; attempt < HIDDEN_NAMES_TO_TRY && errno == EEXIST; attempt++) {
        char hidden[PATH_SIZE];
        if (hidden_path(file, attempt, hidden) && link_as(file, hidden)) {
            memcpy(file->temporary, hidden, sizeof hidden);
            file->where = WRITTEN_HIDDEN;
            return true;
        }
    }
    return false;
}

static bool rename_if_hidden(const whole_file *file) {
    return file->where != WRITTEN_HIDDEN || rename(file->temporary, file->target) == 0;
}

static void remove_if_hidden(const whole_file *file) {
    if (file->where == WRITTEN_HIDDEN)
        unlink(file->temporary);
}

static bool flush(const whole_file *file) {
    return !ferror(file->stream) && fflush(file->stream) == 0;
}

trl_status whole_file_open(whole_file *file, const char *name, whole_file_kind kind,
                           trl_error *error) {
    TRY(whole_file_begin(file, name, error));
    bool resolved = kind == WHOLE_FILE_OUTPUT && realpath(name, file->target);
    if (!resolved)
        snprintf(file->target, sizeof file->target, "%s", name);

    int descriptor = kind == WHOLE_FILE_OUTPUT
                         ? open_output(file)
                         : create_temporary(file, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return cannot_write(file, error);
    file->stream = fdopen(descriptor, kind == WHOLE_FILE_OUTPUT ? "wb" : "w+b");
    if (file->stream)
        return TRL_OK;
    trl_status status = cannot_write(file, error);
    close(descriptor);
    remove_if_hidden(file);
    return status;
}

const char *whole_file_path_for_program(const whole_file *file) {
    (void)file;
    return STANDARD_OUTPUT;
}

/* An unnamed file can be linked only while it is open. A hidden one is renamed only once it is
 * closed, since that is when NFS reports a failed write. */
trl_status whole_file_close(whole_file *file, trl_status status, trl_error *error) {
    /* A failed write is reported over the caller's own error, of which it is the likely cause. */
    if (!flush(file) || (status == TRL_OK && !link_if_unnamed(file)))
        status = cannot_write(file, error);
    if (fclose(file->stream) != 0 && status == TRL_OK)
        status = cannot_write(file, error);
    file->stream = NULL;
    if (status == TRL_OK && !rename_if_hidden(file))
        status = cannot_write(file, error);
    if (status != TRL_OK)
        remove_if_hidden(file);
    return status;
}

trl_status whole_file_commit(whole_file *file, trl_error *error) {
    if (flush(file) && link_if_unnamed(file) && rename_if_hidden(file))
        return TRL_OK;
    trl_status status = cannot_write(file, error);
    remove_if_hidden(file);
    return status;
}
