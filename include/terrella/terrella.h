/* The core library: terrain, props and queries, with no GPU and no file formats. */
#ifndef TERRELLA_TERRELLA_H
#define TERRELLA_TERRELLA_H

#include <terrella/base.h>
#include <terrella/chunk.h>
#include <terrella/cluster.h>
#include <terrella/edit.h>
#include <terrella/feature.h>
#include <terrella/layers.h>
#include <terrella/lens.h>
#include <terrella/lidar.h>
#include <terrella/lights.h>
#include <terrella/limits.h>
#include <terrella/pools.h>
#include <terrella/props.h>
#include <terrella/query.h>
#include <terrella/sensor.h>
#include <terrella/source.h>
#include <terrella/space.h>
#include <terrella/view.h>
#include <terrella/weather.h>
#include <terrella/world.h>

#endif
