/* The Assimp functions that are called. */
#ifndef IO_MODELS_ASSIMP_H
#define IO_MODELS_ASSIMP_H

#include "io/common/lazy_library.h"

#include <assimp/cimport.h>
#include <assimp/material.h>

/* clang-format off */
#define ASSIMP_FUNCTIONS(F) \
    F(aiGetErrorString) F(aiGetMaterialColor) F(aiGetMaterialFloatArray) F(aiGetMaterialString) \
    F(aiGetMaterialTexture) F(aiImportFileEx) F(aiReleaseImport)
/* clang-format on */

/* Filled in by the first model_import, and constant from then on. */
extern struct assimp_functions { ASSIMP_FUNCTIONS(LAZY_POINTER) } assimp;

#endif
