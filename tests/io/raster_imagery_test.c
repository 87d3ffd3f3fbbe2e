/* However imagery is stored, the same scene comes out in the same colours. */
#include "support/scratch.h"

#include <gdal_utils.h>

#define SIDE 32
#define CORNER 3 /* cells a side */
#define LOG (scratch_heard.log)

/* A wood, as reflectance and as sRGB. */
static const double wood[3] = {0.03, 0.06, 0.025};
static const uint8_t wood_pixel[4] = {48, 69, 44, 255};

typedef struct picture {
    GDALDataType type;
    int bands;
    double values[6]; /* of each band */
    double corner;    /* of every band there, unless it is 0 and `has_collar` is false */
    bool has_collar;
    double last_slope; /* of the last band, for each row */
    double cloud;      /* of every band in the southern half, unless it is 0 */
    double scale, offset;
    const char *descriptions[6];
    bool last_is_alpha;
} picture;

static void write_picture(picture p) {
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName("GTiff"), "a.tif", SIDE, SIDE, p.bands, p.type, NULL);
    GDALSetGeoTransform(file, (double[]){0, 1, 0, SIDE, 0, -1});
    for (int b = 0; b < p.bands; b++) {
        double cells[SIDE][SIDE];
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                bool in_corner = x < CORNER && y < CORNER && (p.corner != 0 || p.has_collar);
                double rise = b == p.bands - 1 ? y * p.last_slope : 0;
                cells[y][x] = in_corner ? p.corner : p.values[b] + rise;
                if (p.cloud != 0 && y >= SIDE / 2)
                    cells[y][x] = p.cloud;
            }
        GDALRasterBandH band = GDALGetRasterBand(file, b + 1);
        assert_int_equal(
            GDALRasterIO(band, GF_Write, 0, 0, SIDE, SIDE, cells, SIDE, SIDE, GDT_Float64, 0, 0),
            CE_None);
        if (p.scale != 0) {
            GDALSetRasterScale(band, p.scale);
            GDALSetRasterOffset(band, p.offset);
        }
        if (p.last_is_alpha && b == p.bands - 1)
            GDALSetRasterColorInterpretation(band, GCI_AlphaBand);
        if (p.descriptions[b])
            GDALSetDescription(band, p.descriptions[b]);
    }
    GDALClose(file);
}

static picture wood_stored_as(GDALDataType type, double scale, double offset) {
    picture p = {.type = type, .bands = 3};
    for (int b = 0; b < 3; b++)
        p.values[b] = (wood[b] - offset) / scale;
    return p;
}

/* Checks a cell of the top row that is outside the corner, and gives the corner's alpha. */
static uint8_t check_pixel(trl_raster_desc desc, const uint8_t wanted[4]) {
    desc.struct_size = sizeof desc;
    desc.host = scratch_host();
    desc.file = desc.file ? desc.file : "a.tif";
    desc.use = TRL_USE_IMAGERY;
    trl_source source = TRL_INIT(trl_source);
    OK(trl_raster_open(&desc, &source, &error));
    uint8_t row[SIDE][4];
    OK(source.read(source.user, &(trl_window){0, 0, 0, SIDE, 1}, row, &error));
    source.release(source.user);
    assert_memory_equal(row[SIDE - 1], wanted, 4);
    return row[0][3];
}

static uint8_t check_wood(void) {
    return check_pixel((trl_raster_desc){0}, wood_pixel);
}

TEST(scale_and_offset_give_reflectance) {
    static const double products[][2] = {{0.0000275, -0.2}, {0.0001, -0.1}};
    for (size_t k = 0; k < COUNT_OF(products); k++) {
        picture p = wood_stored_as(GDT_UInt16, products[k][0], products[k][1]);
        write_picture(p);
        check_pixel((trl_raster_desc){.scale = &products[k][0], .offset = &products[k][1]},
                    wood_pixel);
        p.scale = products[k][0];
        p.offset = products[k][1];
        write_picture(p);
        check_wood();
        DOES_NOT_SAY(LOG, "white");
    }
}

TEST(a_glint_does_not_move_white) {
    static const double glints[] = {0, 4095, 17000, 65535};
    for (size_t k = 0; k < COUNT_OF(glints); k++) {
        picture p = wood_stored_as(GDT_UInt16, 0.0001, 0);
        p.corner = glints[k];
        write_picture(p);
        check_wood();
        SAYS(LOG, "white is assumed to be 10000, in linear light; set \"white\"");
    }
    picture p = wood_stored_as(GDT_Float32, 1, 0);
    p.corner = 40;
    write_picture(p);
    check_wood();
    write_picture(wood_stored_as(GDT_UInt16, 1 / 8000.0, 0));
    check_pixel((trl_raster_desc){.white = 8000}, wood_pixel);
    DOES_NOT_SAY(LOG, "white");
}

TEST(a_picture_that_fills_its_bits_is_srgb) {
    static const double whites[] = {4095, 65535};
    for (size_t k = 0; k < COUNT_OF(whites); k++) {
        double step = whites[k] / 255;
        write_picture(
            (picture){GDT_UInt16, 3, {120 * step, 60 * step, 40 * step}, .corner = whites[k]});
        check_pixel((trl_raster_desc){0}, (uint8_t[]){120, 60, 40, 255});
    }
}

TEST(bands_are_found_by_their_descriptions_or_by_the_key) {
    const picture pictures[] = {
        {GDT_Byte, 3, {44, 69, 48}, .descriptions = {"blue", "green", "red"}},
        {GDT_Byte,
         5,
         {9, 9, 44, 69, 48},
         .descriptions = {"Red edge", "near infra-red", "Blue", "Green", "Band 5 (Red)"}},
        {GDT_Byte,
         6,
         {44, 69, 48, 9, 9, 9},
         .descriptions = {"SR_B1", "SR_B2", "SR_B3", "SR_B4", "SR_B5", "SR_B7"}},
        {GDT_Byte, 4, {44, 9, 69, 48}, .descriptions = {"blue", "green_i", "green", "red"}},
        {GDT_Byte, 4, {44, 69, 48, 9}, .descriptions = {"B02", "B03", "B04", "B08"}},
        {GDT_Byte, 5, {48, 69, 44, 9, 9}, .descriptions = {"b1", "b2", "b3", "b4", "b5"}}};
    for (size_t k = 0; k < COUNT_OF(pictures); k++) {
        write_picture(pictures[k]);
        check_wood();
    }
    check_pixel((trl_raster_desc){.bands = {3, 1, 2, 4}}, (uint8_t[]){44, 48, 69, 9});
    check_pixel((trl_raster_desc){.bands = {2}}, (uint8_t[]){69, 69, 69, 255});
    trl_scene_close(scratch_scene("'radius': 0, 'imagery': [{'file': 'a.tif', 'bands': [3, 2, 1], "
                                  "'nodata': 0, 'white': 9}]"));
    scratch_refused("'imagery': [{'file': 'a.tif', 'bands': [1, 2]}]", "\"bands\" must be one for");
    scratch_refused("'imagery': [{'file': 'a.tif', 'bands': [1, 2, 6]}]", "it has no band 6");
    scratch_refused("'imagery': [{'file': 'a.tif', 'white': 0}]", "\"white\" must be above 0");
}

TEST(infrared_is_not_alpha) {
    write_picture((picture){GDT_Byte, 4, {48, 69, 44, 15}, .last_slope = 4});
    check_wood();
    SAYS(LOG, "warning: a.tif: band 4 is tagged as alpha");
    check_pixel((trl_raster_desc){.bands = {1, 2, 3}}, wood_pixel);
    DOES_NOT_SAY(LOG, "warning");
    check_pixel((trl_raster_desc){.bands = {1, 2, 3, 4}}, (uint8_t[]){48, 69, 44, 15});

    /* It saturates in the last seven rows. */
    write_picture((picture){GDT_Byte, 4, {48, 69, 44, 5}, .last_slope = 10});
    check_wood();

    write_picture((picture){GDT_Byte, 4, {48, 69, 44, 255}, .has_collar = true});
    assert_int_equal(check_wood(), 0);
    write_picture((picture){GDT_Byte, 4, {48, 69, 44, 128}, .has_collar = true});
    check_pixel((trl_raster_desc){0}, (uint8_t[]){48, 69, 44, 128});
    DOES_NOT_SAY(LOG, "warning");
}

TEST(nan_and_collars_are_voids) {
    picture p = wood_stored_as(GDT_Float32, 1, 0);
    p.corner = NAN;
    write_picture(p);
    assert_int_equal(check_wood(), 0);

    picture collared[] = {{GDT_Byte, 3, .values = {48, 69, 44}},
                          wood_stored_as(GDT_UInt16, 0.0001, 0)};
    for (size_t k = 0; k < COUNT_OF(collared); k++) {
        collared[k].has_collar = true;
        write_picture(collared[k]);
        assert_int_equal(check_wood(), 255);
        SAYS(LOG, "if that is a collar, set \"nodata\": 0");
        assert_int_equal(check_pixel((trl_raster_desc){.nodata = &(double){0}}, wood_pixel), 0);
        /* One band alone makes no void. */
        check_pixel((trl_raster_desc){.nodata = &collared[k].values[2]}, wood_pixel);
    }
}

TEST(clouds_do_not_move_white) {
    static const double clouds[] = {4050, 8100, 16300, 17000, 22000};
    for (size_t k = 0; k < COUNT_OF(clouds); k++) {
        picture p = wood_stored_as(GDT_UInt16, 0.0001, 0);
        p.cloud = clouds[k];
        write_picture(p);
        check_wood();
        p.scale = 0.0001;
        write_picture(p);
        check_wood();
        p = wood_stored_as(GDT_Float32, 1, 0);
        p.cloud = clouds[k] * 0.0001;
        write_picture(p);
        check_wood();
    }
}

TEST(a_dark_picture_that_spreads_to_its_top_is_srgb) {
    static const double whites[] = {2047, 4095, 65535};
    for (size_t k = 0; k < COUNT_OF(whites); k++) {
        double step = whites[k] / 255;
        write_picture((picture){GDT_UInt16,
                                3,
                                {30 * step, 20 * step, 10 * step},
                                .corner = 253 * step,
                                .cloud = 128 * step});
        check_pixel((trl_raster_desc){0}, (uint8_t[]){30, 20, 10, 255});
    }
}

TEST(a_mosaic_has_the_bands_of_its_members) {
    write_picture((picture){GDT_Byte, 3, {44, 69, 48}, .descriptions = {"blue", "green", "red"}});
    char *orders[][7] = {{NULL}, {"-b", "3", "-b", "2", "-b", "1"}};
    for (size_t k = 0; k < COUNT_OF(orders); k++) {
        GDALBuildVRTOptions *options = GDALBuildVRTOptionsNew(orders[k], NULL);
        GDALDatasetH mosaic =
            GDALBuildVRT("a.vrt", 1, NULL, (const char *[]){"a.tif"}, options, NULL);
        for (int band = 1; band <= 3; band++)
            GDALSetRasterColorInterpretation(GDALGetRasterBand(mosaic, band), GCI_Undefined);
        GDALClose(mosaic);
        GDALBuildVRTOptionsFree(options);
        check_pixel((trl_raster_desc){.file = "a.vrt"}, wood_pixel);
    }
}

TEST(a_last_band_of_16_bits_is_opaque_at_255_too) {
    static const double opaque[] = {255, 65535};
    for (size_t k = 0; k < COUNT_OF(opaque); k++) {
        write_picture((picture){GDT_UInt16,
                                5,
                                {300, 600, 250, 3000, opaque[k]},
                                .has_collar = true,
                                .last_is_alpha = true});
        assert_int_equal(check_wood(), 0);
        write_picture((picture){
            GDT_UInt16, 4, {300, 600, 250, opaque[k]}, .has_collar = true, .last_is_alpha = true});
        assert_int_equal(check_wood(), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_and_offset_give_reflectance),
        cmocka_unit_test(a_glint_does_not_move_white),
        cmocka_unit_test(a_picture_that_fills_its_bits_is_srgb),
        cmocka_unit_test(bands_are_found_by_their_descriptions_or_by_the_key),
        cmocka_unit_test(infrared_is_not_alpha),
        cmocka_unit_test(nan_and_collars_are_voids),
        cmocka_unit_test(clouds_do_not_move_white),
        cmocka_unit_test(a_dark_picture_that_spreads_to_its_top_is_srgb),
        cmocka_unit_test(a_mosaic_has_the_bands_of_its_members),
        cmocka_unit_test(a_last_band_of_16_bits_is_opaque_at_255_too)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
