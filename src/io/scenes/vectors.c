/* A scene's vectors, and those that are masks. */
#include "io/common/colour_text.h"
#include "io/scenes/scene.h"
#include "io/scenes/street_lamps.h"
#include "io/vectors/reader.h"

typedef struct vector_entry {
    char path[PATH_SIZE];
    vector_choice choice;
    vector_looks looks;
    const char *credit;
    feature_batch edits;
    vector_reader reader;
} vector_entry;

/* ---- Keys ---- */

static trl_status read_measure(const char *key, json_t *value, measure *to, trl_error *error) {
    *to = (measure){json_string_value(value), NAN};
    if (value && !to->field && !json_is_number(value))
        return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" must be a number, or the name of a field",
                    key);
    return to->field ? TRL_OK : read_field(value, OPTIONAL(key, NUMBER, &to->value), error);
}

static trl_status check_looks(const vector_looks *looks, trl_error *error) {
    if (looks->width.value <= 0 || looks->width.value > TRL_MAX_FEATURE_WIDTH)
        return FAIL(error, TRL_ERROR_LIMIT, "\"width\" must be above 0, and at most %d",
                    TRL_MAX_FEATURE_WIDTH);
    if (looks->pixels <= 0 || looks->pixels > TRL_MAX_FEATURE_PIXELS)
        return FAIL(error, TRL_ERROR_LIMIT, "\"pixels\" must be above 0, and at most %d",
                    TRL_MAX_FEATURE_PIXELS);
    if (looks->pixels > 0 && (looks->width.field || looks->width.value > 0))
        return FAIL(error, TRL_ERROR_FORMAT, "give \"width\" or \"pixels\", not both");
    if (looks->use == AS_BUILDING &&
        (looks->height.value <= 0 || looks->height.value > TRL_MAX_BUILDING_SIZE))
        return FAIL(error, TRL_ERROR_LIMIT, "\"height\" must be above 0, and at most %d",
                    TRL_MAX_BUILDING_SIZE);
    return TRL_OK;
}

/* An entry is an object, or just a file's name. `use` is AS_TAGGED or AS_MASK. */
static trl_status read_entry(const trl_scene *scene, json_t *entry, vector_use use, vector_entry *e,
                             trl_error *error) {
    e->looks = (vector_looks){.use = use, .pixels = NAN};
    e->choice = (vector_choice){.file = e->path,
                                .allow_network = scene->allow_network,
                                .body = *trl_world_body(scene->world),
                                .flat_crs = scene->flat_crs};
    const char *file = json_string_value(entry);
    const char *as = NULL;
    const char *colour = NULL;
    json_t *height = NULL;
    json_t *width = NULL;
    const size_t not_for_masks = 4; /* the last so many */
    const field fields[] = {
        REQUIRED("file", TEXT, &file),
        OPTIONAL("layer", TEXT, &e->choice.layer),
        OPTIONAL("where", TEXT, &e->choice.where),
        OPTIONAL("crs", TEXT, &e->choice.crs),
        OPTIONAL("credit", TEXT, &e->credit),
        OPTIONAL("width", ANY, &width),
        OPTIONAL("as", TEXT, &as),
        OPTIONAL("height", ANY, &height),
        OPTIONAL("colour", TEXT, &colour),
        OPTIONAL("pixels", NUMBER, &e->looks.pixels),
    };
    if (!file)
        TRY(read_fields(entry, fields, COUNT_OF(fields) - (use == AS_MASK ? not_for_masks : 0),
                        error));
    unsigned chosen = use;
    if (as)
        TRY(read_choice("as", as, vector_use_names, &chosen, error));
    e->looks.use = (vector_use)chosen;
    if (colour)
        TRY(read_colour(colour, e->looks.colour, error));
    TRY(read_measure("height", height, &e->looks.height, error));
    TRY(read_measure("width", width, &e->looks.width, error));
    TRY(check_looks(&e->looks, error));
    return scene_path(scene, file, e->path, error);
}

static trl_status read_file(trl_scene *scene, vector_entry *e, feature_batch *ground,
                            trl_error *error) {
    bool edits = e->looks.use == AS_FLATTEN || e->looks.use == AS_HOLE;
    TRY(reader_start(&e->reader, &scene->host, &e->choice, &e->looks, edits ? &e->edits : ground,
                     error));
    TRY(scene_add_credit(scene, e->reader.file.is_osm ? OSM_CREDIT : NULL, error));
    return scene_add_credit(scene, e->credit, error);
}

/* ---- Masks ---- */

bool is_vector_mask(const trl_scene *scene, json_t *mask) {
    const char *file =
        json_string_value(json_is_object(mask) ? json_object_get(mask, "file") : mask);
    char path[PATH_SIZE];
    return file && scene_path(scene, file, path, NULL) == TRL_OK && holds_vectors(path);
}

trl_status scene_read_vector_mask(trl_scene *scene, json_t *mask, feature_batch *shapes,
                                  trl_error *error) {
    vector_entry e = {0};
    trl_status status = read_entry(scene, mask, AS_MASK, &e, error);
    if (status == TRL_OK)
        status = read_file(scene, &e, shapes, error);
    if (status == TRL_OK)
        status = reader_finish(&e.reader, error);
    if (status == TRL_OK && !shapes->features.count)
        status = FAIL(error, TRL_ERROR_FORMAT, "%s has nothing for plants to grow in",
                      e.reader.file.name);
    reader_free(&e.reader);
    return status;
}

/* ---- The steps, each for one entry ---- */

static trl_status add_edits(trl_scene *scene, vector_entry *e, trl_error *error) {
    const trl_map_feature *features = feature_batch_items(&e->edits);
    for (size_t k = 0; k < e->edits.features.count; k++) {
        const trl_map_feature *f = &features[k];
        bool flattens = e->looks.use == AS_FLATTEN;
        trl_edit_desc desc = {.struct_size = sizeof desc,
                              .action = flattens ? TRL_EDIT_FLATTEN : TRL_EDIT_HOLE,
                              .shape = f->ring_count ? TRL_EDIT_POLYGON : TRL_EDIT_PATH,
                              .points = f->points,
                              .point_count = f->ring_count ? f->ring_ends[0] : f->point_count,
                              .radius = f->width / 2,
                              .height = flattens ? e->edits.heights.items[k] : 0};
        memcpy(desc.colour, f->colour, sizeof desc.colour);
        trl_status status = scene_add_edit(scene, desc, error);
        if (status != TRL_OK)
            error_prefix(error, "%s: feature %llu", e->reader.file.name, (unsigned long long)f->id);
        TRY(status);
    }
    return TRL_OK;
}

static trl_status add_batch(trl_scene *scene, feature_batch *batch, street_lamps *lamps,
                            trl_error *error) {
    const trl_map_feature *features = feature_batch_items(batch);
    TRY(trl_world_add_features(scene->world, batch->features.count, features, error));
    return street_lamps_note(lamps, scene, batch->features.count, features, error);
}

static trl_status add_buildings(trl_scene *scene, vector_entry *e, street_lamps *lamps,
                                trl_error *error) {
    vector_reader *reader = &e->reader;
    TRY(under_name(add_batch(scene, &reader->buildings, lamps, error), reader->file.name, error));
    while (reader->has_more) {
        TRY(reader_next_buildings(reader, error));
        TRY(under_name(add_batch(scene, &reader->buildings, lamps, error), reader->file.name,
                       error));
    }
    feature_batch_free(&scene->host, &reader->buildings);
    TRY(reader_finish(reader, error));

    /* A town's roads and rivers run on far beyond it. */
    const vector_tally *tally = &reader->tally;
    bool is_town = tally->kinds[TRL_MAP_BUILDING] > 0;
    if (tally->all.count) {
        scene_subject subject = {.known = true};
        subject.reach =
            extent_measure(&e->choice.body, is_town ? &tally->built : &tally->all, subject.at);
        subject_check_near(scene, &e->choice.body, reader->file.name, subject, "");
        subject_add_features(scene, subject, is_town && reader->file.is_osm);
    }
    if (!scene->track && tally->kinds[TRL_MAP_LINE] && may_hold_track(e->path)) {
        scene->track = host_string(&scene->host, e->path);
        if (!scene->track)
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

/* With no sky to mirror, it would be nearly black. */
static void colour_water_as_a_map(feature_batch *ground) {
    static const uint8_t blue[4] = {84, 134, 176, 255};
    for (trl_map_feature *f = ground->features.items;
         f && f < ground->features.items + ground->features.count; f++) {
        bool is_water =
            f->kind == TRL_MAP_RIVER || f->kind == TRL_MAP_LAKE || f->kind == TRL_MAP_RIVER_AREA;
        if (is_water && !f->colour[3])
            memcpy(f->colour, blue, sizeof blue);
    }
}

static trl_status of_entry(const trl_scene *scene, size_t index, trl_status status,
                           trl_error *error) {
    return is_bare_files(scene) ? status : under_item(status, "vectors", index, error);
}

static trl_status add_all(trl_scene *scene, json_t *vectors, json_t *edits, vector_entry *entries,
                          feature_batch *ground, street_lamps *lamps, trl_error *error) {
    size_t count = json_array_size(vectors);
    for (size_t k = 0; k < count; k++)
        TRY(of_entry(scene, k,
                     read_entry(scene, json_array_get(vectors, k), AS_TAGGED, &entries[k], error),
                     error));
    for (size_t k = 0; k < count; k++)
        TRY(of_entry(scene, k, read_file(scene, &entries[k], ground, error), error));
    if (scene->style == STYLE_MAP)
        colour_water_as_a_map(ground);
    /* In one call, so that the roads and rivers of all files join up. */
    TRY(under_name(add_batch(scene, ground, lamps, error),
                   count == 1 ? entries->reader.file.name : "vectors", error));
    feature_batch_free(&scene->host, ground);
    for (size_t k = 0; k < count; k++)
        TRY(of_entry(scene, k, add_edits(scene, &entries[k], error), error));
    TRY(scene_add_edits(scene, edits, error));
    for (size_t k = 0; k < count; k++)
        TRY(of_entry(scene, k, add_buildings(scene, &entries[k], lamps, error), error));
    return street_lamps_add(lamps, scene, error);
}

trl_status scene_add_vectors(trl_scene *scene, json_t *vectors, json_t *edits, trl_error *error) {
    size_t count = json_array_size(vectors);
    if (!count)
        return scene_add_edits(scene, edits, error);
    vector_entry *entries = NEW(&scene->host, vector_entry, count);
    if (!entries)
        return FAIL_MEMORY(error);
    feature_batch ground = {0};
    gdal_threads_hold();
    street_lamps lamps = {0};
    trl_status status = add_all(scene, vectors, edits, entries, &ground, &lamps, error);
    street_lamps_free(&lamps, &scene->host);
    feature_batch_free(&scene->host, &ground);
    for (size_t k = 0; k < count; k++) {
        reader_free(&entries[k].reader);
        feature_batch_free(&scene->host, &entries[k].edits);
    }
    gdal_threads_let_go();
    host_free(&scene->host, entries);
    return status;
}
