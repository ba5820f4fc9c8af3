#include "core/docs/doctype.h"

#include <stdio.h>

#include "core/apps/manifest.h"
#include "core/automation/automation.h"
#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/docs/schema.h"
#include "core/formats/yaml.h"
#include "core/maps/map.h"
#include "core/projects/project.h"
#include "core/providers/endpoint.h"
#include "core/skills/skill.h"
#include "core/tools/functioncall.h"
#include "core/tools/service.h"
#include "core/trials/trial.h"

static bool check_provider(const cJSON *body, const cJSON **where, struct error *err)
{
    if (text_same(json_text(body, "name"), "auto")) {
        *where = json_get(body, "name");
        return fail(err, "name: \"auto\" means the first available provider; choose another");
    }
    if (endpoint_check(body, err))
        return true;
    JSON_EACH (member, body)
        if (err && text_starts(err->text, member->string))
            *where = member;
    return false;
}

static bool only_echoes(const cJSON *fields)
{
    return json_count(fields) == 1 && text_same(json_text(fields, "kind"), "echo");
}

/* The built-in behind it keeps its own consequence. */
static bool only_adapts(const cJSON *fields)
{
    const cJSON *executor = json_get(fields, "executor");
    const char *kind = json_text(executor, "kind");
    /* Fixed arguments could name an address that the description hides. */
    return (text_same(kind, "adapter") || text_same(kind, "client")) &&
           !json_get(executor, "config");
}

static bool check_map(const cJSON *body, const cJSON **where, struct error *err)
{
    return map_check(body, where, err) && trials_check(body, where, err);
}

/* A type comes after those that it can name. Each row also defines NAME_type. */
#define TYPES(ROW)                                                                                 \
    ROW(provider, "s", .check = check_provider, .harmless = only_echoes)                           \
    ROW(service, "s", service_complete, service_check, .known_as = "tool", .prefixes = true)       \
    ROW(functioncall, "s", functioncall_complete, functioncall_check, only_adapts, "tool",         \
        .type_yaml = functioncall_type_yaml, .check_first = functioncall_check_kind)               \
    ROW(map, "s", map_complete, check_map)                                                         \
    ROW(toolbank, "s")                                                                             \
    ROW(skill, "s", .check = skill_check, .known_as = "skill")                                     \
    ROW(persona, "s", .check = trials_check)                                                       \
    ROW(project, "s", project_complete, project_check)                                             \
    ROW(app, "s", manifest_complete, manifest_check, .known_as = "tool", .prefixes = true,         \
        .type_yaml = manifest_type_yaml)                                                           \
    ROW(watch, "es")                                                                               \
    ROW(automation, "s", automation_complete, automation_check, .type_yaml = automation_type_yaml)

#define PLACE(name, ...) name##_place,
#define TYPE(name, ...) {#name, __VA_ARGS__},
#define POINTER(name, ...) const struct doctype *const name##_type = &doctypes[name##_place];

enum { TYPES(PLACE) TYPE_COUNT };
_Static_assert((int)TYPE_COUNT <= DOCTYPE_ROOM, "raise DOCTYPE_ROOM");
const struct doctype doctypes[] = {TYPES(TYPE){0}};
TYPES(POINTER)

static struct {
    cJSON *schema;
    bool plain; /* known to be */
    VEC(doc_check_fn *) checks;
} loaded[TYPE_COUNT];

const char *doctype_ending(const struct doctype *type)
{
    return type->ending;
}

const struct doctype *doctype_find(const char *name, struct error *err)
{
    AUTO_BUF struct buf known = {0};
    for (const struct doctype *type = doctypes; type->name; type++) {
        if (text_starts(name, type->name) &&
            (!name[strlen(type->name)] ||
             text_same(name + strlen(type->name), doctype_ending(type))))
            return type;
        buf_join(&known, ", ", type->name);
    }
    error_set(err, "unknown type \"%.60s\"; the types are %s", name, buf_text(&known));
    return NULL;
}

const struct doctype *doctype_of_kind(const char *kind)
{
    for (const struct doctype *type = doctypes; type->name; type++)
        if (text_same(type->name, kind) && !text_same(type->known_as, kind))
            return type;
    return NULL;
}

/* TYPE.FIELD is that field's schema, and any other name is in seeds/schemas/parts. */
static const cJSON *part_called(const char *name)
{
    const char *dot = strchr(name, '.');
    AUTO_FREE char *seed = dot ? xformat("seeds/schemas/%.*s", (int)(dot - name), name)
                               : xformat("seeds/schemas/parts/%s", name);
    return dot ? schema_property(asset_json(seed), dot + 1) : asset_json(seed);
}

/* Replaces each {$ref: NAME} with that part. */
static cJSON *include_parts(cJSON *schema)
{
    for (cJSON *child = schema->child, *next; child; child = next) {
        next = child->next;
        const char *part = json_text(child, "$ref");
        if (part)
            json_set(schema, child->string, json_copy(part_called(part)));
        else
            include_parts(child);
    }
    return schema;
}

const cJSON *doctype_schema(const struct doctype *type)
{
    cJSON **schema = &loaded[type - doctypes].schema;
    if (!*schema) {
        AUTO_FREE char *name = xformat("seeds/schemas/%s", type->name);
        *schema = include_parts(json_copy(asset_json(name)));
    }
    return *schema;
}

cJSON *doctype_to_approve(const struct doctype *type, const cJSON *body)
{
    cJSON *fields = schema_project(doctype_schema(type), body, "x-approval");
    /* Whatever has a name that an app was granted decides what that app may do. */
    if (!type->harmless || !type->harmless(fields) ||
        (type == functioncall_type && refs_known(REFS_GRANTED, json_text(body, "name"))))
        return fields;
    cJSON_Delete(fields);
    return NULL;
}

void doctype_add_check(const struct doctype *type, doc_check_fn *check)
{
    VEC_PUSH(loaded[type - doctypes].checks, check);
}

static bool fits_schema(const struct doctype *type, const cJSON *body, const cJSON **where,
                        struct error *err)
{
    const cJSON *schema = doctype_schema(type);
    bool *plain = &loaded[type - doctypes].plain;
    *plain = *plain || schema_is_plain(schema);
    return (*plain ? schema_check_plain : schema_check)(schema, body, "", where, err);
}

bool doctype_accept(const struct doctype *type, cJSON *body, const cJSON **where, struct error *err)
{
    const cJSON *unused = NULL;
    where = where ? where : &unused;
    *where = body;
    if (type->complete)
        type->complete(body);
    schema_tidy(doctype_schema(type), body);
    if ((type->check_first && !type->check_first(body, where, err)) ||
        !fits_schema(type, body, where, err) || (type->check && !type->check(body, where, err)))
        return false;
    VEC_EACH (check, loaded[type - doctypes].checks)
        if (!(*check)(body, where, err))
            return false;
    return true;
}

static const struct doctype *declared_type(const cJSON *tree, const cJSON **where,
                                           struct error *err)
{
    const char *name = json_text(tree, "type");
    if (name) {
        *where = json_get(tree, "type");
        return doctype_find(name, err);
    }
    error_set(err, "\"type\" is missing; a document starts like \"type: persona\"");
    JSON_EACH (member, cJSON_IsObject(tree) ? tree : NULL) {
        struct nearest nearest = {.word = member->string};
        text_consider(&nearest, "type");
        if (nearest.best && nearest.word[0] && !text_same(nearest.word, "type")) {
            *where = member;
            error_set(err, "unknown key \"%s\"; did you mean \"type\"?", member->string);
        }
    }
    return NULL;
}

const struct doctype *doctype_accept_yaml(cJSON *tree, struct error *err)
{
    const cJSON *where = tree;
    const struct doctype *type = declared_type(tree, &where, err);
    if (type) {
        if (type->type_yaml)
            type->type_yaml(tree);
        else
            yaml_type(tree, doctype_schema(type));
        if (doctype_accept(type, tree, &where, err))
            return type;
        error_prefix(err, "%s \"%.128s\"", type->name, json_text_or(tree, "name", ""));
    }
    error_prefix(err, "%d", yaml_line(yaml_line(where) ? where : tree));
    return NULL;
}
