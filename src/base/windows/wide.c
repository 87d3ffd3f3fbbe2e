#include "base/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <wchar.h>

/* A folder must leave room for a name of eight and three letters. */
#define LONGEST_PLAIN_PATH (MAX_PATH - 12)

static int errno_of(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    default:
        return EIO;
    }
}

int errno_from_windows(void) {
    errno = errno_of(GetLastError());
    return errno;
}

bool text_to_wide(const char *text, wchar_t wide[PATH_SIZE]) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, PATH_SIZE))
        return true;
    errno_from_windows();
    return false;
}

bool text_from_wide(const wchar_t *wide, char text[PATH_SIZE]) {
    if (WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, text, PATH_SIZE, NULL, NULL))
        return true;
    errno_from_windows();
    return false;
}

bool path_to_wide(const char *path, wchar_t wide[PATH_SIZE]) {
    if (!text_to_wide(path, wide))
        return false;
    wchar_t full[PATH_SIZE];
    DWORD length = GetFullPathNameW(wide, PATH_SIZE, full, NULL);
    if (length < LONGEST_PLAIN_PATH || wcsncmp(wide, L"\\\\?\\", 4) == 0)
        return true;
    bool is_on_server = full[0] == L'\\';
    const wchar_t *prefix = is_on_server ? L"\\\\?\\UNC" : L"\\\\?\\";
    if (length + wcslen(prefix) >= PATH_SIZE) {
        errno = ENAMETOOLONG;
        return false;
    }
    wcscpy(wide, prefix);
    wcscat(wide, is_on_server ? full + 1 : full);
    return true;
}

HANDLE handle_open(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags) {
    wchar_t wide[PATH_SIZE];
    if (!path_to_wide(path, wide))
        return INVALID_HANDLE_VALUE;
    if (!(access & (GENERIC_READ | GENERIC_WRITE)))
        flags |= FILE_FLAG_BACKUP_SEMANTICS;
    HANDLE handle = CreateFileW(wide, access, sharing, NULL, disposition, flags, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        errno_from_windows();
    return handle;
}

FILE *stream_of_handle(HANDLE handle, const char *mode) {
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0) {
        CloseHandle(handle);
        return NULL;
    }
    FILE *stream = _fdopen(descriptor, mode);
    if (!stream)
        _close(descriptor);
    return stream;
}

HANDLE handle_of_stream(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}
