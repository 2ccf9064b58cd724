// Colliders in real Box2D, through the digging sample's code.
#include "dig/ground.h"

#include "tiledc/edit.h"

#include <cmath>
#include <string>

extern "C" {
#include "support/solids.h"
}

namespace {

// A world of one metre a tile, whose y points up from the map's top.
struct Scene {
    tl_level *level;
    tl_colliders *colliders;
    b2World world{b2Vec2(0, -30)};

    explicit Scene(const std::string &rows) : level(compile_rows(COLLIDES, rows.c_str())) {
        tl_placement in_metres{};
        in_metres.scale_x = in_metres.scale_y = 1.0 / 16;
        in_metres.y_up = true;
        tl_place(level, &in_metres);
        colliders = tl_colliders_create(level, nullptr);
    }

    ~Scene() {
        tl_colliders_destroy(colliders);
        tl_close(level);
    }

    b2Body *add_box(float x, float y) {
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.position.Set(x, y);
        definition.fixedRotation = true;
        b2PolygonShape box;
        box.SetAsBox(0.4f, 0.4f);
        b2Body *body = world.CreateBody(&definition);
        body->CreateFixture(&box, 1)->SetFriction(0);
        return body;
    }

    void step(int count) {
        while (count--)
            world.Step(1.0f / 60, 8, 3);
    }
};

// Pushes a box once, and says whether it then crossed the floor at that speed and height.
bool slides_freely(Scene &scene, float speed) {
    b2Body *box = scene.add_box(speed > 0 ? 0.5f : 199.5f, -0.6f);
    scene.step(30);
    const float height = box->GetPosition().y;
    box->SetLinearVelocity(b2Vec2(speed, 0));
    bool freely = true;
    while (freely && std::abs(box->GetPosition().x - 100) < 99.6f) {
        box->ApplyForceToCenter(b2Vec2(0, -300), true); // pressing down is what makes a seam bite
        scene.step(1);
        freely = std::abs(box->GetLinearVelocity().x - speed) < 1e-3f &&
                 std::abs(box->GetPosition().y - height) < 0.02f;
    }
    scene.world.DestroyBody(box);
    return freely;
}

std::string floor_of(const std::string &pattern) {
    std::string row;
    while (row.size() < 200)
        row += pattern;
    return std::string(200, '.') + "\n" + row.substr(0, 200) + "\n";
}

void a_box_slides_along_a_long_floor(void **) {
    for (const char *pattern : {"#", "-", "##-#--"}) {
        Scene scene(floor_of(pattern));
        Ground ground(scene.world, scene.colliders);
        assert_int_equal(scene.world.GetBodyCount(), 7);
        for (const float speed : {2.0f, -7.0f, 23.0f})
            assert_true(slides_freely(scene, speed));
    }
}

// Without this, the test above could not tell a good floor from a bad one.
void a_box_for_each_tile_would_snag(void **) {
    Scene scene(floor_of("#"));
    const b2BodyDef at_rest;
    b2Body *floor = scene.world.CreateBody(&at_rest);
    for (int x = 0; x < 200; x++) {
        b2PolygonShape tile;
        tile.SetAsBox(0.5f, 0.5f, b2Vec2(static_cast<float>(x) + 0.5f, -1.5f), 0);
        floor->CreateFixture(&tile, 0);
    }
    assert_false(slides_freely(scene, 2));
}

void a_box_falls_through_a_dug_hole(void **) {
    Scene scene(floor_of("#"));
    Ground ground(scene.world, scene.colliders);
    b2Body *box = scene.add_box(32.5f, -0.5f);
    scene.step(120);
    assert_near(box->GetPosition().y, -0.6, 0.03);
    assert_true(tl_set_gid(scene.level, 1, 32, 1, 0) && ground.update(nullptr));
    scene.step(60);
    assert_true(box->GetPosition().y < -3);

    assert_true(tl_set_gid(scene.level, 1, 32, 1, GID_PLANK) && ground.update(nullptr));
    assert_true(slides_freely(scene, 5));
}

void a_box_jumps_through_a_ledge_and_lands(void **) {
    Scene scene("...\n===\n...\n###\n");
    Ground ground(scene.world, scene.colliders);
    b2Body *box = scene.add_box(1.5f, -2.55f);
    box->SetLinearVelocity(b2Vec2(0, 14));
    scene.step(120);
    assert_near(box->GetPosition().y, -0.6, 0.03);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(a_box_slides_along_a_long_floor),
                                cmocka_unit_test(a_box_for_each_tile_would_snag),
                                cmocka_unit_test(a_box_falls_through_a_dug_hole),
                                cmocka_unit_test(a_box_jumps_through_a_ledge_and_lands)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
