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

/* Whether it was made up for a glTF node that has none. */
bool name_is_made_up(const char *name);

/* Such as "Backdrop-noimp", which tells Godot not to import it. */
bool name_is_excluded(const char *name);

typedef enum collider_sign {
    COLLIDER_SIGN_NONE,
    COLLIDER_SIGN_WEAK,  /* other things have such names: "USP_Frame", "Hadron Collider" */
    COLLIDER_SIGN_STRONG /* "UCX_Tree", "Tree-colonly" */
} collider_sign;

/* All zero for a name that is not like a collider's. */
typedef struct collider_name {
    collider_sign sign;
    const char *name;
    const char *owner; /* the part that says what it is the collider of; it may be empty */
    size_t owner_size;
} collider_name;

collider_name name_as_collider(const char *name);

/* Whether `name` starts with the words of its owner, as "Tree_bark" does for "USP_Tree_01". */
bool collider_is_named_for(const collider_name *collider, const char *name);

/* Whether it has a word such as "LOD2". If so, gives the number, and the size of what comes before
 * it, less any separator: 4 for "Tree_LOD2". */
bool name_has_lod(const char *name, unsigned *number, size_t *stem_size);

/* Of a name that starts with such a word: "Tree" for "LOD2_Tree", and "" for "LOD2.001". */
const char *name_after_lod(const char *name);

#endif
