/* Files and folders on Windows. */
#include "base/windows/wide.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <string.h>

/* Windows counts ticks of 100 ns from 1601. */
#define TICKS_PER_SECOND 1e7
#define NANOSECONDS_PER_TICK 100
#define TICKS_AT_1970 116444736000000000

/* NTFS keeps this with a file, as an alternate data stream. */
#define LABEL_STREAM ":terrella"

bool user_cache_folder(char path[PATH_SIZE]) {
    wchar_t wide[PATH_SIZE];
    char parent[PATH_SIZE];
    DWORD length = GetEnvironmentVariableW(L"LOCALAPPDATA", wide, PATH_SIZE);
    if (length == 0 || length >= PATH_SIZE || !text_from_wide(wide, parent) ||
        snprintf(path, PATH_SIZE, "%s\\terrella", parent) >= PATH_SIZE)
        return false;
    native_folder_make(path);
    return true;
}

bool working_folder(char path[PATH_SIZE]) {
    wchar_t wide[PATH_SIZE];
    DWORD length = GetCurrentDirectoryW(PATH_SIZE, wide);
    return length > 0 && length < PATH_SIZE && text_from_wide(wide, path);
}

bool path_is_absolute(const char *path) {
    bool has_drive = isalpha((unsigned char)path[0]) && path[1] == ':';
    return has_drive || is_path_separator(path[0]);
}

static bool can_open(const char *path, DWORD access) {
    HANDLE handle = handle_open(path, access, SHARE_ALL, OPEN_EXISTING, 0);
    return handle != INVALID_HANDLE_VALUE && CloseHandle(handle);
}

bool path_exists(const char *path) {
    return can_open(path, 0);
}

bool path_is_readable(const char *path) {
    return can_open(path, FILE_READ_DATA);
}

bool path_is_writable(const char *path) {
    return can_open(path, FILE_WRITE_DATA);
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static uint64_t nanoseconds_of(LARGE_INTEGER ticks) {
    return (uint64_t)(ticks.QuadPart - TICKS_AT_1970) * NANOSECONDS_PER_TICK;
}

static file_facts facts_of_handle(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &info) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
        return (file_facts){0}; /* a pipe or a device */
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    LONGLONG last_used = max(times.LastAccessTime.QuadPart, times.LastWriteTime.QuadPart);
    LONGLONG idle_ticks = (LONGLONG)joined(now.dwHighDateTime, now.dwLowDateTime) - last_used;
    bool is_folder = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (file_facts){.device = info.dwVolumeSerialNumber,
                        .number = joined(info.nFileIndexHigh, info.nFileIndexLow),
                        .size = joined(info.nFileSizeHigh, info.nFileSizeLow),
                        .modified = nanoseconds_of(times.LastWriteTime),
                        .changed = nanoseconds_of(times.ChangeTime),
                        .idle_seconds = (double)idle_ticks / TICKS_PER_SECOND,
                        .is_regular = !is_folder,
                        .is_folder = is_folder};
}

bool file_facts_of(const char *name, file_facts *facts) {
    HANDLE handle = handle_open(name, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    *facts = facts_of_handle(handle);
    CloseHandle(handle);
    wchar_t wide[PATH_SIZE];
    facts->is_link = (facts->is_regular || facts->is_folder) && path_to_wide(name, wide) &&
                     GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT;
    return true;
}

void native_folder_make(const char *path) {
    wchar_t wide[PATH_SIZE];
    if (path_to_wide(path, wide))
        CreateDirectoryW(wide, NULL);
}

bool folder_visit(const char *folder, bool (*visit)(void *user, const char *name), void *user) {
    char text[PATH_SIZE];
    wchar_t pattern[PATH_SIZE];
    if (snprintf(text, sizeof text, "%s\\*", folder) >= PATH_SIZE || !path_to_wide(text, pattern))
        return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    bool going = true;
    do {
        if (text_from_wide(entry.cFileName, text) && strcmp(text, ".") != 0 &&
            strcmp(text, "..") != 0)
            going = visit(user, text);
    } while (going && FindNextFileW(search, &entry));
    FindClose(search);
    return going;
}

/* Any open file is held, since file_remove_unless_held shares with nobody. */
void file_hold(FILE *stream) {
    HANDLE handle = ReOpenFile(handle_of_stream(stream), FILE_WRITE_ATTRIBUTES, SHARE_ALL, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(handle, NULL, &now, NULL);
    CloseHandle(handle);
}

bool file_remove_unless_held(const char *name) {
    HANDLE handle = handle_open(name, GENERIC_READ | DELETE, 0, OPEN_EXISTING,
                                FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT);
    return handle == INVALID_HANDLE_VALUE ? errno == ENOENT : CloseHandle(handle);
}

void file_remove(const char *name) {
    wchar_t wide[PATH_SIZE];
    if (path_to_wide(name, wide))
        DeleteFileW(wide);
}

static FILE *open_label(const char *name, DWORD access, DWORD disposition, const char *mode) {
    /* After a name of one letter alone, the colon would make it a drive's. */
    const char *folder = path_is_absolute(name) ? "" : ".\\";
    char path[PATH_SIZE];
    if (!path_exists(name) ||
        snprintf(path, sizeof path, "%s%s" LABEL_STREAM, folder, name) >= PATH_SIZE)
        return NULL;
    return stream_of_handle(handle_open(path, access, SHARE_ALL, disposition, 0), mode);
}

void file_set_label(const char *name, const char *text) {
    FILE *label = open_label(name, GENERIC_WRITE, CREATE_ALWAYS, "wb");
    if (!label)
        return;
    fputs(text, label);
    fclose(label);
}

bool file_get_label(const char *name, char *text, size_t room) {
    FILE *label = open_label(name, GENERIC_READ, OPEN_EXISTING, "rb");
    size_t size = label ? fread(text, 1, room, label) : 0;
    if (label)
        fclose(label);
    text[size < room ? size : 0] = 0;
    return text[0] != 0;
}

FILE *file_open(const char *name) {
    return stream_of_handle(handle_open(name, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0), "rb");
}

FILE *regular_file_open(const char *name, uint64_t *size) {
    FILE *stream = file_open(name);
    if (!stream)
        return NULL;
    file_facts facts = facts_of_handle(handle_of_stream(stream));
    if (!facts.is_regular) {
        fclose(stream);
        return NULL;
    }
    *size = facts.size;
    return stream;
}

static OVERLAPPED position_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

int file_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size) {
    OVERLAPPED position = position_at(offset);
    DWORD done;
    if (!ReadFile(handle_of_stream(stream), bytes, (DWORD)size, &done, &position))
        return errno_from_windows();
    return done == size ? 0 : EIO;
}

int file_write_at(FILE *stream, uint64_t offset, const void *bytes, size_t size) {
    OVERLAPPED position = position_at(offset);
    DWORD done;
    if (!WriteFile(handle_of_stream(stream), bytes, (DWORD)size, &done, &position))
        return errno_from_windows();
    return done == size ? 0 : ENOSPC;
}

/* The C library would also take NUL for a terminal. */
bool stream_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of_stream(stream), &mode);
}

int input_open(const char *name) {
    wchar_t wide[PATH_SIZE];
    if (!name)
        return _fileno(stdin);
    return path_to_wide(name, wide) ? _wopen(wide, _O_RDONLY | _O_BINARY | _O_NOINHERIT) : -1;
}

bool input_is_ready(int input) {
    HANDLE handle = (HANDLE)_get_osfhandle(input);
    if (GetFileType(handle) != FILE_TYPE_PIPE)
        return GetFileType(handle) == FILE_TYPE_DISK;
    DWORD waiting;
    bool has_ended = !PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL);
    return has_ended || waiting > 0;
}

int64_t input_read(int input, void *bytes, size_t room) {
    return _read(input, bytes, (unsigned)min(room, INT_MAX));
}

void input_close(int input) {
    if (input > _fileno(stdin))
        _close(input);
}
