/* Part of records.h: the colliders sections. */
#ifndef TL_FORMAT_COLLIDER_H
#define TL_FORMAT_COLLIDER_H

#define TL_COLLIDER_SECTIONS(X)

#endif
