#include "io/gdal/confine.h"

#include "base/system.h"
#include "io/gdal/addresses.h"
#include "io/gdal/functions.h"

#define NETWORK_TIMEOUT_SECONDS "60"

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write,
                                   void *write_user, void *user) {
    (void)options;
    (void)progress;
    (void)progress_user;
    (void)write;
    (void)write_user;
    (void)user;
    gdal.CPLError(CE_Failure, CPLE_AppDefined, "%s was not fetched", url);
    CPLHTTPResult *result = gdal.CPLCalloc(1, sizeof *result);
    result->nStatus = 1; /* anything but 0 is a failure */
    return result;
}

static void set_unless_chosen(const char *option, const char *value) {
    if (!gdal.CPLGetConfigOption(option, NULL))
        gdal.CPLSetThreadLocalConfigOption(option, value);
}

bool gdal_confine_begin(bool allow_network) {
    gdal.CPLSetThreadLocalConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    gdal_refuse_addresses();
    if (allow_network) {
        /* Otherwise a server that has fallen silent is waited for without end. */
        set_unless_chosen("GDAL_HTTP_CONNECTTIMEOUT", NETWORK_TIMEOUT_SECONDS);
        set_unless_chosen("GDAL_HTTP_LOW_SPEED_TIME", NETWORK_TIMEOUT_SECONDS);
        return false;
    }
    /* GDAL's workers are shared with the host, and any that began here would be confined. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_NUM_THREADS", "1");
    /* These refuse at once, and keep GDAL from remembering a URL as one that is not there. */
    gdal.CPLSetThreadLocalConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    gdal.CPLHTTPPushFetchCallback(refuse_fetch, NULL);
    return thread_forbid_sockets_and_programs();
}

void gdal_confine_end(bool allow_network) {
    if (!allow_network)
        gdal.CPLHTTPPopFetchCallback();
}
