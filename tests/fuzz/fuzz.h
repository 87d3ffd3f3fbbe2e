/* What the fuzzers share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Writes a file in a folder that is removed at exit. Its path lasts until the next call. */
const char *fuzz_file(const char *name, const void *bytes, size_t size);

/* Whether JSON could name a URL, or a file outside its own folder. Such input is passed over. */
bool could_leave_folder(const uint8_t *bytes, size_t size);

/* Changes one value, key or element of a JSON text, and leaves it JSON; or else changes its bytes.
 * Nearly every change of bytes alone would stop in the JSON library. */
size_t mutate_json(uint8_t *bytes, size_t size, size_t room, unsigned seed);

#endif
