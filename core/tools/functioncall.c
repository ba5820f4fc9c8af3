#include "core/tools/functioncall.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/docs/patch.h"
#include "core/docs/schema.h"
#include "core/formats/yaml.h"
#include "core/tools/script.h"
#include "core/tools/template.h"

static const cJSON *kind_named(const char *kind)
{
    return kind ? json_get(json_get(asset_json("seeds/executors"), "kinds"), kind) : NULL;
}

cJSON *functioncall_blank(const char *kind)
{
    cJSON *executor = json_object();
    json_set_text(executor, "kind", kind);
    JSON_EACH (member, json_get(kind_named(kind), "blank"))
        json_set(executor, member->string, json_copy(member));
    return executor;
}

bool functioncall_check_kind(const cJSON *body, const cJSON **where, struct error *err)
{
    const cJSON *executor = json_get(body, "executor"), *seed = asset_json("seeds/executors");
    const char *kind = json_text(executor, "kind");
    if (!kind || kind_named(kind))
        return true;
    AUTO_BUF struct buf kinds = {0};
    JSON_EACH (known, json_get(seed, "kinds"))
        buf_join(&kinds, ", ", known->string);
    *where = json_get(executor, "kind");
    return fail(err, "executor.kind: \"%.40s\" cannot run here: %s. The kinds are %s", kind,
                json_text_or(json_get(seed, "absent"), kind, "there is no such kind"), kinds.data);
}

const cJSON *functioncall_config_schema(const char *kind)
{
    static cJSON *schemas;
    const cJSON *names = json_get(kind_named(kind), "config");
    if (!names || json_get(schemas, kind))
        return names ? json_get(schemas, kind) : NULL;
    schemas = schemas ? schemas : json_object();
    cJSON *schema = json_object_at(schemas, kind);
    json_set_text(schema, "type", "object");
    json_set(schema, "required", json_copy(json_get(kind_named(kind), "required")));
    json_set_bool(schema, "additionalProperties", false);
    const cJSON *fields = json_get(asset_json("seeds/executors"), "fields");
    JSON_EACH (name, names)
        json_set(json_object_at(schema, "properties"), name->valuestring,
                 json_copy(json_get(fields, name->valuestring)));
    return schema;
}

char *functioncall_service(const cJSON *body)
{
    const cJSON *executor = json_get(body, "executor");
    const char *ref = json_text_or(executor, "ref", "");
    return text_same(json_text(executor, "kind"), "mcp-tool") ? xstrndup(ref, strcspn(ref, "."))
                                                              : NULL;
}

const char *functioncall_header(const cJSON *headers, const char *name)
{
    JSON_EACH (header, headers)
        if (!strcasecmp(header->string, name))
            return cJSON_GetStringValue(header);
    return NULL;
}

cJSON *functioncall_request_placeholders(enum template_syntax syntax, const cJSON *config)
{
    static const char *const templates[] = {"url", "query", "headers", "body"};
    cJSON *names = json_object();
    for (size_t i = 0; i < COUNT(templates); i++)
        template_names(syntax, json_get(config, templates[i]), names);
    return names;
}

cJSON *functioncall_placeholders(const cJSON *config)
{
    cJSON *names = functioncall_request_placeholders(TEMPLATE_WORDS, config);
    template_names(TEMPLATE_PATHS, json_get(config, "props"), names);
    struct script_scan scan = {0};
    JSON_EACH (word, json_get(config, "argv"))
        if (!script_is_code(&scan, cJSON_IsString(word) ? word->valuestring : ""))
            template_names(TEMPLATE_WORDS, word, names);
    return names;
}

bool functioncall_is_keyed(const cJSON *config)
{
    return json_get(config, "key_env") || json_get(config, "key_command") ||
           json_get(json_get(config, "props"), "key_env");
}

bool functioncall_offers(const cJSON *parameters, const cJSON *known, const cJSON *arguments,
                         struct error *err)
{
    bool open = parameters &&
                (json_get(parameters, "additionalProperties") ||
                 json_get(parameters, "patternProperties") || !json_get(parameters, "properties"));
    JSON_EACH (argument, open ? NULL : arguments)
        if (!schema_property(parameters, argument->string) && !json_get(known, argument->string))
            return fail(err, "\"%.60s\" is not one of its parameters", argument->string);
    return true;
}

/* Where things are written */

/* Leaves it where it is if the place is taken, for the schema to refuse. */
static void move(cJSON *from, const char *key, cJSON *to, const char *as)
{
    cJSON *member = json_get(from, key);
    if (member && !json_get(to, as))
        json_set(to, as, cJSON_DetachItemViaPointer(from, member));
}

static void gather_request(cJSON *executor, cJSON *config)
{
    move(executor, "ref", config, "url");
    move(config, "json", config, "body");
    move(config, "params", config, "query");
    const char *url = json_text_or(config, "url", "");
    size_t verb = strspn(url, "ACDEGHLOPSTU");
    if (verb && url[verb] == ' ' && !json_get(config, "method")) {
        AUTO_FREE char *method = xstrndup(url, verb);
        json_set_text(config, "method", method);
        json_set_text(config, "url", url + verb + 1);
    }
}

static void gather_command(cJSON *executor, cJSON *config)
{
    move(executor, "command", config, "argv");
    move(executor, "args", config, "args");
    move(config, "command", config, "argv");
    /* With a program in `ref`, a list is its arguments, whether or not it names it again. */
    const char *program = json_text(executor, "ref");
    cJSON *argv = json_get(config, "argv");
    if (program && cJSON_IsArray(argv)) {
        if (!text_same(program, cJSON_GetStringValue(argv->child)))
            json_insert(argv, 0, json_string(program));
        json_set(executor, "ref", NULL);
    }
    move(executor, "ref", config, "argv");
    program = json_text(config, "argv");
    if (program && !strpbrk(program, " \t\n|;&<>")) {
        cJSON *list = json_array();
        json_push(list, json_string(program));
        json_set(config, "argv", list);
    }
    cJSON *rest = json_get(config, "args");
    argv = json_get(config, "argv");
    if (!cJSON_IsArray(argv) || !cJSON_IsArray(rest))
        return;
    while (rest->child)
        json_push(argv, cJSON_DetachItemViaPointer(rest, rest->child));
    json_remove(config, rest);
}

/* Its type may be in `ref`, and its props loose in the config. */
static void gather_action(cJSON *executor, cJSON *config)
{
    move(executor, "ref", config, "type");
    cJSON *props =
        json_get(config, "props") ? json_get(config, "props") : json_object_at(config, "props");
    if (!cJSON_IsObject(props))
        return;
    for (cJSON *member = config->child, *next; member; member = next) {
        next = member->next;
        AUTO_FREE char *key = xstrdup(member->string);
        if (member != props && !text_same(key, "type"))
            move(config, key, props, key);
    }
    const cJSON *rows = json_get(asset_json("seeds/actions"), "actions");
    const char *open =
        json_text(json_find_by(rows, "type", json_text_or(config, "type", "")), "open");
    if (open && !json_get(props, open)) {
        AUTO_FREE char *slot = xformat("{%s}", open);
        json_set_text(props, open, slot);
    }
}

/* Moves members, and reads no scalar's type, so that it can come before YAML's are typed. */
static void gather(cJSON *body)
{
    static const char *const aliases[] = {"inputSchema", "input_schema", "input", "schema", "args"};
    for (size_t i = 0; i < COUNT(aliases); i++)
        move(body, aliases[i], body, "parameters");
    cJSON *executor = json_get(body, "executor");
    const cJSON *schema = functioncall_config_schema(json_text(executor, "kind"));
    if (!schema || sketch_borrows(executor))
        return;
    executor = json_set(body, "executor", json_copy(executor));
    if (text_same(json_text(executor, "ref"), ""))
        json_set(executor, "ref", NULL);
    cJSON *config = json_get(executor, "config");
    if (!config || cJSON_IsNull(config) || text_same(cJSON_GetStringValue(config), ""))
        config = json_set(executor, "config", json_object());
    if (!cJSON_IsObject(config))
        return;
    JSON_EACH (field, json_get(schema, "properties"))
        move(executor, field->string, config, field->string);
    if (schema_property(schema, "props")) {
        gather_action(executor, config);
        return;
    }
    (schema_property(schema, "argv") ? gather_command : gather_request)(executor, config);
    JSON_EACH (parameter, json_get(json_get(body, "parameters"), "properties"))
        if (parameter->string && json_get(config, parameter->string) &&
            !schema_property(schema, parameter->string) &&
            (!json_get(config, "defaults") || cJSON_IsObject(json_get(config, "defaults"))))
            move(config, parameter->string, json_object_at(config, "defaults"), parameter->string);
}

/* The types of YAML's scalars */

static bool is_among(const char *word, const char *words)
{
    AUTO_FREE char *spaced = xformat(" %s ", word);
    return strstr(words, spaced);
}

static void type_schema(cJSON *schema)
{
    if (!cJSON_IsObject(schema)) {
        yaml_type(schema, NULL);
        return;
    }
    const cJSON *own = json_text(schema, "type") ? schema : NULL;
    JSON_EACH (member, schema) {
        const char *keyword = member->string;
        if (is_among(keyword, " properties patternProperties dependentSchemas $defs definitions "
                              "allOf anyOf oneOf prefixItems ")) {
            JSON_EACH (inner, member)
                type_schema(inner);
        } else if (is_among(keyword, " items additionalProperties propertyNames contains not if "
                                     "then else ")) {
            type_schema(member);
        } else if (is_among(keyword, " enum examples ")) {
            JSON_EACH (value, member)
                yaml_type(value, own);
        } else if (!is_among(keyword, " type required dependentRequired title description "
                                      "pattern format $comment ")) {
            yaml_type(member, is_among(keyword, " default const ") ? own : NULL);
        }
    }
}

static const cJSON *built_in_parameters(const char *tool)
{
    AUTO_FREE char *name = xformat("tools/%s", tool);
    return asset_find(name) ? json_get(asset_json(name), "parameters") : NULL;
}

void functioncall_type_yaml(cJSON *tree)
{
    gather(tree);
    cJSON *executor = json_get(tree, "executor");
    /* Set aside, or the document's own schema would type them by YAML's rules. */
    cJSON *parameters = cJSON_DetachItemViaPointer(tree, json_get(tree, "parameters"));
    cJSON *config = cJSON_DetachItemViaPointer(executor, json_get(executor, "config"));
    yaml_type(tree, doctype_schema(functioncall_type));
    type_schema(parameters);
    json_set(tree, "parameters", parameters);
    if (!config)
        return;
    AUTO_JSON cJSON *schema = json_copy(functioncall_config_schema(json_text(executor, "kind")));
    if (schema && parameters)
        json_set(json_get(schema, "properties"), "defaults", json_copy(parameters));
    yaml_type(config, schema ? schema : built_in_parameters(json_text_or(executor, "ref", "")));
    json_set(executor, "config", config);
}

/* The standard form */

static void replace_by_text(cJSON *parent, cJSON *node, const char *text)
{
    if (cJSON_IsArray(parent))
        cJSON_ReplaceItemViaPointer(parent, node, json_string(text));
    else
        json_set_text(parent, node->string, text);
}

/* YAML reads an unquoted {name} as a mapping, which in a body might also be meant as one. */
static bool is_unquoted_slot(const cJSON *node, bool only_text, const cJSON *parameters)
{
    if (!cJSON_IsObject(node) || json_count(node) != 1 || !cJSON_IsNull(node->child))
        return false;
    const char *name = node->child->string;
    return only_text || schema_property(parameters, name) || text_same(name, node->string);
}

/* Where only text belongs, numbers are text too. */
static void restore_text(cJSON *parent, cJSON *node, bool only_text, const cJSON *parameters)
{
    bool slot = is_unquoted_slot(node, only_text, parameters);
    if (slot || (only_text && (json_is_number(node) || cJSON_IsBool(node)))) {
        AUTO_FREE char *text = slot ? xformat("{%s}", node->child->string) : json_print(node);
        replace_by_text(parent, node, text);
        return;
    }
    for (cJSON *child = json_first(node), *next; child; child = next) {
        next = child->next;
        restore_text(node, child, only_text, parameters);
    }
}

static void settle_config(cJSON *config, const cJSON *parameters)
{
    static const char *const texts[] = {"query", "headers", "argv", "env", "key_command"};
    for (size_t i = 0; i < COUNT(texts); i++)
        restore_text(config, json_get(config, texts[i]), true, NULL);
    const char *text = json_text(config, "body");
    cJSON *parsed = text && strspn(text, "{[") ? json_parse(text, NULL) : NULL;
    if (parsed)
        json_set(config, "body", parsed);
    restore_text(config, json_get(config, "body"), false, parameters);
    for (char *at = cJSON_GetStringValue(json_get(config, "method")); at && *at; at++)
        *at = (char)toupper((unsigned char)*at);
}

static void derive_parameters(cJSON *body, const cJSON *executor)
{
    AUTO_JSON cJSON *names = functioncall_placeholders(json_get(executor, "config"));
    if (functioncall_is_keyed(json_get(executor, "config")))
        json_set(names, FUNCTIONCALL_KEY, NULL);
    if (!names->child)
        return;
    cJSON *parameters = json_set(body, "parameters", json_object());
    json_set_text(parameters, "type", "object");
    JSON_EACH (name, names) {
        cJSON *property = json_object_at(json_object_at(parameters, "properties"), name->string);
        json_set_text(property, "type", "string");
        if (!json_get(json_get(json_get(executor, "config"), "defaults"), name->string))
            json_push(json_array_at(parameters, "required"), json_string(name->string));
    }
}

static void drop_if_empty(cJSON *parent, const char *key)
{
    const cJSON *member = json_get(parent, key);
    if (cJSON_IsNull(member) || (cJSON_IsObject(member) && !member->child))
        json_set(parent, key, NULL);
}

void functioncall_complete(cJSON *body)
{
    gather(body);
    drop_if_empty(body, "parameters");
    cJSON *executor = json_get(body, "executor"), *config = json_get(executor, "config");
    const cJSON *schema = functioncall_config_schema(json_text(executor, "kind"));
    if (schema && cJSON_IsObject(config) && !sketch_borrows(executor)) {
        settle_config(config, json_get(body, "parameters"));
        schema_tidy(schema, config);
    }
    if (!schema && !sketch_borrows(executor))
        drop_if_empty(executor, "config");
    if (schema && !json_get(body, "parameters"))
        derive_parameters(body, executor);
}
