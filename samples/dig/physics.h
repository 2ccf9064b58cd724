// The class Physics, over whichever Box2D is installed. Version 3 has another API than 2.4, so each
// has a file, and the two offer the same calls. Copy the one for your version.
#ifndef SAMPLES_DIG_PHYSICS_H
#define SAMPLES_DIG_PHYSICS_H

#ifdef DIG_BOX2D_3
#include "physics_box2d_3.h"
#else
#include "physics_box2d_2.h"
#endif

#endif
