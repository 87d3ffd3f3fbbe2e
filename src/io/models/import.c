/* Running Assimp over files that are served from here, so that it sees the mended glTF, and so that
 * a file it cannot find is never passed over in silence. */
#include "io/models/model.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define MENDED_NAME "terrella-mended.gltf"

typedef struct served {
    struct aiFile file;
    file_bytes contents;
    bool owned;
    size_t position;
} served;

typedef struct server {
    struct aiFileIO io;
    const model_file *m;
    trl_error missing; /* the first file that could not be read */
} server;

trl_status model_neighbour(const char *model, const char *name, char path[PATH_SIZE],
                           trl_error *error) {
    char plain[PATH_SIZE];
    size_t size = 0;
    TRY(path_beside(is_remote(name) ? NULL : model, name, path, error));
    if (access(path, F_OK) == 0)
        return TRL_OK;
    for (const char *c = name; *c; c++) {
        bool escaped =
            c[0] == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        plain[size++] = (char)(escaped      ? strtol((char[]){c[1], c[2], 0}, NULL, 16)
                               : *c == '\\' ? '/'
                                            : *c);
        c += escaped ? 2 : 0;
    }
    plain[size] = 0;
    TRY(path_beside(is_remote(plain) ? NULL : model, plain, path, error));
    /* Exporters write the paths of the artist's own machine. */
    char moved[PATH_SIZE];
    if (access(path, F_OK) != 0 && strrchr(plain, '/') &&
        path_beside(model, strrchr(plain, '/') + 1, moved, NULL) == TRL_OK &&
        access(moved, F_OK) == 0)
        memcpy(path, moved, PATH_SIZE);
    return TRL_OK;
}

static size_t serve_read(struct aiFile *file, char *to, size_t size, size_t count) {
    served *s = (served *)file;
    count = size ? MIN(count, (s->contents.size - s->position) / size) : 0;
    memcpy(to, s->contents.bytes + s->position, size * count);
    s->position += size * count;
    return count;
}

static size_t serve_tell(struct aiFile *file) {
    return ((served *)file)->position;
}
static size_t serve_size(struct aiFile *file) {
    return ((served *)file)->contents.size;
}

static enum aiReturn serve_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    served *s = (served *)file;
    offset += origin == aiOrigin_CUR ? s->position : origin == aiOrigin_END ? s->contents.size : 0;
    if (offset > s->contents.size)
        return aiReturn_FAILURE;
    s->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *serve_open(struct aiFileIO *io, const char *name, const char *mode) {
    (void)mode;
    server *owner = (server *)io;
    const model_file *m = owner->m;
    served s = {.file = {.ReadProc = serve_read,
                         .TellProc = serve_tell,
                         .FileSizeProc = serve_size,
                         .SeekProc = serve_seek}};
    char path[PATH_SIZE];
    trl_error error = {0};
    if (m->gltf.text && strcmp(name, MENDED_NAME) == 0)
        s.contents = (file_bytes){(uint8_t *)m->gltf.text, strlen(m->gltf.text)};
    else if (strstr(name, GLB_BUFFER))
        s.contents = m->gltf.binary;
    else if (strstr(name, FLOAT_BUFFER))
        s.contents =
            (file_bytes){(uint8_t *)m->gltf.floats.items, m->gltf.floats.count * sizeof(float)};
    else
        s.owned = model_neighbour(m->name, name, path, &error) == TRL_OK &&
                  file_read(m->host, path, MAX_MODEL_FILE, &s.contents, &error) == TRL_OK;
    if (owner->missing.status == TRL_OK)
        owner->missing = error;
    served *opened = s.contents.bytes ? NEW(m->host, served, 1) : NULL;
    if (opened)
        *opened = s;
    else if (s.owned)
        host_free(m->host, s.contents.bytes);
    return opened ? &opened->file : NULL;
}

static void serve_close(struct aiFileIO *io, struct aiFile *file) {
    const trl_host *host = ((server *)io)->m->host;
    if (((served *)file)->owned)
        host_free(host, ((served *)file)->contents.bytes);
    host_free(host, file);
}

struct assimp_functions assimp;

static trl_status assimp_load(trl_error *error) {
    static const char *const names[] = {ASSIMP_FUNCTIONS(LAZY_NAME) NULL};
    static lazy_library library = {
        ASSIMP_LIBRARY, "model files", names, &assimp, PTHREAD_MUTEX_INITIALIZER, NULL};
    return lazy_library_load(&library, error);
}

trl_status model_import(model_file *m, trl_error *error) {
    /* Assimp keeps its last error in one string for the whole process. */
    static pthread_mutex_t assimp_lock = PTHREAD_MUTEX_INITIALIZER;
    if (!has_ending(m->name, MODEL_ENDINGS))
        return FAIL(error, TRL_ERROR_FORMAT, "a model must be .gltf, .glb, .obj or .fbx");
    if (has_ending(m->name, ".gltf .glb"))
        TRY(gltf_mend(m->host, m->name, &m->gltf, error));
    TRY(assimp_load(error));
    server files = {.io = {serve_open, serve_close, NULL}, .m = m};
    const char *slash = strrchr(m->name, '/');
    /* glTF's faces share vertices, and Assimp would give each the normal of its last face. */
    unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure |
                     (m->gltf.text ? 0 : aiProcess_GenNormals | aiProcess_JoinIdenticalVertices);
    pthread_mutex_lock(&assimp_lock);
    m->scene = assimp.aiImportFileEx(m->gltf.text ? MENDED_NAME
                                     : slash      ? slash + 1
                                                  : m->name,
                                     steps, &files.io);
    if (!m->scene)
        error_set(error, TRL_ERROR_FORMAT, "%s", assimp.aiGetErrorString());
    pthread_mutex_unlock(&assimp_lock);
    if (!m->scene)
        return files.missing.status != TRL_OK ? error_copy(error, &files.missing)
                                              : TRL_ERROR_FORMAT;
    if (files.missing.status != TRL_OK)
        host_log(m->host, TRL_LOG_WARNING, "%s: its materials may be wrong: %s", m->name,
                 files.missing.message);
    return TRL_OK;
}
