// Keeps a level's outlines in a Box2D 2.4 world, as one static body of chains for each region.
// Place the level in metres first. Copy this and ground.cpp into a game.
#ifndef SAMPLES_DIG_GROUND_H
#define SAMPLES_DIG_GROUND_H

#include "tiledc/collide.h"

#include <box2d/box2d.h>

#include <map>
#include <tuple>

class Ground : public b2ContactListener {
  public:
    // Becomes the world's contact listener, to let bodies up through one-way tiles.
    Ground(b2World &world, tl_colliders *colliders);

    // Call after edits, outside the world's step.
    bool update(tl_error *error);

  private:
    void add_all();
    void add(tl_collider_walk walk);
    void remove(const tl_region &region);
    void PreSolve(b2Contact *contact, const b2Manifold *previous) override;

    b2World &world_;
    tl_colliders *colliders_;
    std::map<std::tuple<tl_layer, int32_t, int32_t>, b2Body *> bodies_;
};

#endif
