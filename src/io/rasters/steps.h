/* The steps of opening and reading a raster, for the files of this folder alone. Whatever takes a
 * dataset or a scope must be called within a job of gdal_run. */
#ifndef IO_RASTERS_STEPS_H
#define IO_RASTERS_STEPS_H

#include "io/gdal/sample.h"
#include "io/rasters/raster.h"

/* notes.c */

/* Says something of the raster, after its name. */
void raster_note(const raster *r, trl_log_level level, const char *format, ...) PRINTF_LIKE(3);

/* True only the first time for each text, and only for the first few texts. Thread-safe. */
bool raster_first_mention(const raster *r, const char *text);

/* Says each of GDAL's warnings that has not been said. */
void raster_pass_on_warnings(const raster *r, const gdal_scope *scope);

/* idle.c: both are thread-safe. */

/* Keeps a dataset for later, and may close one of any raster's. */
void raster_keep_idle(const raster *r, GDALDatasetH dataset);

/* NULL if none of the raster's is left. */
GDALDatasetH raster_take_idle(const raster *r);

/* find.c */

/* Works out `open_name` and opens it. Unless `dataset` is left NULL it must be closed, even after a
 * failure. */
trl_status raster_find(raster *r, const trl_raster_desc *desc, gdal_scope *scope,
                       GDALDatasetH *dataset, trl_error *error);

/* Opens `open_name` once more, with these of GDAL's flags, or gives NULL. */
GDALDatasetH raster_open_dataset(const raster *r, unsigned flags);

/* labels.c */

/* The unit of heights in a PDS3 label or an Arc/Info .prj; or "". */
void read_label_unit(GDALDatasetH dataset, char unit[UNIT_NAME_SIZE]);

/* Some PDS3 labels, such as MOLA's, count their projection offsets from 1, and GDAL from 0. This
 * moves the geotransform of such a one to the edges that it states. */
void raster_mend_pds_place(const raster *r, GDALDatasetH dataset, double geo[GEO_SIZE]);

/* members.c */

/* Opens one of `members`, from 0, or the first member of that if it is a mosaic too. NULL unless
 * there is one whose bands, and their values, are the mosaic's. */
GDALDatasetH raster_open_member(const raster *r, GDALDatasetH mosaic, int which);

/* identify.c */

/* How such a file begins. */
#define GZIP_MAGIC "\x1f\x8b"

/* Fails, saying what a local file is that GDAL did not open. */
trl_status raster_refuse(const char *name, const gdal_scope *scope, trl_error *error);

/* variables.c */

/* If the dataset holds several rasters, replaces it by the wanted one, or with NULL by the
 * likeliest. It is left NULL if that cannot be opened. */
trl_status raster_choose_variable(raster *r, const char *wanted, GDALDatasetH *dataset,
                                  trl_error *error);

/* axes.c */

/* Fills in `axes` for a netCDF file, and may replace the dataset. */
trl_status raster_read_axes(raster *r, const trl_raster_desc *desc, GDALDatasetH *dataset,
                            trl_error *error);

/* decoded.c */

#define MAX_DECODED_VALUES (1u << 29)

/* Sets `decoded_name`, and makes that file, of floats. Close `decoded` when it is written. */
trl_status raster_create_decoded(raster *r, double width, double height, int bands,
                                 GDALDatasetH *decoded, trl_error *error);
trl_status raster_write_decoded(GDALDatasetH decoded, int band, const trl_window *window,
                                float *values, trl_error *error);

/* exr.c */

bool is_exr(const char *name);
trl_status raster_decode_exr(raster *r, const trl_raster_desc *desc, trl_error *error);

/* xyz.c */

/* If it is an XYZ file that GDAL has refused or misread, decodes it and replaces `dataset`, which
 * may be NULL. */
trl_status raster_mend_xyz(raster *r, gdal_scope *scope, GDALDatasetH *dataset, trl_error *error);

/* headerless.c */

/* Whether the desc, or the file's name, says that it is bare cells. */
bool raster_is_headerless(const trl_raster_desc *desc);

/* Sets `open_name` to a VRT that gives such a file's size and type. */
trl_status raster_describe_headerless(raster *r, const trl_raster_desc *desc, uint64_t file_size,
                                      trl_error *error);

/* remote.c */

/* Sets `open_name` for a URL, if the network is allowed. */
trl_status raster_find_remote(raster *r, trl_error *error);

/* Whether a local file only says where a web service is. */
bool describes_service(const char *file);

/* How many coarser levels the server can give. */
uint32_t raster_remote_levels(const raster *r, GDALDatasetH dataset);

/* Gives `status` back, with advice added to a failure that the lack of a network may explain. */
trl_status raster_advise_network(const raster *r, trl_status status, trl_error *error);

/* values.c */

/* Chooses the band, and works out what its values mean. */
trl_status raster_interpret_values(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                   trl_error *error);

/* heights.c */

/* The first gives the source its scale and offset. The second is for when the raster has its body:
 * it turns radii into heights, and says if the unit was assumed. */
trl_status raster_interpret_heights(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                    trl_error *error);
trl_status raster_settle_heights(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                 trl_error *error);

/* voids.c */

/* `values` are the window's, and its voids become NaN. False on failure. */
bool raster_clear_undeclared_voids(const raster *r, GDALRasterBandH band, const trl_window *window,
                                   float *values);
bool raster_may_mark_voids_with(const raster *r, double value);

typedef struct value_range {
    double low, high;     /* `low` is above `high` if there are no values */
    bool mostly_negative; /* once the source's scale and offset are applied */
} value_range;

/* Of a sample of the stored values, without those that may mark voids. */
trl_status raster_sample_range(const raster *r, GDALDatasetH dataset, sample_effort effort,
                               value_range *range, trl_error *error);

/* bands.c and white.c: between them, and in this order, they fill in `colours`. */

trl_status raster_choose_bands(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                               trl_error *error);
trl_status raster_find_white(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                             trl_error *error);

/* For imagery that has been placed: says if it seems to have a black border. */
void raster_note_collar(const raster *r, GDALDatasetH dataset);

/* place.c */

/* Works out its body, and which cell is at which place. */
trl_status raster_place(raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                        const gdal_scope *scope, trl_error *error);

/* cache.c */

/* A name in the user's cache folder that changes when the file does, or the way that it is read.
 * False if nothing of it can be kept. */
bool raster_cache_path(const raster *r, GDALDatasetH dataset, const char *ending,
                       char path[PATH_SIZE]);

/* unpack.c */

/* If the format cannot be read out of order, copies its cells into memory or the cache folder, and
 * then closes `dataset` and sets it to NULL. */
trl_status raster_unpack(raster *r, GDALDatasetH *dataset, const gdal_scope *scope,
                         trl_error *error);

/* window.c */

/* False on failure. */
bool raster_read_window(const raster *r, GDALDatasetH dataset, const trl_window *window,
                        void *cells);

/* source.c */

/* The `read` and `locate` of its trl_source, for any thread. `user` is the raster. */
trl_status raster_source_read(void *user, const trl_window *window, void *cells, trl_error *error);
trl_status raster_source_locate(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                                trl_error *error);

#endif
