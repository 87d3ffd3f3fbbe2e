/* Reading a texture: PNG, JPEG, WebP, TIFF, BMP or TGA. */
#ifndef IO_PICTURES_TEXTURE_H
#define IO_PICTURES_TEXTURE_H

#include "io/common/files.h"

/* Both load GDAL if need be. Free the pixels with the host. */

/* From a file's bytes. `name` is for messages, and its ending is how a TGA is known. */
trl_status texture_decode(const trl_host *host, const char *name, const void *bytes, size_t size,
                          trl_image *image, trl_error *error);

/* From a file of at most `limit` bytes. */
trl_status texture_read(const trl_host *host, const char *name, size_t limit, trl_image *image,
                        trl_error *error);

/* The same for a map's tile, whose errors do not name it. GDAL must have been loaded. */
trl_status tile_decode(const trl_host *host, const file_bytes *contents, uint32_t longest_side,
                       trl_image *image, trl_error *error);

#endif
