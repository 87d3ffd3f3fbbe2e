/* OpenEXR files, through that library's C core, which is opened at its first use. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"

#include <openexr.h>
#include <string.h>

#define EXR_MAGIC "\x76\x2f\x31\x01"
#define FIRST_PART 0
#define MAX_CHANNELS 256
#define MAX_CHUNK_VALUES (1u << 28)

/* clang-format off */
#define EXR_FUNCTIONS(F) \
    F(exr_decoding_choose_default_routines) F(exr_decoding_destroy) F(exr_decoding_initialize) \
    F(exr_decoding_run) F(exr_finish) F(exr_get_channels) \
    F(exr_get_data_window) F(exr_get_default_error_message) F(exr_get_scanlines_per_chunk) \
    F(exr_get_storage) F(exr_get_tile_sizes) F(exr_read_scanline_chunk_info) \
    F(exr_read_tile_chunk_info) F(exr_start_read)
/* clang-format on */

static struct { EXR_FUNCTIONS(LIBRARY_POINTER) } exr;

typedef struct exr_file {
    exr_context_t context;
    const exr_attr_chlist_t *channels;
    exr_attr_box2i_t data_window;
    bool is_tiled;
    int32_t chunk_width, chunk_height;
    int chosen[4]; /* the channel of each band */
    int band_count;
    float *planes; /* a chunk of each channel in turn */
} exr_file;

static trl_status load(trl_error *error) {
    static const char *const function_names[] = {EXR_FUNCTIONS(LIBRARY_NAME) NULL};
    static shared_library library = {.file = OPENEXR_LIBRARY,
                                     .purpose = "EXR files",
                                     .remedy = "OpenEXR (on Debian, libopenexr-dev)",
                                     .function_names = function_names,
                                     .functions = &exr};
    return library_load(&library, error);
}

/* Otherwise the library prints its errors. */
static void ignore_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

static trl_status check(exr_result_t result, trl_error *error) {
    if (result == EXR_ERR_SUCCESS)
        return TRL_OK;
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    return FAIL(error, TRL_ERROR_FORMAT, "it is an EXR file that is truncated or damaged: %s",
                exr.exr_get_default_error_message(result));
}

static const char *channel_name(const exr_file *file, int channel) {
    return file->channels->entries[channel].name.str;
}

/* A channel of a layer, such as "ViewLayer.Combined.R", also goes by its last part. -1 if there is
 * none. */
static int find_channel(const exr_file *file, const char *name) {
    int in_layer = -1;
    for (int k = 0; k < file->channels->num_channels; k++) {
        const char *dot = strrchr(channel_name(file, k), '.');
        if (strcmp(channel_name(file, k), name) == 0)
            return k;
        if (in_layer < 0 && strcasecmp(dot ? dot + 1 : channel_name(file, k), name) == 0)
            in_layer = k;
    }
    return in_layer;
}

static void add_band(exr_file *file, const char *name) {
    int channel = find_channel(file, name);
    if (channel >= 0)
        file->chosen[file->band_count++] = channel;
}

static trl_status choose_channels(const raster *r, const trl_raster_desc *desc, exr_file *file,
                                  trl_error *error) {
    if (desc->variable) {
        add_band(file, desc->variable);
        if (!file->band_count)
            return FAIL(error, TRL_ERROR_ARGUMENT, "it has no channel \"%.200s\"", desc->variable);
        return TRL_OK;
    }
    static const char *const colours[] = {"R", "G", "B", "A"};
    static const char *const greys[] = {"height", "R", "Y", "V", "Z"};
    bool wants_colours = r->use == TRL_USE_IMAGERY || desc->band > 1;
    for (size_t k = 0; k < COUNT_OF(colours) && wants_colours && find_channel(file, "R") >= 0; k++)
        add_band(file, colours[k]);
    for (size_t k = 0; k < COUNT_OF(greys) && !file->band_count; k++)
        add_band(file, greys[k]);
    if (!file->band_count)
        add_band(file, channel_name(file, 0));
    if (!wants_colours && !desc->band && file->channels->num_channels > 1)
        raster_note(r, TRL_LOG_NOTE,
                    "it has %d channels, and %s is assumed; set \"variable\" in a scene file to "
                    "change that",
                    file->channels->num_channels, channel_name(file, file->chosen[0]));
    return TRL_OK;
}

static double width_of(const exr_file *file) {
    return (double)file->data_window.max.x - file->data_window.min.x + 1;
}

static double height_of(const exr_file *file) {
    return (double)file->data_window.max.y - file->data_window.min.y + 1;
}

static trl_status read_header(exr_file *file, trl_error *error) {
    exr_storage_t storage;
    TRY(check(exr.exr_get_storage(file->context, FIRST_PART, &storage), error));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return FAIL(error, TRL_ERROR_FORMAT, "it is a deep EXR file; flatten it");
    TRY(check(exr.exr_get_channels(file->context, FIRST_PART, &file->channels), error));
    if (file->channels->num_channels < 1 || file->channels->num_channels > MAX_CHANNELS)
        return FAIL(error, TRL_ERROR_LIMIT, "it has %d channels; the limit is %d",
                    file->channels->num_channels, MAX_CHANNELS);
    for (int k = 0; k < file->channels->num_channels; k++)
        if (file->channels->entries[k].x_sampling != 1 ||
            file->channels->entries[k].y_sampling != 1)
            return FAIL(error, TRL_ERROR_FORMAT,
                        "it is an EXR file with subsampled channels; save it as RGB or grey");
    TRY(check(exr.exr_get_data_window(file->context, FIRST_PART, &file->data_window), error));

    file->is_tiled = storage == EXR_STORAGE_TILED;
    if (file->is_tiled)
        return check(exr.exr_get_tile_sizes(file->context, FIRST_PART, 0, 0, &file->chunk_width,
                                            &file->chunk_height),
                     error);
    file->chunk_width = (int32_t)lesser(width_of(file), INT32_MAX);
    return check(exr.exr_get_scanlines_per_chunk(file->context, FIRST_PART, &file->chunk_height),
                 error);
}

static float *plane_of(const exr_file *file, int channel) {
    return file->planes + (size_t)channel * (size_t)file->chunk_width * (size_t)file->chunk_height;
}

static exr_result_t decode_chunk(const exr_file *file, const exr_chunk_info_t *chunk) {
    exr_decode_pipeline_t decoder = {0};
    exr_result_t result = exr.exr_decoding_initialize(file->context, FIRST_PART, chunk, &decoder);
    if (result != EXR_ERR_SUCCESS)
        return result;
    for (int k = 0; k < decoder.channel_count; k++) {
        exr_coding_channel_info_t *channel = &decoder.channels[k];
        channel->decode_to_ptr = (uint8_t *)plane_of(file, k);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = chunk->width * (int32_t)sizeof(float);
    }
    result = exr.exr_decoding_choose_default_routines(file->context, FIRST_PART, &decoder);
    /* A chunk that would not shrink is stored as it is. Version 3.1 undoes B44 on it even so. */
    if (chunk->packed_size == chunk->unpacked_size)
        decoder.decompress_fn = NULL;
    if (result == EXR_ERR_SUCCESS)
        result = exr.exr_decoding_run(file->context, FIRST_PART, &decoder);
    exr.exr_decoding_destroy(file->context, &decoder);
    return result;
}

/* `x` and `y` count cells from the corner of the data window. */
static trl_status copy_chunk(const exr_file *file, int x, int y, GDALDatasetH decoded,
                             trl_error *error) {
    exr_chunk_info_t chunk;
    exr_result_t result;
    if (file->is_tiled)
        result = exr.exr_read_tile_chunk_info(file->context, FIRST_PART, x / file->chunk_width,
                                              y / file->chunk_height, 0, 0, &chunk);
    else
        result = exr.exr_read_scanline_chunk_info(file->context, FIRST_PART,
                                                  file->data_window.min.y + y, &chunk);
    TRY(check(result, error));
    if (chunk.width != (int)lesser(file->chunk_width, width_of(file) - x) ||
        chunk.height != (int)lesser(file->chunk_height, height_of(file) - y))
        return check(EXR_ERR_BAD_CHUNK_LEADER, error);

    result = decode_chunk(file, &chunk);
    bool is_dwa =
        chunk.compression == EXR_COMPRESSION_DWAA || chunk.compression == EXR_COMPRESSION_DWAB;
    if (result != EXR_ERR_SUCCESS && is_dwa)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is an EXR file with DWA compression, which this OpenEXR did not decode; "
                    "save it with ZIP or PIZ");
    TRY(check(result, error));
    trl_window window = {0, (uint32_t)x, (uint32_t)y, (uint32_t)chunk.width,
                         (uint32_t)chunk.height};
    for (int k = 0; k < file->band_count; k++)
        TRY(raster_write_decoded(decoded, k + 1, &window, plane_of(file, file->chosen[k]), error));
    return TRL_OK;
}

static trl_status copy_chunks(const trl_host *host, exr_file *file, GDALDatasetH decoded,
                              trl_error *error) {
    double values = (double)file->channels->num_channels * file->chunk_width * file->chunk_height;
    if (values < 1 || values > MAX_CHUNK_VALUES)
        return FAIL(error, TRL_ERROR_LIMIT, "each of its chunks has %.0f values; the limit is %u",
                    values, MAX_CHUNK_VALUES);
    file->planes = NEW(host, float, (size_t)values);
    if (!file->planes)
        return FAIL_MEMORY(error);
    for (int y = 0; y < height_of(file); y += file->chunk_height) {
        for (int x = 0; x < width_of(file); x += file->chunk_width)
            TRY(copy_chunk(file, x, y, decoded, error));
        /* Otherwise GDAL's cache holds a second copy. */
        gdal.GDALFlushCache(decoded);
    }
    return TRL_OK;
}

static trl_status decode(raster *r, const trl_raster_desc *desc, exr_file *file, trl_error *error) {
    TRY(read_header(file, error));
    TRY(choose_channels(r, desc, file, error));
    GDALDatasetH decoded;
    TRY(raster_create_decoded(r, width_of(file), height_of(file), file->band_count, &decoded,
                              error));
    trl_status status = copy_chunks(&r->host, file, decoded, error);
    gdal.GDALClose(decoded);
    return status;
}

bool is_exr(const char *name) {
    char start[sizeof EXR_MAGIC];
    file_start(name, start, sizeof start);
    return starts_with(start, EXR_MAGIC);
}

trl_status raster_decode_exr(raster *r, const trl_raster_desc *desc, trl_error *error) {
    TRY(load(error));
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = ignore_error;
    exr_file file = {0};
    TRY(check(exr.exr_start_read(&file.context, r->name, &settings), error));
    trl_status status = decode(r, desc, &file, error);
    exr.exr_finish(&file.context);
    host_free(&r->host, file.planes);
    snprintf(r->format, sizeof r->format, "EXR");
    return status;
}
