// A Box2D 3.1 world with chains, one-way ledges and boxes.
#ifndef SAMPLES_DIG_PHYSICS_BOX2D_3_H
#define SAMPLES_DIG_PHYSICS_BOX2D_3_H

#include <box2d/box2d.h>

#include <vector>

class Physics {
  public:
    using Body = b2BodyId;

    explicit Physics(b2Vec2 gravity) : gravity_(gravity) {
        b2WorldDef definition = b2DefaultWorldDef();
        definition.gravity = gravity;
        world_ = b2CreateWorld(&definition);
        b2World_SetPreSolveCallback(world_, should_collide, this);
    }
    Physics(const Physics &) = delete;
    Physics &operator=(const Physics &) = delete;
    ~Physics() {
        b2DestroyWorld(world_);
    }

    void step(float seconds) {
        b2World_Step(world_, seconds, 4);
    }

    Body add_static_body() {
        const b2BodyDef definition = b2DefaultBodyDef();
        return b2CreateBody(world_, &definition);
    }

    Body add_dynamic_body(b2Vec2 position, bool stays_upright) {
        b2BodyDef definition = b2DefaultBodyDef();
        definition.type = b2_dynamicBody;
        definition.position = position;
        definition.fixedRotation = stays_upright;
        return b2CreateBody(world_, &definition);
    }

    // This wakes whatever rested on it.
    static void remove(Body body) {
        b2DestroyBody(body);
    }

    int body_count() const {
        return b2World_GetCounters(world_).bodyCount;
    }

    // An open chain begins and ends with a ghost vertex, as an open tl_collider does.
    void add_chain(Body body, std::vector<b2Vec2> points, bool closed, bool one_way,
                   float friction) {
        if (points.size() == 3) // a loop needs four points
            points.push_back(b2Lerp(points.back(), points.front(), 0.5f));
        b2SurfaceMaterial material = b2DefaultSurfaceMaterial();
        material.friction = friction;
        b2ChainDef definition = b2DefaultChainDef();
        definition.points = points.data();
        definition.count = static_cast<int>(points.size());
        definition.isLoop = closed;
        definition.materials = &material;
        definition.materialCount = 1;
        definition.userData = one_way ? this : nullptr; // marks its segments for should_collide()
        const b2ChainId chain = b2CreateChain(body, &definition);
        if (!one_way)
            return;
        std::vector<b2ShapeId> segments(static_cast<size_t>(b2Chain_GetSegmentCount(chain)));
        b2Chain_GetSegments(chain, segments.data(), static_cast<int>(segments.size()));
        for (const b2ShapeId segment : segments)
            b2Shape_EnablePreSolveEvents(segment, true);
    }

    static void add_box(Body body, b2Vec2 middle, b2Vec2 half_size, float density, float friction) {
        const b2Polygon box = b2MakeOffsetBox(half_size.x, half_size.y, middle, b2Rot_identity);
        b2ShapeDef definition = b2DefaultShapeDef();
        definition.density = density;
        definition.material.friction = friction;
        b2CreatePolygonShape(body, &definition, &box);
    }

    static b2Vec2 position(Body body) {
        return b2Body_GetPosition(body);
    }

    static float radians(Body body) {
        return b2Rot_GetAngle(b2Body_GetRotation(body));
    }

    static b2Vec2 velocity(Body body) {
        return b2Body_GetLinearVelocity(body);
    }

    static void set_velocity(Body body, b2Vec2 velocity) {
        b2Body_SetLinearVelocity(body, velocity);
    }

    static void apply_force(Body body, b2Vec2 force) {
        b2Body_ApplyForceToCenter(body, force, true);
    }

    // In a world whose y points up. A contact's normal points from its first body to its second.
    static bool is_standing(Body body) {
        b2ContactData contacts[16];
        const int count = b2Body_GetContactData(body, contacts, 16);
        for (int i = 0; i < count; i++) {
            const b2BodyId second = b2Shape_GetBody(contacts[i].shapeIdB);
            const float up = contacts[i].manifold.normal.y;
            if ((B2_ID_EQUALS(second, body) ? up : -up) > 0.5f)
                return true;
        }
        return false;
    }

  private:
    // A one-way chain holds only what lies on top of it and is not rising. Box2D always makes the
    // chain a contact's first shape, with the normal pointing away from it.
    static bool should_collide(b2ShapeId first, b2ShapeId second, b2Manifold *touch, void *self) {
        if (b2Shape_GetUserData(first) != self)
            return true;
        const bool from_above = b2Dot(touch->normal, static_cast<Physics *>(self)->gravity_) < 0;
        const bool rising = b2Dot(velocity(b2Shape_GetBody(second)), touch->normal) > 1;
        return from_above && !rising && touch->points[0].separation > -0.1f;
    }

    b2Vec2 gravity_;
    b2WorldId world_;
};

#endif
