#include "capabilities/mcp/rpc.h"

#include "core/base/text.h"

bool mcp_is_legacy(const char *revision)
{
    static const char *const revisions[] = {MCP_LEGACY, "2025-06-18", "2025-03-26", "2024-11-05"};
    for (size_t i = 0; i < COUNT(revisions); i++)
        if (text_same(revision, revisions[i]))
            return true;
    return false;
}

cJSON *mcp_identity(void)
{
    cJSON *identity = json_object();
    json_set_text(identity, "name", "levi");
    json_set_text(identity, "version", LEVI_VERSION);
    return identity;
}

enum rpc_kind rpc_kind_of(const cJSON *message)
{
    if (!text_same(json_text(message, "jsonrpc"), "2.0"))
        return RPC_INVALID;
    const cJSON *id = json_get(message, "id"), *params = json_get(message, "params");
    if (!json_get(message, "method"))
        return json_get(message, "result") || json_get(message, "error") ? RPC_RESPONSE
                                                                         : RPC_INVALID;
    if (!json_text(message, "method") || (params && !cJSON_IsObject(params)))
        return RPC_INVALID;
    if (!id)
        return RPC_NOTIFICATION;
    return cJSON_IsString(id) || json_is_number(id) ? RPC_REQUEST : RPC_INVALID;
}

static cJSON *envelope(cJSON *id)
{
    cJSON *message = json_object();
    json_set_text(message, "jsonrpc", "2.0");
    json_set(message, "id", id);
    return message;
}

static cJSON *with_method(cJSON *message, const char *method, cJSON *params)
{
    json_set_text(message, "method", method);
    json_set(message, "params", params);
    return message;
}

cJSON *rpc_request(long id, const char *method, cJSON *params)
{
    return with_method(envelope(cJSON_CreateNumber((double)id)), method, params);
}

cJSON *rpc_notification(const char *method, cJSON *params)
{
    return with_method(envelope(NULL), method, params);
}

static cJSON *response(const cJSON *id, const char *key, cJSON *value)
{
    cJSON *message = envelope(id ? json_copy(id) : cJSON_CreateNull());
    json_set(message, key, value);
    return message;
}

cJSON *rpc_result(const cJSON *id, cJSON *result)
{
    return response(id, "result", result ? result : json_object());
}

cJSON *rpc_error(const cJSON *id, enum rpc_code code, const char *message, cJSON *data)
{
    cJSON *error = json_object();
    json_set_number(error, "code", code);
    json_set_text(error, "message", message);
    json_set(error, "data", data);
    return response(id, "error", error);
}

cJSON *rpc_id_in_use(const cJSON *id)
{
    return rpc_error(id, RPC_INVALID_REQUEST, "that id is in use", NULL);
}

const cJSON *rpc_meta(const cJSON *message)
{
    return json_get(json_get(message, "params"), "_meta");
}
