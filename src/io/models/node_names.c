#include "io/models/node_names.h"

#include "base/host.h"
#include "io/common/text.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS "_-. $"
#define LOD_WORD "LOD"

const char *name_without_marks(const char *name) {
    if (starts_with(name, LOD_GROUP_MARK))
        return name + strlen(LOD_GROUP_MARK);
    return starts_with(name, HIDDEN_MARK) ? name + strlen(HIDDEN_MARK) : name;
}

bool name_is_pivot(const char *name) {
    return strstr(name, "_$AssimpFbx$_") != NULL;
}

static bool starts_word(const char *name, const char *at) {
    return at == name || strchr(SEPARATORS, at[-1]);
}

/* Copies are numbered, as in "Tree-colonly.001", and that does not count. */
static bool ends_with_word(const char *name, const char *word) {
    size_t size = strlen(name);
    while (size && strchr(DIGITS SEPARATORS, name[size - 1]))
        size--;
    if (size < strlen(word))
        return false;
    const char *last = name + size - strlen(word);
    return starts_word(name, last) && strncasecmp(last, word, strlen(word)) == 0;
}

bool name_is_collider(const char *name) {
    /* Unreal's; then Godot's, and those that are usual with Unity. */
    static const char *const prefixes[] = {"UCX_", "UBX_", "USP_", "UCP_", "MCDCX_"};
    static const char *const suffixes[] = {"colonly", "convcolonly", "occonly",  "navmesh",
                                           "noimp",   "collider",    "collision"};
    for (size_t k = 0; k < COUNT_OF(prefixes); k++)
        if (strncasecmp(name, prefixes[k], strlen(prefixes[k])) == 0)
            return true;
    for (size_t k = 0; k < COUNT_OF(suffixes); k++)
        if (ends_with_word(name, suffixes[k]))
            return true;
    return false;
}

/* In capitals the word needs no separator, as in "TreeLOD1". */
static bool read_lod_word(const char *name, const char *word, unsigned *number) {
    if (!starts_word(name, word) && !starts_with(word, LOD_WORD))
        return false;
    const char *digits = word + strlen(LOD_WORD);
    if (*digits == '_' || *digits == ' ')
        digits++;
    size_t digit_count = strspn(digits, DIGITS);
    unsigned long value = strtoul(digits, NULL, 10);
    char next = digits[digit_count];
    if (!digit_count || value > MAX_LOD_NUMBER || (next && !strchr(SEPARATORS, next)))
        return false;
    *number = (unsigned)value;
    return true;
}

bool name_has_lod(const char *name, unsigned *number, size_t *stem_size) {
    bool found = false;
    for (const char *word = strcasestr(name, LOD_WORD); word;
         word = strcasestr(word + 1, LOD_WORD)) {
        if (!read_lod_word(name, word, number))
            continue;
        found = true;
        *stem_size = (size_t)(word - name);
    }
    while (found && *stem_size && strchr(SEPARATORS, name[*stem_size - 1]))
        *stem_size -= 1;
    return found;
}
