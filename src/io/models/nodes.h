/* From Assimp's tree of nodes to a list of the meshes that are drawn: where, and in which LODs. */
#ifndef IO_MODELS_NODES_H
#define IO_MODELS_NODES_H

#include "io/models/model.h"
#include "io/models/node_names.h"

/* What a mesh is one form of: a group of LODs, or the stem of names such as "Tree_LOD1". */
typedef struct lod_family {
    const struct aiNode *group;
    const char *stem;
    size_t stem_size;
} lod_family;

typedef struct placement {
    const struct aiMesh *mesh;
    affine transform;
    box bounds; /* as it is placed */

    lod_family family;
    const char *name;    /* of the node that gave it its family */
    bool has_lod_number; /* if not, the stem is the whole name of its node */
    unsigned lod_number; /* as the file gives it */

    collider_name collider; /* of its node, or of an empty one above it */
    bool is_collider;       /* by its place and shape too */

    size_t first_lod, last_lod; /* it is drawn in these, and in those between */
} placement;

typedef ARRAY(placement) placement_list;

/* nodes.c: appends the meshes of triangles, but for colliders and what is hidden or clear. It
 * leaves their first and last LODs unset. */
trl_status model_place_meshes(const model_file *model, const affine *root, placement_list *placed,
                              trl_error *error);

/* colliders.c */

/* How many have a name like a collider's. */
size_t count_named_colliders(const placement_list *placed);

/* Removes those of them that fit another mesh, with a note. */
void remove_colliders(const model_file *model, placement_list *placed);

/* lod_levels.c: sets each one's first and last LOD, and gives how many LODs there are. */
trl_status assign_lods(const model_file *model, placement_list *placed, size_t *lod_count,
                       trl_error *error);

/* flatten.c: adds the triangles of one of the LODs of `level` to the model's parts. `level` is the
 * model itself, or the file of one of its authored LODs. */
trl_status model_flatten(model_file *model, const model_file *level, const placement_list *placed,
                         size_t lod, trl_error *error);

#endif
