#include "panels/automation/rule.h"

#include "capabilities/automation/actions/action.h"
#include "capabilities/tools.h"
#include "core/automation/automation.h"
#include "core/docs/path.h"
#include "core/docs/schema.h"
#include "tui/shell/dialog.h"

#define ACTIONS "actions/"

typedef VEC(const char *) field_list;

static const cJSON *trigger_row(const char *type)
{
    return json_find_by(trigger_rows(), "type", type);
}

/* Lists the fields of a trigger or an action, and gives its schema. */
static cJSON *add_part(field_list *fields, const char *path, const char *label, const cJSON *row,
                       const char *reads)
{
    cJSON *schema = json_object(), *properties = json_object_at(schema, "properties");
    cJSON *type = json_object_at(properties, "type");
    json_set_text(type, "type", "string");
    json_set_text(type, "title", label);
    json_set_text(type, "description", json_text_or(row, "description", "Enter chooses."));
    VEC_PUSH(*fields, xformat("%s/type", path));
    cJSON *props = json_set(properties, "props", json_copy(json_get(row, "props")));
    JSON_EACH (prop, json_get(props, "properties")) {
        if (cJSON_IsArray(json_get(prop, "type")) && json_find(json_get(prop, "type"), "string"))
            json_set_text(prop, "type", "string");
        AUTO_FREE char *indented = xformat("  %s", prop->string);
        json_set_text(prop, "title", indented);
        AUTO_FREE char *help =
            xformat("%s It may hold:%s", json_text_or(prop, "description", ""), reads ? reads : "");
        if (json_true(prop, "x-template"))
            json_set_text(prop, "description", help);
        VEC_PUSH(*fields, xformat("%s/props/%s", path, prop->string));
    }
    return schema;
}

static struct shape make_shape(const cJSON *body)
{
    cJSON *schema = json_copy(doctype_schema(automation_type));
    cJSON *properties = json_get(schema, "properties");
    field_list fields = {0};
    VEC_PUSH(fields, "name");
    const cJSON *trigger = trigger_row(automation_trigger(body));
    AUTO_BUF struct buf reads = {0};
    JSON_EACH (part, json_get(trigger, "event"))
        buf_format(&reads, " {event.%s}", part->valuestring);
    json_set(properties, "trigger", add_part(&fields, "trigger", "when", trigger, NULL));
    cJSON *items = json_array_at(json_get(properties, "actions"), "prefixItems");
    JSON_EACH (action, json_get(body, "actions")) {
        AUTO_FREE char *path = xformat(ACTIONS "%zu", json_count(items));
        json_push(items, add_part(&fields, path, items->child ? "then" : "do",
                                  action_row(json_text(action, "type")), buf_text(&reads)));
        if (json_count(items) == 1)
            buf_put(&reads, " {result}");
    }
    JSON_EACH (property, properties) {
        AUTO_FREE char *spaced = xformat(" %s ", property->string);
        if (!strstr(" type name trigger actions ", spaced))
            VEC_PUSH(fields, property->string);
    }
    VEC_PUSH(fields, NULL);
    return (struct shape){schema, fields.at};
}

static struct shape find_shape(const cJSON *body)
{
    static VEC(struct shape) shapes;
    static cJSON *places; /* among those, by the types that each is for */
    AUTO_BUF struct buf types = {0};
    buf_put(&types, json_text_or(json_get(body, "trigger"), "type", "-"));
    JSON_EACH (action, json_get(body, "actions"))
        buf_join(&types, " ", json_text_or(action, "type", "-"));
    places = places ? places : json_object();
    if (!json_get(places, types.data)) {
        json_set_number(places, types.data, (double)shapes.count);
        VEC_PUSH(shapes, make_shape(body));
    }
    return shapes.at[json_long(places, types.data, 0)];
}

/* A form asks many times for each row that it draws. */
struct shape rule_shape(struct doc *doc)
{
    static struct shape shape;
    static char of[ID_SIZE];
    static unsigned long version;
    if (version != doc->version || !text_same(of, doc->id))
        shape = find_shape(draft_body(doc));
    memcpy(of, doc->id, sizeof of);
    version = doc->version;
    return shape;
}

/* A prop that is called after a type of document names one: one that exists, if there is any. */
static cJSON *blank_of(const cJSON *row)
{
    cJSON *part = json_object();
    json_set_text(part, "type", json_text(row, "type"));
    cJSON *props = json_object_at(part, "props");
    JSON_EACH (prop, json_get(row, "blank")) {
        const struct doctype *type = doctype_of_kind(prop->string);
        bool absent = type && docs_of(type).count && !doc_find(type, prop->valuestring, NULL);
        json_set(props, prop->string,
                 absent ? json_string(docs_of(type).at[0]->name) : json_copy(prop));
    }
    return part;
}

/* Says so at once, if a row must name a type of document of which there is none. */
static bool can_be_made(const cJSON *row)
{
    JSON_EACH (prop, json_get(row, "blank")) {
        const struct doctype *type = doctype_of_kind(prop->string);
        if (type && !docs_of(type).count) {
            shell_toast(TOAST_ERROR,
                        "There is no %s yet for \"%s\" to name; make one in its tab first",
                        type->name, json_text(row, "type"));
            return false;
        }
    }
    return true;
}

static void set_trigger(cJSON *body, const char *type)
{
    const cJSON *row = trigger_row(type), *runtimes = json_get(row, "runtimes");
    json_set(body, "trigger", blank_of(row));
    if (!json_find(runtimes, json_text_or(body, "runtime", "server")))
        json_set(body, "runtime", json_copy(json_first(runtimes)));
}

/* Takes the body. */
static bool commit(struct doc *doc, cJSON *body)
{
    struct error err;
    if (draft_replace(doc, body, BY_OPERATOR, &err))
        return true;
    shell_toast(TOAST_ERROR, "%s", err.text);
    return false;
}

static void pick_row(const char *title, const cJSON *rows, const char *current,
                     void (*done)(void *, const struct pick *), void *context)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){title, .done = done, .context = context});
    JSON_EACH (row, rows)
        picker_add(picker, &(struct pick){json_text(row, "type"), json_text(row, "description")});
    if (current)
        picker_select(picker, current);
}

static void first_trigger_picked(void *action, const struct pick *pick)
{
    if (pick)
        rule_create(pick->label, action);
    free(action);
}

static void first_action_picked(void *trigger, const struct pick *pick)
{
    if (pick)
        rule_create(trigger, pick->label);
    free(trigger);
}

void rule_create(const char *trigger, const char *action)
{
    if ((trigger && !can_be_made(trigger_row(trigger))) || !can_be_made(action_row(action)))
        return;
    if (!trigger) {
        pick_row("When", trigger_rows(), NULL, first_trigger_picked,
                 action ? xstrdup(action) : NULL);
    } else if (!action) {
        pick_row("Do", action_rows(), NULL, first_action_picked, xstrdup(trigger));
    } else {
        AUTO_JSON cJSON *model = json_object();
        set_trigger(model, trigger);
        json_push(json_array_at(model, "actions"), blank_of(action_row(action)));
        stage_create_from(model, NULL);
    }
}

/* The place in `actions` of the one that a field is in, or -1. */
static int action_at(const char *field)
{
    return text_starts(field, ACTIONS) ? (int)strtol(field + strlen(ACTIONS), NULL, 10) : -1;
}

struct question {
    struct doc *doc;
    const char *field; /* of a shape, and so kept for good */
};

static void answered(void *context, const struct pick *pick)
{
    AUTO_FREE struct question *question = context;
    if (!pick || !doc_exists(question->doc))
        return;
    AUTO_JSON cJSON *body = json_copy(draft_body(question->doc));
    struct spot place = path_find(rule_shape(question->doc).schema, body, question->field);
    if (text_same(cJSON_GetStringValue(place.value), pick->label))
        return;
    if (text_same(question->field, "trigger/type"))
        set_trigger(body, pick->label);
    else if (!place.parent)
        return;
    else if (text_same(place.name, "type"))
        cJSON_ReplaceItemViaPointer(json_get(body, "actions"), place.parent,
                                    blank_of(action_row(pick->label)));
    else
        path_set(&place, json_string(pick->label));
    commit(question->doc, json_copy(body));
}

static void pick_name(const char *kind, const char *current, struct question *question)
{
    const struct doctype *type = doctype_of_kind(kind);
    AUTO_FREE char *title = xformat("Which %s", kind);
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){title, NULL, !type, answered, question});
    struct docs docs = type ? docs_of(type) : (struct docs){0};
    VEC_EACH (doc, docs)
        picker_add(picker,
                   &(struct pick){(*doc)->name, json_text(draft_body(*doc), "description")});
    struct tools tools = type ? (struct tools){0} : tools_in(VIEW_SAVED);
    VEC_EACH (tool, tools)
        if (!tool->scope)
            picker_add(picker, &(struct pick){tool->name, tool_description(tool)});
    if (current)
        picker_select(picker, current);
}

static void pick_panel(const char *current, struct question *question)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Which panel", .done = answered, .context = question});
    const cJSON *schema = schema_property(json_get(action_row("open-panel"), "props"), "panel");
    JSON_EACH (name, json_get(schema, "enum"))
        picker_add(picker, &(struct pick){name->valuestring});
    picker_select(picker, current ? current : "");
}

bool rule_choose(struct doc *doc, const char *field)
{
    struct spot place = path_find(rule_shape(doc).schema, draft_body(doc), field);
    bool names = doctype_of_kind(place.name) || text_same(place.name, "tool") ||
                 text_same(place.name, "panel");
    const char *kind = names ? place.name : NULL, *now = cJSON_GetStringValue(place.value);
    if (!kind && (!text_same(place.name, "type") || strstr(field, "/props/")))
        return false;
    struct question *question = xmalloc(sizeof *question);
    *question = (struct question){doc, field};
    if (text_same(kind, "panel"))
        pick_panel(now, question);
    else if (kind)
        pick_name(kind, now, question);
    else if (action_at(field) < 0)
        pick_row("When", trigger_rows(), now, answered, question);
    else
        pick_row("Do", action_rows(), now, answered, question);
    return true;
}

static void go_to_action(struct panel *panel, int action)
{
    struct form *form = panel->state;
    const char *const *fields = rule_shape(stage_document()).fields;
    for (size_t i = form_field_count(panel); i--;)
        if (action_at(fields[i]) == action)
            form->list.cursor = i;
    form->idle = false;
}

static void addition_picked(void *panel, const struct pick *pick)
{
    struct doc *doc = pick ? stage_document() : NULL;
    if (!doc || !can_be_made(action_row(pick->label)))
        return;
    cJSON *body = json_copy(draft_body(doc)), *actions = json_array_at(body, "actions");
    int last = (int)json_count(actions);
    json_push(actions, blank_of(action_row(pick->label)));
    if (commit(doc, body))
        go_to_action(panel, last);
}

void rule_add_action(struct panel *panel, int unused)
{
    pick_row("Then", action_rows(), NULL, addition_picked, panel);
}

static int action_under_cursor(struct panel *panel)
{
    const struct form *form = panel->state;
    if (!stage_document() || form->idle || form->list.cursor >= form_field_count(panel))
        return -1;
    return action_at(rule_shape(stage_document()).fields[form->list.cursor]);
}

bool rule_on_action(struct panel *panel)
{
    return action_under_cursor(panel) >= 0;
}

void rule_remove_action(struct panel *panel, int unused)
{
    cJSON *body = json_copy(draft_body(stage_document()));
    cJSON_DeleteItemFromArray(json_get(body, "actions"), action_under_cursor(panel));
    commit(stage_document(), body);
}

void rule_move_action(struct panel *panel, int step)
{
    int from = action_under_cursor(panel), to = from + step;
    if (to < 0 || to >= (int)json_count(json_get(draft_body(stage_document()), "actions")))
        return;
    cJSON *body = json_copy(draft_body(stage_document())), *actions = json_get(body, "actions");
    json_insert(actions, (size_t)to, cJSON_DetachItemFromArray(actions, from));
    if (commit(stage_document(), body))
        go_to_action(panel, to);
}
