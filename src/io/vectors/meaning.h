/* What a file's features are to be in a world, by the keys of its entry and by their fields. */
#ifndef IO_VECTORS_MEANING_H
#define IO_VECTORS_MEANING_H

#include "io/vectors/file.h"
#include "io/vectors/tags.h"

/* The values of "as", and then two more. */
typedef enum vector_use {
    AS_WATER,
    AS_ROAD,
    AS_BUILDING,
    AS_LINE,
    AS_AREA,
    AS_FLATTEN,
    AS_HOLE,
    AS_DRY,
    AS_MASK,
    AS_TAGGED
} vector_use;

extern const char *const vector_use_names[]; /* ends in NULL */

/* One number for all features, or the field that has each one's. */
typedef struct measure {
    const char *field; /* or NULL */
    double value;      /* or NaN */
} measure;

typedef struct vector_looks {
    vector_use use;
    measure height, width;
    double pixels;     /* or 0 */
    uint8_t colour[4]; /* or zeros */
} vector_looks;

/* Where a layer has its fields; -1 for those that it lacks. */
typedef struct layer_fields {
    int tags[TAG_COUNT];
    int height, width;
    vector_use use; /* the entry's, or else what the layer's name suggests */
    bool is_tagged; /* it has fields that say what things are */
} layer_fields;

trl_status find_fields(const vector_looks *looks, const vector_file *file, layer_fields *fields,
                       trl_error *error);

/* What a feature's fields say. */
typedef struct feature_facts {
    tag_values tags;
    double height, width; /* by the entry; or NaN */
} feature_facts;

void read_facts(const vector_looks *looks, const layer_fields *fields, OGRFeatureH feature,
                feature_facts *facts);

/* Sets the kind and the looks of one of its lines or areas, and a height or NaN. False if it is not
 * to be drawn. An area may be given the kind of a line, and is then drawn as its outline. */
bool interpret(const vector_looks *looks, const layer_fields *fields, const feature_facts *facts,
               bool is_area, trl_map_feature *f, double *height);

#endif
