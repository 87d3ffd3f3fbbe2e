/* The files that make up a model: its own, and the buffers, materials and textures that it names.
 */
#ifndef IO_MODELS_FILES_H
#define IO_MODELS_FILES_H

#include "io/common/files.h"

#define MAX_MODEL_FILE ((size_t)1 << 31) /* bytes in each */
#define MAX_NODE_DEPTH 256

/* The file that a model means by `name`, which may be a URI or a path from another machine. If
 * there is none, it gives the path that an error should name. */
trl_status model_neighbour(const char *model, const char *name, char path[PATH_SIZE],
                           trl_error *error);

#endif
