// A Box2D 2.4 world with chains, one-way ledges and boxes.
#ifndef SAMPLES_DIG_PHYSICS_BOX2D_2_H
#define SAMPLES_DIG_PHYSICS_BOX2D_2_H

#include <box2d/box2d.h>

#include <vector>

class Physics : b2ContactListener {
  public:
    using Body = b2Body *;

    explicit Physics(b2Vec2 gravity) : world_(gravity) {
        world_.SetContactListener(this);
    }
    Physics(const Physics &) = delete;
    Physics &operator=(const Physics &) = delete;

    void step(float seconds) {
        world_.Step(seconds, 8, 3);
    }

    Body add_static_body() {
        const b2BodyDef definition;
        return world_.CreateBody(&definition);
    }

    Body add_dynamic_body(b2Vec2 position, bool stays_upright) {
        b2BodyDef definition;
        definition.type = b2_dynamicBody;
        definition.position = position;
        definition.fixedRotation = stays_upright;
        return world_.CreateBody(&definition);
    }

    // This wakes whatever rested on it.
    void remove(Body body) {
        world_.DestroyBody(body);
    }

    int body_count() const {
        return world_.GetBodyCount();
    }

    // An open chain begins and ends with a ghost vertex, as an open tl_collider does.
    static void add_chain(Body body, const std::vector<b2Vec2> &points, bool closed, bool one_way,
                          float friction) {
        const int32 count = static_cast<int32>(points.size());
        b2ChainShape chain;
        if (closed)
            chain.CreateLoop(points.data(), count);
        else
            chain.CreateChain(points.data() + 1, count - 2, points.front(), points.back());
        b2FixtureDef fixture;
        fixture.shape = &chain;
        fixture.friction = friction;
        fixture.userData.pointer = one_way;
        body->CreateFixture(&fixture);
    }

    static void add_box(Body body, b2Vec2 middle, b2Vec2 half_size, float density, float friction) {
        b2PolygonShape box;
        box.SetAsBox(half_size.x, half_size.y, middle, 0);
        body->CreateFixture(&box, density)->SetFriction(friction);
    }

    static b2Vec2 position(Body body) {
        return body->GetPosition();
    }

    static float radians(Body body) {
        return body->GetAngle();
    }

    static b2Vec2 velocity(Body body) {
        return body->GetLinearVelocity();
    }

    static void set_velocity(Body body, b2Vec2 velocity) {
        body->SetLinearVelocity(velocity);
    }

    static void apply_force(Body body, b2Vec2 force) {
        body->ApplyForceToCenter(force, true);
    }

    // In a world whose y points up. A contact's normal points from its first body to its second.
    static bool is_standing(Body body) {
        for (const b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
            if (!edge->contact->IsTouching() || !edge->contact->IsEnabled())
                continue;
            b2WorldManifold touch;
            edge->contact->GetWorldManifold(&touch);
            const bool is_second = edge->contact->GetFixtureB()->GetBody() == body;
            if ((is_second ? touch.normal.y : -touch.normal.y) > 0.5f)
                return true;
        }
        return false;
    }

  private:
    // A one-way chain holds only what lies on top of it and is not rising. Box2D always makes the
    // chain a contact's first fixture, with the normal pointing away from it.
    void PreSolve(b2Contact *contact, const b2Manifold *) override {
        b2Fixture *fixture = contact->GetFixtureA();
        if (fixture->GetType() != b2Shape::e_chain || !fixture->GetUserData().pointer)
            return;
        b2WorldManifold touch;
        contact->GetWorldManifold(&touch);
        const bool from_above = b2Dot(touch.normal, world_.GetGravity()) < 0;
        const bool rising = b2Dot(velocity(contact->GetFixtureB()->GetBody()), touch.normal) > 1;
        contact->SetEnabled(from_above && !rising && touch.separations[0] > -0.1f);
    }

    b2World world_;
};

#endif
