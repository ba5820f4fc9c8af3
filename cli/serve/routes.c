#include "cli/serve/routes.h"

#include "core/base/assets.h"

const struct api_route *const routes[] = {
    openai_routes,   chat_routes,      coding_routes,  conversation_routes,
    document_routes, catalogue_routes, adapter_routes, automation_routes,
    webhook_routes,  hosted_routes,    NULL,
};

const cJSON *route_schema(const struct api_route *route)
{
    if (!route->body)
        return NULL;
    AUTO_FREE char *name = xformat("seeds/bodies/%s", route->body);
    return asset_json(name);
}
