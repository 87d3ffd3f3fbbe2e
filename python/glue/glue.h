/* What the Python package needs besides the public API: loops over arrays, and callbacks that run
 * without the GIL. It is built with the libraries that it serves, and is no part of their API. */
#ifndef GLUE_GLUE_H
#define GLUE_GLUE_H

#include <terrella/dataset.h>
#include <terrella/vulkan.h>

/* log.c */

/* Its log is kept until it is taken. */
TRL_API const trl_host *trl_py_host(void);

/* Takes the oldest message. False if there is none. */
TRL_API bool trl_py_take_log(trl_log_level *level, trl_error *message);

/* The user's cache folder, pruned as the command does; or NULL. `room` is where it is written. */
TRL_API const char *trl_py_cache_folder(char room[4096]);

/* loops.c. A place here is two coordinates and a height, and angles are heading, pitch and roll. */

/* A camera with what else a frame needs of it. */
typedef struct trl_py_camera {
    trl_camera camera;
    trl_lens lens;
    double at[2];  /* below it. At a pole, its longitude says which way north is */
    double sun[3]; /* that its path gave it, or zeros */
} trl_py_camera;

TRL_API void trl_py_positions(const trl_body *body, size_t count, const double (*places)[3],
                              double (*positions)[3]);
TRL_API void trl_py_places(const trl_body *body, size_t count, const double (*positions)[3],
                           double (*places)[3]);
TRL_API void trl_py_directions(const trl_body *body, size_t count, const double (*at)[2],
                               const double (*aims)[2], double (*directions)[3]);
TRL_API void trl_py_place_cameras(const trl_body *body, size_t count, const double (*places)[3],
                                  const double (*angles)[3], trl_py_camera *cameras);
TRL_API void trl_py_aim_cameras(const trl_body *body, size_t count, const double (*targets)[3],
                                trl_py_camera *cameras);
TRL_API void trl_py_camera_angles(const trl_body *body, size_t count, const trl_py_camera *cameras,
                                  double (*angles)[3]);
TRL_API void trl_py_place_models(const trl_body *body, size_t count, const double (*places)[3],
                                 const double (*angles)[3], const double *scales,
                                 trl_transform *transforms);
TRL_API void trl_py_pose_models(size_t count, const double (*positions)[3],
                                const double (*rotations)[4], const double *scales,
                                trl_transform *transforms);

/* Copies of `common`, each with a camera. That camera's own sun comes before the common one, and
 * `sun` before both if it has `sun_size` numbers: an azimuth and an elevation as each camera sees
 * them, or a direction in the world. */
TRL_API void trl_py_frames(const trl_body *body, size_t count, const trl_py_camera *cameras,
                           const double *sun, size_t sun_size, const trl_frame *common,
                           trl_frame *frames);

/* Writes up to `capacity` of them, and sets *count to how many there are. */
TRL_API trl_status trl_py_instances(const trl_world *world, const double at[2], double within,
                                    trl_instance *instances, size_t capacity, size_t *count,
                                    trl_error *error);
TRL_API trl_status trl_py_craters(const trl_world *world, const double at[2], double within,
                                  double larger, trl_crater *craters, size_t capacity,
                                  size_t *count, trl_error *error);

/* array_source.c */

/* A source with its own copy of the cells, which have four bytes each. `transform` is in GDAL's
 * order, and can be inverted. */
TRL_API trl_status trl_py_array_source(const trl_body *body, const void *cells, uint32_t width,
                                       uint32_t height, const double transform[6],
                                       trl_source *source, trl_error *error);

/* deliver.c */

/* Where one output of all the pictures goes, one after another. Colour loses its alpha, and classes
 * become 16 bits. */
typedef struct trl_py_array {
    uint32_t output; /* one TRL_OUTPUT_* */
    void *memory;
} trl_py_array;

/* The pictures have one size. The world's workers share the copying. */
TRL_API void trl_py_deliver(const trl_world *world, size_t count,
                            const trl_picture *const *pictures, size_t array_count,
                            const trl_py_array *arrays);

/* The same for one picture, while this thread submits the next frame. */
TRL_API trl_status trl_py_deliver_and_submit(const trl_world *world,
                                             const trl_picture *const *picture, size_t array_count,
                                             const trl_py_array *arrays, trl_renderer *renderer,
                                             const trl_frame *frame, const trl_draw *draw,
                                             trl_error *error);

/* cuda_arrays.c */

/* Memory of CUDA's that holds one output of some pictures, as they have it. It is freed when the
 * last who holds it lets go. */
typedef struct trl_py_cuda_array trl_py_cuda_array;

TRL_API trl_status trl_py_cuda_deliver(size_t count, const trl_picture *const *pictures,
                                       uint32_t output, trl_py_cuda_array **array,
                                       trl_error *error);
TRL_API void trl_py_cuda_release(trl_py_cuda_array *array);

/* A DLManagedTensor that holds the array, or NULL when out of memory. `kind` is NumPy's letter. */
TRL_API void *trl_py_cuda_tensor(trl_py_cuda_array *array, char kind, uint8_t bits, int dimensions,
                                 const int64_t *shape, const int64_t *strides);

/* Gives the destructor for a capsule of one. The arguments are Python's PyCapsule_IsValid and
 * PyCapsule_GetPointer. */
TRL_API void *trl_py_capsule_destructor(int (*is_valid)(void *capsule, const char *name),
                                        void *(*get_pointer)(void *capsule, const char *name));

/* A capsule does not copy its name, so this one is static. */
TRL_API const char *trl_py_capsule_name(void);

#endif
