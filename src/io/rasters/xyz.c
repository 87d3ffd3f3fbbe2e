/* Text with X, Y and a height on each line. GDAL reads it only if the lines are sorted, and knows
 * few names for the columns. Any other such file is read here. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/steps.h"
#include "io/rasters/units.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#define MAX_LINE_SIZE 4096
#define MAX_FIELDS 32
#define MAX_POINTS (1u << 26)
#define SEPARATORS ",;\"" WHITE_SPACE
#define DOS_END_OF_FILE "\x1a"

/* Points are no grid if they are further than this many cells from one, or fill less of it. */
#define GRID_TOLERANCE 0.2
#define MIN_SHARE_FILLED 0.02

/* Coordinates that differ by less than this share of their range are one, written two ways. */
#define ROUNDING_SHARE 1e-7

enum { X, Y, Z };

typedef struct point {
    double at[2];
    float height;
} point;
typedef ARRAY(point) point_array;

typedef struct xyz_layout {
    bool has_header, is_named; /* the second: the header says which are X and Y */
    bool in_degrees, holds_depths;
    bool has_row_of_units;     /* after the header, as ERDDAP writes */
    char unit[UNIT_NAME_SIZE]; /* of heights; or empty */
    int columns[3];
} xyz_layout;

typedef struct grid_axis {
    double least, step, count;
} grid_axis;

/* Cuts the line up. Where another separator is used, a comma is a decimal mark. */
static int split(char *line, char *fields[MAX_FIELDS]) {
    bool has_decimal_commas = !strchr(line, '.') && strpbrk(line, "; \t") && !strstr(line, ", ");
    for (char *c = line; has_decimal_commas && *c; c++)
        if (*c == ',' && c > line && isdigit((unsigned char)c[-1]))
            *c = '.';
    int count = 0;
    char *rest = NULL;
    for (char *f = strtok_r(line, SEPARATORS, &rest); f && count < MAX_FIELDS;
         f = strtok_r(NULL, SEPARATORS, &rest))
        fields[count++] = f;
    return count;
}

static bool parse(const char *field, double *value) {
    char *end;
    *value = gdal.CPLStrtod(field, &end);
    return end != field && !*end;
}

/* Its first letters, in lower case: "Lat_deg" is "lat". */
static bool is_named(const char *field, const char *names) {
    char word[16] = "";
    field += strspn(field, "#/");
    for (size_t k = 0; k < sizeof word - 1 && isalpha((unsigned char)field[k]); k++)
        word[k] = (char)tolower((unsigned char)field[k]);
    return *word && is_word_of(names, word, strlen(word));
}

static void take_unit(xyz_layout *layout, const char *text) {
    if (metres_in_length(text) > 0)
        snprintf(layout->unit, sizeof layout->unit, "%s", text);
}

/* As in "elevation_ft", "Z(ft)" and "Z [ft]". `next` is the field after it, or NULL. */
static void read_unit_of_name(xyz_layout *layout, const char *field, const char *next) {
    const char *mark = strpbrk(field, "_([");
    if (mark)
        take_unit(layout, mark + (*mark == '_'));
    else if (next && strchr("([", *next))
        take_unit(layout, next);
}

static void read_row_of_units(xyz_layout *layout, char *line) {
    line[strcspn(line, "\r\n")] = 0;
    char *fields[MAX_FIELDS];
    int count = split(line, fields);
    double number;
    for (int k = 0; k < count; k++)
        if (parse(fields[k], &number))
            return;
    layout->has_row_of_units = count > 0 && !strchr("#/", *fields[0]);
    if (layout->columns[Z] < count)
        take_unit(layout, fields[layout->columns[Z]]);
}

static xyz_layout read_layout(const char *name) {
    static const char *const names[] = {[X] = "x lon long lng longitude e east easting",
                                        [Y] = "y lat latitude n north northing",
                                        [Z] = "z h elev elevation height alt altitude depth"};
    char start[MAX_LINE_SIZE];
    file_start(name, start, sizeof start);
    char *line = start + strspn(start, BYTE_ORDER_MARK "#/ ");
    char *end = line + strcspn(line, "\r\n");
    char *second_line = end + strspn(end, "\r\n");
    *end = 0;
    char *fields[MAX_FIELDS];
    int count = split(line, fields);
    double number;
    xyz_layout layout = {.has_header = count && !parse(fields[0], &number), .columns = {0, 1, 2}};

    int found[3] = {-1, -1, -1};
    int column = 0;
    for (int k = 0; k < count; k++) {
        /* A unit in brackets is part of the name before it. */
        if (strchr("([", fields[k][0]))
            continue;
        for (int role = X; role <= Z; role++)
            if (found[role] < 0 && is_named(fields[k], names[role])) {
                found[role] = column;
                layout.in_degrees |= is_named(fields[k], "lat latitude");
                layout.holds_depths |= is_named(fields[k], "depth");
                if (role == Z)
                    read_unit_of_name(&layout, fields[k], k + 1 < count ? fields[k + 1] : NULL);
            }
        column++;
    }
    if (found[X] < 0 || found[Y] < 0)
        return layout;
    for (column = 0; found[Z] < 0; column++)
        if (column != found[X] && column != found[Y])
            found[Z] = column;
    layout.is_named = true;
    memcpy(layout.columns, found, sizeof found);
    read_row_of_units(&layout, second_line);
    return layout;
}

static bool parse_point(char *line, const xyz_layout *layout, point *p) {
    char *fields[MAX_FIELDS];
    int count = split(line, fields);
    double values[3] = {NAN, NAN, NAN};
    /* An empty last field is a void. */
    for (int role = X; role <= Z; role++)
        if (layout->columns[role] < count && !parse(fields[layout->columns[role]], &values[role]))
            return false;
    *p =
        (point){{values[X], values[Y]}, fabs(values[Z]) < HUGE_CELL_VALUE ? (float)values[Z] : NAN};
    return isfinite(values[X]) && isfinite(values[Y]);
}

static trl_status read_points(const raster *r, FILE *stream, const xyz_layout *layout,
                              point_array *points, trl_error *error) {
    char text[MAX_LINE_SIZE];
    for (size_t number = 1; fgets(text, sizeof text, stream); number++) {
        if (strlen(text) == sizeof text - 1)
            return FAIL(error, TRL_ERROR_LIMIT, "line %zu is longer than the limit of %d bytes",
                        number, MAX_LINE_SIZE - 2);
        text[strcspn(text, DOS_END_OF_FILE)] = 0;
        char *line = text + strspn(text, BYTE_ORDER_MARK SEPARATORS);
        bool is_heading =
            (number == 1 && layout->has_header) || (number == 2 && layout->has_row_of_units);
        if (!*line || *line == '#' || *line == '/' || is_heading)
            continue;
        point p;
        if (!parse_point(line, layout, &p))
            return FAIL(error, TRL_ERROR_FORMAT, "line %zu does not hold X, Y and a height",
                        number);
        if (points->count == MAX_POINTS)
            return FAIL(error, TRL_ERROR_LIMIT, "it has over the limit of %u unsorted points",
                        MAX_POINTS);
        if (!ARRAY_PUSH(&r->host, points, p))
            return FAIL_MEMORY(error);
    }
    return ferror(stream) ? FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno)) : TRL_OK;
}

static int compare_x(const void *a, const void *b) {
    return COMPARE(((const point *)a)->at[X], ((const point *)b)->at[X]);
}

static int compare_y(const void *a, const void *b) {
    return COMPARE(((const point *)a)->at[Y], ((const point *)b)->at[Y]);
}

static double index_on(const grid_axis *axis, double coordinate) {
    return (coordinate - axis->least) / axis->step;
}

/* Leaves the points sorted along that axis. False if they are not evenly spaced on it. */
static bool fit_axis(point_array *points, int which, grid_axis *axis) {
    ARRAY_SORT(points, which == X ? compare_x : compare_y);
    const point *p = points->items;
    double range = p[points->count - 1].at[which] - p[0].at[which];
    if (!(range > 0 && isfinite(range)))
        return false;
    double least_gap = range;
    for (size_t k = 1; k < points->count; k++) {
        double gap = p[k].at[which] - p[k - 1].at[which];
        if (gap > ROUNDING_SHARE * range)
            least_gap = lesser(least_gap, gap);
    }
    /* Gaps are counted one by one, since the error of a rounded one would add up. */
    double steps = 0;
    for (size_t k = 1; k < points->count; k++)
        steps += round((p[k].at[which] - p[k - 1].at[which]) / least_gap);
    *axis = (grid_axis){.least = p[0].at[which], .step = range / steps, .count = steps + 1};
    for (size_t k = 0; k < points->count; k++)
        if (!(fabs(remainder(index_on(axis, p[k].at[which]), 1)) <= GRID_TOLERANCE))
            return false;
    return true;
}

/* The points are sorted by Y. `row` has room for one. */
static trl_status write_rows(const point_array *points, const grid_axis axes[2], float *row,
                             GDALDatasetH decoded, trl_error *error) {
    uint32_t width = (uint32_t)axes[X].count;
    uint32_t height = (uint32_t)axes[Y].count;
    const point *p = points->items;
    const point *end = p + points->count;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++)
            row[x] = NAN;
        for (; p < end && llround(index_on(&axes[Y], p->at[Y])) == y; p++) {
            float *cell = &row[lround(index_on(&axes[X], p->at[X]))];
            if (!isnan(*cell) && *cell != p->height)
                return FAIL(error, TRL_ERROR_FORMAT, "it has two heights at %.12g, %.12g", p->at[X],
                            p->at[Y]);
            *cell = p->height;
        }
        trl_window window = {.y = height - 1 - y, .width = width, .height = 1};
        TRY(raster_write_decoded(decoded, 1, &window, row, error));
    }
    return TRL_OK;
}

static trl_status write_grid(raster *r, point_array *points, trl_error *error) {
    grid_axis axes[2];
    bool is_grid = points->count && fit_axis(points, X, &axes[X]) &&
                   fit_axis(points, Y, &axes[Y]) &&
                   (double)points->count >= MIN_SHARE_FILLED * axes[X].count * axes[Y].count;
    if (!is_grid)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is a table of points that do not lie on an even grid; make a raster of it "
                    "with gdal_grid");
    GDALDatasetH decoded;
    TRY(raster_create_decoded(r, axes[X].count, axes[Y].count, 1, &decoded, error));
    double geo[GEO_SIZE];
    geotransform_north_up(axes[X].least - axes[X].step / 2,
                          axes[Y].least + axes[Y].step * (axes[Y].count - 0.5), axes[X].step,
                          axes[Y].step, geo);
    gdal.GDALSetGeoTransform(decoded, geo);
    float *row = NEW_RAW(&r->host, float, (size_t)axes[X].count);
    trl_status status = row ? write_rows(points, axes, row, decoded, error) : FAIL_MEMORY(error);
    host_free(&r->host, row);
    gdal.GDALClose(decoded);
    return status;
}

static trl_status decode(raster *r, const xyz_layout *layout, trl_error *error) {
    FILE *stream = file_open(r->name);
    if (!stream)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    point_array points = {0};
    trl_status status = read_points(r, stream, layout, &points, error);
    fclose(stream);
    if (status == TRL_OK)
        status = write_grid(r, &points, error);
    host_free(&r->host, points.items);
    return status;
}

static bool is_xyz(const raster *r, GDALDatasetH dataset) {
    if (dataset)
        return strcmp(dataset_format(dataset), "XYZ") == 0;
    char start[sizeof GZIP_MAGIC];
    file_start(r->name, start, sizeof start);
    if (starts_with(start, GZIP_MAGIC) || is_utf16(start))
        return false;
    GDALDriverH driver = gdal.GDALIdentifyDriver(r->name, NULL);
    if (driver ? driver == gdal.GDALGetDriverByName("XYZ") : has_ending(r->name, ".xyz"))
        return true;
    return has_ending(r->name, ".csv .txt") && read_layout(r->name).is_named;
}

static bool has_said(const gdal_scope *scope, const char *words) {
    for (size_t k = 0; k < scope->warning_count; k++)
        if (strstr(scope->warnings[k], words))
            return true;
    return false;
}

trl_status raster_mend_xyz(raster *r, gdal_scope *scope, GDALDatasetH *dataset, trl_error *error) {
    if (!is_xyz(r, *dataset))
        return TRL_OK;
    xyz_layout layout = read_layout(r->name);
    r->axes.understood = layout.is_named;
    r->axes.named_as_degrees = layout.in_degrees;
    r->named_as_depths = layout.holds_depths;
    memcpy(r->header_unit, layout.unit, sizeof r->header_unit);
    bool in_usual_order =
        layout.columns[X] == X && layout.columns[Y] == Y && layout.columns[Z] == Z;
    if (*dataset && !layout.has_row_of_units &&
        (in_usual_order || !has_said(scope, "X, Y or Z column names")))
        return TRL_OK;

    if (*dataset)
        gdal.GDALClose(*dataset);
    *dataset = NULL;
    scope->failed = false;
    TRY(decode(r, &layout, error));
    snprintf(r->format, sizeof r->format, "XYZ");
    *dataset = raster_open_dataset(r, 0);
    return TRL_OK;
}
