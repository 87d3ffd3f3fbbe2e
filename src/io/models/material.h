/* What the readers of each format's materials share. */
#ifndef IO_MODELS_MATERIAL_H
#define IO_MODELS_MATERIAL_H

#include "io/models/model.h"

/* Texels with less alpha than this are cut out, unless the file gives a cutoff. */
#define DEFAULT_ALPHA_CUTOFF 0.5f

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

/* A material that is being read into a part. */
typedef struct material_reader {
    const model_file *model;
    const struct aiMaterial *material;
    model_part *part;
} material_reader;

/* Does nothing if `image` has been loaded already, or if the material has no such texture. */
trl_status material_load_texture(const material_reader *reader, enum aiTextureType type,
                                 trl_image *image, trl_error *error);

/* Whether DEFAULT_ALPHA_CUTOFF would cut anything out of it. */
bool has_clear_texels(const trl_image *image);

/* material_gltf.c and material_obj_fbx.c. Each reads all but the colours, albedo and normal map. */
trl_status material_read_gltf(const material_reader *reader, trl_error *error);
trl_status material_read_obj_fbx(const material_reader *reader, trl_error *error);

#endif
