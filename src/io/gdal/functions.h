/* GDAL is opened at its first use, so it is called through pointers: gdal.GDALClose(dataset). To
 * call another of its functions, add it to this list. */
#ifndef IO_GDAL_FUNCTIONS_H
#define IO_GDAL_FUNCTIONS_H

#include "base/system.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

/* clang-format off */
#define GDAL_FUNCTIONS(F) \
    F(CPLAtof) F(CPLBase64DecodeInPlace) F(CPLCalloc) F(CPLDestroyXMLNode) F(CPLError) \
    F(CPLEscapeString) F(CPLGetConfigOption) F(CPLGetErrorHandlerUserData) F(CPLGetPath) \
    F(CPLGetSymbol) F(CPLGetXMLValue) F(CPLHTTPPopFetchCallback) F(CPLHTTPPushFetchCallback) \
    F(CPLParseXMLString) F(CPLPopErrorHandler) F(CPLPushErrorHandlerEx) \
    F(CPLSetThreadLocalConfigOption) F(CPLStrtod) F(CPLsnprintf) F(CSLAddString) F(CSLDestroy) \
    F(GDALAttributeReadAsString) F(GDALAttributeRelease) F(GDALClose) F(GDALComputeRasterMinMax) \
    F(GDALCreate) F(GDALCreateCopy) F(GDALDataTypeIsComplex) F(GDALDataTypeIsFloating) \
    F(GDALDataTypeIsSigned) F(GDALDatasetGetRootGroup) F(GDALDatasetRasterIO) \
    F(GDALDatasetRasterIOEx) F(GDALDimensionGetIndexingVariable) F(GDALDimensionGetName) \
    F(GDALExtendedDataTypeCreate) F(GDALExtendedDataTypeRelease) F(GDALFlushCache) \
    F(GDALFlushRasterCache) F(GDALGetBlockSize) F(GDALGetColorEntry) F(GDALGetColorEntryCount) \
    F(GDALGetDataTypeName) F(GDALGetDataTypeSizeBits) F(GDALGetDataTypeSizeBytes) \
    F(GDALGetDatasetDriver) F(GDALGetDescription) F(GDALGetDriverByName) F(GDALGetDriverShortName) \
    F(GDALGetFileList) F(GDALGetGCPCount) F(GDALGetGeoTransform) F(GDALGetMaskBand) \
    F(GDALGetMaskFlags) F(GDALGetMetadata) F(GDALGetMetadataItem) F(GDALGetOverview) \
    F(GDALGetOverviewCount) F(GDALGetRasterBand) F(GDALGetRasterBandXSize) \
    F(GDALGetRasterBandYSize) F(GDALGetRasterColorInterpretation) F(GDALGetRasterColorTable) \
    F(GDALGetRasterCount) F(GDALGetRasterDataType) F(GDALGetRasterNoDataValue) \
    F(GDALGetRasterOffset) F(GDALGetRasterSampleOverview) F(GDALGetRasterScale) \
    F(GDALGetRasterUnitType) F(GDALGetRasterXSize) F(GDALGetRasterYSize) F(GDALGetSpatialRef) \
    F(GDALGroupOpenMDArrayFromFullname) F(GDALGroupRelease) F(GDALIdentifyDriver) \
    F(GDALInvGeoTransform) F(GDALMDArrayGetAttribute) F(GDALMDArrayGetDimensionCount) \
    F(GDALMDArrayGetDimensions) F(GDALMDArrayGetOffset) F(GDALMDArrayGetScale) \
    F(GDALMDArrayGetTotalElementsCount) F(GDALMDArrayGetUnit) F(GDALMDArrayRead) \
    F(GDALMDArrayRelease) F(GDALOpenEx) F(GDALRasterIOEx) F(GDALReleaseDimensions) \
    F(GDALSetGeoTransform) F(GDALSetMetadata) F(GDALSetRasterNoDataValue) F(GDALSetRasterUnitType) \
    F(GDALSetSpatialRef) F(OCTClone) F(OCTDestroyCoordinateTransformation) F(OCTGetInverse) \
    F(OCTNewCoordinateTransformation) F(OCTTransform) F(OCTTransformEx) F(OSRClone) \
    F(OSRCloneGeogCS) F(OSRExportToWkt) F(OSRGetAxis) F(OSRGetLinearUnits) F(OSRGetName) \
    F(OSRGetNormProjParm) F(OSRGetPROJEnableNetwork) F(OSRGetSemiMajor) F(OSRGetTargetLinearUnits) \
    F(OSRIsCompound) F(OSRIsGeographic) F(OSRIsProjected) F(OSRIsSame) F(OSRNewSpatialReference) \
    F(OSRRelease) F(OSRSetAxisMappingStrategy) F(OSRSetFromUserInput) F(OSRSetGeogCS) \
    F(OSRSetStereographic) F(OSRSetWellKnownGeogCS) F(OSRStripVertical) \
    F(VSIAllocFilesystemPluginCallbacksStruct) F(VSIFCloseL) F(VSIFileFromMemBuffer) F(VSIFree) \
    F(VSIFreeFilesystemPluginCallbacksStruct) F(VSIGetMemFileBuffer) F(VSIInstallPluginHandler) \
    F(VSIUnlink) \
    F(GDALDatasetExecuteSQL) F(GDALDatasetGetLayer) F(GDALDatasetGetLayerCount) \
    F(GDALDatasetGetNextFeature) F(OGR_F_Destroy) F(OGR_F_GetFID) F(OGR_F_GetFieldAsString) \
    F(OGR_F_GetFieldIndex) F(OGR_F_GetGeometryRef) F(OGR_F_IsFieldSetAndNotNull) \
    F(OGR_G_DestroyGeometry) F(OGR_G_GetGeometryCount) F(OGR_G_GetGeometryRef) \
    F(OGR_G_GetGeometryType) F(OGR_G_GetLinearGeometry) F(OGR_G_GetPointCount) F(OGR_G_GetPoints) \
    F(OGR_G_HasCurveGeometry) F(OGR_GT_Flatten) F(OGR_L_FindFieldIndex) \
    F(OGR_L_GetGeomType) F(OGR_L_GetName) F(OGR_L_GetNextFeature) F(OGR_L_GetSpatialRef) \
    F(OGR_L_SetAttributeFilter) F(OSRGetAxesCount) F(OSRGetPROJSearchPaths) \
    F(OGR_L_GetLayerDefn) F(OGR_FD_GetFieldCount) \
    F(OGR_FD_GetFieldDefn) F(OGR_Fld_GetNameRef) F(OGR_G_GetX) \
    F(OGR_G_GetY) F(OGR_G_GetZ)
/* clang-format on */

/* Filled in by gdal_load, and constant from then on. */
extern struct gdal_functions { GDAL_FUNCTIONS(LIBRARY_POINTER) } gdal;

/* Both are thread-safe. The first registers the drivers of files; the second, after it, those of
 * web services. */
trl_status gdal_load(trl_error *error);
void gdal_add_services(void);

/* Likewise, those of vectors. */
void gdal_add_vectors(void);

/* Keeps HDF5, which GDAL uses, from printing errors on this thread. */
void gdal_silence_hdf5(void);

#endif
