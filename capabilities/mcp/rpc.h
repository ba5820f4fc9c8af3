/* What MCP's client and server share: JSON-RPC messages, and the protocol's revisions and keys. */
#pragma once

#include "core/base/json.h"

/* The stateless era, and the last revision of the era that opens with `initialize`. */
#define MCP_MODERN "2026-07-28"
#define MCP_LEGACY "2025-11-25"
/* Whether it is one of the revisions with `initialize` that we speak. Accepts NULL. */
bool mcp_is_legacy(const char *revision);

/* Keys of `_meta` in the modern era. */
#define MCP_META_VERSION "io.modelcontextprotocol/protocolVersion"
#define MCP_META_CAPABILITIES "io.modelcontextprotocol/clientCapabilities"
#define MCP_META_CLIENT "io.modelcontextprotocol/clientInfo"
#define MCP_META_SERVER "io.modelcontextprotocol/serverInfo"
#define MCP_META_SUBSCRIPTION "io.modelcontextprotocol/subscriptionId"

/* For a request of neither era. */
#define MCP_INCOMPLETE                                                                             \
    "send initialize first, or give \"" MCP_META_VERSION "\" and \"" MCP_META_CAPABILITIES         \
    "\" in params._meta"

/* {name, version}: our clientInfo and serverInfo. */
cJSON *mcp_identity(void) ALLOCATES;

enum rpc_code {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_RESOURCE_NOT_FOUND = -32002, /* legacy only */
    RPC_HEADER_MISMATCH = -32020,    /* these two are modern only */
    RPC_UNSUPPORTED_VERSION = -32022,
};

enum rpc_kind { RPC_INVALID, RPC_REQUEST, RPC_NOTIFICATION, RPC_RESPONSE };
/* Accepts NULL. A request's id is a string or a number, and `params`, if there, is an object. */
enum rpc_kind rpc_kind_of(const cJSON *message);
/* Its params._meta, or NULL. */
const cJSON *rpc_meta(const cJSON *message);

/* Each takes `params`, `result` or `data`. NULL leaves it out, but a NULL result is {}. */
cJSON *rpc_request(long id, const char *method, cJSON *params) ALLOCATES;
cJSON *rpc_notification(const char *method, cJSON *params) ALLOCATES;
/* These copy `id`. NULL is sent as null, for a request whose id could not be read. */
cJSON *rpc_result(const cJSON *id, cJSON *result) ALLOCATES;
cJSON *rpc_error(const cJSON *id, enum rpc_code code, const char *message, cJSON *data) ALLOCATES;
cJSON *rpc_id_in_use(const cJSON *id) ALLOCATES;
