/* Writing the ground around a place as GLB, OBJ or a GeoTIFF of heights. */
#include "base/maths.h"
#include "io/pictures/tiff.h"
#include "io/scenes/scene.h"

#include <string.h>

/* Both mesh formats have Y up. */
static void y_up(const float v[3], float to[3]) {
    to[0] = v[0], to[1] = v[2], to[2] = 0 - v[1];
}

static void write_obj(FILE *stream, const trl_collider *c, const double at[2]) {
    fprintf(stream,
            "# Ground from Terrella, in metres: X east, Y up, Z south\n# at %.9f %.9f\n# origin "
            "%.4f %.4f %.4f\n# error %.4f\n",
            at[0], at[1], c->origin[0], c->origin[1], c->origin[2], c->error + 5e-5);
    for (size_t k = 0; k < c->vertex_count; k++) {
        float v[3];
        y_up(c->vertices[k], v);
        fprintf(stream, "v %.9g %.9g %.9g\n", v[0], v[1], v[2]);
    }
    for (size_t k = 0; k < c->index_count; k += 3)
        fprintf(stream, "f %u %u %u\n", c->indices[k] + 1, c->indices[k + 1] + 1,
                c->indices[k + 2] + 1);
}

static char *glb_json(const trl_collider *c, const double at[2]) {
    box around = box_empty();
    for (size_t k = 0; k < c->vertex_count; k++) {
        float v[3];
        y_up(c->vertices[k], v);
        box_include(&around, vector_of_floats(v));
    }
    json_int_t vertices = (json_int_t)c->vertex_count, indices = (json_int_t)c->index_count;
    json_t *root = json_pack(
        "{s{sssss{s[ff]s[fff]sf}} si s[{s[i]}] s[{siss}] s[{s[{s{si}si}]}] s[{sI}] "
        "s[{sisIsi}{sisIsIsi}] s[{sisisIsss[fff]s[fff]}{sisisIss}]}",
        "asset", "version", "2.0", "generator", "Terrella", "extras", "at", at[0], at[1], "origin",
        c->origin[0], c->origin[1], c->origin[2], "error", c->error, "scene", 0, "scenes", "nodes",
        0, "nodes", "mesh", 0, "name", "ground", "meshes", "primitives", "attributes", "POSITION",
        0, "indices", 1, "buffers", "byteLength", 12 * vertices + 4 * indices, "bufferViews",
        "buffer", 0, "byteLength", 12 * vertices, "target", 34962, "buffer", 0, "byteOffset",
        12 * vertices, "byteLength", 4 * indices, "target", 34963, "accessors", "bufferView", 0,
        "componentType", 5126, "count", vertices, "type", "VEC3", "min", around.low.x, around.low.y,
        around.low.z, "max", around.high.x, around.high.y, around.high.z, "bufferView", 1,
        "componentType", 5125, "count", indices, "type", "SCALAR");
    char *text = root ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return text;
}

static trl_status write_glb(FILE *stream, const trl_collider *c, const double at[2],
                            trl_error *error) {
    if (!c->index_count)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "all of that ground is in a hole, and a GLB file cannot be empty");
    char *json = glb_json(c, at);
    if (!json)
        return FAIL_MEMORY(error);
    uint32_t text = ((uint32_t)strlen(json) + 3) & ~3u,
             binary = (uint32_t)(12 * c->vertex_count + 4 * c->index_count);
    fwrite((uint32_t[]){0x46546c67, 2, 28 + text + binary, text, 0x4e4f534a}, 4, 5, stream);
    fprintf(stream, "%-*s", (int)text, json);
    free(json);
    fwrite((uint32_t[]){binary, 0x004e4942}, 4, 2, stream);
    for (size_t k = 0; k < c->vertex_count; k++) {
        float v[3];
        y_up(c->vertices[k], v);
        fwrite(v, sizeof v, 1, stream);
    }
    fwrite(c->indices, 4, c->index_count, stream);
    return TRL_OK;
}

/* On a globe, the grid is of latitude and longitude; near a pole, stereographic. */
static OGRSpatialReferenceH lay_out_grid(const trl_scene *scene, const double at[2], double spacing,
                                         double half, double transform[6], bool *projected) {
    const trl_body *body = trl_world_body(scene->world);
    OGRSpatialReferenceH system =
        gdal.OSRNewSpatialReference(body->radius == 0 ? scene->flat_crs : NULL);
    double centre[2] = {at[0], at[1]}, step[2] = {spacing, spacing};
    *projected = body->radius > 0 && fabs(at[0]) + 10 * half * spacing / body->radius / DEGREE > 90;
    if (body->radius > 0) {
        if (*projected)
            gdal.OSRSetStereographic(system, at[0], at[1], 1, 0, 0);
        double flattening = body->polar_radius > 0 && body->polar_radius < body->radius
                                ? body->radius / (body->radius - body->polar_radius)
                                : 0;
        if (fabs(body->radius / TRL_EARTH_RADIUS - 1) < 0.005)
            gdal.OSRSetWellKnownGeogCS(system, "WGS84");
        else
            gdal.OSRSetGeogCS(system, "Terrella body", "Terrella body", "Terrella body",
                              body->radius, flattening, NULL, 0, NULL, 0);
        centre[0] = *projected ? 0 : at[1], centre[1] = *projected ? 0 : at[0];
        if (!*projected)
            step[1] = spacing / body->radius / DEGREE, step[0] = step[1] / cos(at[0] * DEGREE);
    } else if (scene->flat_crs) {
        for (int k = 0; k < 2; k++)
            centre[k] /= gdal.OSRGetLinearUnits(system, NULL),
                step[k] /= gdal.OSRGetLinearUnits(system, NULL);
    }
    gdal.OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    memcpy(
        transform,
        (double[]){centre[0] - half * step[0], step[0], 0, centre[1] + half * step[1], 0, -step[1]},
        sizeof(double[6]));
    return system;
}

typedef struct height_rows {
    float *heights;
    double (*places)[2];
    trl_ground *ground;
} height_rows;

static trl_status sample_grid(const trl_scene *scene, const tiff *t,
                              OGRCoordinateTransformationH to_degrees, const height_rows *rows,
                              trl_error *error) {
    bool flat = trl_world_body(scene->world)->radius == 0;
    double unit = flat && scene->flat_crs ? gdal.OSRGetLinearUnits(t->system, NULL) : 1;
    for (size_t row = 0; row < t->height; row++) {
        for (size_t column = 0; column < t->width; column++) {
            double x = t->transform[0] + ((double)column + 0.5) * t->transform[1],
                   y = t->transform[3] + ((double)row + 0.5) * t->transform[5];
            if (to_degrees)
                gdal.OCTTransform(to_degrees, 1, &x, &y, NULL);
            rows->places[column][!flat] = x * unit, rows->places[column][flat] = y * unit;
        }
        TRY(trl_world_ground(scene->world, t->width, (const double(*)[2])rows->places, rows->ground,
                             error));
        for (size_t column = 0; column < t->width; column++)
            rows->heights[row * t->width + column] =
                rows->ground[column].hole ? NAN : (float)rows->ground[column].height;
    }
    return TRL_OK;
}

static trl_status write_heights(const trl_scene *scene, const trl_collider *c, const double at[2],
                                double spacing, const char *file, trl_error *error) {
    TRY(gdal_load(error));
    const trl_host *host = &scene->host;
    height_rows rows = {NEW(host, float, c->vertex_count),
                        host_new(host, c->side, sizeof(double[2])), NEW(host, trl_ground, c->side)};
    gdal_scope scope;
    gdal_enter(&scope);
    double transform[6];
    bool projected;
    char note[64];
    snprintf(note, sizeof note, "MESH_ERROR=%.4f", c->error + 5e-5);
    tiff t = {c->side,
              c->side,
              1,
              GDT_Float32,
              rows.heights,
              transform,
              lay_out_grid(scene, at, spacing, c->side / 2.0, transform, &projected),
              (char *[]){note, NULL}};
    OGRSpatialReferenceH degrees = projected ? gdal.OSRCloneGeogCS(t.system) : NULL;
    OGRCoordinateTransformationH to_degrees =
        degrees ? gdal.OCTNewCoordinateTransformation(t.system, degrees) : NULL;
    trl_status status =
        !rows.heights || !rows.places || !rows.ground ? FAIL_MEMORY(error)
        : projected && !to_degrees
            ? FAIL(error, TRL_ERROR_FORMAT, "%s", gdal_reason(&scope, "no polar grid can be made"))
            : sample_grid(scene, &t, to_degrees, &rows, error);
    if (status == TRL_OK)
        status = write_tiff(file, &t, error);
    if (to_degrees)
        gdal.OCTDestroyCoordinateTransformation(to_degrees);
    if (degrees)
        gdal.OSRRelease(degrees);
    gdal.OSRRelease(t.system);
    gdal_leave();
    host_free(host, rows.heights), host_free(host, rows.places), host_free(host, rows.ground);
    return status;
}

static trl_status write_mesh(const trl_collider *c, const double at[2], const char *file,
                             trl_error *error) {
    output out;
    TRY(output_open(&out, file, error));
    if (has_ending(file, ".glb"))
        return output_close(&out, write_glb(out.stream, c, at, error), error);
    write_obj(out.stream, c, at);
    return output_close(&out, TRL_OK, error);
}

trl_status trl_export_ground(const trl_scene *scene, const trl_export_desc *desc, double *bound,
                             trl_error *error) {
    trl_export_desc d;
    TRY(DESC_READ(trl_export_desc, &d, desc, error));
    if (!d.file || !has_ending(d.file, ".glb .obj .tif .tiff"))
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s: the name must end in .glb, .obj or .tif",
                    d.file ? d.file : "no file");
    trl_collider *c;
    TRY(trl_world_collider(scene->world, d.at, d.within, d.spacing, &c, error));
    plain_locale held = locale_enter();
    trl_status status = has_ending(d.file, ".glb .obj")
                            ? write_mesh(c, d.at, d.file, error)
                            : write_heights(scene, c, d.at, d.spacing, d.file, error);
    locale_leave(held);
    if (bound)
        *bound = c->error;
    trl_collider_free(c);
    return status;
}
