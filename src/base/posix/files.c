/* Files and folders on POSIX, with Linux's extended attributes for labels. */
#include "base/native.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

/* By the XDG Base Directory Specification, which has a relative path ignored. */
bool user_cache_folder(char path[PATH_SIZE]) {
    static const char own_folder[] = "/terrella";
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    int length;
    if (cache && cache[0] == '/')
        length = snprintf(path, PATH_SIZE, "%s", cache);
    else if (home && home[0])
        length = snprintf(path, PATH_SIZE, "%s/.cache", home);
    else
        return false;
    if ((size_t)length + sizeof own_folder > PATH_SIZE)
        return false;
    mkdir(path, S_IRWXU);
    memcpy(path + length, own_folder, sizeof own_folder);
    mkdir(path, S_IRWXU);
    return true;
}

bool working_folder(char path[PATH_SIZE]) {
    return getcwd(path, PATH_SIZE) != NULL;
}

bool path_is_absolute(const char *path) {
    return path[0] == '/';
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_is_readable(const char *path) {
    return access(path, R_OK) == 0;
}

bool path_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

static uint64_t nanoseconds_of(struct timespec time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static double seconds_between(struct timespec before, struct timespec after) {
    return difftime(after.tv_sec, before.tv_sec) + (double)(after.tv_nsec - before.tv_nsec) * 1e-9;
}

bool file_facts_of(const char *name, file_facts *facts) {
    struct stat info;
    if (lstat(name, &info) != 0)
        return false;
    bool is_link = S_ISLNK(info.st_mode);
    if (is_link && stat(name, &info) != 0)
        return false;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double unread = seconds_between(info.st_atim, now);
    double unwritten = seconds_between(info.st_mtim, now);
    *facts = (file_facts){.device = info.st_dev,
                          .number = info.st_ino,
                          .size = (uint64_t)info.st_size,
                          .modified = nanoseconds_of(info.st_mtim),
                          .changed = nanoseconds_of(info.st_ctim),
                          .idle_seconds = unread < unwritten ? unread : unwritten,
                          .is_regular = S_ISREG(info.st_mode),
                          .is_folder = S_ISDIR(info.st_mode),
                          .is_link = is_link};
    return true;
}

void native_folder_make(const char *path) {
    mkdir(path, ACCESSPERMS);
}

bool folder_visit(const char *folder, bool (*visit)(void *user, const char *name), void *user) {
    DIR *list = opendir(folder);
    if (!list)
        return false;
    bool going = true;
    for (struct dirent *entry = readdir(list); entry && going; entry = readdir(list))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            going = visit(user, entry->d_name);
    closedir(list);
    return going;
}

/* Most systems are mounted so that reading seldom moves the time of access. */
void file_hold(FILE *stream) {
    const struct timespec accessed_now[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    futimens(fileno(stream), accessed_now);
    flock(fileno(stream), LOCK_SH | LOCK_NB);
}

bool file_remove_unless_held(const char *name) {
    /* NFS locks only a file that is open for writing. */
    int descriptor = open(name, O_RDWR | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT;
    bool held = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    bool gone = !held && (unlink(name) == 0 || errno == ENOENT);
    close(descriptor);
    return gone;
}

#define LABEL_ATTRIBUTE "user.terrella"

void file_set_label(const char *name, const char *text) {
    setxattr(name, LABEL_ATTRIBUTE, text, strlen(text), 0);
}

bool file_get_label(const char *name, char *text, size_t room) {
    ssize_t size = getxattr(name, LABEL_ATTRIBUTE, text, room - 1);
    text[size > 0 ? size : 0] = 0;
    return size > 0;
}

FILE *regular_file_open(const char *name, uint64_t *size) {
    /* Opening a pipe would otherwise wait for a writer. */
    int descriptor = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    struct stat info;
    FILE *stream = NULL;
    if (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode))
        stream = fdopen(descriptor, "rb");
    if (!stream) {
        close(descriptor);
        return NULL;
    }
    *size = (uint64_t)info.st_size;
    return stream;
}

int file_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size) {
    ssize_t done = pread(fileno(stream), bytes, size, (off_t)offset);
    if (done < 0)
        return errno;
    return (size_t)done == size ? 0 : EIO;
}

int file_write_at(FILE *stream, uint64_t offset, const void *bytes, size_t size) {
    ssize_t done = pwrite(fileno(stream), bytes, size, (off_t)offset);
    if (done < 0)
        return errno;
    return (size_t)done == size ? 0 : ENOSPC;
}

FILE *file_open(const char *name) {
    return fopen(name, "rbe");
}

void file_remove(const char *name) {
    unlink(name);
}

bool stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int input_open(const char *name) {
    return name ? open(name, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
}

bool input_is_ready(int input) {
    struct pollfd wanted = {.fd = input, .events = POLLIN};
    return poll(&wanted, 1, 0) != 0;
}

int64_t input_read(int input, void *bytes, size_t room) {
    ssize_t size;
    do {
        size = read(input, bytes, room);
    } while (size < 0 && errno == EINTR);
    return size;
}

void input_close(int input) {
    if (input > STDIN_FILENO)
        close(input);
}
