/* Statuses, errors and the services a host may supply.
 *
 * Rules for the whole API:
 * - Lengths are metres and angles are degrees.
 * - Paths are UTF-8 on Windows, and elsewhere the bytes that the system takes.
 * - A struct that begins with `struct_size` can grow. Zero it, set `struct_size` to its sizeof
 *   (TRL_INIT does both), and fill in what you need: a field left at zero takes its default. Do so
 *   for each element of an array of them. A field that the library is too old to know is an error
 *   unless it is zero, and is left alone in a struct that the library fills in.
 * - A struct that the library hands out by pointer, one at a time, can grow at its end. One that it
 *   hands out in arrays keeps its size, and grows into its `_spare` words.
 * - One that you fill in and that has `_spare` words grows into them too, so it must start from
 *   zeros. A spare that is not zero is an error, though a cluster's are not checked.
 * - No other struct changes.
 * - What a call is given is needed only during that call, unless its comment says otherwise.
 * - A pointer must not be NULL, unless its comment says otherwise or its count is 0.
 * - A call that takes a `trl_error *` fills it in when it fails. It may be NULL.
 * - Calls that destroy or free accept NULL.
 * - Functions that take no object may be called from any thread. Each object's header says which
 *   of its calls may overlap. */
#ifndef TERRELLA_BASE_H
#define TERRELLA_BASE_H

#include <terrella/limits.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TRL_BEGIN_DECLS extern "C" {
#define TRL_END_DECLS }
#else
#define TRL_BEGIN_DECLS
#define TRL_END_DECLS
#endif

#if defined(_WIN32) && defined(TRL_EXPORTING) /* defined only while Terrella is built */
#define TRL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TRL_API __attribute__((visibility("default")))
#else
#define TRL_API
#endif

/* trl_world_desc desc = TRL_INIT(trl_world_desc); */
#ifdef __cplusplus
#define TRL_INIT(type)                                                                             \
    ([] {                                                                                          \
        type made{};                                                                               \
        made.struct_size = sizeof made;                                                            \
        return made;                                                                               \
    }())
#else
#define TRL_INIT(type)                                                                             \
    { .struct_size = sizeof(type) }
#endif

TRL_BEGIN_DECLS

typedef enum trl_status {
    TRL_OK = 0,
    TRL_ERROR_ARGUMENT = -1,   /* a value makes no sense */
    TRL_ERROR_MEMORY = -2,     /* the host or the device is out of memory */
    TRL_ERROR_FILE = -3,       /* a file cannot be opened, read or written */
    TRL_ERROR_FORMAT = -4,     /* a file's contents are wrong or not supported */
    TRL_ERROR_LIMIT = -5,      /* the input is past a stated limit */
    TRL_ERROR_HANDLE = -6,     /* a handle or id names nothing, or something since removed */
    TRL_ERROR_BUDGET = -7,     /* the frame does not fit the memory it was given */
    TRL_ERROR_DEVICE = -8,     /* no usable Vulkan device, or a Vulkan call failed */
    TRL_ERROR_DEVICE_LOST = -9 /* the renderer can only be destroyed */
} trl_status;

typedef struct trl_error {
    trl_status status;
    char message[1020]; /* one line that names the file, place and cause */
} trl_error;

typedef enum trl_log_level {
    TRL_LOG_NOTE,    /* something was assumed */
    TRL_LOG_WARNING, /* the result may not be what was meant */
    TRL_LOG_ERROR    /* the Vulkan validation layer objected */
} trl_log_level;

/* Every callback is optional, and may be called from any thread, several at once. The struct is
 * copied; `user` must outlive whatever was made with it. */
typedef struct trl_host {
    size_t struct_size;
    void *user;
    /* As realloc, with blocks aligned to 16 bytes. Size 0 frees the block. */
    void *(*reallocate)(void *user, void *block, size_t size);
    void (*log)(void *user, trl_log_level level, const char *message);
    /* Reports long work, such as building a pyramid. The last call for a task has fraction 1. */
    void (*progress)(void *user, const char *task, double fraction);
    /* Lends a world the host's threads, and it starts none of its own. Have `task(argument)` called
     * once, soon, on another thread, and return true; or return false, and the caller does the work
     * itself. A task returns when there is no work left, and may block on a source meanwhile. A
     * world has at most trl_world_desc.threads of them out, and waits for them when destroyed. */
    bool (*start_task)(void *user, void (*task)(void *argument), void *argument);
} trl_host;

/* Both return static strings, such as "1.2.3" and "out of memory". */
TRL_API const char *trl_version(void);
TRL_API const char *trl_status_name(trl_status status);

TRL_END_DECLS
#endif
