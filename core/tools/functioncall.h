/* A functioncall: a contract, and the binding that runs it. The kinds are in seeds/executors.yaml.
 */
#pragma once

#include "core/docs/doctype.h"
#include "core/tools/template.h"

/* The placeholder for an integration's key. */
#define FUNCTIONCALL_KEY "key"

/* A valid executor of a kind that exists. */
cJSON *functioncall_blank(const char *kind) ALLOCATES;
/* The schema of `executor.config`. NULL for a kind that stands for the tool in `ref`. */
const cJSON *functioncall_config_schema(const char *kind);

/* Types a tree from yaml_read: `config` by its kind, and `parameters` by their own types. */
void functioncall_type_yaml(cJSON *tree);
/* Turns the other ways of writing one into the standard form. */
void functioncall_complete(cJSON *body);
doc_check_fn functioncall_check;

/* The name of the service that an mcp-tool needs in order to be saved. Otherwise NULL. */
char *functioncall_service(const cJSON *body);
/* The placeholders in a config, as the keys of an object. */
cJSON *functioncall_placeholders(const cJSON *config) ALLOCATES;
/* The same, of its url, query, headers and body alone. */
cJSON *functioncall_request_placeholders(enum template_syntax syntax,
                                         const cJSON *config) ALLOCATES;
/* Of a body that is not yet checked: refuses a kind that there is not, with the reason. */
doc_check_fn functioncall_check_kind;
/* Of a config that fits its schema and has a url. */
bool functioncall_check_request(enum template_syntax syntax, const cJSON *config,
                                const cJSON **where, struct error *err);
/* Refuses a placeholder before the end of the host. */
bool functioncall_check_host(enum template_syntax syntax, const char *url, struct error *err);
/* Whether a config names a key, so that {key} is no argument. */
bool functioncall_is_keyed(const cJSON *config);
/* The value of a header, whatever the case of its name, or NULL. */
const char *functioncall_header(const cJSON *headers, const char *name);
/*
 * Refuses an argument that is neither in `parameters` nor in `known`, unless they allow others.
 * JSON Schema would let it pass, to wherever the call goes.
 */
bool functioncall_offers(const cJSON *parameters, const cJSON *known, const cJSON *arguments,
                         struct error *err);
