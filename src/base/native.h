/* What each system's folder gives to system.c, and gets from it. Other code uses system.h. */
#ifndef BASE_NATIVE_H
#define BASE_NATIVE_H

#include "base/system.h"

#define ASSERT_FITS(native, ours)                                                                  \
    _Static_assert(sizeof(native) <= sizeof(((ours *)0)->opaque) &&                                \
                       _Alignof(native) <= _Alignof(ours),                                         \
                   #ours " has no room for " #native)

/* ---- From each system ---- */

/* NULL if it cannot be loaded, with the system's own words in `why`, which may be NULL. */
void *native_library_open(const char *file, trl_error *why);
library_function native_library_find(void *handle, const char *name);

/* Makes one folder, in a folder that exists. */
void native_folder_make(const char *path);

/* ---- From system.c ---- */

/* Other threads, and killed processes that had the same id, may have taken some. */
#define HIDDEN_NAMES_TO_TRY 1000

/* Zeroes `file`, and checks and sets its name. */
trl_status whole_file_begin(whole_file *file, const char *name, trl_error *error);

/* These give a path in the folder of the file's target. They are false, and set errno, if it would
 * be too long. */
bool path_beside_target(const whole_file *file, const char *name, char path[PATH_SIZE]);
bool hidden_path(const whole_file *file, int attempt, char path[PATH_SIZE]);

/* Fails with errno as the cause. */
trl_status cannot_write(whole_file *file, trl_error *error);

#endif
