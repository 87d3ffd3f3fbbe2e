/* Tables are read as people save them, and what is ambiguous is an error. */
#include "support/scratch.h"

#include "io/common/json_fields.h"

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
        {"1 45.5N 8.3E\n", "line 1: lon is \"45.5N\""},
        {"lat,ns,lon,ew\n4807.0,N,315.0,E\n", "line 2: lon is"},
        {"lat,ns,lon,ew\n30.25,N,615.0,E\n", "line 2: lon is"},
        {"lat,lon\n45 60,2\n", "line 2: lat is \"45 60\", which is not a latitude"},
        {"lat,lon\n45.5 30,2\n", "line 2: lat is"},
        {"lat,lon\n45 30 61,2\n", "line 2: lat is"},
        {"lat,lon\n30',2\n", "line 2: lat is"},
        {"lat,lon\n45d15\",2\n", "line 2: lat is"},
        {"lat,lon\n-45 N,2\n", "line 2: lat is"},
        {"lat,lon\nN 45 S,2\n", "line 2: lat is"},
        {"lat,lon\n10-12-24,2\n", "line 2: lat is"},
        {"lat,ns,lon,ew\n45 N,S,2,E\n", "line 2: lat is"},
        {"lat,lon,alt\n1,2,120'\n", "line 2: alt is"},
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

TEST(degrees_minutes_and_seconds_are_read_as_typed) {
    /* 45 degrees 30.25 minutes south, 6 degrees 18.5 minutes west. */
    static const char *const texts[] = {
        "45°30'15\"S,6°18'30\"W\n",
        "45°30.25S,6°18.5W\n",
        "45° 30.25 S 6° 18.5 W\n",
        "45°30'15\"S 6°18'30\"W\n",
        "45° 30′ 15″ S, 6° 18′ 30″ W\n",
        "45º30’15”s;6º18’30”w\n",
        "45\xb0 30' 15'' S\t6\xb0 18' 30'' W\n",
        "45 30 15 S 6 18 30 W\n",
        "45,30,15,S,6,18,30,W\n",
        "S 45° 30.250 W 006° 18.500\n",
        "S45 30.25 W6 18.5\n",
        "S,45,30.25,W,6,18.5\n",
        "6°18'30\"W 45°30'15\"S\n",
        "-45° 30' 15\" -6° 18' 30\"\n",
        "-45:30:15 \u22126:18:30\n",
        "-45 30 15,-6 18 30\n",
        "45d30m15sS,6d18m30s West\n",
        "45d30'15.00\"S,6d18'30.00\"W\n",
        "45 deg 30' 15.00\" S 6 deg 18' 30.00\" W\n",
        "45-30-15.0000S,006-18-30.0000W\n",
        "453015S,0061830W\n",
        "4530.250,S,00618.500,W\n",
        "lat;lon\n45°30,25'S;6°18,5'W\n",
        "lat,lon\n\"45°30'15\"\"S\",\"6°18'30\"\"W\"\n",
        "lat lon\n45 30 15 S 6 18 30 W\n",
        "lat,ns,lon,ew\n45 30 15,S,6 18 30,W\n",
        "lat,ns,lon,ew\n4530.25,S,00618.5,W\n",
        "lat,ns,lon,ew\n-45:30:15,S,-6:18:30,W\n",
        "lat,lon,N/S,E/W\n45:30:15,6:18:30,south,west\n",
        "lat,a,lon,b\n45:30:15,S,6:18:30,W\n",
        "lat,dir,lon\n45:30:15,S,-6:18:30\n",
        "a,lat,b,lon\nS,45:30:15,W,6:18:30\n",
        "lat,lon,hemisphere\n45:30:15,-6:18:30,S\n",
        "GPSLatitudeRef,GPSLongitudeRef,GPSLatitude,GPSLongitude\nS,W,45:30:15,6:18:30\n",
        "lat_deg,lat_min,lat_sec,lat_dir,lon_deg,lon_min,lon_sec,lon_dir\n45,30,15,S,6,18,30,W\n",
        "LatD,LatM,LatS,NS,LonD,LonM,LonS,EW\n45,30,15,S,6,18,30,W\n",
        "lat,min,lon,min\n-45,30.25,-6,18.5\n",
        "Latitude (°S),Longitude (°W)\n45:30:15,6:18:30\n",
        "Lat,Lon\n°S,degrees_west\n45:30:15,6:18:30\n",
        "LATITUDE N/S,LONGITUDE E/W\n45.50416666667S,6.30833333333W\n",
        "# lon lat name\n-6:18:30 -45:30:15 hut\n",
        "name lon lat\nhut -6:18:30 -45:30:15\n"};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        trl_error error = {0};
        CHECK(read_rows(texts[k], TRL_TABLE_POINTS, &globe, &error) == TRL_OK && row_count == 1 &&
                  fabs(rows[0].at[0] + 45.5041666667) < 1e-9 &&
                  fabs(rows[0].at[1] + 6.3083333333) < 1e-9 && !*scratch_heard.log,
              "%s%g, %g\n%s%s", texts[k], rows[0].at[0], rows[0].at[1], error.message,
              scratch_heard.log);
    }
    OK(read_rows("\u221212.5,45.5°\n", TRL_TABLE_POINTS, &globe, &error));
    assert_true(rows[0].at[0] == -12.5 && rows[0].at[1] == 45.5);
    OK(read_rows("0°30N,6°15E\n-0°30,0\n", TRL_TABLE_POINTS, &globe, &error));
    assert_true(rows[0].at[0] == 0.5 && rows[0].at[1] == 6.25 && rows[1].at[0] == -0.5);
    OK(read_rows("45.5 N 96.3 W 100 90°30' -5\nN 45 W 96 100 90 -5\n45 30 100 90 -5\n",
                 TRL_TABLE_RAYS, &globe, &error));
    assert_true(rows[0].at[1] == -96.3 && rows[0].alt == 100 && rows[0].heading == 90.5);
    assert_true(rows[1].at[1] == -96 && rows[1].alt == 100);
    assert_true(rows[2].at[1] == 30 && rows[2].alt == 100);
}

TEST(other_columns_are_not_taken_for_parts_of_a_place) {
    static const char *const texts[] = {
        "lat,lon,aspect\n45,30,W\n",
        "lat,lon,min\n45,30,12\n",
        "lat,lat_min,lat_max,lon,lon_min,lon_max\n45,44,46,30,29,31\n",
        "lat_dms,lat,lon,lon_dms\nx,45,30,x\n",
        "lats,lon\n45,30\n",
        "45 30\n",
        "45,30,Hut\n",
        "lat lon height\n45 30 7\n",
        "lat,lon,alt,time,height\n45,30,1,2,3\n"};
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        trl_error error = {0};
        CHECK(read_rows(texts[k], TRL_TABLE_POINTS, &globe, &error) == TRL_OK && row_count == 1 &&
                  rows[0].at[0] == 45 && rows[0].at[1] == 30 && !*scratch_heard.log,
              "%s%s%s", texts[k], error.message, scratch_heard.log);
    }
}

static trl_status read_times(const char *name, const char *first, const char *second,
                             trl_error *error) {
    char text[256];
    snprintf(text, sizeof text, "%s;lat;lon;alt;yaw;pitch\n%s;1;2;3;4;5\n%s;1;2;3;4;5\n", name,
             first, second);
    return read_rows(text, TRL_TABLE_PATH, &globe, error);
}

TEST(times_count_from_the_first_row) {
    static const struct {
        const char *name, *first, *second;
        double seconds;
    } cases[] = {{"time", "2026-06-21T12:00:00Z", "2026-06-21T12:00:05.25Z", 5.25},
                 {"time", "2026-06-21T14:00+02:00", "2026-06-21T06:31:00-0530", 60},
                 {"Time (UTC)", "2024-02-28 23:59:59,5", "2024-03-01 00:00:00", 86400.5},
                 {"datetime", "2025/12/31 23:00:00+00", "2026/01/01 00:00:00 UTC", 3600},
                 {"t", "2026-06-21", "2026-06-22", 86400},
                 {"t", "20260621T120000Z", "20260621T120102Z", 62},
                 {"time", "9:59:58", "10:00:01", 3},
                 {"time", "23:59:58", "00:00:01", 3},
                 {"timestamp", "0", "2.5", 2.5},
                 {"timestamp", "1782043200.1", "1782043200.3", 0.2},
                 {"timestamp", "1782043200100", "1782043200350", 0.25}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        OK(read_times(cases[k].name, cases[k].first, cases[k].second, &error));
        NEAR(rows[0].time, 0, 0);
        NEAR(rows[1].time, cases[k].seconds, 1e-12);
    }
    SAYS(scratch_heard.log, "assumed to be milliseconds");
    static const char *const refused[] = {"2026-02-30T00:00Z", "2026-06-21T12:61Z", "5",
                                          "2026-06-21T12:00",  "01/02/2026 10:00",  "12:00:00Z"};
    for (size_t k = 0; k < COUNT_OF(refused); k++)
        FAILS(read_times("time", "2026-01-01T00:00Z", refused[k], &error), TRL_ERROR_FORMAT,
              "line 3: time is");
    OK(read_rows("time lat lon alt yaw pitch\n2026-06-21 12:00:00 1 N 2 W 3 4 5\n", TRL_TABLE_PATH,
                 &globe, &error));
    assert_true(rows[0].time == 0 && rows[0].at[1] == -2 && rows[0].pitch == 5);
    OK(read_rows("timestamp,time,lat,lon,alt,yaw,pitch\n9,7,1,2,3,4,5\n", TRL_TABLE_PATH, &globe,
                 &error));
    assert_true(rows[0].time == 7 && !*scratch_heard.log);
}

TEST(a_column_that_looks_like_ours_draws_one_warning) {
    static const struct {
        trl_table_kind kind;
        const char *text, *words; /* NULL: there is none */
    } cases[] = {
        {TRL_TABLE_POINTS, "1,45.5,8.3\n2,45.6,8.4\n", "line 1: its field 3, \"8.3\", is not used"},
        {TRL_TABLE_POINTS, "45 30 15 6 18 30\n", "field 3"},
        {TRL_TABLE_POINTS, "lat,ns,lon,ew\n1,N,2,O\n1,N,2,O\n", "hemisphere of lon is \"O\""},
        {TRL_TABLE_POINTS, "lat,lon,a,b\n1,2,S,W\n1,2,S,W\n", "field 3, \"S\", is not used"},
        {TRL_TABLE_POINTS, "lat,lon,hem\n1,2,\n1,2,SW\n1,2,SW\n", "line 3: its field 3, \"SW\""},
        {TRL_TABLE_INSTANCES, "lat,lon,height\n1,2,3\n", "\"height\" is not used, since"},
        {TRL_TABLE_INSTANCES, "lat,lon,Elevation (m)\n1,2,3\n", "if it is the alt"},
        {TRL_TABLE_INSTANCES, "lat,lon,z\n1,2,3\n", "\"z\" is not used"},
        {TRL_TABLE_INSTANCES, "lat,lon,rotation\n1,2,3\n", "if it is the heading"},
        {TRL_TABLE_INSTANCES, "lat,lon,scael\n1,2,3\n", "if it is the scale"},
        {TRL_TABLE_INSTANCES, "lat,lon,agl_ft\n1,2,3\n", "\"agl_ft\" is not used"},
        {TRL_TABLE_INSTANCES, "lat,lon,pitch\n1,2,steep\n1,2,flat\n", "pitch is \"steep\", which"},
        {TRL_TABLE_INSTANCES, "lat,lon,Altitude (m AGL)\n1,2,3\n", "if it is the above"},
        {TRL_TABLE_INSTANCES, "lat,lon,GPSAltitude\n1,2,3\n", "if it is the alt"},
        {TRL_TABLE_INSTANCES, "lat,lon,scale (%)\n1,2,150\n", "not as a percentage"},
        {TRL_TABLE_INSTANCES, "lat,lon,alt,altitudeMode\n1,2,3,x\n", "a column named above"},
        {TRL_TABLE_POINTS, "lat,quality,lon\n45,S,8\n46,G,8\n", "field 2, \"S\", is not used"},
        {TRL_TABLE_PATH, "lat,lon,alt,yaw,pitch,utc\n1,2,3,4,5,120059.00\n", "time is"},
        {TRL_TABLE_PATH, "lat,lon,alt,yaw,pitch,timestamp\n1,2,3,4,5,20260621120059\n", "time is"},
        {TRL_TABLE_INSTANCES, "lat,lon,agl\n1,2,3\n1,2,n/a\n1,2,1e30\n",
         "line 3: above is \"n/a\""},
        {TRL_TABLE_INSTANCES, "lat,lon,pitch\n1,2,3\n1,2,steep\n", "line 3: pitch is \"steep\""},
        {TRL_TABLE_INSTANCES, "lat,lon,alt,agl\n1,2,3,4\n1,2,3,4\n", "both alt and above"},
        {TRL_TABLE_INSTANCES,
         "layer,id,lat,lon,height,heading,scale\n0,0,1,2,3,4,5\n1,0,1,2,3,4,5\n2,0,1,2,3,4,5\n",
         "line 3 is of another layer"},
        {TRL_TABLE_INSTANCES, "id,species,role,lat,lon,alt,elevation\n1,a,b,1,2,3,4\n", NULL},
        {TRL_TABLE_PATH, "lat,lon,alt,yaw,pitch,fov\n1,2,3,4,5,6\n", "--fov"},
        {TRL_TABLE_PATH, "lat,lon,alt,yaw,pitch,gpsTime\n1,2,3,4,5,6\n", "if it is the time"},
        {TRL_TABLE_PATH, "lat,lon,alt,yaw,pitch,timestamp\n1,2,3,4,5,1/2/24\n", "time is"},
        {TRL_TABLE_PATH, "frame,lat,lon,alt,yaw,pitch,speed\n0,1,2,3,4,5,6\n", NULL}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        OK(read_rows(cases[k].text, cases[k].kind, &globe, &error));
        const char *log = scratch_heard.log;
        const char *end = strchr(log, '\n');
        CHECK(cases[k].words ? strstr(log, cases[k].words) && end && !end[1] : !*log, "%s%s",
              cases[k].text, log);
    }
}

TEST(a_missing_value_costs_only_its_own_row) {
    OK(read_rows("lat,lon,agl\n1,2,NA\n1,2,30\n", TRL_TABLE_INSTANCES, &globe, &error));
    assert_true(isnan(rows[0].above) && rows[1].above == 30);
}

TEST(flat_ground_in_feet_is_refused) {
    static const char *const texts[] = {"easting_ft,northing_ft\n1,2\n", "X (ft),Y (ft)\n1,2\n",
                                        "easting,northing_km\n1,2\n", "x,y\nusft,usft\n1,2\n"};
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        FAILS(read_rows(texts[k], TRL_TABLE_POINTS, &flat, &error), TRL_ERROR_FORMAT,
              "has another unit");
    OK(read_rows("x_ft,y_ft,x,y\n3,6,1,2\n", TRL_TABLE_POINTS, &flat, &error));
    assert_true(rows[0].at[0] == 1 && rows[0].at[1] == 2);
}

TEST(only_a_close_key_is_suggested) {
    double value;
    const field fields[] = {OPTIONAL("seed", NUMBER, &value), OPTIONAL("kind", NUMBER, &value),
                            OPTIONAL("cull_distance", NUMBER, &value)};
    static const char *const cases[][2] = {{"crater_density", ""},
                                           {"size", ""},
                                           {"sede", "; did you mean \"seed\"?"},
                                           {"KIND", "; did you mean \"kind\"?"},
                                           {"cullDistanse", "; did you mean \"cull_distance\"?"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        json_t *object = json_pack("{si}", cases[k][0], 1);
        trl_error error = {0};
        assert_int_equal(read_fields(object, fields, COUNT_OF(fields), &error), TRL_ERROR_FORMAT);
        json_decref(object);
        char wanted[128];
        snprintf(wanted, sizeof wanted, "unknown key \"%s\"%s", cases[k][0], cases[k][1]);
        assert_string_equal(error.message, wanted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_points),
        cmocka_unit_test(each_kind_has_its_columns),
        cmocka_unit_test(doubt_names_the_line_and_the_reason),
        cmocka_unit_test(totals_and_empty_files_draw_a_warning),
        cmocka_unit_test(degrees_minutes_and_seconds_are_read_as_typed),
        cmocka_unit_test(other_columns_are_not_taken_for_parts_of_a_place),
        cmocka_unit_test(times_count_from_the_first_row),
        cmocka_unit_test(a_column_that_looks_like_ours_draws_one_warning),
        cmocka_unit_test(a_missing_value_costs_only_its_own_row),
        cmocka_unit_test(flat_ground_in_feet_is_refused),
        cmocka_unit_test(only_a_close_key_is_suggested)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
