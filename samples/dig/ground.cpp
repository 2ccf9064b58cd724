#include "ground.h"

#include <vector>

Ground::Ground(b2World &world, tl_colliders *colliders) : world_(world), colliders_(colliders) {
    world_.SetContactListener(this);
    add_all();
}

bool Ground::update(tl_error *error) {
    tl_rebuilt rebuilt;
    if (!tl_colliders_update(colliders_, &rebuilt, error))
        return false;
    if (rebuilt.everything)
        add_all();
    for (uint32_t i = 0; i < rebuilt.count; i++) {
        remove(rebuilt.regions[i]);
        add(tl_walk_region(colliders_, rebuilt.regions[i], TL_COLLIDER_OUTLINE));
    }
    return true;
}

void Ground::add_all() {
    for (const auto &entry : bodies_)
        world_.DestroyBody(entry.second);
    bodies_.clear();
    add(tl_walk_colliders(colliders_, 0, TL_COLLIDER_OUTLINE, nullptr));
}

void Ground::add(tl_collider_walk walk) {
    std::vector<b2Vec2> points;
    while (tl_next_collider(&walk)) {
        const tl_collider &outline = walk.collider;
        points.clear();
        for (uint32_t i = 0; i < outline.count; i++) {
            const tl_point point = tl_collider_point(&outline, i);
            points.emplace_back(static_cast<float>(point.x), static_cast<float>(point.y));
        }
        const int32 count = static_cast<int32>(outline.count);
        b2ChainShape chain;
        if (outline.closed)
            chain.CreateLoop(points.data(), count);
        else
            chain.CreateChain(points.data() + 1, count - 2, points.front(), points.back());

        const b2BodyDef at_rest;
        b2Body *&body = bodies_[{outline.region.layer, outline.region.x, outline.region.y}];
        if (!body)
            body = world_.CreateBody(&at_rest);
        b2FixtureDef fixture;
        fixture.shape = &chain;
        fixture.friction = 0.6f;
        fixture.userData.pointer = outline.one_way;
        body->CreateFixture(&fixture);
    }
}

// Destroying a body wakes whatever rested on it.
void Ground::remove(const tl_region &region) {
    const auto found = bodies_.find({region.layer, region.x, region.y});
    if (found == bodies_.end())
        return;
    world_.DestroyBody(found->second);
    bodies_.erase(found);
}

// Box2D always makes the chain a contact's first fixture, with the normal pointing away from it.
void Ground::PreSolve(b2Contact *contact, const b2Manifold *) {
    b2Fixture *fixture = contact->GetFixtureA();
    if (fixture->GetType() != b2Shape::e_chain || !fixture->GetUserData().pointer)
        return;
    b2WorldManifold touch;
    contact->GetWorldManifold(&touch);
    const bool from_above = b2Dot(touch.normal, world_.GetGravity()) < 0;
    const bool rising =
        b2Dot(contact->GetFixtureB()->GetBody()->GetLinearVelocity(), touch.normal) > 1;
    contact->SetEnabled(from_above && !rising && touch.separations[0] > -0.1f);
}
