/* From a model file's axes and unit to ours: metres, with Z up. */
#include "io/models/model.h"

#include "base/rotation.h"

#include <ctype.h>

#define CENTIMETRES_PER_METRE 100

enum { X_AXIS, Y_AXIS, Z_AXIS };

typedef struct file_axes {
    int up;
    bool upside_down;
    double unit; /* metres */
} file_axes;

static file_axes fbx_axes(const struct aiScene *scene) {
    const struct aiMetadata *settings = scene->mMetaData;
    return (file_axes){
        .up = (int)clamp(metadata_number(settings, "UpAxis", Y_AXIS), X_AXIS, Z_AXIS),
        .upside_down = metadata_number(settings, "UpAxisSign", 1) < 0,
        .unit = metadata_number(settings, "UnitScaleFactor", 1) / CENTIMETRES_PER_METRE};
}

/* Assimp tells them only through the root's transform, which gives metres with Y up. */
static file_axes collada_axes(const struct aiScene *scene) {
    const struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
    file_axes axes = {.up = Y_AXIS, .unit = length((vector){root->b1, root->b2, root->b3})};
    if (root->b1 != 0)
        axes.up = X_AXIS;
    else if (root->b3 != 0)
        axes.up = Z_AXIS;
    return axes;
}

static file_axes axes_of(const model_file *model) {
    switch (model->format) {
    case MODEL_FBX:
        return fbx_axes(model->scene);
    case MODEL_COLLADA:
        return collada_axes(model->scene);
    case MODEL_STL:
        /* It comes from CAD and 3D printing, where that is the custom. */
        return (file_axes){.up = Z_AXIS, .unit = 1};
    default:
        return (file_axes){.up = Y_AXIS, .unit = 1};
    }
}

/* Some versions of Assimp put FBX's axes and unit in the root's transform, and some do not. So that
 * is never used; nor is COLLADA's, which would not give way to `up`. */
affine model_root_transform(model_file *model, const trl_model_file_desc *desc) {
    static const basis turns[] = {[X_AXIS] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
                                  [Y_AXIS] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                  [Z_AXIS] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    /* With X up, COLLADA has -Y to the right and Z to the front. */
    static const basis collada_x_up = {{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}};
    file_axes axes = axes_of(model);
    if (desc->up) {
        axes.up = tolower(desc->up[0]) - 'x';
        axes.upside_down = false;
    }
    model->up = (char)('x' + axes.up);
    model->unit = axes.unit;

    /* Y is flipped with Z, which makes a half turn and not a mirror. */
    double flipped_unit = axes.upside_down ? -axes.unit : axes.unit;
    basis scale = {{axes.unit, 0, 0}, {0, flipped_unit, 0}, {0, 0, flipped_unit}};
    bool is_collada = model->format == MODEL_COLLADA;
    const basis *turn = is_collada && axes.up == X_AXIS ? &collada_x_up : &turns[axes.up];
    affine root = {.axes = {from_basis(&scale, turn->x), from_basis(&scale, turn->y),
                            from_basis(&scale, turn->z)}};
    if (desc->turn != 0) {
        trl_transform turned =
            trl_transform_from_place(&(trl_body){0}, (double[2]){0}, 0, desc->turn, 1);
        basis outer = basis_of_floats(turned.axes);
        root.axes = basis_within(&outer, &root.axes);
    }
    if (is_collada || model->format == MODEL_FBX)
        return root;
    return affine_combined(&root, &model->scene->mRootNode->mTransformation);
}

affine affine_combined(const affine *outer, const struct aiMatrix4x4 *inner) {
    const basis *axes = &outer->axes;
    vector shift = from_basis(axes, (vector){inner->a4, inner->b4, inner->c4});
    return (affine){.axes = {from_basis(axes, (vector){inner->a1, inner->b1, inner->c1}),
                             from_basis(axes, (vector){inner->a2, inner->b2, inner->c2}),
                             from_basis(axes, (vector){inner->a3, inner->b3, inner->c3})},
                    .shift = add(outer->shift, shift)};
}
