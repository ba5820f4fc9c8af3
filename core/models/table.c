#include "core/models/table.h"

#include "core/base/text.h"
#include "core/models/shelf.h"
#include "core/providers/address.h"

static const char shelf[] = "table";

/* A service is the same with or without the version at the end of its address. */
static char *row_name(const char *base_url, const char *id)
{
    AUTO_FREE char *address = address_tidy(base_url);
    char *last = strrchr(address, '/');
    if (text_same(last, "/v1") || text_same(last, "/v1beta"))
        *last = '\0';
    return xformat("%s\n%s", address, id);
}

cJSON *table_facts(const char *base_url, const char *id)
{
    AUTO_FREE char *row = row_name(base_url, id);
    return shelf_get(shelf, row);
}
