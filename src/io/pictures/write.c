/* Writing a picture in the format that its name asks for. */
#include "io/pictures/write.h"

#include "base/maths.h"
#include "base/system.h"
#include "io/common/paths.h"

trl_status picture_check(const char *file, const void *pixels, uint32_t width, uint32_t height,
                         trl_error *error) {
    if (!file)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    if (!pixels || !width || !height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "cannot write %s: the image has no pixels", file);
    if (MAX(width, height) > TRL_MAX_IMAGE_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT, "cannot write %s: it is %ux%u; the limit is %d a side",
                    file, width, height, TRL_MAX_IMAGE_SIDE);
    return TRL_OK;
}

static trl_status finish(whole_file *file, bool encoded, trl_error *error) {
    trl_status status = TRL_OK;
    if (!encoded)
        status =
            FAIL(error, TRL_ERROR_MEMORY, "cannot write %s: it could not be encoded", file->name);
    return whole_file_close(file, status, error);
}

trl_status trl_write_image(const char *name, const trl_image *image, trl_error *error) {
    TRY(picture_check(name, image->pixels, image->width, image->height, error));
    whole_file file;
    TRY(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, error));
    bool encoded = has_ending(name, JPEG_ENDINGS) ? write_jpeg(file.stream, image)
                                                  : write_png(file.stream, image);
    return finish(&file, encoded, error);
}

trl_status trl_write_levels(const char *name, uint32_t width, uint32_t height, uint32_t channels,
                            uint32_t bits, const uint16_t *levels, trl_error *error) {
    TRY(picture_check(name, levels, width, height, error));
    if ((channels != 1 && channels != 3) || bits < 8 || bits > 16 || has_ending(name, JPEG_ENDINGS))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "cannot write %s: levels go in a PNG, with 1 or 3 channels of 8 to 16 bits",
                    name);
    whole_file file;
    TRY(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, error));
    png_levels image = {width, height, channels, bits > 8, levels};
    return finish(&file, write_png_levels(file.stream, &image), error);
}
