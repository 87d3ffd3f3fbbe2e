/* Loading GDAL, and the drivers that it is given. GDAL has one list of them for the process, which
 * also holds for whatever a VRT names. Drivers that the host has put there stay. */
#include "io/gdal/functions.h"

#include <stdio.h>
#include <string.h>

/* Each is the end of a function's name. GDAL tries them in this order, so those that only guess
 * from a sidecar come last. None writes files or uses the network as it reads. */
static const char file_drivers[] =
    "VRT GTiff NITF RPFTOC ECRGTOC HFA ELAS ESRIC AIGrid AAIGrid GRASSASCIIGrid ISG SDTS DTED PNG "
    "JPEG JDEM GIF BIGGIF FITS BSB BMP DIMAP PCIDSK PCRaster ILWIS SGI SRTMHGT Leveller Terragen "
    "netCDF HDF4 HDF4Image ISIS3 ISIS2 PDS PDS4 VICAR TIL ERS JP2OpenJPEG GRIB RMF IDRISI GSAG "
    "GSBG GS7BG MAP WEBP SENTINEL2 PNM DOQ1 DOQ2 PAux MFF HKV GSC FAST BT LAN NDF EIR LCP GTX ACE2 "
    "KRO ROIPAC RRASTER BYN ARG USGSDEM GXF BAG HDF5 HDF5Image NWT_GRD NWT_GRC ADRG SRP BLX SAGA "
    "XYZ HF2 CTG ZMap NGSGEOID PRF SIGDEM EXR HEIF TGA JPEGXL GeoPackage GenBin ENVI EHdr ISCE "
    "Zarr";
static const char service_drivers[] = "WCS WMS WMTS OGCAPI STACTA STACIT HTTP";

struct gdal_functions gdal;
static const char *const function_names[] = {GDAL_FUNCTIONS(LIBRARY_NAME) NULL};
static shared_library library = {.file = GDAL_LIBRARY,
                                 .purpose = "rasters, textures and TIFF files",
                                 .function_names = function_names,
                                 .functions = &gdal};

/* One that this build of GDAL lacks is passed over, and one that is already there does nothing. */
static void register_drivers(const char *list) {
    while (*list) {
        size_t size = strcspn(list, " ");
        bool is_vector_driver = strncmp(list, "GeoPackage", size) == 0;
        char name[64];
        snprintf(name, sizeof name, "%s%.*s", is_vector_driver ? "RegisterOGR" : "GDALRegister_",
                 (int)size, list);
        library_function register_driver = library_find(&library, name);
        if (register_driver)
            register_driver();
        list += size;
        list += strspn(list, " ");
    }
}

static void register_file_drivers(void) {
    register_drivers(file_drivers);
    /* GDAL makes rasters in memory as it warps. But this driver also opens a name that holds an
     * address, and a VRT could give it any. Only drivers of rasters are asked to open one. */
    if (gdal.GDALGetDriverByName("MEM"))
        return;
    register_drivers("MEM");
    gdal.GDALSetMetadataItem(gdal.GDALGetDriverByName("MEM"), GDAL_DCAP_RASTER, NULL, NULL);
}

static void register_service_drivers(void) {
    register_drivers(service_drivers);
}

trl_status gdal_load(trl_error *error) {
    static system_once registered;
    TRY(library_load(&library, error));
    run_once(&registered, register_file_drivers);
    return TRL_OK;
}

void gdal_add_services(void) {
    static system_once registered;
    run_once(&registered, register_service_drivers);
}

/* netCDF turns this off, but only on the first thread that uses it. */
void gdal_silence_hdf5(void) {
    typedef int printer_setter(int64_t error_stack, void *printer, void *user);
    const int64_t default_stack = 0;
    printer_setter *set_printer = (printer_setter *)library_find(&library, "H5Eset_auto2");
    if (set_printer)
        set_printer(default_stack, NULL, NULL);
}
