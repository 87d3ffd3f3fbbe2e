/* Tables are read as people save them, and what is ambiguous is an error. */
#include "support/scratch.h"

static const trl_body globe = {TRL_EARTH_RADIUS, 0}, flat = {0, 0};
static trl_row rows[4];
static size_t row_count;

static trl_status read_rows(const char *text, trl_table_kind kind, const trl_body *body,
                            trl_error *error) {
    scratch_text("table.csv", text);
    trl_table *table;
    TRY(trl_table_open(
        &(trl_table_desc){sizeof(trl_table_desc), scratch_host(), "table.csv", kind, body}, &table,
        error));
    trl_status status;
    const trl_row *row;
    for (row_count = 0; (status = trl_table_next(table, &row, error)) == TRL_OK && row; row_count++)
        rows[row_count % COUNT_OF(rows)] = *row;
    trl_table_close(table);
    return status;
}

TEST(every_way_of_saving_gives_the_same_points) {
    static const char *const texts[] = {
        "lat,lon\n46.25,-7.5\n-12,130.125\n",
        "LAT,Lon\n46.25,-7.5\n-12,130.125",
        "Longitude,Latitude\n-7.5,46.25\n130.125,-12\n",
        "name,lng,note,lat\n\"Hut, upper\",-7.5,\"two\nlines\",46.25\nB,130.125,,-12\n",
        "\xef\xbb\xbflat,lon\r\n46.25,-7.5\r\n-12,130.125\r\n",
        "lat,lon\r46.25,-7.5\r-12,130.125\r",
        "lat\tlon\n46.25\t-7.5\n-12\t130.125\n",
        "lat;lon\n46,25;-7,5\n-12;130,125\n",
        "sep=;\nlat;lon;\n46.25;-7.5;\n-12;130.125;\n",
        "lat,lon\n\"46,25\",\"-7,5\"\n-12,\"130,125\"\n",
        "\nlat,lon\n\n46.25,-7.5\n,\n  \n-12,130.125\n\n",
        "Survey of lat and lon, 2024\n\nlat,lon\n46.25,-7.5\n-12,130.125\n",
        "# places\n46.25, -7.5\n# more\n-12, 130.125\n",
        "46,25;-7,5\n-12;130,125\n",
        "46.25 -7.5\n  -12   130.125\n",
        "Lat (deg),Lon (deg)\n46.25\xc2\xb0N,7.5 W\n\u221212,1.30125e2\n",
        "name,lat,lon\n-,(deg),\xc2\xb0\nA,46.25,-7.5\nB,-12,130.125\n",
        "```csv\nlat,lon\n46.25,-7.5\n-12,130.125\n```\n",
        "lat,lon\n46.25,-7.5\nlat,lon\n-12,130.125\n"};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        trl_error error = {0};
        CHECK(read_rows(texts[k], TRL_TABLE_POINTS, &globe, &error) == TRL_OK && row_count == 2 &&
                  rows[0].at[0] == 46.25 && rows[0].at[1] == -7.5 && rows[1].at[0] == -12 &&
                  rows[1].at[1] == 130.125 && !*scratch_heard.log,
              "%s\n%s", texts[k], error.message);
    }
}

TEST(each_kind_has_its_columns) {
    OK(read_rows("y,X\n5100300.5,451200\n", TRL_TABLE_POINTS, &flat, &error));
    assert_true(rows[0].at[0] == 451200 && rows[0].at[1] == 5100300.5 && rows[0].line == 2);
    static const char *const rays[] = {"1,2,3,4,5\n", "pitch,heading,alt,lon,lat\n5,4,3,2,1\n"};
    for (size_t k = 0; k < COUNT_OF(rays); k++) {
        OK(read_rows(rays[k], TRL_TABLE_RAYS, &globe, &error));
        assert_true(rows[0].at[1] == 2 && rows[0].alt == 3 && rows[0].heading == 4 &&
                    rows[0].pitch == 5);
    }
    OK(read_rows("1,2\n1,2,,90,-1.5\n", TRL_TABLE_INSTANCES, &globe, &error));
    assert_true(isnan(rows[0].scale) && isnan(rows[1].alt) && rows[1].heading == 90 &&
                rows[1].scale == -1.5);
    OK(read_rows("time,lat,lon,above,heading,pitch,roll\n7,1,2,3,4,5,6\n", TRL_TABLE_PATH, &globe,
                 &error));
    assert_true(rows[0].time == 7 && rows[0].above == 3 && isnan(rows[0].alt) && rows[0].roll == 6);
    for (int k = 0; k < 2; k++) {
        OK(read_rows("x,y,z,qw,qx,qy,qz,sun_x,sun_y,sun_z\n1,2,3,4,5,6,7,8,9,10\n", TRL_TABLE_PATH,
                     k ? &flat : &globe, &error));
        assert_memory_equal(rows[0].position, ((double[]){1, 2, 3}), sizeof rows[0].position);
        assert_memory_equal(rows[0].rotation, ((double[]){4, 5, 6, 7}), sizeof rows[0].rotation);
        assert_memory_equal(rows[0].sun, ((double[]){8, 9, 10}), sizeof rows[0].sun);
    }
}

TEST(doubt_names_the_line_and_the_reason) {
    static const char *const cases[][2] = {
        {"lat,lon\n1,2\n46,25,7,5\n", "line 3 has 4 fields"},
        {"46,25,7,5,100,0,1\n", "line 1: its commas could be decimal marks"},
        {"lat,lon\n1,n/a\n", "line 2: lon is \"n/a\""},
        {"lat,lon\nNaN,1\n", "line 2: lat is \"NaN\""},
        {"lat,lon\n,1\n", "line 2: lat is empty"},
        {"lat,lon\n130,12\n", "line 2: lat is 130"},
        {"lat,lon\n12E,13N\n", "line 2: lat is \"12E\""},
        {"lat,height\n1,2\n", "line 1: the header has no column lon"},
        {"x,y\n1,2\n", "line 1"},
        {"46.25,oops\n1,2\n", "line 1"},
        {"lat,latitude,lon\n1,2,3\n", "line 1: two columns could be lat"},
        {"lat,lon,alt\ndeg,deg,ft\n1,2,3\n", "line 2: alt has another unit"},
        {"lat,lon\n1,2\n-,-\n", "line 3: lat is \"-\""},
        {"lat,lon,alt (ft)\n1,2,3\n", "line 1: alt has another unit"},
        {"lat,lon,alt\n1,2,\"1,200\"\n", "could be 1.2 or 1200"},
        {"lat;lon;alt\n1,5;2;1.200\n", "could be 1.2 or 1200"},
        {"lat;lon;alt\n1;2;1.200\n1,5;2;900\n", "line 2: its '.' was taken for a decimal mark"},
        {"lat\tlon\talt\n1\t2\t1,200\n1.5\t2\t900\n",
         "line 2: its ',' was taken for a decimal mark"},
        {"lat,lon\n1,\"2\n3,4\n", "line 2: a quote is never closed"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        trl_error error = {0};
        CHECK(read_rows(cases[k][0], TRL_TABLE_INSTANCES, &globe, &error) == TRL_ERROR_FORMAT, "%s",
              cases[k][0]);
        SAYS(error.message, "table.csv: ");
        SAYS(error.message, cases[k][1]);
    }
    scratch_bytes("wide.csv", "\xff\xfel\0a\0t\0", 8);
    trl_table *table;
    FAILS(trl_table_open(&(trl_table_desc){sizeof(trl_table_desc), .file = "wide.csv"}, &table,
                         &error),
          TRL_ERROR_FORMAT, "UTF-16");
    FAILS(trl_table_open(&(trl_table_desc){sizeof(trl_table_desc), .file = "absent.csv"}, &table,
                         &error),
          TRL_ERROR_FILE, "absent.csv");
}

TEST(totals_and_empty_files_draw_a_warning) {
    OK(read_rows("name,lat,lon\nA,1,2\nB,3,4\nTotal,4,6\n", TRL_TABLE_POINTS, &globe, &error));
    SAYS(scratch_heard.log, "warning: table.csv: line 4 is labelled \"Total\"");
    OK(read_rows("", TRL_TABLE_POINTS, &globe, &error));
    assert_int_equal(row_count, 0);
    SAYS(scratch_heard.log, "warning: table.csv: it is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_way_of_saving_gives_the_same_points),
                                       cmocka_unit_test(each_kind_has_its_columns),
                                       cmocka_unit_test(doubt_names_the_line_and_the_reason),
                                       cmocka_unit_test(totals_and_empty_files_draw_a_warning)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
