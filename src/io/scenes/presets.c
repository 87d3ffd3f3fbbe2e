/* The built-in scenes. Each is the text of a scene file, which `terrella info` prints as it is. */
#include "io/scenes/scene.h"

#include <string.h>

/* clang-format off */
#define VEGETATION \
    "    {\"model\": \"builtin:conifer\", \"per_km2\": 11000, \"height\": [4, 9000], " \
    "\"slope\": [0, 39],\n" \
    "     \"temperature\": [-1.5, 13], \"moisture\": [0.5, 1], \"scale\": [0.6, 1.25],\n" \
    "     \"clumping\": 0.97, \"clump_size\": 260, \"cull_distance\": 6000},\n" \
    "    {\"model\": \"builtin:broadleaf\", \"per_km2\": 5500, \"height\": [3, 9000], " \
    "\"slope\": [0, 33],\n" \
    "     \"temperature\": [10, 40], \"moisture\": [0.54, 1], \"scale\": [0.65, 1.3],\n" \
    "     \"clumping\": 0.98, \"clump_size\": 200, \"cull_distance\": 6000},\n" \
    "    {\"model\": \"builtin:bush\", \"per_km2\": 3500, \"height\": [2.5, 9000], " \
    "\"slope\": [0, 38],\n" \
    "     \"temperature\": [-2, 40], \"moisture\": [0.25, 1], \"scale\": [0.5, 1.5],\n" \
    "     \"clumping\": 0.9, \"clump_size\": 30, \"cull_distance\": 1200},\n" \
    "    {\"model\": \"builtin:grass\", \"per_km2\": 7000000, \"height\": [2, 9000], " \
    "\"slope\": [0, 36],\n" \
    "     \"temperature\": [-2, 40], \"moisture\": [0.38, 1], \"scale\": [0.7, 1.4], " \
    "\"align\": 0.8,\n" \
    "     \"clumping\": 0.4, \"clump_size\": 2, \"cull_distance\": 70},\n" \
    "    {\"model\": \"builtin:rock\", \"per_km2\": 1500, \"height\": [-3, 9000], " \
    "\"slope\": [6, 42],\n" \
    "     \"temperature\": [-6, 40], \"scale\": [0.2, 1.5], \"align\": 1,\n" \
    "     \"clumping\": 1, \"clump_size\": 40, \"cull_distance\": 1000}\n"

static const struct {
    const char *name, *text;
} presets[] = {
    {"earthlike",
     "{\n"
     "  \"version\": 1,\n"
     "  \"radius\": 6371000,\n"
     "  \"relief\": {\"kind\": \"earthlike\", \"seed\": 1, \"generator\": 1},\n"
     "  \"ocean\": {\"level\": 0},\n"
     "  \"atmosphere\": {},\n"
     "  \"scatter\": [\n" VEGETATION "  ]\n"
     "}"},
    {"moonlike",
     "{\n"
     "  \"version\": 1,\n"
     "  \"radius\": 1737400,\n"
     "  \"relief\": {\"kind\": \"moonlike\", \"seed\": 1, \"generator\": 1},\n"
     "  \"cover\": \"regolith\",\n"
     "  \"scatter\": [\n"
     "    {\"model\": \"builtin:rock\", \"per_km2\": 500, \"scale\": [0.4, 2.2], \"align\": 1,\n"
     "     \"clumping\": 1, \"clump_size\": 90, \"cull_distance\": 2500},\n"
     "    {\"model\": \"builtin:rock\", \"per_km2\": 120000, \"scale\": [0.03, 0.2], "
     "\"align\": 1,\n"
     "     \"clumping\": 0.9, \"clump_size\": 6, \"cull_distance\": 200}\n"
     "  ]\n"
     "}"},
    {"island",
     "{\n"
     "  \"version\": 1,\n"
     "  \"radius\": 0,\n"
     "  \"relief\": {\"kind\": \"island\", \"seed\": 1, \"generator\": 1},\n"
     "  \"ocean\": {\"level\": 0},\n"
     "  \"atmosphere\": {},\n"
     "  \"scatter\": [\n" VEGETATION "  ]\n"
     "}"}};
/* clang-format on */

const char *preset_text(const char *name) {
    for (size_t k = 0; k < COUNT_OF(presets); k++)
        if (strcmp(name, presets[k].name) == 0)
            return presets[k].text;
    return NULL;
}
