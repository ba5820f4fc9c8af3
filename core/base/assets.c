#include "core/base/assets.h"

#include "core/base/text.h"

const cJSON *asset_json(const char *name)
{
    static cJSON *parsed;
    if (!parsed)
        parsed = json_object();
    const cJSON *json = json_get(parsed, name);
    for (const struct asset *asset = assets; !json && asset->name; asset++)
        if (text_same(asset->name, name))
            json = json_set(parsed, name, cJSON_Parse(asset->json));
    if (!json)
        die("%s is not built in", name);
    return json;
}
