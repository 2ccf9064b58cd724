// Keeps a level's outlines in a Box2D world, as one static body of chains for each region. Place
// the level in metres first. Copy this, ground.cpp and the physics files into a game.
#ifndef SAMPLES_DIG_GROUND_H
#define SAMPLES_DIG_GROUND_H

#include "physics.h"

#include "tiledc/collide.h"

#include <map>
#include <tuple>

class Ground {
  public:
    Ground(Physics &physics, tl_colliders *colliders);

    // Call after edits, outside the world's step.
    bool update(tl_error *error);

  private:
    void add_all();
    void add(tl_collider_walk walk);
    void remove(const tl_region &region);

    Physics &physics_;
    tl_colliders *colliders_;
    std::map<std::tuple<tl_layer, int32_t, int32_t>, Physics::Body> bodies_;
};

#endif
