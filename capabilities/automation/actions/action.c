#include "capabilities/automation/actions/action.h"

#include "capabilities/automation/actions/deed.h"
#include "core/base/assets.h"
#include "core/base/rows.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/tools/functioncall.h"
#include "core/tools/template.h"

enum { FILLED_LIMIT = 4 << 20 };

#define ACTIONS(ROW)                                                                               \
    ROW(notify_action)                                                                             \
    ROW(ask_action)                                                                                \
    ROW(tool_action)                                                                               \
    ROW(code_action)                                                                               \
    ROW(http_action)                                                                               \
    ROW(open_panel_action)                                                                         \
    ROW(pick_persona_action)
ROWS(struct action_type, action_types, ACTIONS);

const cJSON *action_rows(void)
{
    return json_get(asset_json("seeds/actions"), "actions");
}

const cJSON *action_row(const char *type)
{
    return type ? json_find_by(action_rows(), "type", type) : NULL;
}

static const struct action_type *type_of(const cJSON *action)
{
    for (size_t i = 0; action_types[i]; i++)
        if (text_same(action_types[i]->type, json_text(action, "type")))
            return action_types[i];
    die("action \"%s\" is declared but not bound", json_text(action, "type"));
}

static cJSON *placeholders_in(const cJSON *props)
{
    cJSON *names = json_object();
    template_names(TEMPLATE_PATHS, props, names);
    if (json_get(props, "key_env"))
        json_set(names, FUNCTIONCALL_KEY, NULL);
    return names;
}

static bool refuse_type(struct error *err)
{
    AUTO_BUF struct buf known = {0};
    JSON_EACH (row, action_rows())
        buf_join(&known, ", ", json_text(row, "type"));
    return fail(err, "type: must be one of %s", known.data);
}

bool action_check(const cJSON *action, const cJSON **where, struct error *err)
{
    const cJSON *row = action_row(json_text(action, "type")), *schema = json_get(row, "props");
    *where = action;
    if (!row)
        return refuse_type(err);
    const cJSON *props = json_get(action, "props");
    if (!props)
        return fail(err, "props: \"%s\" is missing",
                    cJSON_GetStringValue(json_first(json_get(schema, "required"))));
    JSON_EACH (prop, cJSON_IsObject(props) ? props : NULL) {
        const cJSON *own = schema_property(schema, prop->string);
        if (own && !json_true(own, "x-template") && cJSON_IsString(*where = prop) &&
            template_first(TEMPLATE_PATHS, prop->valuestring))
            return fail(err, "props.%s: a placeholder can never choose this", prop->string);
    }
    return schema_check(schema, props, "props", where, err) &&
           (!type_of(action)->check || type_of(action)->check(props, where, err) ||
            fail_in(err, "props"));
}

static bool starts_at(const char *name, const char *root)
{
    return text_starts(name, root) && (!name[strlen(root)] || name[strlen(root)] == '.');
}

static bool is_input(const char *name)
{
    return starts_at(name, "event") || starts_at(name, "result") || text_same(name, "automation");
}

static bool check_roots(const cJSON *action, bool first, struct error *err)
{
    AUTO_JSON cJSON *names = placeholders_in(json_get(action, "props"));
    JSON_EACH (name, names) {
        if (first && starts_at(name->string, "result"))
            return fail(err, "{%s} has no value, since no action comes before this one",
                        name->string);
        if (!is_input(name->string))
            return fail(err,
                        "{%s} is unknown; use {event.NAME}, {result.NAME} or {automation}, or "
                        "write \\{%s} for text",
                        name->string, name->string);
    }
    return true;
}

/* YAML reads an unquoted {event.path} as a mapping, which a body would send as one. */
static bool check_quoted(const cJSON *node, struct error *err)
{
    JSON_EACH (child, node) {
        if (cJSON_IsNull(child) && child->string && json_count(node) == 1 &&
            is_input(child->string))
            return fail(err, "put quotes around \"{%s}\", or YAML reads it as a mapping",
                        child->string);
        if (!check_quoted(child, err))
            return false;
    }
    return true;
}

bool actions_check(const cJSON *actions, const cJSON **where, struct error *err)
{
    size_t number = 1;
    JSON_EACH (action, actions) {
        if (!check_quoted(*where = action, err) || !action_check(action, where, err) ||
            !check_roots(*where = action, number == 1, err))
            return fail_in(err, "action %zu", number);
        number++;
    }
    return true;
}

static const cJSON *action_of(const struct call *call)
{
    return json_get(json_get(tool_declaration(call->tool), "executor"), "config");
}

/* A functioncall's parameter may have a default. */
static const cJSON *value_for(const struct call *call, const char *name)
{
    const cJSON *given = template_follow(call->arguments, name);
    const cJSON *parameters = json_get(tool_declaration(call->tool), "parameters");
    return given ? given : json_get(schema_property(parameters, name), "default");
}

/* Free its values, whatever the result. */
static bool read_deed(const struct call *call, struct deed *deed, struct error *err)
{
    *deed = (struct deed){(struct call *)call, json_get(action_of(call), "props"), json_object()};
    AUTO_JSON cJSON *names = placeholders_in(deed->props);
    size_t size = 0;
    JSON_EACH (name, names) {
        const cJSON *value = value_for(call, name->string);
        if (!value)
            return fail(err, "{%s} has no value this time", name->string);
        AUTO_FREE char *text = template_text(value);
        if ((size += strlen(text)) > FILLED_LIMIT)
            return fail(err, "{%s} would pass the limit of %d MiB", name->string,
                        FILLED_LIMIT >> 20);
        json_set(deed->values, name->string, json_copy(value));
    }
    return true;
}

char *deed_text(const struct deed *deed, const char *prop)
{
    return template_fill(TEMPLATE_PATHS, json_text(deed->props, prop), deed->values, buf_put, NULL);
}

struct invocation deed_invocation(const struct call *call)
{
    struct deed deed;
    read_deed(call, &deed, NULL);
    return (struct invocation){json_get(deed.props, "key_env") ? "integration" : "http", deed.props,
                               .values = deed.values, .syntax = TEMPLATE_PATHS};
}

static bool with_deed(struct call *call, bool (*step)(const struct deed *, struct error *),
                      struct error *err)
{
    struct deed deed;
    bool done = read_deed(call, &deed, err) && (!step || step(&deed, err));
    cJSON_Delete(deed.values);
    return done;
}

static bool weigh(struct call *call, struct error *err)
{
    return with_deed(call, type_of(action_of(call))->weigh, err);
}

static bool run(struct call *call, struct error *err)
{
    return with_deed(call, type_of(action_of(call))->run, err);
}

const struct executor action_executor = {"action", run, weigh};

/*
 * It is a functioncall without a document. That is routine, since the operator agreed to it in
 * saving it: whatever it calls or starts is weighed in its turn.
 */
struct call *action_start(struct caller *caller, int64_t run, const cJSON *action,
                          const cJSON *input, answer_fn *answer, void *context)
{
    AUTO_JSON cJSON *declaration = json_object();
    json_set_text(declaration, "consequence", consequence_names[ROUTINE]);
    cJSON *executor = json_object_at(declaration, "executor");
    json_set_text(executor, "kind", "action");
    json_set(executor, "config", json_copy(action));
    AUTO_FREE char *name = xformat("action.%s", json_text(action, "type"));
    struct tool tool = {name, name, .executor = &action_executor, .declaration = declaration};

    /* Only what it uses, so that each step does not record the whole event again. */
    AUTO_JSON cJSON *used = placeholders_in(json_get(action, "props"));
    AUTO_JSON cJSON *values = json_object();
    JSON_EACH (placeholder, used)
        json_set(values, placeholder->string,
                 json_copy(template_follow(input, placeholder->string)));
    AUTO_FREE char *arguments = json_print(values);
    return gate_call_unlisted(caller, run, &tool, arguments, answer, context);
}
