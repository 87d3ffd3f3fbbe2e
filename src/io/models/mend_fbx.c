/* Assimp passes on neither the class of an FBX node nor its visibility. So a LOD group's name is
 * marked, and visibility is given a type that Assimp copies to the node's metadata. No size
 * changes, so the offsets in a binary file stay true. */
#include "io/common/text.h"
#include "io/models/mend.h"
#include "io/models/node_names.h"

#include <string.h>

#define BINARY_MAGIC "Kaydara FBX Binary"
#define MODEL_PREFIX "Model::"

_Static_assert(sizeof LOD_GROUP_MARK == sizeof MODEL_PREFIX, "the mark overwrites the prefix");

/* Bytes that may include NULs. */
typedef struct pattern {
    const char *bytes;
    size_t size;
} pattern;

#define PATTERN(text) ((pattern){text, sizeof(text) - 1})

/* NULL if it is not there. */
static char *find(file_bytes contents, const char *from, pattern wanted) {
    size_t left = contents.size - (size_t)(from - (const char *)contents.bytes);
    return memmem(from, left, wanted.bytes, wanted.size);
}

/* Writes `over` at `offset` in each match. */
static void overwrite(file_bytes contents, pattern wanted, size_t offset, pattern over) {
    for (char *match = find(contents, (char *)contents.bytes, wanted); match;
         match = find(contents, match + wanted.size, wanted))
        memcpy(match + offset, over.bytes, over.size);
}

/* A string is 'S', its size in four bytes, and its text. A node's name is "NAME\0\1Model", and its
 * class follows. A property's type follows its name, and Assimp compares types up to a NUL. */
static void mend_binary(file_bytes contents) {
    pattern mark = {LOD_GROUP_MARK, strlen("Model")};
    overwrite(contents, PATTERN("\0\1ModelS\10\0\0\0LodGroup"), PATTERN("\0\1").size, mark);
    overwrite(contents, PATTERN("VisibilityS\12\0\0\0Visibility"),
              PATTERN("VisibilityS\12\0\0\0").size, PATTERN("Number\0"));
    overwrite(contents, PATTERN("InheritanceS\26\0\0\0Visibility Inheritance"),
              PATTERN("InheritanceS\26\0\0\0").size, PATTERN("int\0"));
}

/* The second quoted text in a list, given the first's opening quote; or NULL. */
static char *second_of_list(char *first) {
    char *closing = strchr(first + 1, '"');
    if (!closing)
        return NULL;
    char *second = closing + 1 + strspn(closing + 1, "," WHITE_SPACE);
    return *second == '"' ? second : NULL;
}

/* As in: Model: 20, "Model::Tree", "LodGroup" */
static void mark_text_groups(char *text) {
    for (char *name = strstr(text, "\"" MODEL_PREFIX); name;
         name = strstr(name + 1, "\"" MODEL_PREFIX)) {
        const char *kind = second_of_list(name);
        if (kind && starts_with(kind, "\"LodGroup\""))
            memcpy(name + 1, LOD_GROUP_MARK, sizeof LOD_GROUP_MARK - 1);
    }
}

/* As in: P: "Visibility", "Visibility", "", "A", 0. Both arguments are in quotes. */
static void retype_text_property(char *text, const char *property, pattern new_type) {
    for (char *name = strstr(text, property); name; name = strstr(name + 1, property)) {
        char *type = second_of_list(name);
        if (!type || !starts_with(type, property))
            continue;
        memset(type, ' ', strlen(property));
        memcpy(type + strlen(property) - new_type.size, new_type.bytes, new_type.size);
    }
}

void mend_fbx(file_bytes contents) {
    char *text = (char *)contents.bytes;
    if (starts_with(text, BINARY_MAGIC)) {
        mend_binary(contents);
        return;
    }
    mark_text_groups(text);
    retype_text_property(text, "\"Visibility\"", PATTERN("\"Number\""));
    retype_text_property(text, "\"Visibility Inheritance\"", PATTERN("\"int\""));
}
