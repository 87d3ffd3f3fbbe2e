/* Writing a file whole or not at all, under a hidden name until it is finished. The static
 * functions here leave the cause of a failure in errno. */
#include "base/windows/wide.h"

#include <errno.h>
#include <string.h>

static HANDLE create_hidden(whole_file *file) {
    for (int attempt = 0; attempt < HIDDEN_NAMES_TO_TRY; attempt++) {
        if (!hidden_path(file, attempt, file->temporary))
            break;
        HANDLE handle =
            handle_open(file->temporary, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, CREATE_NEW, 0);
        if (handle != INVALID_HANDLE_VALUE) {
            file->where = WRITTEN_HIDDEN;
            return handle;
        }
        if (errno != EEXIST)
            break;
    }
    return INVALID_HANDLE_VALUE;
}

static void follow_link(whole_file *file) {
    HANDLE handle = handle_open(file->name, 0, SHARE_ALL, OPEN_EXISTING, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return;
    wchar_t wide[PATH_SIZE];
    char target[PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(handle, wide, PATH_SIZE, 0);
    if (length > 0 && length < PATH_SIZE && text_from_wide(wide, target))
        memcpy(file->target, target, sizeof target);
    CloseHandle(handle);
}

static HANDLE open_output(whole_file *file) {
    if (strcmp(file->name, STANDARD_OUTPUT) == 0) {
        HANDLE copy = INVALID_HANDLE_VALUE;
        if (!DuplicateHandle(GetCurrentProcess(), handle_of_stream(stdout), GetCurrentProcess(),
                             &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
            errno_from_windows();
        return copy;
    }
    file_facts earlier;
    if (!file_facts_of(file->name, &earlier))
        return create_hidden(file);
    if (earlier.is_folder) {
        errno = EISDIR;
        return INVALID_HANDLE_VALUE;
    }
    if (!earlier.is_regular)
        return handle_open(file->name, GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0);
    if (earlier.is_link)
        follow_link(file);
    return create_hidden(file);
}

static bool rename_if_hidden(const whole_file *file) {
    wchar_t from[PATH_SIZE];
    wchar_t to[PATH_SIZE];
    if (file->where != WRITTEN_HIDDEN)
        return true;
    if (!path_to_wide(file->temporary, from) || !path_to_wide(file->target, to))
        return false;
    if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING))
        return true;
    errno_from_windows();
    return false;
}

static void remove_if_hidden(const whole_file *file) {
    if (file->where == WRITTEN_HIDDEN)
        file_remove(file->temporary);
}

trl_status whole_file_open(whole_file *file, const char *name, whole_file_kind kind,
                           trl_error *error) {
    TRY(whole_file_begin(file, name, error));
    snprintf(file->target, sizeof file->target, "%s", name);
    file->stream = kind == WHOLE_FILE_OUTPUT ? stream_of_handle(open_output(file), "wb")
                                             : stream_of_handle(create_hidden(file), "w+b");
    if (file->stream)
        return TRL_OK;
    trl_status status = cannot_write(file, error);
    remove_if_hidden(file);
    return status;
}

const char *whole_file_path_for_program(const whole_file *file) {
    return file->where == WRITTEN_HIDDEN ? file->temporary : file->name;
}

trl_status whole_file_close(whole_file *file, trl_status status, trl_error *error) {
    /* A failed write is reported over the caller's own error, of which it is the likely cause. */
    bool was_written = !ferror(file->stream);
    was_written &= fclose(file->stream) == 0;
    file->stream = NULL;
    if (!was_written || (status == TRL_OK && !rename_if_hidden(file)))
        status = cannot_write(file, error);
    if (status != TRL_OK)
        remove_if_hidden(file);
    return status;
}

trl_status whole_file_commit(whole_file *file, trl_error *error) {
    if (!ferror(file->stream) && fflush(file->stream) == 0 && rename_if_hidden(file))
        return TRL_OK;
    trl_status status = cannot_write(file, error);
    remove_if_hidden(file);
    return status;
}
