/* The one door to the operating system: threads, locks, the clock, shared libraries and files. Each
 * system has a folder that implements it: posix and windows. Paths and other text are UTF-8.
 *
 * Locks, threads and files may not be copied or moved while they are in use. Fields named `opaque`
 * are room for the system's own types. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include "base/status.h"

#include <stdio.h>

/* ---- Threads ---- */

typedef struct system_thread {
    uint64_t opaque[1];
    void (*run)(void *argument);
    void *argument;
} system_thread;

/* Calls `run` on a new thread, which must later be joined. False if no thread is to be had. */
bool thread_start(system_thread *thread, void (*run)(void *argument), void *argument);

/* The same, but the process's signal handlers run on that thread only for its own faults. */
bool thread_start_without_signals(system_thread *thread, void (*run)(void *argument),
                                  void *argument);

/* Waits for the thread to end. */
void thread_join(system_thread *thread);

/* From now on the calling thread, when it wakes, does not take a processor from another. A priority
 * that the host has chosen is left as it is. */
void thread_set_worker_priority(void);

/* From now on neither the calling thread, nor any that it starts, can make a socket or run a
 * program. False if the system cannot enforce that. */
bool thread_forbid_sockets_and_programs(void);

/* How many processors the calling thread may run on; at least 1. */
uint32_t processor_count(void);

/* Has these called around every fork of the process, where the system has forks. */
void call_around_forks(void (*before)(void), void (*after_in_parent)(void),
                       void (*after_in_child)(void));

/* ---- Locks ---- */

/* Zeroed, it is ready and unlocked. It is not recursive. A static one need not be destroyed. */
typedef struct system_mutex {
    uint64_t opaque[6];
} system_mutex;

void mutex_lock(system_mutex *mutex);
void mutex_unlock(system_mutex *mutex);
void mutex_destroy(system_mutex *mutex);

/* A condition variable. Zeroed, it is ready. A static one need not be destroyed. */
typedef struct system_condition {
    uint64_t opaque[6];
} system_condition;

/* Lets go of `mutex` while it waits. It may wake for no reason, so call it in a loop. */
void condition_wait(system_condition *condition, system_mutex *mutex);
void condition_wake_one(system_condition *condition);
void condition_wake_all(system_condition *condition);
void condition_destroy(system_condition *condition);

/* Held by many readers or by one writer. A writer that waits goes before new readers, so a reader
 * must not take it again. It needs rw_lock_init. */
typedef struct system_rw_lock {
    uint64_t opaque[7];
} system_rw_lock;

void rw_lock_init(system_rw_lock *lock);
void rw_lock_begin_read(system_rw_lock *lock);
void rw_lock_end_read(system_rw_lock *lock);
void rw_lock_begin_write(system_rw_lock *lock);
void rw_lock_end_write(system_rw_lock *lock);
void rw_lock_destroy(system_rw_lock *lock);

/* Each post lets one wait return. It needs semaphore_init, which starts it with no posts. */
typedef struct system_semaphore {
    uint64_t opaque[4];
} system_semaphore;

void semaphore_init(system_semaphore *semaphore);
void semaphore_post(system_semaphore *semaphore);
void semaphore_wait(system_semaphore *semaphore);
void semaphore_destroy(system_semaphore *semaphore);

/* Zeroed, it is ready. It must be static. */
typedef struct system_once {
    uint64_t opaque[1];
} system_once;

/* Only the first call with `once` calls `run`, and no call returns before that has finished. */
void run_once(system_once *once, void (*run)(void));

/* ---- The clock ---- */

/* Milliseconds from an arbitrary start, never going back. It is for statistics: nothing that is
 * drawn or answered depends on it. */
double clock_ms(void);

/* Returns at once unless `milliseconds` is above 0. A signal may end it early. */
void sleep_ms(double milliseconds);

/* ---- The C library ---- */

typedef struct plain_locale {
    void *own, *before;
} plain_locale;

/* From enter to leave, the calling thread reads and writes numbers with a decimal point, whatever
 * the host's locale is. */
plain_locale locale_enter(void);
void locale_leave(plain_locale held);

/* `size` is a multiple of `alignment`. NULL if there is no memory. */
void *aligned_block_new(size_t alignment, size_t size);
void aligned_block_free(void *block);

#ifdef _WIN32
char *strcasestr(const char *text, const char *wanted);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
#endif

/* ---- Processes ---- */

/* For a program's main, and never for a library. Its arguments become UTF-8, its standard input and
 * output carry any bytes, and a closed pipe or a file past its size limit becomes an error that can
 * be reported. */
void process_begin(int *count, char ***words);

/* Sets a variable of the environment, unless it is set. */
void environment_set_default(const char *name, const char *value);

uint32_t process_id(void);
uint64_t process_peak_memory(void); /* bytes */
size_t process_open_file_limit(void);

/* Runs this same program again, with no shell, and waits for it. `words` starts with its name and
 * ends in NULL. Fails unless it ends with a status of 0. */
trl_status run_own_program(const char *const *words, trl_error *error);

/* A program on the PATH that is fed through its standard input. */
typedef struct system_program {
    FILE *input; /* NULL unless it is running */
    const char *name;
    int64_t process;
} system_program;

/* Starts it with no shell. Its standard output goes to `output`. */
trl_status program_start(const char *const *words, FILE *output, system_program *program,
                         trl_error *error);

/* Closes its input, and waits. Fails unless it ends with a status of 0. */
trl_status program_finish(system_program *program, trl_error *error);

/* ---- Shared libraries ---- */

#ifdef _WIN32
#define LIBRARY_FILE(on_linux, on_windows) on_windows
#else
#define LIBRARY_FILE(on_linux, on_windows) on_linux
#endif

#define VULKAN_LIBRARY LIBRARY_FILE("libvulkan.so.1", "vulkan-1.dll")

/* Given a list of functions, these make a struct of pointers to them, and their names in order. */
#define LIBRARY_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LIBRARY_NAME(name) #name,

/* A library that is opened at its first use, and stays open until the process ends. Set the first
 * five fields and zero the rest. */
typedef struct shared_library {
    /* Its soname, or a path that ends in it. The path is tried if the soname is not found. */
    const char *file;
    /* What needs it, in the plural: "rasters" gives "rasters need libgdal.so.32, which ...". With
     * NULL the message is the system's own, for a caller that words its own error. */
    const char *purpose;
    const char *remedy;                /* with a purpose: what to install, or NULL */
    const char *const *function_names; /* ends in NULL */
    void *functions;                   /* gets a function pointer for each name, in order */
    system_mutex lock;
    void *handle;
} shared_library;

/* Opens it and fills in `functions`, unless that has been done. TRL_ERROR_FILE if the library or
 * one of the functions is missing. Thread-safe. */
trl_status library_load(shared_library *library, trl_error *error);

/* To be cast to the function's own type. */
typedef void (*library_function)(void);

/* A function of a loaded library, or of one that it depends on. NULL if there is none. */
library_function library_find(const shared_library *library, const char *name);

/* ---- Files ---- */

/* Bytes in the longest path, with its final zero. */
#define PATH_SIZE 4096

/* Gives Terrella's folder in the user's cache, and tries to make it if it is absent. False if the
 * user has no cache folder. It may be one that cannot be written. */
bool user_cache_folder(char path[PATH_SIZE]);

bool working_folder(char path[PATH_SIZE]);

/* The name of standard output, as an output file. */
#define STANDARD_OUTPUT "/dev/stdout"

static inline bool is_path_separator(char character) {
#ifdef _WIN32
    return character == '/' || character == '\\';
#else
    return character == '/';
#endif
}

bool path_is_absolute(const char *path);

/* These take a file or a folder. When they are false, errno says why. */
bool path_exists(const char *path);
bool path_is_readable(const char *path);
bool path_is_writable(const char *path);

/* What follows its last separator, or all of it. */
const char *path_last_part(const char *path);

/* What tells one file from another, and from itself before a change. */
typedef struct file_facts {
    uint64_t device, number;
    uint64_t size; /* bytes */
    /* Nanoseconds since 1970. Programs can set the first, but any change moves the second. */
    uint64_t modified, changed;
    double idle_seconds; /* since it was last used or modified */
    bool is_regular, is_folder;
    bool is_link; /* the rest is then of what it leads to */
} file_facts;

/* False if there is no such file, and errno then says why. */
bool file_facts_of(const char *name, file_facts *facts);

/* Makes it, and the folders that it is in. A failure shows when a file is written there. */
void folder_make(const char *path);

/* Calls `visit` with the name of each thing in the folder, in no order, until it returns false.
 * False if it did, or if the folder cannot be read. */
bool folder_visit(const char *folder, bool (*visit)(void *user, const char *name), void *user);

/* Marks a file as used now, and as held until the stream is closed. */
void file_hold(FILE *stream);

/* False if it is still there. A stream that has it open can go on reading it. */
bool file_remove_unless_held(const char *name);

void file_remove(const char *name);

/* A label is a short text that is kept with a file, outside its bytes. Not every file system has
 * them, and not every copy keeps them. The second is false if there is none that fits. */
void file_set_label(const char *name, const char *text);
bool file_get_label(const char *name, char *text, size_t room);

/* Opens a file, a pipe or a device for reading. Close it with fclose. With NULL, errno says why. */
FILE *file_open(const char *name);

/* Opens a file for reading, and gives its size in bytes. Close it with fclose. NULL if it cannot be
 * read, or is a folder, a pipe or a device. */
FILE *regular_file_open(const char *name, uint64_t *size);

/* These move exactly `size` bytes at `offset`, past the stream's buffer and position, so threads
 * may share the stream. They give 0, or the cause of failure for strerror. Its position is then
 * unknown. */
int file_read_at(FILE *stream, uint64_t offset, void *bytes, size_t size);
int file_write_at(FILE *stream, uint64_t offset, const void *bytes, size_t size);

bool stream_is_terminal(FILE *stream);

/* ---- Input that is read as it arrives ---- */

/* A NULL name is standard input. If the result is negative, errno says why. */
int input_open(const char *name);

/* Whether a read would return at once. */
bool input_is_ready(int input);

/* Waits for some bytes, and gives how many: 0 at the end, and less after a failure that sets errno.
 */
int64_t input_read(int input, void *bytes, size_t room);
void input_close(int input);

/* ---- Writing a file whole or not at all ---- */

typedef enum whole_file_kind {
    /* One that the user named. A link stays a link, an earlier file's permissions are kept, and
     * pipes and devices are written directly. */
    WHOLE_FILE_OUTPUT,
    /* One of our own. It replaces whatever has its name, only its owner may read it, and its stream
     * can be read as well as written. */
    WHOLE_FILE_CACHE
} whole_file_kind;

/* A file that gets its name only when it is finished. Until then an earlier file of that name stays
 * as it was, and a kill leaves nothing; or, on a file system that has no unnamed files, only a
 * hidden .terrella-*.part beside it. */
typedef struct whole_file {
    FILE *stream;     /* write to this; failed writes are found when it is finished */
    const char *name; /* as given, and not copied */
    int cause;        /* after a failure, for strerror */

    /* The rest is private. */
    enum { WRITTEN_IN_PLACE, WRITTEN_UNNAMED, WRITTEN_HIDDEN } where;
    char temporary[PATH_SIZE]; /* a path to it until it is named */
    char target[PATH_SIZE];    /* `name`, with any links followed */
} whole_file;

/* If this succeeds, one of the next two must follow. All three fail with TRL_ERROR_FILE and
 * "cannot write NAME: CAUSE"; this one also refuses a name that is empty or too long. */
trl_status whole_file_open(whole_file *file, const char *name, whole_file_kind kind,
                           trl_error *error);

/* The path by which a program can write it, and seek in it, if program_start gave it the stream. */
const char *whole_file_path_for_program(const whole_file *file);

/* Closes the stream. Names the file if `status` is TRL_OK and all of it was written, and otherwise
 * discards it. Returns the outcome. It does not wait for the disk. */
trl_status whole_file_close(whole_file *file, trl_status status, trl_error *error);

/* Names the file, without waiting for the disk. The stream stays open, and can be read even if this
 * fails. Close it with fclose. */
trl_status whole_file_commit(whole_file *file, trl_error *error);

#endif
