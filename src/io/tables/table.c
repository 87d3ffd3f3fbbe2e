/* Tables of points, rays, instances and camera poses. Whatever is ambiguous is an error. */
#include "base/maths.h"
#include "io/common/number.h"
#include "io/tables/lines.h"

#include <ctype.h>
#include <string.h>

#define MOST_TITLE_LINES 200
#define LONGEST_NAME 40
#define OWN_UNITS "m metres meters deg degrees dd s sec seconds wgs84"
#define FOREIGN_UNITS "ft feet km rad radians ms"

typedef enum column {
    LAT,
    LON,
    ALT,
    ABOVE,
    HEADING,
    PITCH,
    ROLL,
    SCALE,
    TIME,
    X,
    Y,
    Z,
    QW,
    QX,
    QY,
    QZ,
    SUN_X,
    SUN_Y,
    SUN_Z,
    COLUMNS
} column;
#define BIT(c) (1u << (c))
#define PLACE (BIT(LAT) | BIT(LON))
#define AIM (BIT(HEADING) | BIT(PITCH))
#define POSE (BIT(X) | BIT(Y) | BIT(Z) | BIT(QW) | BIT(QX) | BIT(QY) | BIT(QZ))
#define SUN (BIT(SUN_X) | BIT(SUN_Y) | BIT(SUN_Z))
#define ANGLES (PLACE | AIM | BIT(ROLL))

_Static_assert(offsetof(trl_row, sun) - offsetof(trl_row, at) == SUN_X * sizeof(double),
               "a row's numbers lie in the order of the columns");

/* The first of each is its own name. */
static const char *const names[COLUMNS] = {"lat latitude",
                                           "lon longitude lng long",
                                           "alt altitude",
                                           "above agl",
                                           "heading yaw azimuth",
                                           "pitch",
                                           "roll",
                                           "scale",
                                           "time t",
                                           "x easting",
                                           "y northing",
                                           "z",
                                           "qw",
                                           "qx",
                                           "qy",
                                           "qz",
                                           "sunx",
                                           "suny",
                                           "sunz"};

static const struct {
    uint32_t required, optional;
    column order[7]; /* with no header; it ends at COLUMNS */
} kinds[] = {
    [TRL_TABLE_POINTS] = {PLACE, 0, {LAT, LON, COLUMNS}},
    [TRL_TABLE_RAYS] = {PLACE | BIT(ALT) | AIM, 0, {LAT, LON, ALT, HEADING, PITCH, COLUMNS}},
    [TRL_TABLE_INSTANCES] = {PLACE,
                             BIT(ALT) | BIT(HEADING) | BIT(SCALE),
                             {LAT, LON, ALT, HEADING, SCALE, COLUMNS}},
    [TRL_TABLE_PATH] = {PLACE | BIT(ALT) | AIM,
                        BIT(ROLL) | BIT(TIME) | SUN,
                        {LAT, LON, ALT, HEADING, PITCH, ROLL, COLUMNS}}};

struct trl_table {
    trl_host host;
    char name[PATH_SIZE];
    line_reader lines;
    trl_table_kind kind;
    bool flat, row_waiting;
    char delimiter, mark;
    /* The first number such as 1,234 that was read before the table's decimal mark was known. */
    char guessed_mark;
    size_t guessed_line, width, header_line;
    uint32_t present, required;
    size_t places[COLUMNS];
    trl_row row;
};

static const char *name_of(const trl_table *t, column c, char text[16]) {
    const char *name = c >= SUN_X ? (const char *[]){"sun_x", "sun_y", "sun_z"}[c - SUN_X]
                                  : names[t->flat && c <= LON ? c + X : c];
    snprintf(text, 16, "%.*s", (int)strcspn(name, " "), name);
    return text;
}

static bool is_word_of(const char *list, const char *word, size_t size) {
    for (; *list; list += strspn(list, " ")) {
        size_t own = strcspn(list, " ");
        if (own == size && strncmp(list, word, size) == 0)
            return true;
        list += own;
    }
    return false;
}

/* Its letters and digits, in lower case. Gives how many. */
static size_t letters_of(const char *field, char letters[LONGEST_NAME]) {
    size_t size = 0;
    for (; *field && size < LONGEST_NAME; field++)
        if (isalnum((unsigned char)*field))
            letters[size++] = (char)tolower((unsigned char)*field);
    return size;
}

/* Ignores case and punctuation, and a unit after the name. */
static column column_named(const char *field, bool *foreign_unit) {
    char letters[LONGEST_NAME];
    size_t size = letters_of(field, letters);
    for (size_t cut = size; cut > 0; cut--) {
        *foreign_unit = is_word_of(FOREIGN_UNITS, letters + cut, size - cut);
        if (cut < size &&
            (cut < 3 || !(*foreign_unit || is_word_of(OWN_UNITS, letters + cut, size - cut))) &&
            !(cut == 1 && size == 2 && letters[1] == 'm'))
            continue;
        for (column c = 0; c < COLUMNS; c++)
            if (is_word_of(names[c], letters, cut))
                return c;
    }
    return COLUMNS;
}

static trl_status refuse_unit(const trl_table *t, column c, trl_error *error) {
    char text[16];
    return FAIL(error, TRL_ERROR_FORMAT,
                "line %zu: %s has another unit; tables are in metres, degrees and seconds",
                t->lines.line, name_of(t, c, text));
}

/* Notes which columns the line names, and which this table then needs. */
static trl_status read_header(trl_table *t, trl_error *error) {
    uint32_t twice = 0, foreign = 0;
    t->present = 0;
    for (size_t k = 0; k < t->lines.fields.count; k++) {
        bool foreign_unit;
        column c = column_named(lines_field(&t->lines, k), &foreign_unit);
        if (c == COLUMNS || (t->flat && c <= LON))
            continue;
        twice |= t->present & BIT(c), foreign |= foreign_unit ? BIT(c) : 0;
        t->present |= BIT(c), t->places[c] = k;
    }
    t->required = kinds[t->kind].required;
    if (t->kind == TRL_TABLE_PATH && t->present & BIT(QW))
        t->required = POSE;
    else if (t->kind == TRL_TABLE_PATH && t->present & BIT(ABOVE))
        t->required ^= t->present & BIT(ALT) ? BIT(ABOVE) : BIT(ALT) | BIT(ABOVE);
    if (t->flat && t->required != POSE) {
        t->present |= t->present >> X & PLACE, twice |= twice >> X & PLACE;
        t->places[LAT] = t->places[X], t->places[LON] = t->places[Y];
    }
    if (t->kind == TRL_TABLE_PATH && t->present & SUN)
        t->required |= SUN;
    t->required |= t->kind == TRL_TABLE_PATH ? t->present & BIT(TIME) : 0;
    t->present &= t->required | kinds[t->kind].optional;
    if (t->required & ~t->present)
        return TRL_OK;
    char text[16];
    if (twice & t->present)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: two columns could be %s", t->lines.line,
                    name_of(t, (column)__builtin_ctz(twice & t->present), text));
    if (foreign & t->present)
        return refuse_unit(t, (column)__builtin_ctz(foreign & t->present), error);
    if (t->required & BIT(ALT) && t->required & BIT(ABOVE))
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: give alt or above, not both",
                    t->lines.line);
    return TRL_OK;
}

static size_t leading_numbers(const line_reader *lines, bool *whole) {
    size_t count = 0;
    *whole = true;
    for (number n; count < lines->fields.count && number_parse(lines_field(lines, count), &n);
         count++)
        *whole &= !n.mark;
    return count;
}

static trl_status use_no_header(trl_table *t, trl_error *error) {
    bool whole;
    size_t numbers = leading_numbers(&t->lines, &whole), known = 0;
    t->required = kinds[t->kind].required, t->present = 0;
    for (const column *c = kinds[t->kind].order; *c != COLUMNS; c++)
        t->present |= BIT(*c), t->places[*c] = known++;
    if (t->delimiter == ',' && whole && numbers > known)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: its commas could be decimal marks or separators; add a header, or "
                    "use semicolons",
                    t->lines.line);
    t->width = MAX(known, t->lines.fields.count);
    t->row_waiting = true;
    return TRL_OK;
}

/* What lies above the data is a title, unless it looks like a header or a row that went wrong. */
typedef struct doubt {
    size_t line;
    int score;
    uint32_t missing; /* or 0 for a row */
} doubt;

static trl_status try_line(trl_table *t, doubt *worst, bool *found, trl_error *error) {
    for (const char *d = "\t;,| "; *d && !*found; d++) {
        if (!strchr(t->lines.record.items, *d) && *d != ',')
            continue;
        t->delimiter = *d;
        TRY(lines_split(&t->lines, *d, error));
        TRY(read_header(t, error));
        bool whole;
        size_t numbers = leading_numbers(&t->lines, &whole);
        /* Words of a title can happen to be the names of columns. */
        *found = !(t->required & ~t->present) &&
                 (*d != ' ' || t->lines.fields.count == (size_t)__builtin_popcount(t->present));
        if (*found)
            t->width = t->lines.fields.count, t->header_line = t->lines.line;
        if (*found || t->lines.record.items[0] == '#')
            continue;
        if (numbers >= (size_t)__builtin_popcount(kinds[t->kind].required)) {
            *found = true;
            return worst->score ? TRL_OK : use_no_header(t, error);
        }
        int score =
            *d == ' ' ? 0
                      : 2 * __builtin_popcount(t->present) + (t->lines.fields.count > 1 || numbers);
        if (score > worst->score)
            *worst = (doubt){t->lines.line, score, numbers ? 0 : t->required & ~t->present};
    }
    return TRL_OK;
}

static trl_status find_start(trl_table *t, trl_error *error) {
    doubt worst = {0};
    bool found = false, any = false;
    while (!found && t->lines.lines_read < MOST_TITLE_LINES) {
        TRY(lines_next(&t->lines, 0, error));
        if (t->lines.finished)
            break;
        const char *text = t->lines.record.items;
        if (!text[strspn(text, " \t,;\"")] || strncasecmp(text, "sep=", 4) == 0 ||
            strncmp(text, "```", 3) == 0)
            continue;
        any = true;
        TRY(try_line(t, &worst, &found, error));
    }
    if (t->header_line || t->row_waiting || (!any && t->lines.finished))
        return TRL_OK;
    char text[16];
    if (worst.missing)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: the header has no column %s", worst.line,
                    name_of(t, (column)__builtin_ctz(worst.missing), text));
    return FAIL(error, TRL_ERROR_FORMAT,
                "line %zu is neither a header with %s nor a whole row of numbers",
                MAX(worst.line, 1), t->flat ? "x and y" : "lat and lon");
}

static trl_status read_number(trl_table *t, column c, double *value, trl_error *error) {
    const char *field =
        t->places[c] < t->lines.fields.count ? lines_field(&t->lines, t->places[c]) : "";
    size_t line = t->lines.line;
    char text[16];
    number n;
    if (!*field)
        return t->required & BIT(c) ? FAIL(error, TRL_ERROR_FORMAT, "line %zu: %s is empty", line,
                                           name_of(t, c, text))
                                    : TRL_OK;
    if (!number_parse(field, &n) ||
        (n.hemisphere && (t->flat || c > LON || !strchr(c == LAT ? "NS" : "EW", n.hemisphere))))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: %s is \"%.60s\", which is not a plain number", line,
                    name_of(t, c, text), field);
    /* No angle has thousands. Anything else may, if the mark is not the one this table uses. */
    bool doubtful = n.ambiguous && (!(BIT(c) & ANGLES) || (t->flat && c <= LON));
    if (doubtful && (t->mark ? n.mark != t->mark : n.mark == ',' && t->delimiter == ','))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: %s is \"%s\", which could be %g or %g; write it with no separator "
                    "of thousands, and with the table's decimal mark",
                    line, name_of(t, c, text), field, n.value, n.value * 1000);
    if (doubtful && !t->mark && !t->guessed_mark)
        t->guessed_mark = n.mark, t->guessed_line = line;
    if (n.mark && !t->mark && t->guessed_mark && n.mark != t->guessed_mark)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: its '%c' was taken for a decimal mark, but line %zu has \"%.60s\"; "
                    "write numbers with no separator of thousands",
                    t->guessed_line, t->guessed_mark, line, field);
    if (n.mark && !doubtful && !t->mark)
        t->mark = n.mark;
    if (c == LAT && !t->flat && fabs(n.value) > 90)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: lat is %s, which is not between -90 and 90",
                    line, field);
    if (fabs(n.value) > (c == LON && !t->flat ? 720 : c <= LON ? 1e8 : 1e11))
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: %s is %.60s, which is far too large", line,
                    name_of(t, c, text), field);
    *value = n.value;
    return TRL_OK;
}

/* Tables that were joined end to end repeat their header. */
static bool repeats_header(const trl_table *t) {
    bool foreign_unit;
    for (column c = 0; c < COLUMNS && t->header_line; c++)
        if (t->required & BIT(c) &&
            (t->places[c] >= t->lines.fields.count ||
             isdigit((unsigned char)*lines_field(&t->lines, t->places[c])) ||
             column_named(lines_field(&t->lines, t->places[c]), &foreign_unit) !=
                 (t->flat && c <= LON ? c + X : c)))
            return false;
    return t->header_line != 0;
}

/* A row of units can follow the header. A dash there stands for none. */
static trl_status skip_units(trl_table *t, trl_error *error) {
    column foreign = COLUMNS;
    bool any = false;
    for (column c = 0; c < COLUMNS; c++) {
        if (!(t->present & BIT(c)) || t->places[c] >= t->lines.fields.count)
            continue;
        const char *field = lines_field(&t->lines, t->places[c]);
        char letters[LONGEST_NAME];
        size_t size = letters_of(field, letters);
        if (is_word_of(FOREIGN_UNITS, letters, size))
            foreign = c;
        else if (size && !is_word_of(OWN_UNITS, letters, size))
            return TRL_OK;
        any |= *field != 0;
    }
    t->row_waiting = !any;
    return foreign == COLUMNS ? TRL_OK : refuse_unit(t, foreign, error);
}

/* A place may really have such a name, so the row is kept. */
static void warn_of_total(const trl_table *t) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "average"};
    const char *first = lines_field(&t->lines, 0);
    for (size_t k = 0; k < COUNT_OF(labels) && isalpha((unsigned char)*first); k++)
        if (strcasecmp(first, labels[k]) == 0)
            host_log(&t->host, TRL_LOG_WARNING,
                     "%s: line %zu is labelled \"%s\", but is read as a place; delete it if it "
                     "sums up the others",
                     t->name, t->lines.line, first);
}

static trl_status next_row(trl_table *t, const trl_row **row, trl_error *error) {
    line_reader *lines = &t->lines;
    while (!t->row_waiting) {
        if (!lines->finished)
            TRY(lines_next(lines, t->delimiter, error));
        if (lines->finished)
            return TRL_OK;
        TRY(lines_split(lines, t->delimiter, error));
        t->row_waiting = lines->fields.count &&
                         (lines->record.items[0] != '#' || lines->fields.count >= t->width) &&
                         strcmp(lines->record.items, "```") != 0 && !repeats_header(t);
        if (t->row_waiting && lines->line == t->header_line + 1 && t->header_line)
            TRY(skip_units(t, error));
    }
    t->row_waiting = false;
    if (lines->fields.count > t->width && t->delimiter == ',')
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu has %zu fields where %zu are expected; if its commas are decimal "
                    "marks, use semicolons between fields",
                    lines->line, lines->fields.count, t->width);
    double values[COLUMNS];
    for (column c = 0; c < COLUMNS; c++) {
        values[c] = NAN;
        if (t->present & BIT(c))
            TRY(read_number(t, c, &values[c], error));
    }
    warn_of_total(t);
    t->row.line = lines->line;
    memcpy((char *)&t->row + offsetof(trl_row, at), values, sizeof values);
    *row = &t->row;
    return TRL_OK;
}

trl_status trl_table_next(trl_table *table, const trl_row **row, trl_error *error) {
    *row = NULL;
    trl_status status = next_row(table, row, error);
    if (status != TRL_OK)
        error_prefix(error, "%s", table->name);
    return status;
}

bool trl_table_ready(const trl_table *table) {
    return table->row_waiting || lines_ready(&table->lines);
}

trl_status trl_table_open(const trl_table_desc *desc, trl_table **table, trl_error *error) {
    trl_table_desc d;
    trl_host own;
    TRY(DESC_READ(trl_table_desc, &d, desc, error));
    TRY(DESC_READ(trl_host, &own, d.host, error));
    if ((size_t)d.kind >= COUNT_OF(kinds))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the table's kind is unknown");
    const char *file = d.file;
    trl_table *t = NEW(&own, trl_table, 1);
    if (!t)
        return FAIL_MEMORY(error);
    t->host = own, t->kind = d.kind, t->flat = d.body && d.body->radius == 0;
    snprintf(t->name, sizeof t->name, "%s", file ? file : "standard input");
    trl_status status = lines_open(&t->lines, &t->host, file, error);
    if (status == TRL_OK)
        status = find_start(t, error);
    if (status == TRL_OK) {
        if (file && !t->header_line && !t->row_waiting)
            host_log(&own, TRL_LOG_WARNING, "%s: it is empty", file);
        *table = t;
        return TRL_OK;
    }
    error_prefix(error, "%s", t->name);
    trl_table_close(t);
    return status;
}

void trl_table_close(trl_table *table) {
    if (!table)
        return;
    trl_host host = table->host;
    lines_close(&table->lines);
    host_free(&host, table);
}
