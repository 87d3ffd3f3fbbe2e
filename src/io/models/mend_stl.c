/* Checking STL, text or binary, and mending the colours that Assimp misreads. */
#include "io/common/text.h"
#include "io/models/mend.h"

#include <string.h>

/* A binary file is a comment, a count of triangles, and the triangles. */
#define COMMENT_SIZE 80
#define HEADER_SIZE (COMMENT_SIZE + sizeof(uint32_t))
#define TRIANGLE_SIZE 50 /* the last two bytes may be a colour */

#define CHANNEL_BITS 5
#define CHANNEL_MASK 0x1f
#define COLOUR_FLAG 0x8000

#define DEFAULT_COLOUR_KEY "COLOR="

/* MeshLab writes Materialise's comment and order of channels, but sets the flag for a colour. */
#define MESHLAB_COMMENT "COLOR=\x7f\x7f\x7f MATERIAL="

/* Materialise gives a default colour in the comment, has red in the low bits, and sets the flag for
 * the default. Assimp reads only the other custom rightly: blue low, and the flag for a colour. */
static void mend_colours(uint8_t *bytes, size_t triangles) {
    size_t key_size = strlen(DEFAULT_COLOUR_KEY);
    uint8_t *key = memmem(bytes, COMMENT_SIZE - 3, DEFAULT_COLOUR_KEY, key_size);
    if (!key)
        return;
    const uint8_t *fallback = key + key_size;
    bool is_meshlab = starts_with((const char *)bytes, MESHLAB_COMMENT);
    for (size_t k = 1; k <= triangles; k++) {
        uint16_t colour;
        uint8_t *stored = bytes + HEADER_SIZE + k * TRIANGLE_SIZE - sizeof colour;
        memcpy(&colour, stored, sizeof colour);
        /* Programs that write no colours leave zeros. */
        bool is_own = colour && (is_meshlab || !(colour & COLOUR_FLAG));
        int mended = 0;
        for (int c = 0; c < 3; c++) {
            int own = colour >> (CHANNEL_BITS * c) & CHANNEL_MASK;
            mended =
                mended << CHANNEL_BITS | (is_own ? own : fallback[c] * CHANNEL_MASK / UINT8_MAX);
        }
        colour = (uint16_t)(mended | COLOUR_FLAG);
        memcpy(stored, &colour, sizeof colour);
    }
    memset(bytes, ' ', COMMENT_SIZE);
}

/* Assimp refuses a whole file for one solid that has no facets. */
static void blank_empty_solids(char *text) {
    for (char *end = strstr(text, "endsolid"); end; end = strstr(text, "endsolid")) {
        size_t size = (size_t)(end - text) + strcspn(end, "\r\n");
        size += strspn(text + size, WHITE_SPACE);
        if (!memmem(text, size, "vertex", strlen("vertex")))
            memset(text, ' ', size);
        text += size;
    }
}

/* Assimp knows the keywords only in small letters, and reads a truncated text as far as it goes. */
static trl_status mend_text(file_bytes contents, trl_error *error) {
    char *text = (char *)contents.bytes;
    if (starts_with(text, BYTE_ORDER_MARK))
        memset(text, ' ', BYTE_ORDER_MARK_SIZE);
    for (char *c = text; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c = (char)(*c - 'A' + 'a');
    if (!starts_with(text + strspn(text, WHITE_SPACE), "solid"))
        return FAIL(error, TRL_ERROR_FORMAT, "it is not STL");
    const char *last_solid = text;
    for (const char *end = strstr(text, "endsolid"); end; end = strstr(end + 1, "endsolid"))
        last_solid = end;
    if (last_solid == text || strstr(last_solid, "endloop"))
        return FAIL(error, TRL_ERROR_FORMAT, "it is truncated: it has no last \"endsolid\"");
    if (!strstr(text, "vertex"))
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no triangles");
    blank_empty_solids(text);
    return TRL_OK;
}

trl_status mend_stl(file_bytes *contents, trl_error *error) {
    /* A binary file's comment may start with "solid" too, but its count always has a zero byte. */
    if (contents->size < HEADER_SIZE || !memchr(contents->bytes, 0, HEADER_SIZE))
        return mend_text(*contents, error);
    uint32_t triangles;
    memcpy(&triangles, contents->bytes + COMMENT_SIZE, sizeof triangles);
    size_t size = HEADER_SIZE + (size_t)triangles * TRIANGLE_SIZE;
    if (size > contents->size)
        return FAIL(error, TRL_ERROR_FORMAT, "it is truncated: it has %zu of its %zu bytes",
                    contents->size, size);
    if (triangles > TRL_MAX_TRIANGLES)
        return FAIL(error, TRL_ERROR_LIMIT, "it has %u triangles; the limit is %d", triangles,
                    TRL_MAX_TRIANGLES);
    /* Assimp knows a binary file by its exact size. */
    contents->size = size;
    mend_colours(contents->bytes, triangles);
    return TRL_OK;
}
