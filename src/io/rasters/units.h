/* Units, as files spell them. Both give 0 for one that is unknown. */
#ifndef IO_RASTERS_UNITS_H
#define IO_RASTERS_UNITS_H

double metres_in_length(const char *unit);

/* This also takes the units of geopotential. */
double metres_in_height(const char *unit);

#endif
