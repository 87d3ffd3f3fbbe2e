/* Assimp is opened at its first use, so it is called through pointers:
 * assimp.aiReleaseImport(scene). To call another of its functions, add it to this list. */
#ifndef IO_MODELS_ASSIMP_H
#define IO_MODELS_ASSIMP_H

#include "base/system.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

/* clang-format off */
#define ASSIMP_FUNCTIONS(F) \
    F(aiGetErrorString) F(aiGetMaterialColor) F(aiGetMaterialFloatArray) F(aiGetMaterialString) \
    F(aiGetMaterialTexture) F(aiImportFileExWithProperties) F(aiReleaseImport) \
    F(aiCreatePropertyStore) F(aiReleasePropertyStore) F(aiSetImportPropertyInteger)
/* clang-format on */

/* Filled in by assimp_load, and constant from then on. */
extern struct assimp_functions { ASSIMP_FUNCTIONS(LIBRARY_POINTER) } assimp;

/* Thread-safe. */
trl_status assimp_load(trl_error *error);

/* `metadata` may be NULL. */
double metadata_number(const struct aiMetadata *metadata, const char *key, double fallback);

#endif
