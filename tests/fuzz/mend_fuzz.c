/* What Terrella itself parses of PLY, STL, OBJ, MTL, COLLADA and FBX, before Assimp sees them. */
#include "fuzz.h"

#include "io/models/mend.h"

#include <string.h>

static const trl_host host;

typedef enum format { PLY, STL, OBJ, MTL, COLLADA, FBX, FORMATS } format;

/* What a mended PLY file has become must be sound, and stay as it is when it is mended again. */
static void mend_ply_twice(mended_file *file) {
    if (mend_ply(&host, file, NULL) != TRL_OK)
        return;
    size_t size = file->contents.size;
    mended_file again = {.contents = {NEW(&host, uint8_t, size + 1), size}};
    REQUIRE(again.contents.bytes);
    memcpy(again.contents.bytes, file->contents.bytes, size);
    REQUIRE(mend_ply(&host, &again, NULL) == TRL_OK && again.contents.size == size);
    mended_file_free(&host, &again);
}

/* Each input is tried as every format, in a copy that ends with a NUL as a file's bytes do. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    for (format as = PLY; as < FORMATS; as++) {
        mended_file file = {.contents = {NEW(&host, uint8_t, size + 1), size}};
        REQUIRE(file.contents.bytes);
        memcpy(file.contents.bytes, bytes, size);
        if (as == PLY)
            mend_ply_twice(&file);
        else if (as == STL)
            mend_stl(&file.contents, NULL);
        else if (as == OBJ)
            mend_obj(file.contents);
        else if (as == MTL)
            REQUIRE(mend_mtl(&host, file.contents, &file));
        else if (as == COLLADA)
            mend_collada(&host, file.contents, NULL);
        else
            mend_fbx(file.contents);
        mended_file_free(&host, &file);
    }
    return 0;
}
