/* A host that uses GDAL itself, and registers its drivers only after our first raster. */
#include "support/scratch.h"

static float cells[4] = {7, 7, 7, 7};

static void check_address_is_refused(const char *prefix) {
    scratch_json("address.vrt",
                 "<VRTDataset rasterXSize='2' rasterYSize='2'><GeoTransform>0,1,0,2,0,-1"
                 "</GeoTransform><VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
                 "<SourceFilename>%sDATAPOINTER=%p,PIXELS=2,LINES=2,DATATYPE=Float32"
                 "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>",
                 prefix, (void *)cells);
    for (int allow_network = 0; allow_network < 2; allow_network++) {
        trl_source source = TRL_INIT(trl_source);
        trl_raster_desc desc = {sizeof desc, .file = "address.vrt", .allow_network = allow_network};
        OK(trl_raster_open(&desc, &source, &error));
        float value;
        FAILS(source.read(source.user, &(trl_window){0, 0, 0, 1, 1}, &value, &error),
              TRL_ERROR_FILE, "DATAPOINTER");
        source.release(source.user);
    }
}

TEST(the_host_opens_addresses_and_a_file_cannot) {
    check_address_is_refused("MEM:::");
    check_address_is_refused("mEm:::");
    char name[128];
    snprintf(name, sizeof name, "MEM:::DATAPOINTER=%p,PIXELS=2,LINES=2,DATATYPE=Float32",
             (void *)cells);
    GDALDatasetH own = GDALOpenEx(name, GDAL_OF_RASTER, NULL, NULL, NULL);
    CHECK(own, "the host cannot open %s", name);
    float value = 0;
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(own, 1), GF_Read, 1, 1, 1, 1, &value, 1, 1,
                                  GDT_Float32, 0, 0),
                     CE_None);
    NEAR(value, 7, 0);
    GDALClose(own);
}

static int enter(void **state) {
    /* From version 3.10, a host that opens addresses must say so. */
    setenv("GDAL_MEM_ENABLE_OPEN", "YES", 1);
    return gdal_load(NULL) == TRL_OK ? scratch_enter(state) : -1;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_opens_addresses_and_a_file_cannot)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
