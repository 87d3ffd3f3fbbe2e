/* Running Assimp over files that are served from here, so that it sees them mended, and so that
 * a file it cannot find is never passed over in silence. */
#include "io/models/model.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

#define PLAIN_GLTF "terrella-plain.gltf"

/* Each begins with Assimp's struct, so that a pointer to that is a pointer to the whole. */
typedef struct served_file {
    struct aiFile callbacks;
    file_bytes contents;
    bool owns_contents;
    size_t position;
} served_file;

typedef struct file_server {
    struct aiFileIO callbacks;
    model_file *model;
    trl_error first_failure; /* to read a file */
} file_server;

static size_t serve_read(struct aiFile *handle, char *to, size_t item_size, size_t wanted) {
    served_file *file = (served_file *)handle;
    if (!item_size)
        return 0;
    size_t count = MIN(wanted, (file->contents.size - file->position) / item_size);
    memcpy(to, file->contents.bytes + file->position, item_size * count);
    file->position += item_size * count;
    return count;
}

static size_t serve_tell(struct aiFile *handle) {
    return ((served_file *)handle)->position;
}

static size_t serve_size(struct aiFile *handle) {
    return ((served_file *)handle)->contents.size;
}

static enum aiReturn serve_seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    served_file *file = (served_file *)handle;
    if (origin == aiOrigin_CUR)
        offset += file->position;
    else if (origin == aiOrigin_END)
        offset += file->contents.size;
    if (offset > file->contents.size)
        return aiReturn_FAILURE;
    file->position = offset;
    return aiReturn_SUCCESS;
}

/* With no folder, since whatever Assimp asks for is looked for beside the model. */
static const char *name_for_assimp(const model_file *model) {
    if (model->format == MODEL_GLTF)
        return PLAIN_GLTF;
    return path_last_part(model->name);
}

static bool find_in_memory(const model_file *model, const char *name, file_bytes *contents) {
    const gltf_copy *gltf = &model->gltf;
    bool is_own_file = strcmp(name, name_for_assimp(model)) == 0;
    if (model->format != MODEL_GLTF) {
        if (is_own_file)
            *contents = model->mended.contents;
        return is_own_file;
    }
    if (is_own_file)
        *contents = (file_bytes){(uint8_t *)gltf->text, strlen(gltf->text)};
    else
        *contents =
            (file_bytes){(uint8_t *)gltf->words.items, gltf->words.count * sizeof(gltf_word)};
    return true;
}

static trl_status read_neighbour(model_file *model, const char *name, file_bytes *contents,
                                 trl_error *error) {
    char path[PATH_SIZE];
    TRY(model_neighbour(model->name, name, path, error));
    TRY(file_read(model->host, path, MAX_MODEL_FILE, contents, error));
    /* All that an OBJ file names is its materials. */
    if (model->format != MODEL_OBJ || mend_mtl(model->host, *contents, &model->mended))
        return TRL_OK;
    host_free(model->host, contents->bytes);
    *contents = (file_bytes){0};
    return FAIL_MEMORY(error);
}

static bool read_from_disk(file_server *server, const char *name, file_bytes *contents) {
    trl_error error;
    bool read = read_neighbour(server->model, name, contents, &error) == TRL_OK;
    if (!read && server->first_failure.status == TRL_OK)
        server->first_failure = error;
    return read;
}

static void free_contents(const trl_host *host, const served_file *file) {
    if (file->owns_contents)
        host_free(host, file->contents.bytes);
}

static struct aiFile *serve_open(struct aiFileIO *handle, const char *name, const char *mode) {
    (void)mode;
    file_server *server = (file_server *)handle;
    const model_file *model = server->model;
    served_file file = {.callbacks = {.ReadProc = serve_read,
                                      .TellProc = serve_tell,
                                      .FileSizeProc = serve_size,
                                      .SeekProc = serve_seek}};
    if (!find_in_memory(model, name, &file.contents))
        file.owns_contents = read_from_disk(server, name, &file.contents);
    if (!file.contents.bytes)
        return NULL;
    served_file *opened = NEW(model->host, served_file, 1);
    if (!opened) {
        free_contents(model->host, &file);
        return NULL;
    }
    *opened = file;
    return &opened->callbacks;
}

static void serve_close(struct aiFileIO *server, struct aiFile *file) {
    const trl_host *host = ((file_server *)server)->model->host;
    free_contents(host, (served_file *)file);
    host_free(host, file);
}

static trl_status run_assimp(model_file *model, file_server *server, trl_error *error) {
    unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure;
    /* Where faces share vertices, Assimp would give each the normal of its last face. */
    if (model->format == MODEL_OBJ || model->format == MODEL_FBX || model->format == MODEL_COLLADA)
        steps |= aiProcess_GenNormals | aiProcess_JoinIdenticalVertices;
    struct aiPropertyStore *options = assimp.aiCreatePropertyStore();
    assimp.aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    assimp.aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);

    /* Assimp keeps its last error in one string for the whole process. */
    static system_mutex lock;
    trl_status status = TRL_OK;
    mutex_lock(&lock);
    model->scene = assimp.aiImportFileExWithProperties(name_for_assimp(model), steps,
                                                       &server->callbacks, options);
    if (!model->scene)
        status = FAIL(error, TRL_ERROR_FORMAT, "%s", assimp.aiGetErrorString());
    else if (!model->scene->mRootNode)
        status = FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no triangles");
    mutex_unlock(&lock);
    assimp.aiReleasePropertyStore(options);
    return status;
}

static trl_status choose_format(model_file *model, trl_error *error) {
    static const char *const endings[] = {
        [MODEL_GLTF] = ".gltf .glb", [MODEL_OBJ] = ".obj", [MODEL_FBX] = ".fbx",
        [MODEL_COLLADA] = ".dae",    [MODEL_PLY] = ".ply", [MODEL_STL] = ".stl"};
    for (size_t k = 0; k < COUNT_OF(endings); k++) {
        model->format = (model_format)k;
        if (has_ending(model->name, endings[k]))
            return TRL_OK;
    }
    return FAIL(error, TRL_ERROR_FORMAT,
                "a model must be .gltf, .glb, .obj, .fbx, .dae, .ply or .stl");
}

static trl_status read_and_mend(model_file *model, trl_error *error) {
    if (model->format == MODEL_GLTF)
        return gltf_mend(model->host, model->name, &model->gltf, error);
    file_bytes *contents = &model->mended.contents;
    TRY(file_read(model->host, model->name, MAX_MODEL_FILE, contents, error));
    switch (model->format) {
    case MODEL_OBJ:
        mend_obj(*contents);
        return TRL_OK;
    case MODEL_FBX:
        mend_fbx(*contents);
        return TRL_OK;
    case MODEL_PLY:
        return mend_ply(model->host, &model->mended, error);
    case MODEL_STL:
        return mend_stl(contents, error);
    default:
        return mend_collada(model->host, *contents, error);
    }
}

trl_status model_import(model_file *model, trl_error *error) {
    TRY(choose_format(model, error));
    TRY(read_and_mend(model, error));
    TRY(assimp_load(error));

    file_server server = {.callbacks = {.OpenProc = serve_open, .CloseProc = serve_close},
                          .model = model};
    trl_status status = run_assimp(model, &server, error);
    if (server.first_failure.status == TRL_OK)
        return status;
    /* A file that could not be read says more than Assimp's complaint about it. */
    if (status != TRL_OK)
        return error_copy(error, &server.first_failure);
    host_log(model->host, TRL_LOG_WARNING, "%s: its materials may be wrong: %s", model->name,
             server.first_failure.message);
    return TRL_OK;
}
