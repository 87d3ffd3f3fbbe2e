/* What a node's name says of it, by the customs of game engines. */
#ifndef IO_MODELS_NODE_NAMES_H
#define IO_MODELS_NODE_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/* What Assimp would not pass on is put at the start of a node's name before it sees the file. FBX's
 * names start with "Model::", which the first of these overwrites, so it has that length. */
#define LOD_GROUP_MARK "LODs!::"
#define HIDDEN_MARK "Hidden!::"

#define MAX_LOD_NUMBER 63

/* The name that the file gave. */
const char *name_without_marks(const char *name);

/* Whether Assimp made the node, to hold one step of the transform of an FBX node below it. */
bool name_is_pivot(const char *name);

/* Such as "UCX_Tree" or "Tree-colonly". */
bool name_is_collider(const char *name);

/* Whether it has a word such as "LOD2". If so, gives the number, and the size of what comes before
 * it, less any separator: 4 for "Tree_LOD2". */
bool name_has_lod(const char *name, unsigned *number, size_t *stem_size);

#endif
