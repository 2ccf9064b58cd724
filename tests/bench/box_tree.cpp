#include "bench/box_tree.h"

#include <box2d/box2d.h>
#include <vector>

static const double PIXELS_PER_METER = 32;

static b2AABB in_meters(const tl_box *box, float margin = 0) {
    b2AABB result;
    result.lowerBound = {float(box->left / PIXELS_PER_METER) - margin,
                         float(box->top / PIXELS_PER_METER) - margin};
    result.upperBound = {float(box->right / PIXELS_PER_METER) + margin,
                         float(box->bottom / PIXELS_PER_METER) + margin};
    return result;
}

#ifdef DIG_BOX2D_3

// Version 3 leaves it to the caller to enlarge boxes, so that most small moves cost nothing. This
// is the margin that 2.4 has, which is twice its own.
static const float MARGIN = 0.1f;

struct box_tree {
    b2DynamicTree tree = b2DynamicTree_Create();
    std::vector<int> proxies;
    std::vector<b2AABB> enlarged;
    ~box_tree() {
        b2DynamicTree_Destroy(&tree);
    }
};

const char *box_tree_name() {
    return "Box2D 3.1";
}

box_tree *box_tree_create(const tl_box *boxes, uint32_t count) {
    auto *made = new box_tree;
    for (uint32_t i = 0; i < count; i++) {
        made->enlarged.push_back(in_meters(&boxes[i], MARGIN));
        made->proxies.push_back(b2DynamicTree_CreateProxy(&made->tree, made->enlarged[i], 1, i));
    }
    b2DynamicTree_Rebuild(&made->tree, true);
    return made;
}

void box_tree_move(box_tree *tree, uint32_t index, const tl_box *box, tl_point) {
    if (b2AABB_Contains(tree->enlarged[index], in_meters(box)))
        return;
    tree->enlarged[index] = in_meters(box, MARGIN);
    b2DynamicTree_MoveProxy(&tree->tree, tree->proxies[index], tree->enlarged[index]);
}

static bool collect(int, uint64_t index, void *next) {
    *(*static_cast<uint32_t **>(next))++ = uint32_t(index);
    return true;
}

uint32_t box_tree_query(const box_tree *tree, const tl_box *box, uint32_t *found) {
    uint32_t *next = found;
    b2DynamicTree_Query(&tree->tree, in_meters(box), 1, collect, static_cast<void *>(&next));
    return uint32_t(next - found);
}

#else

struct box_tree {
    b2DynamicTree tree;
    std::vector<int> proxies;
};

const char *box_tree_name() {
    return "Box2D 2.4";
}

box_tree *box_tree_create(const tl_box *boxes, uint32_t count) {
    auto *made = new box_tree;
    for (uint32_t i = 0; i < count; i++)
        made->proxies.push_back(made->tree.CreateProxy(in_meters(&boxes[i]), nullptr));
    return made;
}

void box_tree_move(box_tree *tree, uint32_t index, const tl_box *box, tl_point step) {
    tree->tree.MoveProxy(
        tree->proxies[index], in_meters(box),
        b2Vec2(float(step.x / PIXELS_PER_METER), float(step.y / PIXELS_PER_METER)));
}

struct collector {
    uint32_t *next;
    bool QueryCallback(int proxy) {
        *next++ = uint32_t(proxy);
        return true;
    }
};

uint32_t box_tree_query(const box_tree *tree, const tl_box *box, uint32_t *found) {
    collector all = {found};
    tree->tree.Query(&all, in_meters(box));
    return uint32_t(all.next - found);
}

#endif

void box_tree_destroy(box_tree *tree) {
    delete tree;
}
