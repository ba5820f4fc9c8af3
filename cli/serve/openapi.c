#include "cli/serve/openapi.h"

#include <ctype.h>

#include "cli/serve/routes.h"
#include "core/base/assets.h"
#include "core/base/text.h"

static cJSON *reference(const char *part, const char *name)
{
    AUTO_FREE char *target = xformat("#/components/%s/%s", part, name);
    cJSON *json = json_object();
    json_set_text(json, "$ref", target);
    return json;
}

static cJSON *content_of(cJSON *holder, const char *media_type)
{
    return json_object_at(json_object_at(holder, "content"), media_type);
}

static void add_parameter(cJSON *operation, const char *place, const char *start, size_t length)
{
    AUTO_FREE char *name = xstrndup(start, length);
    cJSON *parameter = json_push(json_array_at(operation, "parameters"), json_object());
    json_set_text(parameter, "name", name);
    json_set_text(parameter, "in", place);
    json_set_bool(parameter, "required", text_same(place, "path"));
    cJSON *schema = json_object_at(parameter, "schema");
    json_set_text(schema, "type", "string");
    for (const struct doctype *type = doctypes; type->name && text_same(name, "collection");
         type++) {
        AUTO_FREE char *collection = xformat("%s%s", type->name, doctype_ending(type));
        json_push(json_array_at(schema, "enum"), json_string(collection));
    }
}

static void add_parameters(cJSON *operation, const struct api_route *route)
{
    for (const char *at = route->path; (at = strchr(at, '{')); at++)
        add_parameter(operation, "path", at + 1, strcspn(at + 1, "}"));
    const char *const lists[][2] = {{"query", route->query}, {"header", route->headers}};
    for (size_t i = 0; i < COUNT(lists); i++)
        for (const char *at = lists[i][1]; at && at[1]; at = strchr(at + 1, ' '))
            add_parameter(operation, lists[i][0], at + 1, strcspn(at + 1, " "));
}

/* As in "get_db_collection_name". */
static char *operation_id(const struct api_route *route)
{
    AUTO_FREE char *words = xformat("%s%s", route->method, route->path);
    struct buf id = {0};
    for (const char *at = words; *at; at++)
        if (!strchr("{}", *at))
            buf_char(&id, isalnum(*at) ? (char)tolower(*at) : '_');
    return buf_take(&id);
}

static void add_responses(cJSON *operation, const struct api_route *route)
{
    AUTO_FREE char *status = xformat("%d", route->status ? route->status : 200);
    cJSON *responses = json_object_at(operation, "responses");
    cJSON *success = json_object_at(responses, status);
    json_set_text(success, "description", "Success.");
    if (route->status != 204 && !(route->streams && text_same(route->method, "GET")))
        content_of(success, "application/json");
    if (route->streams)
        content_of(success, "text/event-stream");
    json_set(responses, "default", reference("responses", "refusal"));
}

static void add_operation(cJSON *paths, cJSON *schemas, const struct api_route *route)
{
    AUTO_FREE char *method = text_folded(route->method);
    AUTO_FREE char *id = operation_id(route);
    cJSON *operation = json_object_at(json_object_at(paths, route->path), method);
    json_set_text(operation, "operationId", id);
    json_set_text(operation, "summary", route->summary);
    json_set_text(operation, "x-permission", route->permission);
    add_parameters(operation, route);
    if (route->body) {
        json_set(schemas, route->body, json_copy(route_schema(route)));
        json_set(content_of(json_object_at(operation, "requestBody"), "application/json"), "schema",
                 reference("schemas", route->body));
    } else if (text_same(route->method, "POST")) {
        /* Such as a webhook's, which its handler reads. */
        content_of(json_object_at(operation, "requestBody"), "application/json");
    }
    add_responses(operation, route);
}

cJSON *openapi_description(void)
{
    cJSON *root = json_copy(asset_json("seeds/openapi"));
    json_set_text(json_get(root, "info"), "version", LEVI_VERSION);
    cJSON *schemas = json_object_at(json_get(root, "components"), "schemas");
    for (const struct api_route *const *list = routes; *list; list++)
        for (const struct api_route *route = *list; route->path; route++)
            add_operation(json_get(root, "paths"), schemas, route);
    for (const struct doctype *type = doctypes; type->name; type++) {
        AUTO_FREE char *name = xformat("document.%s", type->name);
        json_set(schemas, name, json_copy(doctype_schema(type)));
    }
    return root;
}
