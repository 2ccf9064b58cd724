#include "ground.h"

#include <vector>

Ground::Ground(Physics &physics, tl_colliders *colliders)
    : physics_(physics), colliders_(colliders) {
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
        physics_.remove(entry.second);
    bodies_.clear();
    add(tl_walk_colliders(colliders_, 0, TL_COLLIDER_OUTLINE, nullptr));
}

void Ground::add(tl_collider_walk walk) {
    constexpr float friction = 0.6f;
    std::vector<b2Vec2> points;
    while (tl_next_collider(&walk)) {
        const tl_collider &outline = walk.collider;
        points.clear();
        for (uint32_t i = 0; i < outline.count; i++) {
            const tl_point point = tl_collider_point(&outline, i);
            points.push_back({static_cast<float>(point.x), static_cast<float>(point.y)});
        }
        const auto [entry, is_new] =
            bodies_.try_emplace({outline.region.layer, outline.region.x, outline.region.y});
        if (is_new)
            entry->second = physics_.add_static_body();
        physics_.add_chain(entry->second, points, outline.closed, outline.one_way, friction);
    }
}

void Ground::remove(const tl_region &region) {
    const auto found = bodies_.find({region.layer, region.x, region.y});
    if (found == bodies_.end())
        return;
    physics_.remove(found->second);
    bodies_.erase(found);
}
