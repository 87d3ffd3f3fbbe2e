/* What C libraries do in different ways: locales, aligned memory and shared libraries. Also two
 * searches that only Windows' lacks. */
#include "base/windows/wide.h"

#include <locale.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* The old msvcrt.dll has no locale for each thread, so there the change shows on all that use it.
 * A host that is built with another C library, as with MSVC, has a locale of its own. */
plain_locale locale_enter(void) {
    const char *numbers = setlocale(LC_NUMERIC, NULL);
    if (strcmp(numbers, "C") == 0)
        return (plain_locale){0};
    plain_locale held = {.before = _strdup(numbers)};
    held.own = (void *)(intptr_t)_configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_NUMERIC, "C");
    return held;
}

void locale_leave(plain_locale held) {
    if (!held.before)
        return;
    setlocale(LC_NUMERIC, held.before);
    _configthreadlocale((int)(intptr_t)held.own);
    free(held.before);
}

void *aligned_block_new(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void aligned_block_free(void *block) {
    _aligned_free(block);
}

void *native_library_open(const char *file, trl_error *why) {
    wchar_t wide[PATH_SIZE];
    HMODULE module = text_to_wide(file, wide) ? LoadLibraryW(wide) : NULL;
    if (!module)
        error_set(why, TRL_ERROR_FILE,
                  "it or a DLL that it needs is not beside the program or on the PATH (error %lu)",
                  GetLastError());
    return module;
}

library_function native_library_find(void *handle, const char *name) {
    return (library_function)GetProcAddress(handle, name);
}

char *strcasestr(const char *text, const char *wanted) {
    size_t length = strlen(wanted);
    while (_strnicmp(text, wanted, length) != 0) {
        if (!*text)
            return NULL;
        text++;
    }
    return (char *)text;
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
    for (size_t start = 0; start + wanted_size <= size; start++)
        if (memcmp((const char *)bytes + start, wanted, wanted_size) == 0)
            return (char *)bytes + start;
    return NULL;
}
