/* Writing PNG. libpng writes the chunks, but libdeflate compresses the rows: it takes under half of
 * the time that libpng's zlib does, and packs them smaller. */
#include "io/pictures/write.h"

#include "base/maths.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

#define CHUNK_BYTES ((size_t)1 << 20)

/* The lowest. Terrain is noisy: a harder search costs several times as much, and gains a
 * twentieth. */
#define COMPRESSION_LEVEL 1

static void jump_out(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

/* PNG's "Sub" filter: each row is the filter's number, and then each pixel's red, green and blue
 * less those of the pixel to its left. */
static void filter_rows(const trl_image *image, uint8_t *to) {
    static const uint8_t black[3] = {0};
    const uint8_t *pixel = image->pixels;
    for (size_t y = 0; y < image->height; y++) {
        *to++ = PNG_FILTER_VALUE_SUB;
        const uint8_t *left = black;
        for (size_t x = 0; x < image->width; x++) {
            for (int channel = 0; channel < 3; channel++)
                *to++ = (uint8_t)(pixel[channel] - left[channel]);
            left = pixel;
            pixel += 4;
        }
    }
}

/* The same for levels, whose bytes are filtered one by one, the high one first. */
static void filter_levels(const png_levels *image, uint8_t *to) {
    size_t row_values = (size_t)image->channels * image->width;
    for (size_t y = 0; y < image->height; y++) {
        *to++ = PNG_FILTER_VALUE_SUB;
        const uint16_t *row = image->levels + y * row_values;
        for (size_t k = 0; k < row_values; k++) {
            uint16_t left = k < image->channels ? 0 : row[k - image->channels];
            if (image->is_wide)
                *to++ = (uint8_t)((row[k] >> 8) - (left >> 8));
            *to++ = (uint8_t)(row[k] - left);
        }
    }
}

typedef struct png_header {
    uint32_t width, height;
    int bits_per_channel, colour_type;
    bool is_srgb;
} png_header;

/* libpng reports a failure by a long jump, so this holds nothing that must be freed. */
static bool write_chunks(png_structp png, png_infop info, FILE *stream, const png_header *header,
                         const uint8_t *compressed, size_t size) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, stream);
    png_set_IHDR(png, info, header->width, header->height, header->bits_per_channel,
                 header->colour_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (header->is_srgb)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    for (size_t done = 0; done < size; done += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep) "IDAT", compressed + done,
                        MIN(size - done, CHUNK_BYTES));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

/* Frees the rows, which are NULL if there was no memory for them. */
static bool write_rows(FILE *stream, const png_header *header, uint8_t *rows, size_t rows_size) {
    size_t room = libdeflate_zlib_compress_bound(NULL, rows_size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    uint8_t *compressed = malloc(room);
    size_t size = 0;
    if (compressor && rows && compressed)
        size = libdeflate_zlib_compress(compressor, rows, rows_size, compressed, room);
    free(rows);
    libdeflate_free_compressor(compressor);

    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, jump_out, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written = size && info && write_chunks(png, info, stream, header, compressed, size);
    png_destroy_write_struct(&png, &info);
    free(compressed);
    return written;
}

bool write_png(FILE *stream, const trl_image *image) {
    size_t size = (1 + (size_t)3 * image->width) * image->height;
    uint8_t *rows = malloc(size);
    if (rows)
        filter_rows(image, rows);
    png_header header = {image->width, image->height, 8, PNG_COLOR_TYPE_RGB, .is_srgb = true};
    return write_rows(stream, &header, rows, size);
}

bool write_png_levels(FILE *stream, const png_levels *image) {
    size_t value_bytes = image->is_wide ? 2 : 1;
    size_t size = (1 + value_bytes * image->channels * image->width) * image->height;
    uint8_t *rows = malloc(size);
    if (rows)
        filter_levels(image, rows);
    png_header header = {image->width, image->height, 8 * (int)value_bytes,
                         image->channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
                         .is_srgb = false};
    return write_rows(stream, &header, rows, size);
}
