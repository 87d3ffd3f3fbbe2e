/* Files of bare cells, as games and terrain tools write. One is described to GDAL as a VRT. */
#include "io/rasters/steps.h"

#include <math.h>
#include <string.h>

/* GDAL keeps the bytes of a row in an int. */
#define MAX_WIDTH (INT32_MAX / 8)
#define MAX_HEIGHT INT32_MAX

static bool has_size(const trl_raster_desc *desc) {
    return desc->size[0] || desc->size[1];
}

static const char *type_name_of(const trl_raster_desc *desc) {
    if (desc->type)
        return desc->type;
    if (has_ending(desc->file, ".r32"))
        return "float32";
    if (has_ending(desc->file, ".r8"))
        return "uint8";
    return "uint16";
}

static GDALDataType type_named(const char *name) {
    static const struct {
        const char *name;
        GDALDataType type;
    } types[] = {{"uint8", GDT_Byte},
                 {"uint16", GDT_UInt16},
                 {"int16", GDT_Int16},
                 {"int32", GDT_Int32},
                 {"float32", GDT_Float32}};
    for (size_t k = 0; k < COUNT_OF(types); k++)
        if (strcasecmp(types[k].name, name) == 0)
            return types[k].type;
    return GDT_Unknown;
}

bool raster_is_headerless(const trl_raster_desc *desc) {
    if (has_size(desc) || desc->type)
        return true;
    /* Such a file can have its header in a sidecar. */
    return has_ending(desc->file, ".raw .r16 .r32 .r8") &&
           !gdal.GDALIdentifyDriver(desc->file, NULL);
}

trl_status raster_describe_headerless(raster *r, const trl_raster_desc *desc, uint64_t file_size,
                                      trl_error *error) {
    const char *type_name = type_name_of(desc);
    GDALDataType type = type_named(type_name);
    if (type == GDT_Unknown)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the type \"%s\" is unknown; use uint8, uint16, int16, int32 or float32",
                    type_name);

    unsigned long long bytes = file_size;
    unsigned long long cell_bytes = (unsigned long long)gdal.GDALGetDataTypeSizeBytes(type);
    unsigned long long width = desc->size[0];
    unsigned long long height = desc->size[1];
    if (!has_size(desc)) {
        width = (unsigned long long)llround(sqrt((double)bytes / (double)cell_bytes));
        height = width;
    }
    bool fits =
        bytes && width <= MAX_WIDTH && height <= MAX_HEIGHT && width * height * cell_bytes == bytes;
    if (!fits && has_size(desc))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it has %llu bytes, but a size of %llux%llu in %s needs %.0f; it may be "
                    "truncated",
                    bytes, width, height, type_name,
                    (double)width * (double)height * (double)cell_bytes);
    if (!fits)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "its %llu bytes are not a square of %s; set \"size\" and \"type\" in a scene "
                    "file",
                    bytes, type_name);
    if (!has_size(desc) || !desc->type)
        raster_note(r, TRL_LOG_NOTE,
                    "it has no header, and is assumed to be %llux%llu, %s, %s-endian; set "
                    "\"size\", \"type\" and \"byte_order\" in a scene file to change that",
                    width, height, type_name, desc->big_endian ? "big" : "little");

    char *escaped_name = gdal.CPLEscapeString(desc->file, -1, CPLES_XML);
    snprintf(r->open_name, sizeof r->open_name,
             "<VRTDataset rasterXSize=\"%llu\" rasterYSize=\"%llu\">"
             "<VRTRasterBand dataType=\"%s\" band=\"1\" subClass=\"VRTRawRasterBand\">"
             "<SourceFilename relativeToVRT=\"0\">%s</SourceFilename>"
             "<ByteOrder>%s</ByteOrder>"
             "</VRTRasterBand>"
             "</VRTDataset>",
             width, height, gdal.GDALGetDataTypeName(type), escaped_name,
             desc->big_endian ? "MSB" : "LSB");
    gdal.VSIFree(escaped_name);
    return TRL_OK;
}
