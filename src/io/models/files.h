/* The files that make up a model: its own, and the buffers, materials and textures that it names.
 */
#ifndef IO_MODELS_FILES_H
#define IO_MODELS_FILES_H

#include "io/common/files.h"

#define MAX_MODEL_FILE ((size_t)1 << 31) /* bytes in each */
#define MAX_NODE_DEPTH 256
#define MAX_VERTICES ((size_t)3 * TRL_MAX_TRIANGLES)

/* The file that a model means by `name`, which may be a URI, a path from another machine, or in
 * another letter case. If there is none, it gives the path that an error should name. */
trl_status model_neighbour(const char *model, const char *name, char path[PATH_SIZE],
                           trl_error *error);

/* Reads the texture that a model means by `name`. One that model_neighbour does not find is looked
 * for in the nearby folders where textures are usually kept. Free the pixels with the host. */
trl_status model_read_texture(const trl_host *host, const char *model, const char *name,
                              trl_image *image, trl_error *error);

#endif
