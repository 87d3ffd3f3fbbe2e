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

/* The caller frees the result. `size` is 0 on failure. */
static uint8_t *compress_rows(const trl_image *image, size_t *size) {
    size_t rows_size = (1 + (size_t)3 * image->width) * image->height;
    size_t room = libdeflate_zlib_compress_bound(NULL, rows_size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    uint8_t *rows = malloc(rows_size);
    uint8_t *compressed = malloc(room);
    *size = 0;
    if (compressor && rows && compressed) {
        filter_rows(image, rows);
        *size = libdeflate_zlib_compress(compressor, rows, rows_size, compressed, room);
    }
    free(rows);
    libdeflate_free_compressor(compressor);
    return compressed;
}

/* libpng reports a failure by a long jump, so this holds nothing that must be freed. */
static bool write_chunks(png_structp png, png_infop info, FILE *stream, const trl_image *image,
                         const uint8_t *compressed, size_t size) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    const int bits_per_channel = 8;
    png_init_io(png, stream);
    png_set_IHDR(png, info, image->width, image->height, bits_per_channel, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    for (size_t done = 0; done < size; done += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep) "IDAT", compressed + done,
                        MIN(size - done, CHUNK_BYTES));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

bool write_png(FILE *stream, const trl_image *image) {
    size_t size;
    uint8_t *compressed = compress_rows(image, &size);
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, jump_out, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written = size && info && write_chunks(png, info, stream, image, compressed, size);
    png_destroy_write_struct(&png, &info);
    free(compressed);
    return written;
}
