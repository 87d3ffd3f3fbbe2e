/* Changing a model file in memory before Assimp sees it, where it would misread a part, or would
 * not pass it on. glTF has gltf.h instead. */
#ifndef IO_MODELS_MEND_H
#define IO_MODELS_MEND_H

#include "io/models/assimp.h"
#include "io/models/files.h"

/* The -s and -o of one map in an MTL file. */
typedef struct mtl_transform {
    char *material;
    enum aiTextureType map;
    struct aiUVTransform transform;
} mtl_transform;

/* It starts zeroed. */
typedef struct mended_file {
    file_bytes contents;
    ARRAY(mtl_transform) transforms; /* of OBJ */
    char *texture;                   /* the first that a PLY file names, or NULL */
    size_t texture_count;
} mended_file;

void mended_file_free(const trl_host *host, mended_file *file);

/* mend_obj.c */

void mend_obj(file_bytes text);

/* Moves the transforms of its maps to `obj`. False if out of memory. */
bool mend_mtl(const trl_host *host, file_bytes text, mended_file *obj);

/* Leaves `transform` as it is if that map has none. */
void mtl_find_transform(const mended_file *obj, const char *material, enum aiTextureType map,
                        struct aiUVTransform *transform);

/* mend_fbx.c: has LOD groups marked in their names, and visibility in the nodes' metadata. */
void mend_fbx(file_bytes contents);

/* mend_collada.c: refuses UTF-16, and nodes that are past the limits. */
trl_status mend_collada(const trl_host *host, file_bytes text, trl_error *error);

/* mend_ply.c and mend_stl.c. Both refuse a file that is truncated or past the limits. */
trl_status mend_ply(const trl_host *host, mended_file *file, trl_error *error);
trl_status mend_stl(file_bytes *contents, trl_error *error);

#endif
