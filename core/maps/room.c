#include "core/maps/room.h"

#include "core/docs/doctype.h"
#include "core/docs/schema.h"

bool room_for(const char *list, size_t count, struct error *err)
{
    long most = json_long(schema_property(doctype_schema(map_type), list), "maxItems", 0);
    return count <= (size_t)most ||
           fail(err, "more %s than the limit of %ld in a map; split it", list, most);
}
