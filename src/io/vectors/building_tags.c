/* A building's height and looks, from its tags or by a guess. docs/vectors.md has the rules. */
#include "base/host.h"
#include "base/maths.h"
#include "io/common/colour_text.h"
#include "io/vectors/tags.h"

#define LEVEL_HEIGHT 3.0
#define MOST_LEVELS 250
#define TALLEST 2000

/* A building that names no roof has a gabled one if it is smaller and lower than this. */
#define LARGEST_GABLED 450 /* square metres */
#define TALLEST_GABLED 19

#define OUTBUILDINGS "garage garages shed hut carport kiosk roof service greenhouse ruins"
#define HOUSES "house detached semidetached_house terrace bungalow cabin farm barn"
#define HALLS "industrial warehouse hangar retail supermarket sports_hall"
#define SANCTUARIES "church cathedral mosque temple synagogue"
#define WITHOUT_WINDOWS OUTBUILDINGS " barn warehouse hangar silo storage_tank"

static const struct {
    const char *kinds;
    double height;
} heights_by_kind[] = {{OUTBUILDINGS, 3},
                       {HOUSES, 8},
                       {HALLS, 8},
                       {SANCTUARIES, 15},
                       {"apartments hotel office commercial hospital", 15}};

static const struct {
    double largest, height; /* square metres; metres */
} heights_by_area[] = {{30, 3}, {120, 8}, {250, 10}, {3000, 13}, {INFINITY, 10}};

static const struct {
    const char *names, *colour;
} named_colours[] = {{"white", "#e8e6e0"},      {"grey gray silver", "#96969a"},
                     {"black", "#38383a"},      {"red maroon", "#9c4636"},
                     {"brown", "#7a583e"},      {"beige tan cream", "#d8c8a8"},
                     {"yellow", "#e0c878"},     {"orange", "#c87a46"},
                     {"green", "#5a8468"},      {"blue", "#6a8cb0"},
                     {"pink salmon", "#d8a8a0"}};

double stated_height(const tag_values *tags) {
    double height = length_in(tags->of[TAG_HEIGHT]);
    if (height > 0 && height <= TALLEST)
        return height;
    double levels =
        length_in(tags->of[*tags->of[TAG_BUILDING_LEVELS] ? TAG_BUILDING_LEVELS : TAG_LEVELS]);
    return levels > 0 && levels <= MOST_LEVELS ? levels * LEVEL_HEIGHT : NAN;
}

static double guessed_height(const tag_values *tags, double area) {
    for (size_t k = 0; k < COUNT_OF(heights_by_kind); k++)
        if (tag_is(tags, TAG_BUILDING, heights_by_kind[k].kinds))
            return heights_by_kind[k].height;
    size_t k = 0;
    while (area > heights_by_area[k].largest)
        k++;
    return heights_by_area[k].height;
}

/* One that is not understood is left to chance. */
static void colour_from_tag(const tag_values *tags, tag which, uint8_t colour[4]) {
    if (!*tags->of[which])
        return;
    const char *text = tags->of[which];
    for (size_t k = 0; k < COUNT_OF(named_colours); k++)
        if (tag_is(tags, which, named_colours[k].names))
            text = named_colours[k].colour;
    read_colour(text, colour, NULL);
}

void building_from_tags(const tag_values *tags, double area, trl_map_feature *f, double *height) {
    /* A footprint that comes with a height alone may be meant as a plain block. */
    bool may_guess_roof = isnan(*height) || (*tags->of[TAG_BUILDING] && !*tags->of[TAG_HEIGHT]);
    if (isnan(*height))
        *height = guessed_height(tags, area);
    bool is_gabled = !tag_is(tags, TAG_ROOF_SHAPE, "flat");
    if (!*tags->of[TAG_ROOF_SHAPE])
        is_gabled =
            may_guess_roof && !tag_is(tags, TAG_BUILDING, HALLS " garage garages roof") &&
            ((area < LARGEST_GABLED && LEVEL_HEIGHT < *height && *height < TALLEST_GABLED) ||
             tag_is(tags, TAG_BUILDING, SANCTUARIES));
    f->roof = is_gabled && f->ring_count <= 1 ? TRL_ROOF_GABLED : TRL_ROOF_FLAT;
    f->without_windows = tag_is(tags, TAG_BUILDING, WITHOUT_WINDOWS);
    if (!f->colour[3])
        colour_from_tag(tags, TAG_BUILDING_COLOUR, f->colour);
    colour_from_tag(tags, TAG_ROOF_COLOUR, f->roof_colour);
}
