/* GDAL's MEM driver opens a name such as "MEM:::DATAPOINTER=0x10" as the memory at that address,
 * and a VRT could give it any. These refuse such names on our threads, and leave the driver as it
 * is for the host's. */
#ifndef IO_GDAL_ADDRESSES_H
#define IO_GDAL_ADDRESSES_H

/* Once for the process, when GDAL has been loaded. */
void gdal_watch_addresses(void);

/* For the calling thread, from now on. */
void gdal_refuse_addresses(void);

#endif
