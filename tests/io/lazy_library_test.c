/* A library that is absent, or too old, is an error that names it. */
#include "support/check.h"

#include "io/common/lazy_library.h"

static trl_status load(const char *path, const char *function, void *table, trl_error *error) {
    lazy_library library = {
        path, "cosines", (const char *const[]){function, NULL}, table, PTHREAD_MUTEX_INITIALIZER,
        NULL};
    return lazy_library_load(&library, error);
}

TEST(it_is_found_by_its_soname_or_said_to_be_missing) {
    double (*function)(double) = NULL;
    FAILS(load("/absent/libabsent.so.7", "cos", &function, &error), TRL_ERROR_FILE,
          "cosines need libabsent.so.7, which cannot be loaded");
    FAILS(load("/absent/libm.so.6", "absent", &function, &error), TRL_ERROR_FILE, "lacks absent");
    OK(load("/absent/libm.so.6", "cos", &function, &error));
    CHECK(function && function(0) == 1, "it is not the cosine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_found_by_its_soname_or_said_to_be_missing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
