/* Parsing JSON as people type it. */
#ifndef IO_COMMON_JSON_TEXT_H
#define IO_COMMON_JSON_TEXT_H

#include "io/common/files.h"

#include <jansson.h>

/* Also takes a byte-order mark, comments and trailing commas, which it blanks out of `contents`.
 * Every number becomes a real. The caller owns `root`. */
trl_status json_parse_typed(const file_bytes *contents, json_t **root, trl_error *error);

#endif
