/* A COCO data set. Its lists are kept as text, which takes a fraction of the memory of a tree. */
#include "io/datasets/masks.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

typedef ARRAY(char) text_buffer;

struct trl_boxes {
    trl_host host;
    const trl_world *world;
    text_buffer images, annotations; /* the items of those lists, with commas between */
    text_buffer whole;
    size_t annotation_count;
    bool has_category[TRL_MAX_CLASSES];
    mask_runs runs; /* of the last picture */
};

static bool add_bytes(const trl_host *host, text_buffer *to, const char *bytes, size_t size) {
    if (!ARRAY_RESERVE(host, to, to->count + size + 1))
        return false;
    if (size)
        memcpy(to->items + to->count, bytes, size);
    to->count += size;
    to->items[to->count] = '\0';
    return true;
}

static bool add_text(const trl_host *host, text_buffer *to, const char *text) {
    return add_bytes(host, to, text, strlen(text));
}

typedef struct dump_target {
    const trl_host *host;
    text_buffer *text;
} dump_target;

static int dump_piece(const char *bytes, size_t size, void *user) {
    const dump_target *target = user;
    return add_bytes(target->host, target->text, bytes, size) ? 0 : -1;
}

/* Releases the item, which may be NULL for lack of memory. */
static bool add_item(const trl_host *host, text_buffer *list, json_t *item) {
    dump_target target = {host, list};
    bool added =
        item && add_text(host, list, list->count ? ",\n" : "") &&
        json_dump_callback(item, dump_piece, &target, JSON_COMPACT | JSON_ENSURE_ASCII) == 0;
    json_decref(item);
    return added;
}

/* Run lengths down the columns: of pixels outside the mask and inside it, in turn. */
static json_t *counts_of(const mask *m, const trl_boxes_image *image) {
    json_t *counts = json_array();
    json_int_t done = 0;
    int failures = 0;
    for (size_t k = 0; k < m->count;) {
        json_int_t start = (json_int_t)m->runs[k].x * image->height + m->runs[k].y;
        json_int_t end = start;
        /* A run that reaches the bottom joins one at the top of the next column. */
        for (; k < m->count && (json_int_t)m->runs[k].x * image->height + m->runs[k].y == end; k++)
            end += m->runs[k].length;
        failures += json_array_append_new(counts, json_integer(start - done));
        failures += json_array_append_new(counts, json_integer(end - start));
        done = end;
    }
    json_int_t rest = (json_int_t)image->width * image->height - done;
    if (rest)
        failures += json_array_append_new(counts, json_integer(rest));
    if (!failures)
        return counts;
    json_decref(counts);
    return NULL;
}

static json_t *annotation_of(const trl_boxes *boxes, const trl_boxes_image *image, const mask *m) {
    /* Text, since it may be larger than a JSON number holds exactly. */
    char instance[32];
    snprintf(instance, sizeof instance, "%" PRIu64, m->runs->id);
    /* clang-format off */
    return json_pack("{sI sI si s[iiii] si si sI ss s{s[ii] so}}",
                     "id", (json_int_t)boxes->annotation_count + 1,
                     "image_id", (json_int_t)image->id,
                     "category_id", (int)trl_world_class_of(boxes->world, m->runs->layer),
                     "bbox", (int)m->left, (int)m->top, (int)m->width, (int)m->height,
                     "area", (int)m->area,
                     "iscrowd", 0,
                     "layer", (json_int_t)m->runs->layer,
                     "instance", instance,
                     "segmentation", "size", (int)image->height, (int)image->width,
                                     "counts", counts_of(m, image));
    /* clang-format on */
}

static bool add_annotations(trl_boxes *boxes, const trl_boxes_image *image) {
    if (!masks_find(&boxes->host, boxes->world, image, &boxes->runs))
        return false;
    for (size_t first = 0; first < boxes->runs.count;) {
        mask m = mask_at(&boxes->runs, first);
        if (!add_item(&boxes->host, &boxes->annotations, annotation_of(boxes, image, &m)))
            return false;
        boxes->has_category[trl_world_class_of(boxes->world, m.runs->layer)] = true;
        boxes->annotation_count++;
        first += m.count;
    }
    return true;
}

trl_status trl_boxes_add(trl_boxes *boxes, const trl_boxes_image *given, trl_error *error) {
    trl_boxes_image image;
    TRY(DESC_READ(trl_boxes_image, &image, given, error));
    if (!image.ids || !image.name || image.width > TRL_MAX_IMAGE_SIDE ||
        image.height > TRL_MAX_IMAGE_SIDE)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "boxes need an image with a name and ids, of at most %d pixels a side",
                    TRL_MAX_IMAGE_SIDE);
    json_error_t why;
    json_t *entry =
        json_pack_ex(&why, 0, "{sI ss si si}", "id", (json_int_t)image.id, "file_name", image.name,
                     "width", (int)image.width, "height", (int)image.height);
    if (!entry && json_error_code(&why) == json_error_invalid_utf8)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s: COCO needs a name that is UTF-8", image.name);

    size_t images_size = boxes->images.count;
    size_t annotations_size = boxes->annotations.count;
    if (add_item(&boxes->host, &boxes->images, entry) && add_annotations(boxes, &image))
        return TRL_OK;
    boxes->images.count = images_size;
    boxes->annotations.count = annotations_size;
    return FAIL_MEMORY(error);
}

/* A class is listed though no picture shows it, so that the parts of a data set agree. */
static bool note_classes(trl_boxes *boxes) {
    trl_layer *layers = NEW_RAW(&boxes->host, trl_layer, TRL_MAX_LAYERS);
    if (!layers)
        return false;
    size_t count = trl_world_layers(boxes->world, layers, TRL_MAX_LAYERS);
    for (size_t k = 0; k < count; k++)
        boxes->has_category[trl_world_class_of(boxes->world, layers[k])] = true;
    boxes->has_category[TRL_CLASS_PROP] = false;
    boxes->has_category[TRL_CLASS_SKY] = false;
    host_free(&boxes->host, layers);
    return true;
}

static bool list_categories(trl_boxes *boxes, text_buffer *list) {
    bool is_whole = note_classes(boxes);
    for (uint32_t k = 0; k < TRL_MAX_CLASSES && is_whole; k++)
        if (boxes->has_category[k])
            is_whole = add_item(
                &boxes->host, list,
                json_pack("{si ss}", "id", (int)k, "name", trl_world_class_name(boxes->world, k)));
    return is_whole;
}

static bool add_list(trl_boxes *boxes, const char *key, const text_buffer *list) {
    const trl_host *host = &boxes->host;
    return add_text(host, &boxes->whole, ",\n\"") && add_text(host, &boxes->whole, key) &&
           add_text(host, &boxes->whole, "\":[\n") &&
           add_bytes(host, &boxes->whole, list->items, list->count) &&
           add_text(host, &boxes->whole, "\n]");
}

trl_status trl_boxes_text(trl_boxes *boxes, const char **text, size_t *size, trl_error *error) {
    const trl_host *host = &boxes->host;
    text_buffer categories = {0};
    boxes->whole.count = 0;
    bool is_whole =
        list_categories(boxes, &categories) &&
        add_text(host, &boxes->whole, "{\"info\":{\"description\":\"Drawn by Terrella\"}") &&
        add_list(boxes, "categories", &categories) && add_list(boxes, "images", &boxes->images) &&
        add_list(boxes, "annotations", &boxes->annotations) && add_text(host, &boxes->whole, "}\n");
    ARRAY_FREE(host, &categories);
    if (!is_whole)
        return FAIL_MEMORY(error);
    *text = boxes->whole.items;
    *size = boxes->whole.count;
    return TRL_OK;
}

trl_status trl_boxes_create(const trl_world *world, const trl_host *given, trl_boxes **made,
                            trl_error *error) {
    trl_host host;
    TRY(DESC_READ(trl_host, &host, given, error));
    trl_boxes *boxes = NEW(&host, trl_boxes, 1);
    if (!boxes)
        return FAIL_MEMORY(error);
    boxes->host = host;
    boxes->world = world;
    *made = boxes;
    return TRL_OK;
}

void trl_boxes_destroy(trl_boxes *boxes) {
    if (!boxes)
        return;
    trl_host host = boxes->host;
    ARRAY_FREE(&host, &boxes->images);
    ARRAY_FREE(&host, &boxes->annotations);
    ARRAY_FREE(&host, &boxes->whole);
    ARRAY_FREE(&host, &boxes->runs);
    host_free(&host, boxes);
}
