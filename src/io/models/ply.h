/* The header of a PLY file, and the numbers that follow it, as text or binary. */
#ifndef IO_MODELS_PLY_H
#define IO_MODELS_PLY_H

#include "io/common/files.h"

typedef struct ply_type {
    const char *names; /* separated by spaces */
    size_t size;       /* bytes */
    enum { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL } kind;
} ply_type;

/* Names point into the file's bytes. */
typedef struct ply_property {
    const char *name;
    const ply_type *type;
    const ply_type *count_type; /* NULL unless it is a list */
} ply_property;

typedef struct ply_element {
    const char *name;
    size_t count;
    size_t first_property, property_count;
} ply_element;

/* It starts zeroed. */
typedef struct ply_file {
    enum { PLY_NO_FORMAT, PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } format;
    ARRAY(ply_element) elements;
    ARRAY(ply_property) properties;
    const char *texture; /* the first that a comment names, or NULL */
    size_t texture_count;
    const uint8_t *next, *end; /* what is still to be read */
} ply_file;

/* It writes NULs into the header's bytes. `ply` needs ply_free either way. */
trl_status ply_read_header(const trl_host *host, file_bytes contents, ply_file *ply,
                           trl_error *error);
void ply_free(const trl_host *host, ply_file *ply);

/* The calling thread must have the C locale. */
trl_status ply_read_number(ply_file *ply, const ply_type *type, double *number, trl_error *error);

#endif
