/* A file of vectors, read through OGR: its layers, and its features one at a time. Whatever takes a
 * scope must be called within a job of gdal_run. */
#ifndef IO_VECTORS_FILE_H
#define IO_VECTORS_FILE_H

#include "io/common/files.h"
#include "io/gdal/thread.h"

#define OSM_CREDIT "\xc2\xa9 OpenStreetMap contributors, under the Open Database Licence"

/* Which features to read, and for which ground. Its texts must outlive the file. */
typedef struct vector_choice {
    const char *file;
    const char *layer, *where, *crs; /* or NULL */
    bool allow_network;
    trl_body body;
    const char *flat_crs; /* as in trl_raster_desc */
} vector_choice;

typedef struct vector_file {
    vector_choice choice;
    char name[PATH_SIZE]; /* with no keys in it */
    GDALDatasetH dataset;
    const char *format;
    bool is_osm;
    size_t broken; /* features whose shapes OGR could not make */

    /* Of the feature that was given last. */
    OGRLayerH layer;
    int next_layer;
    OGRSpatialReferenceH system;            /* a copy of that layer's; or NULL */
    OGRCoordinateTransformationH transform; /* or NULL */
    double metres_per_unit;
    bool system_is_assumed;
} vector_file;

/* kinds.c: all go by a name's ending, or else by what the file holds. */
bool holds_vectors(const char *name);
bool holds_geojson(const char *name);
bool holds_openstreetmap(const char *name);
bool may_hold_track(const char *name); /* GPX or KML */

/* Runs a job for the file, and puts its name before an error. */
trl_status vector_run(vector_file *file, gdal_job *job, void *user, trl_error *error);

/* The file must be closed either way. */
trl_status vector_open(vector_file *file, const vector_choice *choice, trl_error *error);
void vector_close(vector_file *file);

/* The next one that may have lines or areas, to be destroyed; or NULL at the end. */
trl_status vector_next(vector_file *file, gdal_scope *scope, OGRFeatureH *feature,
                       trl_error *error);

/* It is empty if the field is not set, or is -1. */
const char *vector_field_text(OGRFeatureH feature, int field);

/* Makes that layer the one whose system places are converted from. */
trl_status vector_use_layer(vector_file *file, OGRLayerH layer, const gdal_scope *scope,
                            trl_error *error);

/* Turns the file's X and Y into places. One that is not on the ground becomes NaN. */
void vector_to_places(const vector_file *file, size_t count, double (*points)[2]);

#endif
