#include "io/models/node_names.h"

#include "base/host.h"
#include "base/system.h"
#include "io/common/text.h"

#include <ctype.h>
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
static size_t size_without_number(const char *name, size_t size) {
    while (size && strchr(DIGITS SEPARATORS, name[size - 1]))
        size--;
    return size;
}

/* Where `word` is, if it is the last of the name; else NULL. */
static const char *find_last_word(const char *name, const char *word) {
    size_t size = size_without_number(name, strlen(name));
    if (size < strlen(word))
        return NULL;
    const char *last = name + size - strlen(word);
    return starts_word(name, last) && strncasecmp(last, word, strlen(word)) == 0 ? last : NULL;
}

bool name_is_made_up(const char *name) {
    return starts_with(name, "nodes[");
}

bool name_is_excluded(const char *name) {
    return find_last_word(name, "noimp") != NULL;
}

collider_name name_as_collider(const char *name) {
    /* Unreal's; then Godot's, and those that are usual with Unity. */
    static const struct {
        const char *text;
        bool is_prefix;
        collider_sign sign;
    } marks[] = {
        {"UCX_", true, COLLIDER_SIGN_STRONG},         {"UBX_", true, COLLIDER_SIGN_STRONG},
        {"MCDCX_", true, COLLIDER_SIGN_STRONG},       {"USP_", true, COLLIDER_SIGN_WEAK},
        {"UCP_", true, COLLIDER_SIGN_WEAK},           {"colonly", false, COLLIDER_SIGN_STRONG},
        {"convcolonly", false, COLLIDER_SIGN_STRONG}, {"occonly", false, COLLIDER_SIGN_STRONG},
        {"navmesh", false, COLLIDER_SIGN_STRONG},     {"collider", false, COLLIDER_SIGN_WEAK},
        {"collision", false, COLLIDER_SIGN_WEAK}};
    for (size_t k = 0; k < COUNT_OF(marks); k++) {
        const char *mark = marks[k].text;
        const char *owner = name;
        const char *end = NULL;
        if (!marks[k].is_prefix) {
            end = find_last_word(name, mark);
        } else if (strncasecmp(name, mark, strlen(mark)) == 0) {
            owner += strlen(mark);
            end = owner + strlen(owner);
        }
        if (end)
            return (collider_name){.sign = marks[k].sign,
                                   .name = name,
                                   .owner = owner,
                                   .owner_size = size_without_number(owner, (size_t)(end - owner))};
    }
    return (collider_name){0};
}

bool collider_is_named_for(const collider_name *collider, const char *name) {
    size_t size = collider->owner_size;
    return !size ||
           (strncasecmp(name, collider->owner, size) == 0 && !islower((unsigned char)name[size]));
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

const char *name_after_lod(const char *name) {
    const char *word = strcasestr(name, LOD_WORD);
    if (!word)
        return "";
    const char *digits = word + strlen(LOD_WORD);
    return digits + strspn(digits, DIGITS SEPARATORS);
}
