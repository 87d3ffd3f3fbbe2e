/* Between Terrella's UTF-8 and errno, and Windows' UTF-16 and error codes. Only this folder
 * includes windows.h, whose macros take common words such as `near` and `far`. */
#ifndef BASE_WINDOWS_WIDE_H
#define BASE_WINDOWS_WIDE_H

#include "base/native.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Others may then rename or delete a file that is open, as on POSIX. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* These are false, and set errno, if the text does not fit or is not Unicode. */
bool text_to_wide(const char *text, wchar_t wide[PATH_SIZE]);
bool text_from_wide(const wchar_t *wide, char text[PATH_SIZE]);

/* The same, and a path that is too long for the usual calls gets the prefix that lifts their limit.
 */
bool path_to_wide(const char *path, wchar_t wide[PATH_SIZE]);

/* Sets errno from the last Windows call that failed, and gives it. */
int errno_from_windows(void);

/* CreateFileW. It opens folders too, unless `access` reads or writes. Sets errno if it fails. */
HANDLE handle_open(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags);

/* Gives a binary stream that owns the handle. If it gives NULL, the handle is closed. */
FILE *stream_of_handle(HANDLE handle, const char *mode);
HANDLE handle_of_stream(FILE *stream);

#endif
