#include "surface/land.h"

#include "base/ground_kinds.h"
#include "layers/climate.h"

#include <string.h>

#define GROUP 64
#define QUAY_HEIGHT 1.0 /* metres above the sea */
/* Yearly means in degrees Celsius. Forests are mixed between them. */
#define WARMEST_CONIFERS 7.5
#define COLDEST_BROADLEAVES 11.5
#define COLDEST_SAND 13.0
/* In cells: how far an edge wanders each way, and over what length. */
#define WANDER 0.7
#define WANDER_LENGTH 1.3

/* clang-format off */
static const land_look looks[] = {
    [TRL_LAND_UNKNOWN] =      {"unknown",      {0, 0, 0},       0,     0,    0, 0},
    [TRL_LAND_FOREST] =       {"forest",       {66, 70, 42},    0.6f,  0,    0, 0.1f},
    [TRL_LAND_CONIFERS] =     {"conifers",     {70, 70, 44},    0.55f, 0,    0, 0.1f},
    [TRL_LAND_BROADLEAVES] =  {"broadleaves",  {70, 80, 44},    0.6f,  0,    0, 0.1f},
    [TRL_LAND_MIXED_FOREST] = {"mixed_forest", {70, 76, 44},    0.6f,  0,    0, 0.1f},
    [TRL_LAND_PARK] =         {"park",         {80, 100, 52},   1,     0,    0, 0.15f},
    [TRL_LAND_SHRUBS] =       {"shrubs",       {94, 96, 62},    0.65f, 0.1f, 0, 0.15f},
    [TRL_LAND_SAVANNA] =      {"savanna",      {128, 118, 72},  0.7f,  0,    0, 0.15f},
    [TRL_LAND_GRASS] =        {"grass",        {90, 106, 56},   1,     0,    0, 0.25f},
    [TRL_LAND_STEPPE] =       {"steppe",       {142, 128, 90},  0.55f, 0,    0, 0.15f},
    [TRL_LAND_CROPS] =        {"crops",        {112, 114, 64},  0.7f,  0,    0, 0.7f},
    [TRL_LAND_WETLAND] =      {"wetland",      {78, 88, 54},    0.9f,  0,    0, 0.2f},
    [TRL_LAND_TUNDRA] =       {"tundra",       {100, 98, 68},   0.7f,  0.15f, 0, 0.15f},
    [TRL_LAND_BARE] =         {"bare",         {150, 138, 114}, 0,     0.5f, 0, 0.1f},
    [TRL_LAND_ROCK] =         {"rock",         {124, 120, 112}, 0,     1,    0, 0.15f},
    [TRL_LAND_SAND] =         {"sand",         {178, 156, 118}, 0,     0,    0, 0.1f},
    [TRL_LAND_SNOW] =         {"snow",         {220, 225, 231}, 0,     0,    1, 0},
    [TRL_LAND_TOWN] =         {"town",         {104, 106, 84},  0.4f,  0,    0, 0.1f},
    [TRL_LAND_INDUSTRY] =     {"industry",     {124, 121, 114}, 0,     0,    0, 0.15f},
    [TRL_LAND_WATER] =        {"water",        {60, 66, 56},    0,     0,    0, 0}};
/* clang-format on */
_Static_assert(COUNT_OF(looks) <= LAND_KINDS, "scatter has a share for each");

const char *trl_land_name(trl_land land) {
    return (unsigned)land < COUNT_OF(looks) ? looks[land].name : NULL;
}

const land_look *look_of_land(trl_land land) {
    return &looks[land];
}

trl_land grid_land(grid_reader *reader, grid *g, uint32_t level, grid_point p) {
    if (!(grid_inset(g, p) > 0))
        return TRL_LAND_UNKNOWN;
    if (level == 0) {
        vector at = {p.u / WANDER_LENGTH, p.v / WANDER_LENGTH, 0};
        p.u += 2 * WANDER * (clump_noise_at(at, 1) - 0.5);
        p.v += 2 * WANDER * (clump_noise_at(at, 2) - 0.5);
    }
    double width = grid_width(g);
    p.u = clamp(g->period ? p.u - width * floor(p.u / width) : p.u, 0, width - 0.5);
    p.v = clamp(p.v, 0, g->source.height - 0.5);
    double value = grid_cell_height(reader, g, level, p);
    return value > 0 && value <= TRL_LAND_WATER ? (trl_land)value : TRL_LAND_UNKNOWN;
}

trl_land land_in_climate(const trl_body *body, trl_land land, vector site, double height) {
    if (land != TRL_LAND_FOREST && land != TRL_LAND_BARE)
        return land;
    double sine = body_is_flat(body) ? FLAT_SINE_OF_LATITUDE : site_up(body, site).z;
    double temperature = climate_temperature(sine, height);
    if (land == TRL_LAND_BARE)
        return temperature < COLDEST_SAND ? TRL_LAND_ROCK : TRL_LAND_SAND;
    if (temperature < WARMEST_CONIFERS)
        return TRL_LAND_CONIFERS;
    return temperature < COLDEST_BROADLEAVES ? TRL_LAND_MIXED_FOREST : TRL_LAND_BROADLEAVES;
}

void land_at(sampler *s, size_t count, const vector *sites, const ground_point *points,
             trl_land *lands) {
    const surface *ground = s->ground;
    for (size_t k = 0; k < count; k++) {
        lands[k] = TRL_LAND_UNKNOWN;
        for (size_t layer = ground->land_cover.count; layer-- && !lands[k];) {
            grid *g = ground->land_cover.items[layer];
            grid_point p;
            grid_locate(&s->reader, g, 1, &sites[k], &p);
            lands[k] = grid_land(&s->reader, g, 0, p);
        }
        const shape *area =
            lands[k] ? NULL : shape_at(ground->sheets, &ground->body, sites[k], ROLE_LAND, false);
        if (area)
            lands[k] = (trl_land)area->land;
        lands[k] = land_in_climate(&ground->body, lands[k], sites[k], points[k].height);
    }
}

void imagery_at(sampler *s, size_t count, const vector *sites, float (*colours)[4]) {
    memset(colours, 0, count * sizeof *colours);
    for (size_t layer = 0; layer < s->ground->imagery.count; layer++)
        for (size_t first = 0; first < count; first += GROUP) {
            grid *g = s->ground->imagery.items[layer];
            grid_point points[GROUP];
            grid_locate(&s->reader, g, MIN(GROUP, count - first), sites + first, points);
            for (size_t k = 0; k < MIN(GROUP, count - first); k++) {
                float own[4] = {0};
                if (grid_inset(g, points[k]) > 0)
                    grid_colour(&s->reader, g, FULL_DETAIL, points[k], own);
                for (int c = 0; c < 4; c++)
                    colours[first + k][c] = colours[first + k][c] * (1 - own[3]) + own[c];
            }
        }
    for (size_t k = 0; k < count; k++)
        for (int c = 0; c < 3 && colours[k][3] > 0; c++)
            colours[k][c] /= colours[k][3];
}

/* Leaves are greener than they are red or blue, and trees are darker than grass. The limits were
 * chosen by eye. */
trl_land land_in_imagery(const float colour[4]) {
    const double brightest_forest = 0.085;
    const double brightest_shrubs = 0.12;
    const double darkest_snow = 0.5;
    if (colour[3] < 0.5)
        return TRL_LAND_UNKNOWN;
    double red = colour[0];
    double green = colour[1];
    double blue = colour[2];
    if (lesser(red, lesser(green, blue)) > darkest_snow)
        return TRL_LAND_SNOW;
    if (blue > green * 1.05)
        return green < brightest_forest && blue > 1.5 * red ? TRL_LAND_WATER : TRL_LAND_ROCK;
    if (green > red * 0.97 && green > blue * 1.15)
        return green < brightest_forest ? TRL_LAND_FOREST : TRL_LAND_GRASS;
    if (green > red * 0.8 && green > blue * 1.3)
        return green < brightest_shrubs ? TRL_LAND_SHRUBS : TRL_LAND_STEPPE;
    return red > blue * 1.6 ? TRL_LAND_SAND : TRL_LAND_ROCK;
}

double geoid_at(sampler *s, vector site) {
    grid *g = s->ground->geoid;
    if (!g)
        return 0;
    grid_point p;
    grid_locate(&s->reader, g, 1, &site, &p);
    if (isnan(p.u))
        return 0;
    return grid_value(&s->reader, g, (grid_shape){0, 0}, p) * g->source.scale + g->source.offset;
}

bool is_dry_at(sampler *s, vector site) {
    const surface *ground = s->ground;
    if (shape_at(ground->sheets, &ground->body, site, ROLE_DRY, false))
        return true;
    if (!ground->dry_land)
        return false;
    grid_point p;
    grid_locate(&s->reader, ground->dry_land, 1, &site, &p);
    return grid_mask(&s->reader, ground->dry_land, FULL_DETAIL, p) > 0.5;
}

double sea_level_at(sampler *s, vector site) {
    double level = s->ground->sea_level;
    return level == NO_SEA || is_dry_at(s, site) ? NO_SEA : level + geoid_at(s, site);
}

double footing_at(sampler *s, vector site, double height) {
    return greater(height, sea_level_at(s, site) + QUAY_HEIGHT);
}
