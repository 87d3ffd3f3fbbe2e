/* Keeping the user's cache folder to its size. */
#ifndef BASE_CACHE_FOLDER_H
#define BASE_CACHE_FOLDER_H

#include "base/host.h"

/* Removes Terrella's own files, those used longest ago first, until they fit the limit. One that
 * any process holds with file_hold is kept. `folder` is what user_cache_folder gives. */
void cache_folder_prune(const trl_host *host, const char *folder);

/* The same for a folder inside it, which may take this share of the limit besides. */
void cache_folder_prune_to_share(const trl_host *host, const char *folder, double share);

/* The same, if `file` is in that folder. A folder of the host's own is left alone. */
void cache_folder_prune_beside(const trl_host *host, const char *file);

#endif
