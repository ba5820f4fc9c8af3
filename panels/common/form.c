/* A form's keys: moving between its fields, and changing them. */
#include "panels/common/form.h"

#include "core/base/filepath.h"
#include "core/docs/patch.h"
#include "core/docs/schema.h"
#include "panels/common/bundle.h"
#include "panels/common/saving.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

struct shape form_shape(const struct panel *panel)
{
    const struct dial *dial = dial_of(panel);
    struct doc *doc = dial->shape ? dial_document(panel) : NULL;
    return doc ? dial->shape(doc) : (struct shape){doctype_schema(*dial->type), dial->fields};
}

size_t form_field_count(const struct panel *panel)
{
    size_t count = 0;
    for (const char *const *field = form_shape(panel).fields; *field; field++)
        count++;
    return count;
}

const char *form_label(const char *field)
{
    return filepath_name(field);
}

const char *form_current(const struct panel *panel)
{
    struct list *list = &((struct form *)panel->state)->list;
    list->cursor = MIN(list->cursor, form_field_count(panel) - 1);
    return form_shape(panel).fields[list->cursor];
}

struct spot form_find(const struct panel *panel, const char *path)
{
    return path_find(form_shape(panel).schema, draft_body(dial_document(panel)), path);
}

/* As draft_set, by the form's own schema. */
static bool set(const struct panel *panel, const char *path, cJSON *value)
{
    struct doc *doc = dial_document(panel);
    cJSON *body = sketch_of(draft_body(doc));
    struct spot place = path_open(form_shape(panel).schema, body, path);
    path_set(&place, value);
    struct error err;
    if (draft_replace(doc, body, BY_OPERATOR, &err))
        return true;
    shell_toast(TOAST_ERROR, "%s", err.text);
    return false;
}

bool form_is_main_text(const struct spot *place)
{
    return text_same(json_text(place->schema, "default"), "");
}

/*
 * A key typed into a command or a mapping would make all of it the operator's, with whatever an
 * agent put out of view.
 */
static bool needs_confirming(struct doc *doc, const char *path)
{
    AUTO_FREE char *part = xstrndup(path, strcspn(path, "/"));
    const cJSON *schema = schema_property(doctype_schema(doc->type), part);
    return json_true(schema, "x-approval") && json_first(json_get(draft_body(doc), part)) &&
           draft_by_agent(doc, part);
}

static bool is_choice(const struct spot *place)
{
    return json_get(place->schema, "enum") ||
           text_same(json_text(place->schema, "type"), "boolean");
}

/* What turning goes through. Null stands for leaving an optional field empty. */
static cJSON *choices_for(const struct spot *place)
{
    cJSON *choices = json_copy(json_get(place->schema, "enum"));
    if (!choices) {
        choices = json_array();
        json_push(choices, cJSON_CreateBool(!cJSON_IsTrue(place->value)));
    } else if (!json_get(place->schema, "default") &&
               !json_find(json_get(place->parent_schema, "required"), place->name)) {
        json_insert(choices, 0, cJSON_CreateNull());
    }
    return choices;
}

/* Passes over a choice that the other fields rule out, which would bar the way to the rest. */
static void turn(const struct panel *panel, const char *path, int step)
{
    struct spot place = form_find(panel, path);
    AUTO_JSON cJSON *choices = choices_for(&place);
    const cJSON *at = json_find(choices, cJSON_GetStringValue(place.value));
    at = at ? at : choices->child;
    for (size_t tries = json_count(choices); tries--;) {
        /* In cJSON the first item's `prev` is the last. */
        at = step < 0 ? at->prev : at->next ? at->next : choices->child;
        if (set(panel, path, cJSON_IsNull(at) ? NULL : json_copy(at)))
            return;
    }
}

/* What an empty editor shows, for fields whose shape nobody could guess. */
static const char *const examples[][2] = {
    {"parameters", "properties:\n  city: {type: string, description: Where.}\nrequired: [city]"},
    {"env", "LOG_LEVEL: info\nTOKEN: ${MY_TOKEN}"},
    {"headers", "Accept: application/json"},
    {"query", "q: \"{city}\""},
    {"defaults", "city: Leeds"},
    {"config", "argument: its fixed value"},
    {"arguments", "name: its value"},
    {"models", "- {id: qwen3, context: 32768}"},
};

static void open_on_stage(struct panel *panel, const char *path)
{
    struct field *field = &((struct form *)panel->state)->field;
    field_open_thorough(field, dial_document(panel), form_shape(panel).schema, path);
    for (size_t i = 0; i < COUNT(examples); i++)
        if (text_same(examples[i][0], form_label(path)))
            field->editor.placeholder = examples[i][1];
}

/* `step` is 0 for Enter, and otherwise the way to turn a choice. */
static void change(struct panel *panel, int step)
{
    struct form *form = panel->state;
    const struct dial *dial = dial_of(panel);
    struct doc *doc = dial_document(panel);
    if (!doc)
        return;
    const char *field = form_current(panel);
    AUTO_FREE char *path = dial_path(panel, field);
    if (needs_confirming(doc, path)) {
        saving_confirm(doc);
        return;
    }
    if (!step && dial->choose && dial->choose(doc, field))
        return;
    struct spot place = form_find(panel, path);
    if (is_choice(&place))
        turn(panel, path, step);
    else if (step)
        return;
    else if (checklist_suits(place.schema))
        checklist_open_for(dial->type, field);
    else if (panel->ops->placement != PLACE_STAGE)
        field_open(&form->field, doc, path, EDITOR_LINE);
    else if (form_is_main_text(&place))
        text_dial_open_for(dial->type, path, field);
    else if (bundle_suits(place.schema))
        shell_open(&bundle_panel, NULL, true);
    else
        open_on_stage(panel, path);
}

static void clear(struct panel *panel, int unused)
{
    AUTO_FREE char *path = dial_document(panel) ? dial_path(panel, form_current(panel)) : NULL;
    if (path)
        set(panel, path, NULL);
}

void form_open(struct panel *panel, const void *field)
{
    struct form *form = panel->state;
    for (size_t i = 0; field && i < form_field_count(panel); i++) {
        if (text_same(form_shape(panel).fields[i], field)) {
            form->list.cursor = i;
            change(panel, 0);
        }
    }
}

void form_close(struct panel *panel)
{
    field_close(&((struct form *)panel->state)->field);
}

struct editor *form_editor(struct panel *panel)
{
    struct form *form = panel->state;
    /* The selection may move while another panel has focus. */
    AUTO_FREE char *path = dial_document(panel) ? dial_path(panel, form_current(panel)) : NULL;
    if (form->field.doc != dial_document(panel) || !text_same(form->field.path, path) ||
        form->field.schema != form_shape(panel).schema)
        field_close(&form->field);
    return field_editor(&form->field);
}

void form_edited(struct panel *panel)
{
    field_edited(&((struct form *)panel->state)->field);
}

static bool typing(struct panel *panel)
{
    return form_editor(panel);
}

static bool browsing(struct panel *panel)
{
    return !((struct form *)panel->state)->idle && !typing(panel);
}

bool form_typing_yaml(struct panel *panel)
{
    return typing(panel) && form_editor(panel)->mode == EDITOR_DOCUMENT;
}

static bool typing_line(struct panel *panel)
{
    return typing(panel) && !form_typing_yaml(panel);
}

static void abandon_if_sure(void *form, int option)
{
    if (option == 1)
        field_close(&((struct form *)form)->field);
}

static const char *leave_hint(struct panel *panel)
{
    return form_typing_yaml(panel) ? "done" : NULL;
}

static bool has_problem(struct panel *panel)
{
    return *((struct form *)panel->state)->field.problem.text;
}

static void stop_typing(struct panel *panel, int abandon)
{
    struct form *form = panel->state;
    if (has_problem(panel) && form_typing_yaml(panel))
        dialog_choose(&(struct choice_dialog){"This YAML is not in the draft",
                                              form->field.problem.text,
                                              .options = {{"k", "Keep editing"}, {"d", "Drop it"}},
                                              .done = abandon_if_sure, .context = form});
    else if (abandon || !has_problem(panel))
        field_close(&form->field);
}

static void move(struct panel *panel, int step)
{
    struct form *form = panel->state;
    size_t count = MAX(form_field_count(panel), 1);
    form->list.cursor = (form->list.cursor + (step < 0 ? count - 1 : 1)) % count;
}

const struct command form_commands[] = {
    {"form.change", "enter space", "Change this field", change, "change", .when = browsing},
    {"form.done", "enter", "Finish typing", stop_typing, "done", .when = typing_line,
     .unlisted = true},
    {"form.leave", "esc", "Stop typing", stop_typing, .value = 1, .hint_now = leave_hint,
     .when = typing, .discards = has_problem, .unlisted = true},
    {"form.down", "j down", "Next field", move, "field", 1, "↑↓", .when = browsing,
     .unlisted = true},
    {"form.up", "k up", "Previous field", move, .value = -1, .when = browsing, .unlisted = true},
    {"form.right", "l right", "Next choice", change, .value = 1, .when = browsing,
     .unlisted = true},
    {"form.left", "h left", "Previous choice", change, .value = -1, .when = browsing,
     .unlisted = true},
    {"form.clear", "backspace", "Empty this field", clear, .when = browsing},
    {0},
};
