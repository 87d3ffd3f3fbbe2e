/* Writing JPEG. */
#include "io/pictures/write.h"

#include <jpeglib.h>
#include <setjmp.h>

#define QUALITY 88 /* out of 100 */

static void jump_out(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

/* A failure is a long jump, so this holds nothing that must be freed. */
static bool compress(struct jpeg_compress_struct *jpeg, FILE *stream, const trl_image *image) {
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->optimize_coding = TRUE;

    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < image->height; y++) {
        JSAMPROW row = (JSAMPROW)image->pixels + 4 * y * image->width;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

bool write_jpeg(FILE *stream, const trl_image *image) {
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    /* By default libjpeg would end the process. */
    errors.error_exit = jump_out;
    bool written = compress(&jpeg, stream, image);
    jpeg_destroy_compress(&jpeg);
    return written;
}
