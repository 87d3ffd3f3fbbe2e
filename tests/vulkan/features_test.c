/* Pictures of roads, water and buildings, against queries and against GDAL. */
#include "support/pictures.h"
#include "support/scratch.h"

#define OUTPUTS (ALL_OUTPUTS | TRL_OUTPUT_CLASSES | TRL_OUTPUT_SUNLIT)
#define POINTS(list)                                                                               \
    .struct_size = sizeof(trl_map_feature), .points = (list), .point_count = COUNT_OF(list)

static const trl_picture *draw_all(trl_renderer *renderer, trl_frame frame) {
    const trl_picture *picture;
    OK(trl_renderer_render(renderer, &frame, &(trl_draw){sizeof(trl_draw), .outputs = OUTPUTS},
                           &picture, &error));
    return picture;
}

static trl_hit hit_of_pixel(const trl_world *world, const trl_frame *frame, double x, double y) {
    trl_ray ray = pixel_ray(frame, x, y);
    trl_hit hit;
    OK(trl_world_raycast(world, 1, &ray, TRL_RAY_WATER, &hit, &error));
    return hit;
}

static uint32_t made_class(trl_class surface) {
    bool is_made =
        surface == TRL_CLASS_ROAD || surface == TRL_CLASS_WATER || surface == TRL_CLASS_BUILDING;
    return is_made ? surface : 0;
}

/* Each pixel's class must be that of a ray within a pixel of its own. Gives how many are of one. */
static size_t check_against_rays(const trl_world *world, const trl_frame *frame,
                                 const trl_picture *p, trl_class counted) {
    size_t count = 0;
    size_t wrong = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        uint32_t drawn = made_class((trl_class)p->classes[k]);
        if (!drawn && k % 7)
            continue;
        bool agrees = false;
        size_t row = k / p->width;
        for (int n = 0; n < 25 && !agrees; n++) {
            int around = (n + 12) % 25;
            int down = around / 5 - 2;
            trl_hit hit =
                hit_of_pixel(world, frame, (double)(k % p->width) + 0.5 * (around % 5 - 2),
                             (double)row + 0.5 * down);
            agrees = made_class(hit.class_number) == drawn;
        }
        wrong += !agrees;
        count += drawn == counted;
        CHECK(drawn != TRL_CLASS_WATER || p->ids[3 * k] == TRL_ID_WATER, "water has the id %u",
              p->ids[3 * k]);
    }
    CHECK(wrong <= pixel_count(p) / 2000, "%zu pixels are over a pixel off", wrong);
    return count;
}

static double hills(double x, double y) {
    return 200 + 0.1 * y + 25 * sin(x / 90) * cos(y / 70) + greater(0, y - 120);
}

static const double road[][2] = {{-400, -150}, {-100, -90}, {0, -100}, {150, -60}, {160, 300}};
static const double lake[][2] = {{-120, -20}, {60, -40}, {100, 90}, {-20, 60}, {-100, 110}};
static const double house[][2] = {{20, -85}, {40, -80}, {37, -68}, {17, -73}};

static trl_world *small_town(formula *f) {
    trl_world *world = formula_world(FLAT_BODY, f);
    const trl_map_feature features[] = {
        {POINTS(road), .kind = TRL_MAP_ROAD, .width = 8, .surface = TRL_ROAD_MARKED},
        {POINTS(lake), .kind = TRL_MAP_LAKE},
        {POINTS(house), .kind = TRL_MAP_BUILDING, .id = 77, .height = &(double){14},
         .roof = TRL_ROOF_GABLED}};
    OK(trl_world_add_features(world, COUNT_OF(features), features, &error));
    set_effects(world, true, false, true);
    return world;
}

TEST(pictures_agree_with_queries_from_eye_height_to_far_above) {
    formula f = formula_around(hills, 0, 0, 256, 5);
    trl_world *world = small_town(&f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    static const struct {
        double at[2], above, heading, pitch;
        trl_class seen;
    } views[] = {{{-30, -97}, 1.7, 80, -5, TRL_CLASS_ROAD},
                 {{0, -200}, 90, 0, -25, TRL_CLASS_WATER},
                 {{0, 0}, 900, 30, -90, TRL_CLASS_ROAD},
                 {{0, -110}, 25, 40, -20, TRL_CLASS_BUILDING}};
    for (size_t k = 0; k < COUNT_OF(views); k++) {
        trl_frame frame =
            shot_of(world, 160, 100, views[k].at, views[k].above, views[k].heading, views[k].pitch);
        const trl_picture *p = draw_all(renderer, frame);
        CHECK(check_against_rays(world, &frame, p, views[k].seen) > 60, "view %zu shows too little",
              k);
        for (size_t n = 0; n < pixel_count(p); n++)
            CHECK(p->ids[3 * n] != TRL_ID_BUILDING || p->ids[3 * n + 1] == 77,
                  "the building has another id");
    }

    /* The sun is low in the west, so the house shades what lies east of it. */
    trl_frame frame = shot_of(world, 101, 101, (double[]){46, -72}, 100, 0, -90);
    set_sun(&frame, world, (double[]){0, 0}, 255, 35);
    NEAR(draw_all(renderer, frame)->sunlit[50 * 101 + 50], 0, 0.01);
    set_sun(&frame, world, (double[]){0, 0}, 100, 60);
    NEAR(draw_all(renderer, frame)->sunlit[50 * 101 + 50], 1, 0.01);

    /* With the hill beyond the lake taken away, the water mirrors the sky in its place. */
    frame = shot_of(world, 160, 100, (double[]){-20, -25}, 4, 0, 0);
    set_sun(&frame, world, (double[]){0, 0}, 180, 50);
    trl_picture *before = keep(draw_all(renderer, frame));
    world_circle(world, TRL_EDIT_FLATTEN, 0, 2130, 2000, 150, 5);
    const trl_picture *after = draw_all(renderer, frame);
    size_t bluer = 0;
    for (size_t k = 0; k < pixel_count(after); k++)
        bluer += before->ids[3 * k] == TRL_ID_WATER &&
                 after->radiance[3 * k + 2] > 1.2 * before->radiance[3 * k + 2];
    CHECK(bluer > count_ids(before, TRL_ID_WATER) / 3, "only %zu pixels mirror it", bluer);
    free(before);
    finish(renderer, world);
}

TEST(a_coloured_line_shows_on_the_sea) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_environment environment = TRL_INIT(trl_environment);
    trl_environment_default(&environment);
    environment.shadows = false;
    environment.ocean = true;
    environment.sea_level = 60;
    OK(trl_world_set_environment(world, &environment, &error));
    static const double route[][2] = {{0, -5000}, {0, 5000}};
    OK(trl_world_add_features(world, 1, &(trl_map_feature){POINTS(route), .pixels = 5}, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const trl_picture *p =
        draw_all(renderer, shot_of(world, 41, 21, (double[]){0, 0}, 3000, 0, -90));
    for (size_t k = 0; k < pixel_count(p); k++) {
        long aside = labs((long)(k % p->width) - 20);
        bool is_red = p->radiance[3 * k] > 2 * p->radiance[3 * k + 2];
        CHECK(aside == 3 || is_red == (aside < 3), "pixel %zu is %s", k,
              is_red ? "red" : "not red");
        assert_int_equal(p->ids[3 * k], TRL_ID_WATER);
    }
    finish(renderer, world);
}

static void read_band(const char *name, uint32_t *values, int side) {
    GDALDatasetH dataset = GDALOpen(name, GA_ReadOnly);
    CHECK(dataset && GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Read, 0, 0, side, side, values,
                                  side, side, GDT_UInt32, 0, 0) == CE_None,
          "%s cannot be read", name);
    GDALClose(dataset);
}

TEST(andorras_buildings_overlap_gdals_rasterising) {
    enum { SIDE = 500 };
    const char *map = data_file("andorra/andorra.osm.pbf");
    scratch_json("town.json",
                 "{'version': 1, 'radius': 6378137, 'polar_radius': 6356752.314245, 'shadows': "
                 "false, 'elevation': ['%s'], 'vectors': ['%s']}",
                 data_file("andorra/dem.tif"), map);
    outcome made = scratch_run(
        "terrella render town.json --ortho 42.5085,1.529,800 --size %dx%d --ids ids.tif &&"
        " gdal_create -q -if ids.tif -bands 1 -burn 0 wanted.tif &&"
        " ogr2ogr -q -spat 1.52 42.5 1.54 42.52 -where 'building IS NOT NULL' b.gpkg %s "
        "multipolygons &&"
        " gdal_rasterize -q -burn 1 b.gpkg wanted.tif",
        SIDE, SIDE, map);
    CHECK(made.status == 0, "%s", made.err);
    OK(gdal_load(&error));
    static uint32_t drawn[SIDE * SIDE], wanted[SIDE * SIDE];
    read_band("ids.tif", drawn, SIDE);
    read_band("wanted.tif", wanted, SIDE);
    double both = 0;
    double either = 0;
    for (size_t k = 0; k < COUNT_OF(drawn); k++) {
        both += drawn[k] == TRL_ID_BUILDING && wanted[k];
        either += drawn[k] == TRL_ID_BUILDING || wanted[k];
    }
    print_message("intersection over union: %.4f\n", both / either);
    CHECK(both > 20000 && both / either > 0.9, "they share %g of %g pixels", both, either);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_agree_with_queries_from_eye_height_to_far_above),
        cmocka_unit_test(a_coloured_line_shows_on_the_sea),
        cmocka_unit_test(andorras_buildings_overlap_gdals_rasterising),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
