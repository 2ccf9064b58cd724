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
    Physics physics{{0, -30}};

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

    Physics::Body add_box(float x, float y) {
        const Physics::Body body = physics.add_dynamic_body({x, y}, true);
        Physics::add_box(body, {0, 0}, {0.4f, 0.4f}, 1, 0);
        return body;
    }

    void step(int count) {
        while (count--)
            physics.step(1.0f / 60);
    }
};

// Pushes a box once, and says whether it then crossed the floor at that speed and height.
bool slides_freely(Scene &scene, float speed) {
    const Physics::Body box = scene.add_box(speed > 0 ? 0.5f : 199.5f, -0.6f);
    scene.step(30);
    const float height = Physics::position(box).y;
    Physics::set_velocity(box, {speed, 0});
    bool freely = true;
    while (freely && std::abs(Physics::position(box).x - 100) < 99.6f) {
        Physics::apply_force(box, {0, -300}); // pressing down is what makes a seam bite
        scene.step(1);
        freely = std::abs(Physics::velocity(box).x - speed) < 1e-3f &&
                 std::abs(Physics::position(box).y - height) < 0.02f;
    }
    scene.physics.remove(box);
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
        Ground ground(scene.physics, scene.colliders);
        assert_int_equal(scene.physics.body_count(), 7);
        for (const float speed : {2.0f, -7.0f, 23.0f})
            assert_true(slides_freely(scene, speed));
    }
}

// Without this, the test above could not tell a good floor from a bad one.
void a_box_for_each_tile_would_snag(void **) {
    Scene scene(floor_of("#"));
    const Physics::Body floor = scene.physics.add_static_body();
    for (int x = 0; x < 200; x++)
        Physics::add_box(floor, {static_cast<float>(x) + 0.5f, -1.5f}, {0.5f, 0.5f}, 0, 0);
    assert_false(slides_freely(scene, 2));
}

void a_box_falls_through_a_dug_hole(void **) {
    Scene scene(floor_of("#"));
    Ground ground(scene.physics, scene.colliders);
    const Physics::Body box = scene.add_box(32.5f, -0.5f);
    scene.step(120);
    assert_near(Physics::position(box).y, -0.6, 0.03);
    assert_true(tl_set_gid(scene.level, 1, 32, 1, 0) && ground.update(nullptr));
    scene.step(60);
    assert_true(Physics::position(box).y < -3);

    assert_true(tl_set_gid(scene.level, 1, 32, 1, GID_PLANK) && ground.update(nullptr));
    assert_true(slides_freely(scene, 5));
}

void a_box_jumps_through_a_ledge_and_lands(void **) {
    Scene scene("...\n===\n...\n###\n");
    Ground ground(scene.physics, scene.colliders);
    const Physics::Body box = scene.add_box(1.5f, -2.55f);
    Physics::set_velocity(box, {0, 14});
    scene.step(10);
    assert_false(Physics::is_standing(box));
    scene.step(110);
    assert_near(Physics::position(box).y, -0.6, 0.03);
    assert_true(Physics::is_standing(box));
}

void a_triangle_makes_a_loop(void **) {
    Scene scene("...\n");
    scene.physics.add_chain(scene.physics.add_static_body(), {{0, -2}, {1, -4}, {2, -2}}, true,
                            false, 0);
    const Physics::Body box = scene.add_box(1, 0);
    scene.step(120);
    assert_near(Physics::position(box).y, -1.6, 0.03);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(a_box_slides_along_a_long_floor),
                                cmocka_unit_test(a_box_for_each_tile_would_snag),
                                cmocka_unit_test(a_box_falls_through_a_dug_hole),
                                cmocka_unit_test(a_box_jumps_through_a_ledge_and_lands),
                                cmocka_unit_test(a_triangle_makes_a_loop)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
