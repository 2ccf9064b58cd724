/* Parts of maps, and checks on what tiledc says of them, for the tests of reading. */
#ifndef TESTS_SOURCES_H
#define TESTS_SOURCES_H

#include "support/testing.h"

#include <string.h>

#define XML_MAP_WITH(attributes, body)                                                             \
    "<map version='1.10' orientation='orthogonal' width='3' height='2' tilewidth='8' "             \
    "tileheight='8' " attributes ">" body "</map>"
#define XML_MAP(body) XML_MAP_WITH("", body)

/* JSON is written with single quotes here: put_source() turns them into double ones. */
#define JSON_MAP(members)                                                                          \
    "{'version':'1.10','orientation':'orthogonal','width':3,'height':2,'tilewidth':8,"             \
    "'tileheight':8," members "}"

/* These need put_small_sheet() as the group's setup. */
#define XML_SHEET(body)                                                                            \
    "<tileset version='1.10' firstgid='1' name='sheet' tilewidth='8' tileheight='8'>"              \
    "<image source='sheet.png'/>" body "</tileset>"
#define JSON_SHEET(more)                                                                           \
    "{'firstgid':1,'name':'sheet','tilewidth':8,'tileheight':8,'image':'sheet.png'" more "}"

#define XML_LAYER(data) "<layer name='ground' width='3' height='2'>" data "</layer>"
#define JSON_LAYER(members)                                                                        \
    "'layers':[{'type':'tilelayer','name':'ground','width':3,'height':2," members "}]"
#define XML_OBJECTS(objects) "<objectgroup name='things'>" objects "</objectgroup>"
#define JSON_OBJECTS(objects)                                                                      \
    "'layers':[{'type':'objectgroup','name':'things','objects':[" objects "]}]"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

int put_small_sheet(void **state); /* sheet.png: 4 by 4 tiles of 8 pixels */

void put_source(const char *name, const char *contents);
tl_level *compile_source(const char *contents); /* from the file "map" */

const char *repeated(const char *part, size_t count);

/* What --dump=json prints for these arguments, which must give no message. */
const char *dump_of(const char *arguments);

/* Each runs `tiledc --check` on the arguments, and gives the messages. */
const char *refusal_of(const char *arguments);  /* it must exit with 1 */
const char *warnings_of(const char *arguments); /* it must exit with 0 */

#endif
