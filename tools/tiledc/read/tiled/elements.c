/* Warns of XML elements that Tiled does not know in their place. Tiled skips such an element with
 * all that it holds, and so do the readers, so a misspelt <Data> would silently empty its layer. */
#include "read/tiled/parts.h"

#include <string.h>

enum { MAX_CHILD_KINDS = 9, MAX_WARNINGS = 10 };

typedef struct element_rule {
    const char *name;
    const char *children[MAX_CHILD_KINDS + 1]; /* ends with NULL */
} element_rule;

/* What an element holds is checked only if it is listed here. The commonest come first. */
static const element_rule rules[] = {
    {"object", {"properties", "polygon", "polyline", "ellipse", "capsule", "point", "text"}},
    {"properties", {"property"}},
    {"property", {"properties", "item"}},
    {"tile", {"properties", "image", "objectgroup", "animation"}},
    {"objectgroup", {"object", "properties"}},
    {"animation", {"frame"}},
    {"item", {"properties", "item"}},
    {"image", {"data"}},
    {"layer", {"data", "properties"}},
    {"data", {"tile", "chunk"}},
    {"chunk", {"tile"}},
    {"imagelayer", {"image", "properties"}},
    {"group", {"layer", "objectgroup", "imagelayer", "group", "properties"}},
    {"map",
     {"layer", "objectgroup", "imagelayer", "group", "properties", "tileset", "editorsettings"}},
    {"tileset",
     {"tile", "image", "properties", "tileoffset", "grid", "transformations", "terraintypes",
      "wangsets", "editorsettings"}},
    {"terraintypes", {"terrain"}},
    {"terrain", {"properties"}},
    {"wangsets", {"wangset"}},
    {"wangset", {"wangtile", "wangcolor", "wangedgecolor", "wangcornercolor", "properties"}},
    {"wangcolor", {"properties"}},
    {"wangedgecolor", {"properties"}},
    {"wangcornercolor", {"properties"}},
    {"template", {"object", "tileset"}},
};

static const element_rule *rule_for(const char *name) {
    for (size_t i = 0; i < LENGTH(rules); i++)
        if (!strcmp(rules[i].name, name))
            return &rules[i];
    return NULL;
}

/* `warned` holds the messages given so far: a file gets each once. */
static void check_children(const node *parent, table *warned) {
    const element_rule *known = NULL;
    for (cursor at = node_list(parent, LIST(NULL)); next_item(&at);) {
        if (!known)
            known = rule_for(node_name(parent));
        if (!known || warned->count == MAX_WARNINGS)
            return;
        if (find_name(known->children, node_name(&at.item)) >= 0) {
            check_children(&at.item, warned);
            continue;
        }
        const char *message = format_text("unknown element <%.40s> in <%s> is ignored",
                                          node_name(&at.item), known->name);
        bool is_new;
        table_put(warned, message, strlen(message), &is_new);
        if (is_new)
            node_warn(WARN_UNKNOWN_ELEMENT, &at.item, NULL, "%s", message);
    }
}

void warn_of_unknown_elements(const node *root) {
    if (is_xml(root))
        check_children(root, &(table){0});
}
