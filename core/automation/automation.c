#include "core/automation/automation.h"

#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/formats/yaml.h"

const cJSON *trigger_rows(void)
{
    return json_get(asset_json("seeds/triggers"), "triggers");
}

/* `part` is a trigger or an action. */
static const cJSON *row_of(const cJSON *rows, const cJSON *part)
{
    return json_find_by(rows, "type", json_text_or(part, "type", ""));
}

enum runtime automation_runtime(const cJSON *body)
{
    return text_same(json_text(body, "runtime"), "client") ? RUNTIME_CLIENT : RUNTIME_SERVER;
}

const char *automation_trigger(const cJSON *body)
{
    return json_text_or(json_get(body, "trigger"), "type", "");
}

const cJSON *automation_props(const cJSON *body)
{
    return json_get(json_get(body, "trigger"), "props");
}

bool automation_is_live(struct doc *automation, struct error *err)
{
    if (!automation || !automation->revision)
        return fail(err, "the automation is not saved");
    if (!automation->approved) {
        AUTO_FREE char *command = doc_approval_command(automation);
        return fail(err, "automation \"%s\" is inert until the operator runs: %s", automation->name,
                    command);
    }
    return !json_true(doc_saved(automation), "stopped") ||
           fail(err, "automation \"%s\" is stopped", automation->name);
}

/* A trigger that has only one runtime needs nobody to name it. */
void automation_complete(cJSON *body)
{
    const cJSON *runtimes = json_get(row_of(trigger_rows(), json_get(body, "trigger")), "runtimes");
    if (!json_get(body, "runtime") && json_count(runtimes) == 1)
        json_set_text(body, "runtime", runtimes->child->valuestring);
}

static bool refuse_type(const char *type, struct error *err)
{
    AUTO_BUF struct buf known = {0};
    JSON_EACH (row, trigger_rows())
        buf_join(&known, ", ", json_text(row, "type"));
    return fail(err, "trigger.type: there is no trigger \"%.60s\"; the triggers are %s", type,
                known.data);
}

bool automation_check(const cJSON *body, const cJSON **where, struct error *err)
{
    const cJSON *trigger = json_get(body, "trigger"), *row = row_of(trigger_rows(), trigger);
    *where = trigger;
    if (!row)
        return refuse_type(automation_trigger(body), err);
    const cJSON *runtimes = json_get(row, "runtimes");
    if (!json_find(runtimes, json_text(body, "runtime"))) {
        *where = json_get(body, "runtime");
        return fail(err, "runtime: a %s trigger fires only in %s; use \"runtime: %s\"",
                    automation_trigger(body),
                    automation_runtime(body) == RUNTIME_CLIENT ? "levi serve" : "the HUD",
                    runtimes->child->valuestring);
    }
    AUTO_JSON cJSON *none = json_object();
    const cJSON *props = automation_props(body);
    return schema_check(json_get(row, "props"), props ? props : none, "trigger.props",
                        props ? where : NULL, err);
}

/* The schema of a trigger or an action, once its type is known. */
static void type_part(cJSON *part, const cJSON *rows)
{
    AUTO_JSON cJSON *schema = json_object();
    json_set(json_object_at(schema, "properties"), "props",
             json_copy(json_get(row_of(rows, part), "props")));
    yaml_type(part, schema);
}

void automation_type_yaml(cJSON *tree)
{
    const cJSON *schema = doctype_schema(automation_type);
    JSON_EACH (member, tree) {
        if (text_same(member->string, "trigger")) {
            type_part(member, trigger_rows());
        } else if (text_same(member->string, "actions") && cJSON_IsArray(member)) {
            JSON_EACH (action, member)
                type_part(action, json_get(asset_json("seeds/actions"), "actions"));
        } else {
            yaml_type(member, schema_property(schema, member->string));
        }
    }
}
