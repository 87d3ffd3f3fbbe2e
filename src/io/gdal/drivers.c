/* Loading GDAL, and the drivers that it is given. GDAL has one list of them for the process, which
 * also holds for whatever a VRT names. Drivers that the host has put there stay. */
#include "io/gdal/functions.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* Each is the end of a function's name. GDAL tries them in this order, so those that only guess
 * from a sidecar come last. None writes files or uses the network as it reads. */
static const char file_drivers[] =
    "VRT GTiff NITF RPFTOC ECRGTOC HFA ELAS ESRIC AIGrid AAIGrid GRASSASCIIGrid ISG SDTS DTED PNG "
    "JPEG JDEM GIF BIGGIF FITS BSB BMP DIMAP PCIDSK PCRaster ILWIS SGI SRTMHGT Leveller Terragen "
    "netCDF HDF4 HDF4Image ISIS3 ISIS2 PDS PDS4 VICAR TIL ERS JP2OpenJPEG GRIB RMF IDRISI GSAG "
    "GSBG "
    "GS7BG MAP WEBP SENTINEL2 PNM DOQ1 DOQ2 PAux MFF HKV GSC FAST BT LAN NDF EIR LCP GTX ACE2 KRO "
    "ROIPAC RRASTER BYN ARG USGSDEM GXF BAG HDF5 HDF5Image NWT_GRD NWT_GRC ADRG SRP BLX SAGA XYZ "
    "HF2 CTG ZMap NGSGEOID PRF SIGDEM EXR HEIF TGA JPEGXL GeoPackage GenBin ENVI EHdr ISCE Zarr";
static const char service_drivers[] = "WCS WMS WMTS OGCAPI STACTA STACIT HTTP";

struct gdal_functions gdal;
static const char *const names[] = {GDAL_FUNCTIONS(LAZY_NAME) NULL};
static lazy_library library = {GDAL_LIBRARY, "rasters, textures and TIFF files", names,
                               &gdal,        PTHREAD_MUTEX_INITIALIZER,          NULL};

/* One that this build of GDAL lacks is passed over, and one that is already there does nothing. */
static void register_drivers(const char *list) {
    for (size_t size; *list; list += size + (list[size] != 0)) {
        size = strcspn(list, " ");
        char name[64];
        snprintf(name, sizeof name, "%s%.*s",
                 strncmp(list, "GeoPackage", size) == 0 ? "RegisterOGR" : "GDALRegister_",
                 (int)size, list);
        void *found = dlsym(library.handle, name);
        void (*function)(void);
        memcpy(&function, &found, sizeof function);
        if (function)
            function();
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
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    TRY(lazy_library_load(&library, error));
    pthread_once(&registered, register_file_drivers);
    return TRL_OK;
}

/* netCDF turns this off, but only on the first thread that uses it. */
void gdal_silence_hdf5(void) {
    void *found = dlsym(library.handle, "H5Eset_auto2");
    int (*set_printer)(int64_t stack, void *printer, void *user);
    memcpy(&set_printer, &found, sizeof set_printer);
    if (set_printer)
        set_printer(0, NULL, NULL);
}

void gdal_add_services(void) {
    static pthread_once_t registered = PTHREAD_ONCE_INIT;
    pthread_once(&registered, register_service_drivers);
}
