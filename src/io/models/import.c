/* Running Assimp over files that are served from here, so that it sees the mended glTF, and so that
 * a file it cannot find is never passed over in silence. */
#include "io/models/model.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <string.h>

#define MENDED_NAME "terrella-mended.gltf"

/* Each begins with Assimp's struct, so that a pointer to that is a pointer to the whole. */
typedef struct served_file {
    struct aiFile callbacks;
    file_bytes contents;
    bool owns_contents;
    size_t position;
} served_file;

typedef struct file_server {
    struct aiFileIO callbacks;
    const model_file *model;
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

/* Whether it names a part of the mended glTF, which is only in memory. */
static bool find_in_memory(const gltf_copy *gltf, const char *name, file_bytes *contents) {
    if (gltf->text && strcmp(name, MENDED_NAME) == 0)
        *contents = (file_bytes){(uint8_t *)gltf->text, strlen(gltf->text)};
    else if (strstr(name, GLB_BUFFER))
        *contents = gltf->binary;
    else if (strstr(name, FLOAT_BUFFER))
        *contents = (file_bytes){(uint8_t *)gltf->floats.items, gltf->floats.count * sizeof(float)};
    else
        return false;
    return true;
}

static bool read_from_disk(file_server *server, const char *name, file_bytes *contents) {
    const model_file *model = server->model;
    char path[PATH_SIZE];
    trl_error error;
    bool read = model_neighbour(model->name, name, path, &error) == TRL_OK &&
                file_read(model->host, path, MAX_MODEL_FILE, contents, &error) == TRL_OK;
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
    if (!find_in_memory(&model->gltf, name, &file.contents))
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

/* With no folder, since whatever Assimp asks for is looked for beside the model. */
static const char *name_for_assimp(const model_file *model) {
    if (model_is_gltf(model))
        return MENDED_NAME;
    const char *last_slash = strrchr(model->name, '/');
    return last_slash ? last_slash + 1 : model->name;
}

static trl_status run_assimp(model_file *model, file_server *server, trl_error *error) {
    unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure;
    /* glTF's faces share vertices, and Assimp would give each the normal of its last face. */
    if (!model_is_gltf(model))
        steps |= aiProcess_GenNormals | aiProcess_JoinIdenticalVertices;

    /* Assimp keeps its last error in one string for the whole process. */
    static system_mutex lock;
    trl_status status = TRL_OK;
    mutex_lock(&lock);
    model->scene = assimp.aiImportFileEx(name_for_assimp(model), steps, &server->callbacks);
    if (!model->scene)
        status = FAIL(error, TRL_ERROR_FORMAT, "%s", assimp.aiGetErrorString());
    mutex_unlock(&lock);
    return status;
}

trl_status model_import(model_file *model, trl_error *error) {
    if (!has_ending(model->name, MODEL_ENDINGS))
        return FAIL(error, TRL_ERROR_FORMAT, "a model must be .gltf, .glb, .obj or .fbx");
    if (has_ending(model->name, ".gltf .glb"))
        TRY(gltf_mend(model->host, model->name, &model->gltf, error));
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
