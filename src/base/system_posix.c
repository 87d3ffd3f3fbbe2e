/* system.h on POSIX, with Linux's calls for affinity, priority, labels and unnamed files. */
#include "base/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

#define ASSERT_FITS(native, ours)                                                                  \
    _Static_assert(sizeof(native) <= sizeof(((ours *)0)->opaque) &&                                \
                       _Alignof(native) <= _Alignof(ours),                                         \
                   #ours " has no room for " #native)

/* A zeroed mutex, condition or once is ready because Linux's static initialisers are all zeros. */
ASSERT_FITS(pthread_t, system_thread);
ASSERT_FITS(pthread_mutex_t, system_mutex);
ASSERT_FITS(pthread_cond_t, system_condition);
ASSERT_FITS(pthread_rwlock_t, system_rw_lock);
ASSERT_FITS(sem_t, system_semaphore);
ASSERT_FITS(pthread_once_t, system_once);

/* ---- Threads ---- */

static void *thread_main(void *argument) {
    const system_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool thread_start(system_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    pthread_t id;
    if (pthread_create(&id, NULL, thread_main, thread) != 0)
        return false;
    memcpy(thread->opaque, &id, sizeof id);
    return true;
}

/* A thread begins with the signal mask of the one that starts it. */
bool thread_start_without_signals(system_thread *thread, void (*run)(void *argument),
                                  void *argument) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = thread_start(thread, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void thread_join(system_thread *thread) {
    pthread_t id;
    memcpy(&id, thread->opaque, sizeof id);
    pthread_join(id, NULL);
}

void thread_set_worker_priority(void) {
    if (sched_getscheduler(0) == SCHED_OTHER)
        (void)sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

uint32_t processor_count(void) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return 1;
    return (uint32_t)CPU_COUNT(&usable);
}

void call_around_forks(void (*before)(void), void (*after_in_parent)(void),
                       void (*after_in_child)(void)) {
    pthread_atfork(before, after_in_parent, after_in_child);
}

/* ---- Locks ---- */

void mutex_lock(system_mutex *mutex) {
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void mutex_unlock(system_mutex *mutex) {
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void mutex_destroy(system_mutex *mutex) {
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void condition_wait(system_condition *condition, system_mutex *mutex) {
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void condition_wake_one(system_condition *condition) {
    pthread_cond_signal((pthread_cond_t *)condition);
}

void condition_wake_all(system_condition *condition) {
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

void condition_destroy(system_condition *condition) {
    pthread_cond_destroy((pthread_cond_t *)condition);
}

void rw_lock_init(system_rw_lock *lock) {
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init((pthread_rwlock_t *)lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
}

void rw_lock_begin_read(system_rw_lock *lock) {
    pthread_rwlock_rdlock((pthread_rwlock_t *)lock);
}

void rw_lock_end_read(system_rw_lock *lock) {
    pthread_rwlock_unlock((pthread_rwlock_t *)lock);
}

void rw_lock_begin_write(system_rw_lock *lock) {
    pthread_rwlock_wrlock((pthread_rwlock_t *)lock);
}

void rw_lock_end_write(system_rw_lock *lock) {
    pthread_rwlock_unlock((pthread_rwlock_t *)lock);
}

void rw_lock_destroy(system_rw_lock *lock) {
    pthread_rwlock_destroy((pthread_rwlock_t *)lock);
}

void semaphore_init(system_semaphore *semaphore) {
    sem_init((sem_t *)semaphore, 0, 0);
}

void semaphore_post(system_semaphore *semaphore) {
    sem_post((sem_t *)semaphore);
}

void semaphore_wait(system_semaphore *semaphore) {
    while (sem_wait((sem_t *)semaphore) != 0) {
        /* A signal ended the wait. */
    }
}

void semaphore_destroy(system_semaphore *semaphore) {
    sem_destroy((sem_t *)semaphore);
}

void run_once(system_once *once, void (*run)(void)) {
    pthread_once((pthread_once_t *)once, run);
}

/* ---- The clock ---- */

double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void sleep_ms(double milliseconds) {
    if (!(milliseconds > 0))
        return;
    struct timespec span = {.tv_sec = (time_t)(milliseconds / 1e3)};
    span.tv_nsec = (long)((milliseconds - (double)span.tv_sec * 1e3) * 1e6);
    nanosleep(&span, NULL);
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* ---- Processes ---- */

trl_status run_own_program(const char *const *words, trl_error *error) {
    pid_t child;
    int cause = posix_spawn(&child, "/proc/self/exe", NULL, NULL, (char *const *)words, environ);
    int outcome = 0;
    if (!cause && waitpid(child, &outcome, 0) < 0)
        cause = errno;
    if (cause)
        return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
    return outcome ? FAIL(error, TRL_ERROR_FILE, "%s failed", words[0]) : TRL_OK;
}

/* Gives 0, or why it failed. */
static int spawn_between(const char *const *words, int input, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!cause)
        cause = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

trl_status program_start(const char *const *words, FILE *output, system_program *program,
                         trl_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(errno));
    FILE *input = fdopen(ends[1], "wb");
    pid_t child = 0;
    int cause = input ? spawn_between(words, ends[0], fileno(output), &child) : ENOMEM;
    close(ends[0]);
    if (!cause) {
        *program = (system_program){input, words[0], child};
        return TRL_OK;
    }
    if (input)
        fclose(input);
    else
        close(ends[1]);
    return FAIL(error, TRL_ERROR_FILE, "cannot run %s: %s", words[0], strerror(cause));
}

trl_status program_finish(system_program *program, trl_error *error) {
    bool was_fed = !ferror(program->input);
    was_fed &= fclose(program->input) == 0;
    program->input = NULL;
    int outcome = 0;
    if (waitpid((pid_t)program->process, &outcome, 0) < 0 || outcome || !was_fed)
        return FAIL(error, TRL_ERROR_FILE, "%s failed", program->name);
    return TRL_OK;
}

/* ---- Shared libraries ---- */

static library_function find_function(void *handle, const char *name) {
    /* ISO C has no cast from a pointer to data to a pointer to a function. */
    void *symbol = dlsym(handle, name);
    library_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

/* Says why dlopen, or dlsym for `function`, has just failed. */
static void describe_failure(const shared_library *library, const char *function,
                             trl_error *error) {
    const char *soname = path_last_part(library->file);
    if (!library->purpose)
        error_set(error, TRL_ERROR_FILE, "%s", dlerror());
    else if (function)
        error_set(error, TRL_ERROR_FILE, "%s need %s, which lacks %s", library->purpose, soname,
                  function);
    else
        error_set(error, TRL_ERROR_FILE, "%s need %s, which cannot be loaded: %s%s%s",
                  library->purpose, soname, dlerror(), library->remedy ? "; install " : "",
                  library->remedy ? library->remedy : "");
}

static trl_status open_library(shared_library *library, trl_error *error) {
    void *handle = dlopen(path_last_part(library->file), RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        trl_error by_soname;
        describe_failure(library, NULL, &by_soname);
        handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
        if (!handle)
            return error_copy(error, &by_soname);
    }
    for (size_t k = 0; library->function_names[k]; k++) {
        library_function function = find_function(handle, library->function_names[k]);
        if (!function) {
            describe_failure(library, library->function_names[k], error);
            return TRL_ERROR_FILE;
        }
        memcpy((char *)library->functions + k * sizeof function, &function, sizeof function);
    }
    library->handle = handle;
    return TRL_OK;
}

trl_status library_load(shared_library *library, trl_error *error) {
    mutex_lock(&library->lock);
    trl_status status = library->handle ? TRL_OK : open_library(library, error);
    mutex_unlock(&library->lock);
    return status;
}

library_function library_find(const shared_library *library, const char *name) {
    return find_function(library->handle, name);
}

/* ---- Files ---- */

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

void folder_make(const char *path) {
    char folder[PATH_SIZE];
    /* A slash at the start is the root, and ends no folder's name. */
    for (size_t size = 1; size <= strlen(path); size++) {
        if (path[size] && path[size] != '/')
            continue;
        snprintf(folder, sizeof folder, "%.*s", (int)size, path);
        mkdir(folder, ACCESSPERMS);
    }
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

/* ---- Writing a file whole or not at all ----
 * The static functions here leave the cause of a failure in errno. */

/* Other threads, and killed processes that had the same id, may have taken some. */
#define HIDDEN_NAMES_TO_TRY 1000

static bool path_beside_target(const whole_file *file, const char *name, char path[PATH_SIZE]) {
    int folder_length = (int)(path_last_part(file->target) - file->target);
    if (snprintf(path, PATH_SIZE, "%.*s%s", folder_length, file->target, name) < PATH_SIZE)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

static bool hidden_path(const whole_file *file, int attempt, char path[PATH_SIZE]) {
    char name[64];
    snprintf(name, sizeof name, ".terrella-%d-%d.part", (int)getpid(), attempt);
    return path_beside_target(file, name, path);
}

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
    if (strcmp(file->name, "/dev/stdout") == 0)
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

static trl_status cannot_write(whole_file *file, trl_error *error) {
    file->cause = errno;
    return FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", file->name, strerror(file->cause));
}

trl_status whole_file_open(whole_file *file, const char *name, whole_file_kind kind,
                           trl_error *error) {
    *file = (whole_file){.name = name, .where = WRITTEN_IN_PLACE};
    if (!name || !name[0]) {
        file->cause = ENOENT;
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    }
    if (strlen(name) >= PATH_SIZE) {
        file->cause = ENAMETOOLONG;
        return FAIL(error, TRL_ERROR_LIMIT, "the path %.60s... is longer than %d bytes", name,
                    PATH_SIZE - 1);
    }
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
