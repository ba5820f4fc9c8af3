#include "core/base/assets.h"

static int by_name(const void *name, const void *asset)
{
    return strcmp(name, ((const struct asset *)asset)->name);
}

const struct asset *asset_find(const char *name)
{
    return bsearch(name, assets, asset_count, sizeof *assets, by_name);
}

const cJSON *asset_json(const char *name)
{
    static cJSON **parsed;
    const struct asset *asset = asset_find(name);
    if (!asset)
        die("%s is not built in", name);
    parsed = parsed ? parsed : xcalloc(asset_count, sizeof(cJSON *));
    cJSON **json = &parsed[asset - assets];
    if (!*json && !(*json = cJSON_Parse(asset->json)))
        die("out of memory");
    return *json;
}
