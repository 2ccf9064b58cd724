/* Part of records.h: the terrain sections. */
#ifndef TL_FORMAT_TERRAIN_H
#define TL_FORMAT_TERRAIN_H

#define TL_TERRAIN_SECTIONS(X)

#endif
