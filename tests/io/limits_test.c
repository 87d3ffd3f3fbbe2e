/* Past a stated limit, input is refused by name before memory is taken for it. */
#include "support/scratch.h"

#include <unistd.h>

#define SCATTER "'scatter': [{'model': 'shape.obj', "
#define GLTF_START                                                                                 \
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'buffers': [{'uri': 'zeros', "      \
    "'byteLength': 1200012}], 'bufferViews': [{'buffer': 0, 'byteLength': 1200012}], "             \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
#define VECTORS(count)                                                                             \
    "{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': " count "}"
#define INSTANCED                                                                                  \
    "'nodes': [{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "              \
    "{'TRANSLATION': 1}}}}]}"

static void make_sparse(const char *name, off_t size) {
    scratch_text(name, "");
    assert_int_equal(truncate(name, size), 0);
}

static int enter(void **state) {
    if (scratch_enter(state) != 0)
        return -1;
    scratch_text("shape.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    make_sparse("zeros", 1200012);
    return 0;
}

static void *allocate_little(void *user, void *block, size_t size) {
    (void)user;
    if (!size)
        free(block);
    return size && size <= 8u << 20 ? realloc(block, size) : NULL;
}

/* A large block would be out of memory, which is another status. */
static void check_refused(const char *name, const char *words) {
    trl_host host = {sizeof host, .reallocate = allocate_little};
    trl_scene *scene;
    FAILS(trl_scene_open(&(trl_scene_desc){sizeof(trl_scene_desc), &host, .name = name}, &scene,
                         &error),
          TRL_ERROR_LIMIT, words);
}

static void check_keys(const char *keys, const char *words) {
    scratch_json("scene.json", "{'version': 1, %s}", keys);
    check_refused("scene.json", words);
}

/* Writes `item` many times between two texts. */
static void write_repeated(const char *name, const char *before, const char *item, size_t count,
                           const char *after) {
    FILE *stream = fopen(name, "w");
    CHECK(stream, "cannot write %s", name);
    fputs(before, stream);
    while (count--)
        fputs(item, stream);
    fputs(after, stream);
    fclose(stream);
}

TEST(image_size) {
    outcome o = scratch_run("terrella render --size 16385x2 -o a.png");
    assert_int_equal(o.status, 2);
    SAYS(o.err, "--size: 16385 is not from 1 to 16384");
    o = scratch_run("terrella render --size 16384x16384 -o a.png");
    SAYS(o.err, "--size: 16384x16384 is over the limit");
    FAILS(trl_write_image("a.png", &(trl_image){(uint8_t[4]){0}, 16385, 9}, &error),
          TRL_ERROR_LIMIT, "the limit is 16384 a side");
    FAILS(trl_write_floats("a.tif", 9, 16385, 1, (float[1]){0}, &error), TRL_ERROR_LIMIT, "a.tif");
    o = scratch_run("terrella export island --near 0,0 --within 9000 --spacing 1 -o a.glb");
    assert_int_equal(o.status, 1);
    SAYS(o.err, "--within 9000 at --spacing 1");
}

TEST(raster_size) {
    static const int sizes[][2] = {{TRL_MAX_SOURCE_SIDE + 1, 1}, {1 << 20, (1 << 20) + 1}};
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        scratch_json("vast.vrt",
                     "<VRTDataset rasterXSize='%d' rasterYSize='%d'><VRTRasterBand "
                     "dataType='Int16' band='1'/></VRTDataset>",
                     sizes[k][0], sizes[k][1]);
        check_keys("'elevation': ['vast.vrt']", "elevation[0]: vast.vrt: it has ");
    }
}

TEST(texture_size) {
    GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), "wide.tif", 16385, 4096, 1, GDT_Byte,
                         (char *[]){"SPARSE_OK=YES", NULL}));
    check_keys("'materials': {'rock': 'wide.tif'}",
               "materials: rock: texture wide.tif: it is 16385x4096; the limit is 16384");
}

static void check_model(const char *words) {
    check_keys("'scatter': [{'model': 'a.gltf', 'per_km2': 1}]", words);
}

TEST(triangles_and_nodes) {
    scratch_json("a.gltf",
                 GLTF_START "'accessors': [" VECTORS("48000003") "], 'nodes': [{'mesh': 0}]}");
    check_model("scatter[0]: a.gltf: accessor 0 has 48000003 elements");
    scratch_json("a.gltf",
                 GLTF_START "'accessors': [" VECTORS("30000") ", " VECTORS("1601") "], " INSTANCED);
    check_model("a.gltf: a material has more than the limit of 16000000 triangles");
    scratch_json("a.gltf",
                 GLTF_START "'accessors': [" VECTORS("3") ", " VECTORS("100001") "], " INSTANCED);
    check_model("a.gltf: it has over the limit of 100000 instances");
    char chain[8192] = "";
    for (int k = 1; k <= 256; k++)
        sprintf(chain + strlen(chain), "{'children': [%d]}, ", k);
    scratch_json("a.gltf", GLTF_START "'nodes': [%s{}]}", chain);
    check_model("a.gltf: its nodes nest more than 256 deep");
}

TEST(scatter_density) {
    check_keys(SCATTER "'per_km2': 2.1e8}]", "scatter[0]: \"per_km2\" is 2.1e+08; the limit is");
    check_keys(SCATTER "'per_km2': 1e6, 'cull_distance': 5000}]", "within cull_distance 5000");
}

TEST(lengths_of_lists) {
    static const struct {
        const char *key, *before, *item, *after;
        size_t most;
    } lists[] = {
        {"elevation", "\"elevation\": [", "0,", "]}", TRL_MAX_SOURCES},
        {"props", "\"props\": [", "0,", "]}", TRL_MAX_LAYERS},
        {"path", "\"edits\": [{\"hole\": {\"path\": [", "0,", "]}}]}", TRL_MAX_EDIT_POINTS},
        {"classes",
         "\"scatter\": [{\"model\": \"shape.obj\", \"per_km2\": 1, \"mask\": {\"file\": \"a\", "
         "\"classes\": [",
         "0,", "]}}]}", 256},
        {"lods", "\"scatter\": [{\"model\": \"a\", \"per_km2\": 1, \"lods\": [", "0,", "]}]}",
         TRL_MAX_LOD_LEVELS - 1}};
    for (size_t k = 0; k < COUNT_OF(lists); k++) {
        char before[200], words[100];
        snprintf(before, sizeof before, "{\"version\": 1, %s", lists[k].before);
        snprintf(words, sizeof words, "\"%s\" has %zu entries; the limit is %zu", lists[k].key,
                 lists[k].most + 1, lists[k].most);
        write_repeated("scene.json", before, lists[k].item, lists[k].most + 1, lists[k].after);
        check_refused("scene.json", words);
    }
}

TEST(json_depth) {
    write_repeated("deep.json", "{\"version\": 1,\n\"edits\": ", "[", 64, "");
    check_refused("deep.json", "deep.json: line 2: it nests deeper than the limit of 64");
}

TEST(line_length) {
    write_repeated("long.csv", "lat,lon,name\n1,2,", "a", (1 << 20) - 3, "\n");
    check_keys("'props': [{'model': 'shape.obj', 'instances': 'long.csv'}]",
               "props[0]: long.csv: line 2 is longer than the limit of 1 MiB");
    write_repeated("long.csv", "lat,lon,name\n1,2,", "a", (1 << 20) - 4, "\n");
    trl_scene_close(scratch_open("scene.json"));
}

TEST(file_sizes) {
    make_sparse("large.json", (256 << 20) + 1);
    check_refused("large.json", "large.json: it is larger than the limit of 256 MiB");
    make_sparse("a.gltf", ((off_t)2 << 30) + 1);
    check_model("a.gltf: it is larger than the limit of 2048 MiB");
    make_sparse("large.png", (1 << 30) + 1);
    check_keys("'materials': {'snow': 'large.png'}",
               "snow: large.png: it is larger than the limit");
    scratch_json("scene.json", "{'version': 1, 'materials': {'snow': '/dev/zero'}}");
    FAILS(scratch_try("scene.json", &(trl_scene *){0}, &error), TRL_ERROR_FILE, "a device");
}

TEST(frames_of_a_path) {
    scratch_text("path.csv", "time,x,y,alt,heading,pitch\n0,0,0,9,0,0\n1e6,0,0,9,0,0\n");
    scratch_json("flat.json", "{'version': 1, 'radius': 0}");
    outcome o = scratch_run("terrella fly flat.json --path path.csv --fps 100 --stats %%d.json");
    assert_int_equal(o.status, 1);
    SAYS(o.err, "path.csv: it makes 100000001 frames at this fps; the limit is 100000000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(image_size),      cmocka_unit_test(raster_size),
        cmocka_unit_test(texture_size),    cmocka_unit_test(triangles_and_nodes),
        cmocka_unit_test(scatter_density), cmocka_unit_test(lengths_of_lists),
        cmocka_unit_test(json_depth),      cmocka_unit_test(line_length),
        cmocka_unit_test(file_sizes),      cmocka_unit_test(frames_of_a_path)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
