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

trl_status trl_write_image(const char *name, const trl_image *image, trl_error *error) {
    TRY(picture_check(name, image->pixels, image->width, image->height, error));
    whole_file file;
    TRY(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, error));
    bool encoded = has_ending(name, JPEG_ENDINGS) ? write_jpeg(file.stream, image)
                                                  : write_png(file.stream, image);
    trl_status status = TRL_OK;
    if (!encoded)
        status = FAIL(error, TRL_ERROR_MEMORY, "cannot write %s: it could not be encoded", name);
    return whole_file_close(&file, status, error);
}
