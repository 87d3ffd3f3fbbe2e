/* Writing PNG, JPEG and TIFF. */
#include "io/pictures/tiff.h"

#include "base/maths.h"

#include <jpeglib.h>
#include <libdeflate.h>
#include <png.h>
#include <setjmp.h>

#define JPEG_QUALITY 88
#define PNG_CHUNK ((size_t)1 << 20)

static void png_failed(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void png_warned(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

/* libdeflate packs the rows in under half of the time that libpng's zlib takes, and smaller.
 * Terrain is noisy: a harder search costs several times as much, and gains a twentieth. */
static uint8_t *pack_rows(const trl_image *image, size_t *size) {
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    size_t plain = (1 + (size_t)3 * image->width) * image->height,
           room = libdeflate_zlib_compress_bound(NULL, plain);
    uint8_t *rows = malloc(plain), *packed = packer && rows ? malloc(room) : NULL, *to = rows;
    for (size_t y = 0; packed && y < image->height; y++) {
        const uint8_t *from = image->pixels + 4 * y * image->width, *left = (uint8_t[3]){0};
        *to++ = PNG_FILTER_VALUE_SUB;
        for (size_t x = 0; x < image->width; x++, left = from, from += 4)
            for (int c = 0; c < 3; c++)
                *to++ = (uint8_t)(from[c] - left[c]);
    }
    if (packed)
        *size = libdeflate_zlib_compress(packer, rows, plain, packed, room);
    free(rows);
    libdeflate_free_compressor(packer);
    return packed;
}

static bool encode_png(png_structp png, png_infop info, FILE *stream, const trl_image *image,
                       const uint8_t *packed, size_t size) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    png_set_IHDR(png, info, image->width, image->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    for (size_t done = 0; done < size; done += PNG_CHUNK)
        png_write_chunk(png, (png_const_bytep) "IDAT", packed + done, MIN(size - done, PNG_CHUNK));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

static bool write_png(FILE *stream, const trl_image *image) {
    size_t size = 0;
    uint8_t *packed = pack_rows(image, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, png_failed, png_warned);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written = size && info && encode_png(png, info, stream, image, packed, size);
    png_destroy_write_struct(&png, &info);
    free(packed);
    return written;
}

static void jpeg_failed(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static bool encode_jpeg(struct jpeg_compress_struct *jpeg, FILE *stream, const trl_image *image) {
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = image->width, jpeg->image_height = image->height;
    jpeg->input_components = 4, jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, JPEG_QUALITY, TRUE);
    jpeg->optimize_coding = TRUE;
    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)image->pixels + 4 * y * image->width}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

static bool write_jpeg(FILE *stream, const trl_image *image) {
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = jpeg_failed;
    bool written = encode_jpeg(&jpeg, stream, image);
    jpeg_destroy_compress(&jpeg);
    return written;
}

static trl_status check_size(const char *file, const void *pixels, uint32_t width, uint32_t height,
                             trl_error *error) {
    if (!file)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    if (!pixels || !width || !height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "cannot write %s: the image has no pixels", file);
    return MAX(width, height) <= TRL_MAX_IMAGE_SIDE
               ? TRL_OK
               : FAIL(error, TRL_ERROR_LIMIT,
                      "cannot write %s: it is %ux%u; the limit is %d a side", file, width, height,
                      TRL_MAX_IMAGE_SIDE);
}

trl_status trl_write_image(const char *file, const trl_image *image, trl_error *error) {
    TRY(check_size(file, image->pixels, image->width, image->height, error));
    output out;
    TRY(output_open(&out, file, error));
    bool written = has_ending(file, ".jpg .jpeg") ? write_jpeg(out.stream, image)
                                                  : write_png(out.stream, image);
    return output_close(
        &out,
        written ? TRL_OK
                : FAIL(error, TRL_ERROR_MEMORY, "cannot write %s: it could not be encoded", file),
        error);
}

static bool fill_tiff(GDALDatasetH dataset, const tiff *t) {
    int width = (int)t->width, height = (int)t->height, bands = (int)t->bands;
    if (t->transform)
        gdal.GDALSetGeoTransform(dataset, (double *)t->transform);
    if (t->system)
        gdal.GDALSetSpatialRef(dataset, t->system);
    if (t->metadata)
        gdal.GDALSetMetadata(dataset, t->metadata, NULL);
    if (t->transform)
        gdal.GDALSetRasterUnitType(gdal.GDALGetRasterBand(dataset, 1), "m");
    if (t->type == GDT_Float32 && bands == 1)
        gdal.GDALSetRasterNoDataValue(gdal.GDALGetRasterBand(dataset, 1), NAN);
    return gdal.GDALDatasetRasterIOEx(dataset, GF_Write, 0, 0, width, height, (void *)t->values,
                                      width, height, t->type, bands, NULL, (GSpacing)4 * bands, 0,
                                      4, NULL) == CE_None;
}

/* It is made in memory, so that it takes the same way to disk as every other file. */
trl_status write_tiff(const char *file, const tiff *t, trl_error *error) {
    TRY(check_size(file, t->values, t->width, t->height, error));
    if (!t->bands || t->bands > UINT16_MAX)
        return FAIL(error, TRL_ERROR_ARGUMENT, "cannot write %s: it has %u bands", file, t->bands);
    TRY(gdal_load(error));
    char path[64],
        *options[] = {"BIGTIFF=IF_SAFER", t->type == GDT_UInt32 ? "COMPRESS=DEFLATE" : NULL,
                      "ZLEVEL=1", NULL};
    snprintf(path, sizeof path, "/vsimem/terrella-%p.tif", (const void *)t);
    gdal_scope scope;
    gdal_enter(&scope);
    GDALDatasetH dataset = gdal.GDALCreate(gdal.GDALGetDriverByName("GTiff"), path, (int)t->width,
                                           (int)t->height, (int)t->bands, t->type, options);
    bool made = dataset && fill_tiff(dataset, t);
    if (dataset)
        gdal.GDALClose(dataset);
    vsi_l_offset size = 0;
    GByte *bytes = gdal.VSIGetMemFileBuffer(path, &size, TRUE);
    gdal_leave();
    trl_status status = made && bytes && !scope.failed
                            ? trl_write_file(file, bytes, size, error)
                            : FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", file,
                                   gdal_reason(&scope, "out of memory"));
    gdal.VSIFree(bytes);
    return status;
}

trl_status trl_write_floats(const char *file, uint32_t width, uint32_t height, uint32_t bands,
                            const float *values, trl_error *error) {
    return write_tiff(file,
                      &(tiff){.width = width,
                              .height = height,
                              .bands = bands,
                              .type = GDT_Float32,
                              .values = values},
                      error);
}

trl_status trl_write_words(const char *file, uint32_t width, uint32_t height, uint32_t bands,
                           const uint32_t *values, trl_error *error) {
    return write_tiff(
        file,
        &(tiff){
            .width = width, .height = height, .bands = bands, .type = GDT_UInt32, .values = values},
        error);
}
