/* Keeping from Assimp the parts of COLLADA that are not drawn and can make it fail, and refusing
 * nodes that would overflow its stack or fill the memory. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/models/mend.h"

#include <ctype.h>
#include <jansson.h>
#include <string.h>

#define MAX_NODES 1000000 /* with each instance counted */
#define TOO_DEEP "its nodes nest more than %d deep, or one is inside itself"

/* A <node> or <visual_scene>, or an <instance_node>, in the order of the text. */
typedef struct xml_node {
    size_t end;      /* the index after its last descendant */
    const char *url; /* the tag of an instance; else NULL */
    size_t size;     /* nodes in it and below it; 0 until it has been measured */
    int height;
} xml_node;

typedef struct node_tree {
    const trl_host *host;
    ARRAY(xml_node) nodes;
    json_t *ids, *names; /* objects, from each to an index */
} node_tree;

/* `tag` is what follows "<" or "</". */
static bool tag_is(const char *tag, const char *name) {
    return starts_with(tag, name) && strspn(tag + strlen(name), WHITE_SPACE "/>") > 0;
}

/* Gives the size of the value, which is 0 if there is none. */
static size_t find_attribute(const char *tag, const char *name, const char **value) {
    const char *end = tag + strcspn(tag, "<>");
    for (const char *at = tag; at < end; at++) {
        if (!strchr(WHITE_SPACE, *at) || !starts_with(at + 1, name))
            continue;
        const char *after = at + 1 + strlen(name);
        const char *quote = after + strspn(after, WHITE_SPACE "=");
        if (quote == after || (*quote != '"' && *quote != '\''))
            continue;
        *value = quote + 1;
        return strcspn(*value, *quote == '"' ? "\"<" : "'<");
    }
    return 0;
}

/* False if out of memory. */
static bool note_attribute(json_t *table, const char *tag, const char *name, size_t index) {
    const char *value;
    size_t size = find_attribute(tag, name, &value);
    return !size ||
           json_object_setn_new_nocheck(table, value, size, json_integer((json_int_t)index)) == 0;
}

static trl_status add_node(node_tree *tree, const char *tag, bool is_instance, trl_error *error) {
    size_t index = tree->nodes.count;
    if (index == MAX_NODES)
        return FAIL(error, TRL_ERROR_LIMIT, "it has more than the limit of %d nodes", MAX_NODES);
    xml_node node = {.end = index + 1, .url = is_instance ? tag : NULL};
    if (!ARRAY_PUSH(tree->host, &tree->nodes, node))
        return FAIL_MEMORY(error);
    if (!is_instance && !(note_attribute(tree->ids, tag, "id", index) &&
                          note_attribute(tree->names, tag, "name", index)))
        return FAIL_MEMORY(error);
    return TRL_OK;
}

/* Assimp passes over an element that it does not know. */
static void hide_if_unused(char *tag) {
    static const char *const unused[] = {"instance_light", "instance_camera", "library_animations",
                                         "library_animation_clips"};
    for (size_t k = 0; k < COUNT_OF(unused); k++)
        if (tag_is(tag, unused[k]))
            tag[0] = '_';
}

/* With white space round an element's text, Assimp takes Z_UP for Y, refuses a colour, and overruns
 * its arrays on a skin's weights. So the space moves into the tag. */
static void trim_text(char *tag) {
    char *tag_end = tag + strcspn(tag, "<>");
    if (!isalpha((unsigned char)tag[0]) || *tag_end != '>' || tag_end[-1] == '/')
        return;
    char *text = tag_end + 1 + strspn(tag_end + 1, WHITE_SPACE);
    size_t size = strcspn(text, "<>");
    char *end = text + size;
    while (size && strchr(WHITE_SPACE, text[size - 1]))
        size--;
    if (!size || !starts_with(end, "</"))
        return;
    char *moved = memmove(end - size, text, size);
    memset(tag_end, ' ', (size_t)(moved - tag_end));
    moved[-1] = '>';
}

/* What follows the next "<" that is not in a comment, or NULL. */
static char *next_tag(char *text) {
    text = strchr(text, '<');
    while (text && starts_with(text, "<!--")) {
        text = strstr(text, "-->");
        text = text ? strchr(text, '<') : NULL;
    }
    return text ? text + 1 : NULL;
}

static trl_status read_tags(node_tree *tree, char *text, trl_error *error) {
    size_t open[MAX_NODE_DEPTH];
    size_t depth = 0;
    for (char *tag = next_tag(text); tag; tag = next_tag(tag)) {
        bool closes = tag[0] == '/';
        char *name = closes ? tag + 1 : tag;
        hide_if_unused(name);
        trim_text(tag);
        if (tag_is(tag, "instance_node"))
            TRY(add_node(tree, tag, true, error));
        if (!tag_is(name, "node") && !tag_is(name, "visual_scene"))
            continue;
        if (closes) {
            if (depth)
                tree->nodes.items[open[--depth]].end = tree->nodes.count;
            continue;
        }
        TRY(add_node(tree, tag, false, error));
        bool is_empty = tag[strcspn(tag, "<>") - 1] == '/';
        if (is_empty)
            continue;
        if (depth == MAX_NODE_DEPTH)
            return FAIL(error, TRL_ERROR_LIMIT, TOO_DEEP, MAX_NODE_DEPTH);
        open[depth++] = tree->nodes.count - 1;
    }
    return TRL_OK;
}

/* The index of the node that an instance is of, as Assimp finds it; or NULL. */
static const json_t *find_target(const node_tree *tree, const char *tag) {
    const char *url;
    size_t size = find_attribute(tag, "url", &url);
    if (!size)
        return NULL;
    const json_t *by_id = json_object_getn(tree->ids, url + 1, size - 1);
    return by_id ? by_id : json_object_getn(tree->names, url + 1, size - 1);
}

static trl_status measure(node_tree *tree, size_t index, int depth, trl_error *error) {
    xml_node *nodes = tree->nodes.items;
    if (depth + nodes[index].height > MAX_NODE_DEPTH)
        return FAIL(error, TRL_ERROR_LIMIT, TOO_DEEP, MAX_NODE_DEPTH);
    if (nodes[index].size)
        return TRL_OK;
    size_t size = 1;
    int height = 0;
    for (size_t next = index + 1; next < nodes[index].end; next = nodes[next].end) {
        const json_t *target = nodes[next].url ? find_target(tree, nodes[next].url) : NULL;
        size_t child = target ? (size_t)json_integer_value(target) : next;
        TRY(measure(tree, child, depth + 1, error));
        size += nodes[child].size;
        height = MAX(height, nodes[child].height + 1);
        if (size > MAX_NODES)
            return FAIL(error, TRL_ERROR_LIMIT, "it has more than the limit of %d nodes",
                        MAX_NODES);
    }
    nodes[index].size = size;
    nodes[index].height = height;
    return TRL_OK;
}

trl_status mend_collada(const trl_host *host, file_bytes text, trl_error *error) {
    if (is_utf16((const char *)text.bytes))
        return FAIL(error, TRL_ERROR_FORMAT, "its text is UTF-16; save it as UTF-8");
    node_tree tree = {.host = host, .ids = json_object(), .names = json_object()};
    trl_status status =
        tree.ids && tree.names ? read_tags(&tree, (char *)text.bytes, error) : FAIL_MEMORY(error);
    for (size_t k = 0; k < tree.nodes.count && status == TRL_OK; k++)
        status = measure(&tree, k, 1, error);
    json_decref(tree.ids);
    json_decref(tree.names);
    ARRAY_FREE(host, &tree.nodes);
    return status;
}
