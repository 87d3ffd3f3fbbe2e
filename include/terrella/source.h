/* Sources: how heights and colours reach a world, from files or from your own code.
 *
 * A source is a grid of cells that is read a window at a time, on worker threads and on the threads
 * that query. The library interpolates, fills voids, builds the pyramid and caches. */
#ifndef TERRELLA_SOURCE_H
#define TERRELLA_SOURCE_H

#include <terrella/base.h>

TRL_BEGIN_DECLS

/* A rectangle of cells, always inside its level. Cell (x, y) of level k covers the 2^k by 2^k cells
 * of level 0 from (x 2^k, y 2^k). */
typedef struct trl_window {
    uint32_t level, x, y, width, height;
} trl_window;

typedef struct trl_source {
    size_t struct_size;
    const char *name; /* for messages; copied */
    void *user;
    uint32_t width, height; /* cells */

    /* Fills `cells` row by row, with no padding. Elevation, masks, land cover and a geoid take a
     * float a cell, NaN for a void. Imagery takes four bytes: sRGB, and alpha 0 for a void. It is
     * called from several threads at once, and must always give the same values. To fail, return a
     * status and write error->message; the call that needed the cells then fails with it. */
    trl_status (*read)(void *user, const trl_window *window, void *cells, trl_error *error);

    /* Called once, when the source is no longer needed. Optional. */
    void (*release)(void *user);

    /* A grid along the axes: the outer corner of cell (0, 0), and a cell's signed size. Both are
     * {longitude, latitude} on a globe, or {x, y}. A grid that spans 360 degrees wraps. */
    double origin[2], step[2];

    /* Any other grid: turns places into {column, row}, where cell (0, 0) spans 0 to 1, or into NaN
     * where there is no answer. It must be smooth and thread-safe. It comes with a cell's size, and
     * a place and a distance from it along the ground that hold the whole grid. */
    trl_status (*locate)(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                         trl_error *error);
    double cell_size, centre[2], reach;
    bool wraps; /* its last column meets its first, as on a Mercator map of the whole globe */

    double scale, offset; /* height = value * scale + offset; a scale of 0 means 1 */

    /* If 0, the library reads the whole grid once, when it first needs a coarse level. Otherwise
     * `read` serves levels 1 to `levels` too, and heights that a coarse level hides are taken to
     * be no steeper than `max_slope` (rise over run; 0 means 2). The same holds between the columns
     * that are skipped near a pole, where a grid over 8,192 wide is read a column at a time. */
    uint32_t levels;
    double max_slope;

    /* Where a pyramid too large for memory is kept between runs; copied. The name must change when
     * the cells do. A file that is damaged or renamed is built again. With NULL, fewer levels are
     * kept and the rest are read again as needed. */
    const char *pyramid_file;

    /* With no relief, the ground outside every source is level, at 0. With this, that ground
     * sinks to the lowest cell on this source's outer edge, so that it cannot hide or shade a site
     * below the datum. The edge is read when that ground is first needed. trl_raster_open sets it.
     */
    bool lowers_bare_ground;

    /* For a source that may be slow, such as a server. It starts to fetch a window, and says
     * without waiting whether `read` would now return soon. Frames that need not settle then keep
     * no worker waiting for it. Optional, and called as `read` is. */
    bool (*is_ready)(void *user, const trl_window *window);
} trl_source;

TRL_END_DECLS
#endif
