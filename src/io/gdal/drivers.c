/* Loading GDAL, and the drivers that it is given. GDAL has one list of them for the process, which
 * also holds for whatever a VRT names. Drivers that the host has put there stay. */
#include "io/common/text.h"
#include "io/gdal/addresses.h"
#include "io/gdal/scope.h"

#include <stdio.h>
#include <string.h>

/* Each is the end of a function's name. GDAL tries them in this order, so those that only guess
 * from a sidecar come last. None writes files or uses the network as it reads. MEM is there because
 * GDAL makes rasters in memory as it warps. */
static const char file_drivers[] =
    "MEM VRT GTiff NITF RPFTOC ECRGTOC HFA ELAS ESRIC AIGrid AAIGrid GRASSASCIIGrid ISG SDTS DTED "
    "PNG "
    "JPEG JDEM GIF BIGGIF FITS BSB BMP DIMAP PCIDSK PCRaster ILWIS SGI SRTMHGT Leveller Terragen "
    "netCDF HDF4 HDF4Image ISIS3 ISIS2 PDS PDS4 VICAR TIL ERS JP2OpenJPEG GRIB RMF IDRISI GSAG "
    "GSBG GS7BG MAP WEBP SENTINEL2 PNM DOQ1 DOQ2 PAux MFF HKV GSC FAST BT LAN NDF EIR LCP GTX ACE2 "
    "KRO ROIPAC RRASTER BYN ARG USGSDEM GXF BAG HDF5 HDF5Image NWT_GRD NWT_GRC ADRG SRP BLX SAGA "
    "XYZ HF2 CTG ZMap NGSGEOID PRF SIGDEM EXR HEIF TGA JPEGXL GeoPackage GenBin ENVI EHdr ISCE "
    "Zarr";
static const char vector_drivers[] =
    "OSM Shape GeoJSON GeoJSONSeq TopoJSON GPX LIBKML KML FlatGeobuf";
static const char service_drivers[] = "WCS WMS WMTS OGCAPI STACTA STACIT HTTP";

struct gdal_functions gdal;
static const char *const function_names[] = {GDAL_FUNCTIONS(LIBRARY_NAME) NULL};
static shared_library library = {.file = GDAL_LIBRARY,
                                 .purpose = "rasters, textures and TIFF files",
                                 .remedy = "GDAL (on Debian, libgdal-dev)",
                                 .function_names = function_names,
                                 .functions = &gdal};

typedef int hdf5_printer_setter(int64_t error_stack, void *printer, void *user);
static hdf5_printer_setter *set_hdf5_printer; /* or NULL */

/* GDAL can load one plugin by its name from version 3.8. */
static void register_plugin(const char *name) {
    typedef CPLErr plugin_loader(const char *name);
    plugin_loader *load = (plugin_loader *)library_find(&library, "GDALRegisterPlugin");
    if (load && !gdal.GDALGetDriverByName(name))
        load(name);
}

/* One that this build of GDAL lacks is passed over, and one that is already there does nothing. */
static void register_driver(const char *name) {
    bool is_vector_driver =
        strcmp(name, "GeoPackage") == 0 || is_word_of(vector_drivers, name, strlen(name));
    char function_name[64];
    snprintf(function_name, sizeof function_name, "%s%s",
             is_vector_driver ? "RegisterOGR" : "GDALRegister_", name);
    library_function register_built_in = library_find(&library, function_name);
    if (register_built_in)
        register_built_in();
    else
        register_plugin(name);
}

static void register_drivers(const char *list) {
    /* GDAL would print an error for each plugin that is absent. */
    gdal_scope scope;
    gdal_enter(&scope);
    while (*list) {
        size_t size = strcspn(list, " ");
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)size, list);
        register_driver(name);
        list += size;
        list += strspn(list, " ");
    }
    gdal_leave();
}

/* Where drivers are plugins, HDF5 comes with one of those, and not with GDAL. */
static hdf5_printer_setter *find_hdf5_printer_setter(void) {
    const char *const name = "H5Eset_auto2";
    hdf5_printer_setter *found = (hdf5_printer_setter *)library_find(&library, name);
    if (found || !gdal.GDALGetDriverByName("HDF5"))
        return found;
    char beside_library[PATH_SIZE];
    snprintf(beside_library, sizeof beside_library, "%s/gdalplugins",
             gdal.CPLGetPath(GDAL_LIBRARY));
    const char *folders = gdal.CPLGetConfigOption("GDAL_DRIVER_PATH", beside_library);
    gdal_scope scope;
    gdal_enter(&scope);
    while (*folders && !found) {
        size_t size = strcspn(folders, ":");
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%.*s/gdal_HDF5.so", (int)size, folders);
        void *symbol = gdal.CPLGetSymbol(path, name);
        memcpy(&found, &symbol, sizeof found);
        folders += size;
        folders += strspn(folders, ":");
    }
    gdal_leave();
    return found;
}

static void register_file_drivers(void) {
    register_drivers(file_drivers);
    gdal_watch_addresses();
    set_hdf5_printer = find_hdf5_printer_setter();
}

static void register_service_drivers(void) {
    register_drivers(service_drivers);
}

static void register_vector_drivers(void) {
    register_drivers(vector_drivers);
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

void gdal_add_vectors(void) {
    static system_once registered;
    run_once(&registered, register_vector_drivers);
}

/* netCDF turns this off, but only on the first thread that uses it. */
void gdal_silence_hdf5(void) {
    const int64_t default_stack = 0;
    if (set_hdf5_printer)
        set_hdf5_printer(default_stack, NULL, NULL);
}
