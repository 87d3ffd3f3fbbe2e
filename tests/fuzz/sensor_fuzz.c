/* Sensor files, and the cameras that they make. */
#include "fuzz.h"

#include <terrella/dataset.h>

#include <math.h>
#include <string.h>

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    return mutate_json(bytes, size, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    trl_rig_desc desc = {sizeof desc, .file = fuzz_file("sensor.json", bytes, size)};
    trl_rig *rig;
    trl_error error;
    if (trl_rig_open(&desc, &rig, &error) != TRL_OK) {
        REQUIRE(strstr(error.message, "sensor.json: "));
        return 0;
    }
    for (size_t k = 0; k < trl_rig_count(rig); k++) {
        REQUIRE(!strpbrk(trl_rig_camera_at(rig, k)->name, "/.%"));
        trl_frame frame = {.struct_size = sizeof frame, .camera.rotation = {1}};
        trl_camera_lens(&frame.camera, 32, 24, 45);
        if (trl_rig_place(rig, k, &frame, NULL) == TRL_OK)
            REQUIRE(
                isfinite(frame.camera.position[0] + frame.camera.rotation[0] + frame.camera.fx));
    }
    trl_rig_close(rig);
    return 0;
}
