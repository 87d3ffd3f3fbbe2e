/* Decoding a texture's file. */
#ifndef IO_PICTURES_TEXTURE_H
#define IO_PICTURES_TEXTURE_H

#include "io/common/files.h"

/* Free the pixels with the host. */
trl_status decode_image(const trl_host *host, const char *name, const void *bytes, size_t size,
                        trl_image *image, trl_error *error);

#endif
