#include "io/sources/legend.h"

#include "base/ground_kinds.h"
#include "base/maths.h"
#include "io/common/context.h"
#include "io/common/text.h"
#include "io/sources/filter.h"

#include <stdlib.h>
#include <string.h>

#define CLASSES 65536
#define OVERVIEW_SIDE 256

typedef struct legend_filter {
    filter base;
    uint8_t lands[CLASSES];
} legend_filter;

typedef struct land_class {
    uint16_t number;
    trl_land land;
} land_class;

enum { WORLDCOVER, CORINE, NLCD, KOPPEN };
static const char *const legends[] = {"worldcover", "corine", "nlcd", "koppen", NULL};

static const land_class worldcover[] = {
    {10, TRL_LAND_FOREST},  {20, TRL_LAND_SHRUBS},      {30, TRL_LAND_GRASS},  {40, TRL_LAND_CROPS},
    {50, TRL_LAND_TOWN},    {60, TRL_LAND_BARE},        {70, TRL_LAND_SNOW},   {80, TRL_LAND_WATER},
    {90, TRL_LAND_WETLAND}, {95, TRL_LAND_BROADLEAVES}, {100, TRL_LAND_TUNDRA}};

/* Some files have these numbers, and others their places in this list, from 1. */
static const land_class corine[] = {
    {111, TRL_LAND_TOWN},         {112, TRL_LAND_TOWN},        {121, TRL_LAND_INDUSTRY},
    {122, TRL_LAND_INDUSTRY},     {123, TRL_LAND_INDUSTRY},    {124, TRL_LAND_GRASS},
    {131, TRL_LAND_ROCK},         {132, TRL_LAND_BARE},        {133, TRL_LAND_BARE},
    {141, TRL_LAND_PARK},         {142, TRL_LAND_PARK},        {211, TRL_LAND_CROPS},
    {212, TRL_LAND_CROPS},        {213, TRL_LAND_CROPS},       {221, TRL_LAND_CROPS},
    {222, TRL_LAND_PARK},         {223, TRL_LAND_SAVANNA},     {231, TRL_LAND_GRASS},
    {241, TRL_LAND_CROPS},        {242, TRL_LAND_CROPS},       {243, TRL_LAND_PARK},
    {244, TRL_LAND_SAVANNA},      {311, TRL_LAND_BROADLEAVES}, {312, TRL_LAND_CONIFERS},
    {313, TRL_LAND_MIXED_FOREST}, {321, TRL_LAND_GRASS},       {322, TRL_LAND_TUNDRA},
    {323, TRL_LAND_SHRUBS},       {324, TRL_LAND_SHRUBS},      {331, TRL_LAND_SAND},
    {332, TRL_LAND_ROCK},         {333, TRL_LAND_TUNDRA},      {334, TRL_LAND_BARE},
    {335, TRL_LAND_SNOW},         {411, TRL_LAND_WETLAND},     {412, TRL_LAND_WETLAND},
    {421, TRL_LAND_WETLAND},      {422, TRL_LAND_SAND},        {423, TRL_LAND_SAND},
    {511, TRL_LAND_WATER},        {512, TRL_LAND_WATER},       {521, TRL_LAND_WATER},
    {522, TRL_LAND_WATER},        {523, TRL_LAND_WATER}};

static const land_class nlcd[] = {
    {11, TRL_LAND_WATER},        {12, TRL_LAND_SNOW},        {21, TRL_LAND_PARK},
    {22, TRL_LAND_TOWN},         {23, TRL_LAND_TOWN},        {24, TRL_LAND_INDUSTRY},
    {31, TRL_LAND_BARE},         {41, TRL_LAND_BROADLEAVES}, {42, TRL_LAND_CONIFERS},
    {43, TRL_LAND_MIXED_FOREST}, {51, TRL_LAND_TUNDRA},      {52, TRL_LAND_SHRUBS},
    {71, TRL_LAND_GRASS},        {72, TRL_LAND_TUNDRA},      {73, TRL_LAND_TUNDRA},
    {74, TRL_LAND_TUNDRA},       {81, TRL_LAND_GRASS},       {82, TRL_LAND_CROPS},
    {90, TRL_LAND_FOREST},       {95, TRL_LAND_WETLAND}};

/* Köppen's climates are numbered in two ways: by Beck and others, and by Rubel and others. */
static const char beck_order[] =
    "Af Am Aw BWh BWk BSh BSk Csa Csb Csc Cwa Cwb Cwc Cfa Cfb Cfc Dsa Dsb Dsc Dsd "
    "Dwa Dwb Dwc Dwd Dfa Dfb Dfc Dfd ET EF";
static const char rubel_order[] =
    "Af Am As Aw BSh BSk BWh BWk Cfa Cfb Cfc Csa Csb Csc Cwa Cwb Cwc Dfa Dfb Dfc Dfd "
    "Dsa Dsb Dsc Dsd Dwa Dwb Dwc Dwd EF ET";
#define BECK_CLASSES 30

static const struct {
    const char *climates;
    trl_land land;
} plants_of_climates[] = {{"Af Am Cfa Cfb Cwa Cwb", TRL_LAND_BROADLEAVES},
                          {"As Aw BSh", TRL_LAND_SAVANNA},
                          {"BWh BWk", TRL_LAND_SAND},
                          {"BSk Dsa", TRL_LAND_STEPPE},
                          {"Csa Csb Csc", TRL_LAND_SHRUBS},
                          {"Dfa Dfb Dwa Dwb", TRL_LAND_MIXED_FOREST},
                          {"Cfc Cwc Dfc Dfd Dsb Dsc Dsd Dwc Dwd", TRL_LAND_CONIFERS},
                          {"ET", TRL_LAND_TUNDRA},
                          {"EF", TRL_LAND_SNOW}};

const char *legend_in_name(const char *file) {
    const char *name = path_last_part(file);
    for (size_t k = 0; legends[k]; k++)
        if (strcasestr(name, legends[k]))
            return legends[k];
    if (strcasestr(name, "koeppen") || strstr(name, "öppen"))
        return legends[KOPPEN];
    return strstr(name, "CLC") ? legends[CORINE] : NULL;
}

trl_status read_land(const char *name, trl_land *land, trl_error *error) {
    const char *names[LAND_KINDS + 1] = {0};
    for (int k = 0; k < LAND_KINDS; k++)
        names[k] = trl_land_name((trl_land)k);
    unsigned chosen;
    TRY(read_choice("land", name, names, &chosen, error));
    *land = (trl_land)chosen;
    return TRL_OK;
}

static void list_classes(const land_class *classes, size_t count, uint8_t *lands) {
    for (size_t k = 0; k < count; k++) {
        lands[classes[k].number] = (uint8_t)classes[k].land;
        if (classes == corine)
            lands[k + 1] = (uint8_t)classes[k].land;
    }
}

/* Only Rubel's has classes past Beck's last: for the tundra and the ocean. */
static trl_status list_climates(const trl_host *host, const trl_source *source, uint8_t *lands,
                                trl_error *error) {
    overview view;
    TRY(overview_read(host, source, OVERVIEW_SIDE, &view, error));
    const char *order = beck_order;
    for (size_t k = 0; k < (size_t)view.width * view.height; k++)
        if (view.values[k] == BECK_CLASSES + 1 || view.values[k] == BECK_CLASSES + 2)
            order = rubel_order;
    host_free(host, view.values);
    for (size_t number = 1; *order; number++) {
        size_t size = strcspn(order, " ");
        for (size_t k = 0; k < COUNT_OF(plants_of_climates); k++)
            if (is_word_of(plants_of_climates[k].climates, order, size))
                lands[number] = (uint8_t)plants_of_climates[k].land;
        order += size + (order[size] != 0);
    }
    return TRL_OK;
}

static trl_status list_own(json_t *legend, uint8_t *lands, trl_error *error) {
    for (void *item = json_object_iter(legend); item; item = json_object_iter_next(legend, item)) {
        const char *key = json_object_iter_key(item);
        unsigned long number = strtoul(key, NULL, 10);
        if (!*key || key[strspn(key, DIGITS)] || number >= CLASSES)
            return FAIL(error, TRL_ERROR_FORMAT, "\"%.60s\" is no whole number below %d", key,
                        CLASSES);
        const char *name = "";
        trl_land land;
        TRY(read_field(json_object_iter_value(item), REQUIRED(key, TEXT, &name), error));
        TRY(under_name(read_land(name, &land, error), key, error));
        lands[number] = (uint8_t)land;
    }
    return TRL_OK;
}

static trl_status list_legend(const trl_host *host, json_t *legend, const trl_source *source,
                              uint8_t *lands, trl_error *error) {
    if (json_is_object(legend))
        return under_name(list_own(legend, lands, error), "legend", error);
    const char *name = "";
    unsigned chosen;
    TRY(read_field(legend, REQUIRED("legend", TEXT, &name), error));
    TRY(read_choice("legend", strcmp(name, "köppen") == 0 ? legends[KOPPEN] : name, legends,
                    &chosen, error));
    if (chosen == WORLDCOVER)
        list_classes(worldcover, COUNT_OF(worldcover), lands);
    if (chosen == CORINE)
        list_classes(corine, COUNT_OF(corine), lands);
    if (chosen == NLCD)
        list_classes(nlcd, COUNT_OF(nlcd), lands);
    return chosen == KOPPEN ? list_climates(host, source, lands, error) : TRL_OK;
}

static trl_status read_lands(void *user, const trl_window *window, void *cells, trl_error *error) {
    const legend_filter *f = user;
    TRY(filter_read(user, window, cells, error));
    float *values = cells;
    for (size_t k = 0; k < (size_t)window->width * window->height; k++)
        values[k] = values[k] >= 0 && values[k] < CLASSES ? (float)f->lands[(uint32_t)values[k]]
                                                          : (float)TRL_LAND_UNKNOWN;
    return TRL_OK;
}

trl_status legend_apply(const trl_host *host, json_t *legend, trl_source *source,
                        trl_error *error) {
    uint8_t *lands = NEW(host, uint8_t, CLASSES);
    trl_status status =
        lands ? list_legend(host, legend, source, lands, error) : FAIL_MEMORY(error);
    uint64_t key = 0;
    for (size_t k = 0; k < CLASSES && status == TRL_OK; k++)
        key = hash_pair(key, lands[k]);
    legend_filter *f = status == TRL_OK ? filter_wrap(host, source, sizeof *f, key) : NULL;
    if (f) {
        memcpy(f->lands, lands, CLASSES);
        source->read = read_lands;
    }
    host_free(host, lands);
    return f || status != TRL_OK ? status : FAIL_MEMORY(error);
}
