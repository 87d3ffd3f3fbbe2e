#include "io/vectors/meaning.h"

#include "base/maths.h"
#include "io/common/text.h"

#define USUAL_ROAD_WIDTH 6
#define USUAL_RIVER_WIDTH 5
#define USUAL_STRIP_WIDTH 10 /* of a line that edits the ground, or is a mask */
#define USUAL_PIXELS 3
#define HIGHEST_LEVEL 1e5

static const uint8_t line_colour[4] = {224, 48, 32, 255};
static const uint8_t area_colour[4] = {240, 160, 32, 128};

const char *const vector_use_names[] = {"water",   "road", "building", "line", "area",
                                        "flatten", "hole", "dry",      NULL};

/* ---- Fields ---- */

/* Formats that allow no colon in a name have an underscore. */
static int find_tag(OGRLayerH layer, const char *name, size_t size) {
    char field[TAG_SIZE];
    snprintf(field, sizeof field, "%.*s", (int)size, name);
    int found = gdal.OGR_L_FindFieldIndex(layer, field, true);
    char *colon = strchr(field, ':');
    if (found >= 0 || !colon)
        return found;
    *colon = '_';
    return gdal.OGR_L_FindFieldIndex(layer, field, true);
}

static trl_status find_measure(OGRLayerH layer, const char *key, measure wanted, int *field,
                               trl_error *error) {
    *field = wanted.field ? gdal.OGR_L_FindFieldIndex(layer, wanted.field, true) : -1;
    if (!wanted.field || *field >= 0)
        return TRL_OK;
    char names[400] = "";
    OGRFeatureDefnH fields = gdal.OGR_L_GetLayerDefn(layer);
    for (int k = 0; k < gdal.OGR_FD_GetFieldCount(fields); k++) {
        size_t size = strlen(names);
        snprintf(names + size, sizeof names - size, "%s%s", k ? ", " : "",
                 gdal.OGR_Fld_GetNameRef(gdal.OGR_FD_GetFieldDefn(fields, k)));
    }
    return FAIL(error, TRL_ERROR_ARGUMENT,
                "\"%s\" names the field \"%.80s\", which the layer %.80s lacks; it has %s", key,
                wanted.field, gdal.OGR_L_GetName(layer), *names ? names : "none");
}

static vector_use use_in_name(const char *name) {
    static const struct {
        const char *word;
        vector_use use;
    } words[] = {{"building", AS_BUILDING}, {"house", AS_BUILDING}, {"footprint", AS_BUILDING},
                 {"lake", AS_WATER},        {"river", AS_WATER},    {"water", AS_WATER},
                 {"roads", AS_ROAD},        {"streets", AS_ROAD}};
    for (size_t k = 0; k < COUNT_OF(words); k++)
        if (strcasestr(name, words[k].word) && !strcasestr(name, "watershed"))
            return words[k].use;
    return AS_TAGGED;
}

trl_status find_fields(const vector_looks *looks, const vector_file *file, layer_fields *fields,
                       trl_error *error) {
    *fields = (layer_fields){.use = looks->use};
    const char *name = TAG_NAMES;
    for (int k = 0; k < TAG_COUNT; k++) {
        size_t size = strcspn(name, ",");
        fields->tags[k] = find_tag(file->layer, name, size);
        fields->is_tagged |= k < TAG_WATER && fields->tags[k] >= 0;
        name += size + (name[size] != 0);
    }
    if (looks->use == AS_TAGGED && !fields->is_tagged && !strstr(file->format, "KML"))
        fields->use = use_in_name(gdal.OGR_L_GetName(file->layer));
    TRY(find_measure(file->layer, "height", looks->height, &fields->height, error));
    return find_measure(file->layer, "width", looks->width, &fields->width, error);
}

void read_facts(const vector_looks *looks, const layer_fields *fields, OGRFeatureH feature,
                feature_facts *facts) {
    for (int k = 0; k < TAG_COUNT; k++) {
        const char *text = vector_field_text(feature, fields->tags[k]);
        size_t size = strnlen(text, TAG_SIZE - 1);
        if (size && is_word_of("no false F 0", text, size))
            size = 0;
        memcpy(facts->tags.of[k], text, size);
        facts->tags.of[k][size] = 0;
    }
    facts->height = looks->height.field ? length_in(vector_field_text(feature, fields->height))
                                        : looks->height.value;
    facts->width = looks->width.field ? length_in(vector_field_text(feature, fields->width))
                                      : looks->width.value;
    if (!(fabs(facts->height) <= HIGHEST_LEVEL))
        facts->height = NAN;
    if (!(facts->width > 0 && facts->width <= TRL_MAX_FEATURE_WIDTH))
        facts->width = NAN;
    /* To two digits, since a world takes only so many widths. */
    if (looks->width.field && facts->width > 0) {
        double step = pow(10, floor(log10(facts->width)) - 1);
        facts->width = round(facts->width / step) * step;
    }
}

/* ---- Kinds ---- */

static void make_line(trl_map_feature *f, trl_map_feature_kind kind, double width) {
    f->kind = kind;
    f->width = width;
}

static void make_coloured(const vector_looks *looks, const feature_facts *facts, bool is_area,
                          trl_map_feature *f) {
    f->kind = is_area ? TRL_MAP_AREA : TRL_MAP_LINE;
    memcpy(f->colour, is_area ? area_colour : line_colour, sizeof f->colour);
    if (!is_area && isnan(facts->width))
        f->pixels = looks->pixels > 0 ? looks->pixels : USUAL_PIXELS;
}

static bool choose_by_tags(const vector_looks *looks, const layer_fields *fields,
                           const feature_facts *facts, bool is_area, trl_map_feature *f) {
    const tag_values *tags = &facts->tags;
    if (fields->is_tagged)
        return is_area ? area_from_tags(tags, f)
                       : road_from_tags(tags, f) || river_from_tags(tags, f);
    bool has_heights = facts->height > 0 || fields->height >= 0 || fields->tags[TAG_HEIGHT] >= 0 ||
                       fields->tags[TAG_BUILDING_LEVELS] >= 0 || fields->tags[TAG_LEVELS] >= 0;
    if (is_area && has_heights)
        f->kind = TRL_MAP_BUILDING;
    else
        make_coloured(looks, facts, is_area, f);
    return true;
}

static bool choose_kind(const vector_looks *looks, const layer_fields *fields,
                        const feature_facts *facts, bool is_area, trl_map_feature *f) {
    const tag_values *tags = &facts->tags;
    switch (fields->use) {
    case AS_TAGGED:
        return !is_underground(tags) && choose_by_tags(looks, fields, facts, is_area, f);
    case AS_WATER:
        if (is_area && !(area_from_tags(tags, f) && f->kind == TRL_MAP_RIVER_AREA))
            f->kind = TRL_MAP_LAKE;
        if (!is_area && !river_from_tags(tags, f))
            make_line(f, TRL_MAP_RIVER, USUAL_RIVER_WIDTH);
        return !is_underground(tags);
    case AS_ROAD:
        if (is_area)
            f->kind = TRL_MAP_PAVING;
        else if (!road_from_tags(tags, f))
            make_line(f, *tags->of[TAG_BRIDGE] ? TRL_MAP_BRIDGE : TRL_MAP_ROAD, USUAL_ROAD_WIDTH);
        return !is_underground(tags);
    case AS_BUILDING:
        f->kind = TRL_MAP_BUILDING;
        return is_area;
    case AS_DRY:
        f->kind = TRL_MAP_DRY;
        return is_area;
    case AS_LINE:
    case AS_AREA:
        make_coloured(looks, facts, is_area && fields->use == AS_AREA, f);
        return true;
    default:
        make_line(f, is_area ? TRL_MAP_AREA : TRL_MAP_LINE, is_area ? 0 : USUAL_STRIP_WIDTH);
        return true;
    }
}

bool interpret(const vector_looks *looks, const layer_fields *fields, const feature_facts *facts,
               bool is_area, trl_map_feature *f, double *height) {
    if (!choose_kind(looks, fields, facts, is_area, f))
        return false;
    if (f->kind <= TRL_MAP_RIVER && facts->width > 0)
        f->width = facts->width;
    if (looks->colour[3])
        memcpy(f->colour, looks->colour, sizeof f->colour);
    *height = NAN;
    if (f->kind == TRL_MAP_BUILDING)
        *height = facts->height > 0 ? lesser(facts->height, TRL_MAX_BUILDING_SIZE)
                                    : stated_height(&facts->tags);
    else if (fields->use == AS_FLATTEN || (fields->use == AS_WATER && is_area))
        *height = facts->height;
    return true;
}
