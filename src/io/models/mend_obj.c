/* Mending OBJ and MTL text in place, by writing spaces over what Assimp would misread. */
#include "base/system.h"
#include "io/common/text.h"
#include "io/models/mend.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

/* Numbers on a "v" line. */
#define POSITION_ONLY 3
#define WITH_WEIGHT 4
#define WITH_COLOUR 6

static char *skip_blanks(char *text) {
    return text + strspn(text, BLANKS);
}

static size_t word_size(const char *word) {
    return strcspn(word, WHITE_SPACE);
}

static char *next_word(char *word) {
    return skip_blanks(word + word_size(word));
}

static bool word_is(const char *word, const char *wanted) {
    size_t size = strlen(wanted);
    return strncasecmp(word, wanted, size) == 0 && word_size(word) == size;
}

/* The first word of the line after, or else the NUL that ends the text. */
static char *next_line(char *line) {
    line += strcspn(line, LINE_ENDS);
    return line + strspn(line, WHITE_SPACE);
}

static void blank_rest(char *line) {
    memset(line, ' ', strcspn(line, LINE_ENDS));
}

/* Assimp drops a vertex that has any other count of numbers, so all later indices are wrong. */
static void mend_vertex(char *line) {
    char *starts[WITH_COLOUR + 1];
    size_t count = 0;
    bool after_blank = false;
    for (char *c = line; *c && *c != '\n' && *c != '\r' && *c != '#' && count <= WITH_COLOUR; c++) {
        bool is_blank = *c == ' ' || *c == '\t';
        /* The line goes on, and its count is not known here. */
        if (*c == '\\')
            return;
        if (after_blank && !is_blank)
            starts[count++] = c;
        after_blank = is_blank;
    }
    if (count > WITH_COLOUR)
        blank_rest(starts[WITH_COLOUR]);
    else if (count > WITH_WEIGHT && count < WITH_COLOUR)
        blank_rest(starts[POSITION_ONLY]);
}

void mend_obj(file_bytes text) {
    for (char *line = (char *)text.bytes; *line; line = next_line(line))
        if (line[0] == 'v' && (line[1] == ' ' || line[1] == '\t'))
            mend_vertex(line);
}

/* aiTextureType_NONE for a map that is not drawn. */
static enum aiTextureType map_of(const char *keyword) {
    static const struct {
        const char *keyword;
        enum aiTextureType map;
    } maps[] = {{"map_Kd", aiTextureType_DIFFUSE},
                {"map_d", aiTextureType_OPACITY},
                {"norm", aiTextureType_NORMALS},
                {"map_Kn", aiTextureType_NORMALS},
                {"map_Pr", aiTextureType_DIFFUSE_ROUGHNESS},
                {"map_Pm", aiTextureType_METALNESS}};
    for (size_t k = 0; k < COUNT_OF(maps); k++)
        if (word_is(keyword, maps[k].keyword))
            return maps[k].map;
    return aiTextureType_NONE;
}

/* An option has one to three numbers, and Assimp would always skip three. A number is followed by
 * more on its line, if only by the file's name. Gives what follows the option. */
static char *take_option(char *option, struct aiVector2D *value) {
    float numbers[3] = {value->x, value->y, 0};
    char *word = next_word(option);
    for (size_t k = 0; k < COUNT_OF(numbers) && word_size(word); k++) {
        char *end;
        float read = strtof(word, &end);
        if (end != word + word_size(word) || !word_size(next_word(word)))
            break;
        numbers[k] = read;
        word = next_word(word);
    }
    *value = (struct aiVector2D){numbers[0], numbers[1]};
    memset(option, ' ', (size_t)(word - option));
    return word;
}

/* False if the map has no transform. */
static bool take_transform(char *line, struct aiUVTransform *transform) {
    *transform = (struct aiUVTransform){.mScaling = {1, 1}};
    struct aiVector2D turbulence = {0, 0};
    bool found = false;
    char *word = next_word(line);
    while (word_size(word)) {
        found |= word_is(word, "-s") || word_is(word, "-o");
        if (word_is(word, "-s"))
            word = take_option(word, &transform->mScaling);
        else if (word_is(word, "-o"))
            word = take_option(word, &transform->mTranslation);
        else if (word_is(word, "-t"))
            word = take_option(word, &turbulence);
        else
            word = next_word(word);
    }
    return found;
}

/* `name` runs to the end of its line. */
static bool keep_transform(const trl_host *host, mended_file *obj, const char *name,
                           mtl_transform kept) {
    size_t size = strcspn(name, LINE_ENDS);
    while (size && strchr(BLANKS, name[size - 1]))
        size--;
    kept.material = NEW(host, char, size + 1);
    if (!kept.material)
        return false;
    memcpy(kept.material, name, size);
    if (ARRAY_PUSH(host, &obj->transforms, kept))
        return true;
    host_free(host, kept.material);
    return false;
}

/* Exporters disagree on whether "Tr 1" is clear or opaque, so "d" alone is believed. Assimp crashes
 * on a map that comes before any material. */
bool mend_mtl(const trl_host *host, file_bytes text, mended_file *obj) {
    /* Assimp converts UTF-16 for itself. */
    if (is_utf16((const char *)text.bytes))
        return true;
    for (size_t k = 0; k < text.size; k++)
        if (!text.bytes[k])
            text.bytes[k] = ' ';
    plain_locale locale = locale_enter();
    const char *material = NULL;
    bool has_room = true;
    char *line = (char *)text.bytes;
    if (starts_with(line, BYTE_ORDER_MARK))
        line += BYTE_ORDER_MARK_SIZE;
    for (line = skip_blanks(line); *line && has_room; line = next_line(line)) {
        mtl_transform found = {.map = map_of(line)};
        if (word_is(line, "newmtl"))
            material = next_word(line);
        else if (word_is(line, "Tr") || !material)
            blank_rest(line);
        else if (found.map != aiTextureType_NONE && take_transform(line, &found.transform))
            has_room = keep_transform(host, obj, material, found);
    }
    locale_leave(locale);
    return has_room;
}

void mtl_find_transform(const mended_file *obj, const char *material, enum aiTextureType map,
                        struct aiUVTransform *transform) {
    for (size_t k = 0; k < obj->transforms.count; k++) {
        const mtl_transform *kept = &obj->transforms.items[k];
        if (kept->map == map && strcmp(kept->material, material) == 0)
            *transform = kept->transform;
    }
}
