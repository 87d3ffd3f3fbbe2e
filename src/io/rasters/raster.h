/* A raster file as a source of heights, colours or a mask. */
#ifndef IO_RASTERS_RASTER_H
#define IO_RASTERS_RASTER_H

#include "io/common/files.h"
#include "io/gdal/colours.h"
#include "io/gdal/geotransform.h"
#include "io/gdal/thread.h"
#include "io/rasters/notes.h"
#include "io/rasters/uneven.h"

#define NETWORK_ADVICE "allow it with --allow-network (allow_network in C)"
#define GEOJSON_ENDINGS ".geojson .topojson .geojsonl"

/* Neither a dataset nor a transformation may be used by two threads at once, so each thread borrows
 * one of its own. */
#define MAX_HANDLES 8

/* A mosaic's first, middle and last. */
#define ASKED_MEMBERS 3

#define MAX_MENTIONS 16
#define UNIT_NAME_SIZE 48

/* The hashes of what has been said of a raster, and is not said twice. */
typedef struct mention_list {
    system_mutex lock;
    uint64_t hashes[MAX_MENTIONS];
    size_t count;
} mention_list;

typedef enum height_encoding {
    ENCODING_NONE,
    ENCODING_TERRARIUM,
    ENCODING_TERRAIN_RGB
} height_encoding;

/* NaN for a void. */
float height_in_colour(height_encoding encoding, const uint8_t pixel[CELL_BYTES]);

/* What the axes of a netCDF file, or the header of an XYZ file, say beyond what GDAL reports. */
typedef struct raster_axes {
    bool understood;             /* it is known which is X and which is Y */
    bool in_degrees, in_lengths; /* by their units */
    bool lacks_one;              /* only one of the last two dimensions is latitude or longitude */
    bool named_as_degrees;       /* by a header alone */
    bool replace_geotransform;   /* with the one below, which has the rows in the file's order */
    double geotransform[GEO_SIZE];
    bool transposed; /* the dataset's columns are the source's rows */
    uneven_axis columns, rows;
} raster_axes;

typedef struct raster {
    trl_source source; /* what a world is given */
    trl_host outer_host;
    trl_host host; /* for jobs; it calls the outer one */
    trl_raster_use use;
    bool detect_imagery; /* a colour picture is imagery, whatever use was asked for */
    bool allow_network;
    raster_notes *notes; /* gathers its notes while it is opened; or NULL */

    /* The file. */
    char name[PATH_SIZE];
    char open_name[3 * PATH_SIZE]; /* what GDAL is given, which may be the text of a VRT */
    char decoded_name[64];         /* a TIFF in memory that GDAL is given instead; or empty */
    char members[ASKED_MEMBERS][PATH_SIZE]; /* of a mosaic; empty unless it is a local file */
    char format[64];
    bool remote;                  /* it, or a member of its mosaic, is not a local file */
    char pyramid_file[PATH_SIZE]; /* where the world may keep its coarser levels */
    uint8_t *unpacked;            /* all its cells, for a format that cannot be read out of order */

    /* Its values. */
    int band; /* from 1 */
    GDALDataType type;
    bool has_nodata;
    double nodata;
    float missing_value;              /* which CF lets a file declare beside that; or NaN */
    bool finds_voids;                 /* that it does not declare */
    bool named_as_depths;             /* by the header of an XYZ file */
    char header_unit[UNIT_NAME_SIZE]; /* by the same; or empty */
    char unit[UNIT_NAME_SIZE];        /* of elevation */
    bool unit_is_known;
    height_encoding encoding;
    colour_bands colours; /* of imagery, and of encoded heights */
    double *classes;      /* of a mask: the values that count as 1 */
    size_t class_count;

    /* Its place. */
    trl_body body;
    double own_radius; /* of the body that its system names; 0 if that was assumed */
    bool georeferenced;
    bool above_ellipsoid; /* its system says that its heights are */
    raster_axes axes;
    char system_name[128];
    char *system_wkt;                       /* or NULL */
    double metres_per_unit;                 /* of flat ground's system; 1 on a globe */
    OGRCoordinateTransformationH transform; /* into its own system, or NULL; only ever cloned */
    double middle_longitude; /* its longitudes lie within 180 degrees of this; NaN if it has none */
    double to_cell[GEO_SIZE]; /* from its own system */

    /* Once it is open, only these change. */
    system_mutex lock;
    system_condition handle_returned;
    uint32_t reader_count; /* of datasets that are borrowed */
    uint32_t transform_count, idle_transform_count;
    OGRCoordinateTransformationH idle_transforms[MAX_HANDLES];
    mention_list *mentions;
} raster;

/* On success the raster is owned by its source, whose release function frees it. What is
 * assumed as it opens goes into `notes`, or with NULL to the log. */
trl_status raster_open(const trl_raster_desc *desc, raster_notes *notes, raster **opened,
                       trl_error *error);

/* The same, but a colour picture is opened as imagery, whatever the desc's use is. */
trl_status raster_open_as_found(const trl_raster_desc *desc, raster **opened, trl_error *error);

#endif
