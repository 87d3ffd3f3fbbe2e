/* The names of files. */
#ifndef IO_COMMON_PATHS_H
#define IO_COMMON_PATHS_H

#include "base/system.h"

#define MODEL_ENDINGS ".gltf .glb .obj .fbx .dae .ply .stl"
#define JPEG_ENDINGS ".jpg .jpeg"

/* `endings` is a list such as ".jpg .jpeg"; case does not matter. */
bool has_ending(const char *name, const char *endings);

/* The same, for a name that may be a URL with a query after its ending. */
bool has_bare_ending(const char *name, const char *endings);

/* Whether it is a URL, or one of GDAL's virtual paths. */
bool is_remote(const char *name);

/* False for a folder, a pipe or a device, and if there is nothing of that name. */
bool is_regular_file(const char *name);

/* Changes the case of the ASCII letters in `path` to that of a file which is there, as Windows
 * would find it. False if there is none, and then the case of some may have changed. */
bool path_match_case(char *path);

/* Both fail if the result is too long. The second gives `name` as it is if it is absolute or
 * `beside` is NULL, and otherwise takes it from the folder that `beside` is in. */
trl_status path_copy(const char *name, char path[PATH_SIZE], trl_error *error);
trl_status path_beside(const char *beside, const char *name, char path[PATH_SIZE],
                       trl_error *error);

#endif
