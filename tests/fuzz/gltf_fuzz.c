/* Mending glTF and GLB. What it makes would go on to Assimp, which is not run here. */
#include "fuzz.h"

#include "io/models/gltf.h"

#include <string.h>

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return mutate_json(bytes, size, room, seed);
}

static void mend(const void *bytes, size_t size) {
    gltf_copy copy = {0};
    if (gltf_mend(&(trl_host){0}, fuzz_file("model.glb", bytes, size), &copy, NULL) == TRL_OK)
        REQUIRE(copy.text && copy.text[0] == '{');
    gltf_free(&copy);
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
    mend(bytes, size);
    size_t whole = 28 + size + sizeof data;
    uint8_t *glb = malloc(whole);
    REQUIRE(glb);
    memcpy(glb, (uint32_t[]){0x46546c67, 2, (uint32_t)whole, (uint32_t)size, 0x4e4f534a}, 20);
    memcpy(glb + 20, bytes, size);
    memcpy(glb + 20 + size, (uint32_t[]){sizeof data, 0x004e4942}, 8);
    memcpy(glb + 28 + size, data, sizeof data);
    mend(glb, whole);
    free(glb);
    return 0;
}
