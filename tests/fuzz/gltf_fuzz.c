/* Reading glTF and GLB, through Assimp to the parts that a world would take. */
#include "fuzz.h"

#include "io/models/model.h"

#include <string.h>

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return mutate_json(bytes, size, room, seed);
}

static void read_model(const void *bytes, size_t size) {
    model_file model = {.host = &(trl_host){0}};
    trl_model_file_desc desc = {.file = fuzz_file("model.glb", bytes, size),
                                .lod_levels = TRL_MAX_LOD_LEVELS};
    if (model_file_read(&model, &desc, NULL) == TRL_OK) {
        REQUIRE(model.lod_count >= 1 && model.lod_count <= TRL_MAX_LOD_LEVELS);
        for (size_t p = 0; p < model.parts.count; p++) {
            const model_part *part = &model.parts.items[p];
            REQUIRE(part->lod_ends[model.lod_count - 1] == part->indices.count);
            for (size_t k = 0; k < part->indices.count; k++)
                REQUIRE(part->indices.items[k] < part->positions.count / 3);
        }
    }
    model_file_free(&model);
}

/* Each input is tried as it is, and as the JSON of a GLB whose binary chunk is also "data.bin". */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t data[96];
    if (!data[4]) {
        for (size_t k = 0; k < sizeof data; k++)
            data[k] = (uint8_t)(k < 3 ? k : k * 37);
        fuzz_file("data.bin", data, sizeof data);
    }
    if (could_leave_folder(bytes, size))
        return 0;
    read_model(bytes, size);
    size_t whole = 28 + size + sizeof data;
    uint8_t *glb = malloc(whole);
    REQUIRE(glb);
    memcpy(glb, (uint32_t[]){0x46546c67, 2, (uint32_t)whole, (uint32_t)size, 0x4e4f534a}, 20);
    memcpy(glb + 20, bytes, size);
    memcpy(glb + 20 + size, (uint32_t[]){sizeof data, 0x004e4942}, 8);
    memcpy(glb + 28 + size, data, sizeof data);
    read_model(glb, whole);
    free(glb);
    return 0;
}
