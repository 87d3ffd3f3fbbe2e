/* Linked into every program and library of a sanitizer build. */
#include <stdint.h>

#define VISIBLE __attribute__((visibility("default")))

/* A Vulkan driver keeps a few blocks in its globals. They would look leaked once it was unloaded,
 * and a report could not name its code. */
VISIBLE int dlclose(void *library) {
    (void)library;
    return 0;
}

/* NOLINTBEGIN(*-reserved-identifier): the sanitizers and the linker choose these names. */

/* GDAL takes each new lock of its own inside the one that guards their making, and later makes
 * others while it holds them. */
VISIBLE const char *__tsan_default_suppressions(void) {
    return "deadlock:CPLCreateOrAcquireMutex";
}

/* The validation layer's own records point at each other, and outlive the device. It reports any
 * Vulkan object that was not destroyed, so this hides no leak of ours. */
VISIBLE const char *__lsan_default_suppressions(void) {
    return "leak:libVkLayer_khronos_validation.so";
}

/* The software driver and the validation layer allocate for every command. With the default
 * quarantine of 256 MiB, fresh pages for those take a third of a test's time. */
VISIBLE const char *__asan_default_options(void) {
    return "quarantine_size_mb=64:allocator_release_to_os_interval_ms=-1";
}

VISIBLE const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

VISIBLE const char *__ubsan_default_options(void) {
    return "print_stacktrace=1";
}

#ifdef WRAP_POINTER_OVERFLOW
void __ubsan_handle_pointer_overflow_abort(void *place, uintptr_t base, uintptr_t result);

/* The end of an empty array is NULL + 0, which GCC and Clang both make NULL. Clang's check of
 * pointer arithmetic reports it all the same, and has no switch for that case alone. */
void __wrap___ubsan_handle_pointer_overflow(void *place, uintptr_t base, uintptr_t result) {
    if (base || result)
        __ubsan_handle_pointer_overflow_abort(place, base, result);
}
#endif

/* NOLINTEND(*-reserved-identifier) */
