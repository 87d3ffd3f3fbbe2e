/* What the readers of each format's materials share. */
#ifndef IO_MODELS_MATERIAL_H
#define IO_MODELS_MATERIAL_H

#include "io/models/model.h"

/* Texels with less alpha than this are cut out, unless the file gives a cutoff. */
#define DEFAULT_ALPHA_CUTOFF 0.5f

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };

/* A material that is being read into a part. */
typedef struct material_reader {
    model_file *model;
    const struct aiMaterial *material;
    model_part *part;
} material_reader;

/* Whether DEFAULT_ALPHA_CUTOFF would cut anything out of it. */
bool has_clear_texels(const trl_image *image);

static inline uint8_t *texel_at(const trl_image *image, size_t x, size_t y) {
    return (uint8_t *)image->pixels + CHANNELS * (y * image->width + x);
}

/* The texel of `from` that lies over texel (x, y) of `to`, which may have another size. */
static inline const uint8_t *texel_over(const trl_image *from, const trl_image *to, size_t x,
                                        size_t y) {
    return texel_at(from, x * from->width / to->width, y * from->height / to->height);
}

/* A vertex has one pair of coordinates, so a material's maps must agree on them. */
bool transforms_match(const uv_transform *a, const uv_transform *b);
void material_warn_of_transforms(const material_reader *reader);

/* material_gltf.c */

/* NULL for the one that Assimp makes for a mesh that has none. */
const json_t *material_json(const model_file *model, const struct aiMaterial *material);

bool material_gltf_is_clear(const json_t *material);
trl_status material_read_gltf(const material_reader *reader, trl_error *error);

/* material_specular.c */

/* Linear. */
typedef struct specular_factors {
    float colour[3];
    float glossiness;
} specular_factors;

/* Turns a part whose tint and albedo are diffuse colour, and whose surface map is of specular
 * colour and glossiness, into one of base colour, roughness and metal. */
trl_status material_from_specular(const trl_host *host, model_part *part, specular_factors factors,
                                  trl_error *error);

/* material_assimp.c: all other formats. */
bool material_assimp_is_clear(const model_file *model, const struct aiMaterial *material);
trl_status material_read_assimp(const material_reader *reader, trl_error *error);

#endif
