/* The Automation tab: the automations, and then the triggers and actions that they are made of. */
#include "capabilities/automation/actions/action.h"
#include "capabilities/automation/automations.h"
#include "capabilities/watches/report.h"
#include "core/tools/template.h"
#include "panels/automation/automation.h"
#include "panels/automation/rule.h"
#include "tui/shell/dialog.h"

static void add_rows(cJSON *list, const cJSON *rows, const char *part)
{
    JSON_EACH (row, rows) {
        cJSON *entry = json_push(list, json_object());
        json_set_text(entry, "name", json_text(row, "type"));
        json_set_text(entry, "description", json_text(row, "description"));
        json_set_text(entry, "part", part);
    }
}

static cJSON *given(void)
{
    cJSON *list = json_array();
    add_rows(list, trigger_rows(), "trigger");
    add_rows(list, action_rows(), "action");
    return list;
}

static bool is_trigger(const cJSON *entry)
{
    return text_same(json_text(entry, "part"), "trigger");
}

static cJSON *detail(const cJSON *entry)
{
    const cJSON *row = json_find_by(is_trigger(entry) ? trigger_rows() : action_rows(), "type",
                                    json_text(entry, "name"));
    cJSON *shown = json_object();
    json_set_text(shown, "description", json_text(row, "description"));
    JSON_EACH (prop, json_get(json_get(row, "props"), "properties"))
        json_set_text(shown, prop->string, json_text(prop, "description"));
    json_set(shown, "event", json_copy(json_get(row, "event")));
    json_set(shown, "runtimes", json_copy(json_get(row, "runtimes")));
    return shown;
}

static void create(void)
{
    rule_create(NULL, NULL);
}

static void create_with(const cJSON *entry)
{
    const char *type = json_text(entry, "name");
    rule_create(is_trigger(entry) ? type : NULL, is_trigger(entry) ? NULL : type);
}

static cJSON *copy(const cJSON *entry)
{
    create_with(entry);
    return NULL;
}

struct standing {
    enum style style;
    const char *word, *sentence;
};

static struct standing standing_of(const cJSON *state, const cJSON *latest)
{
    const char *name = json_text(state, "state");
    bool client = text_same(json_text(state, "runtime"), "client");
    if (text_same(name, "armed") && text_same(json_text(latest, "status"), "cut"))
        return (struct standing){STYLE_WARNING, "! cut off", "! Armed, but lately cut off"};
    if (text_same(name, "armed"))
        return (struct standing){STYLE_OK, "✓ armed",
                                 client ? "✓ Armed in the HUD" : "✓ Armed in levi serve"};
    if (text_same(name, "unarmed"))
        return (struct standing){STYLE_WARNING, "waiting",
                                 client ? "Waiting for a HUD"
                                        : "Waiting for levi serve to be started"};
    if (text_same(name, "stopped"))
        return (struct standing){STYLE_MUTED, "stopped", "Stopped"};
    if (text_same(name, "unsaved"))
        return (struct standing){STYLE_MUTED, "", "Saving arms it"};
    return (struct standing){STYLE_DANGER, "✗ broken", "✗ Not armed"};
}

static void status(struct styled *out, struct entry entry)
{
    if (!entry.doc) {
        styled_put(out, STYLE_MUTED, json_text(entry.body, "part"));
        return;
    }
    AUTO_JSON cJSON *state = automation_state(entry.doc);
    AUTO_JSON cJSON *history = firings_history(entry.doc, 1);
    struct standing standing = standing_of(state, history->child);
    styled_put(out, standing.style, standing.word);
}

static void summary(struct styled *out, struct entry entry)
{
    if (!entry.doc) {
        styled_put(out, STYLE_MUTED,
                   keys_in(is_trigger(entry.body)
                               ? "It can start an automation; {catalogue.edit} makes one.\n"
                               : "An automation can do this; {catalogue.edit} makes one.\n"));
        return;
    }
    AUTO_JSON cJSON *state = automation_state(entry.doc);
    AUTO_JSON cJSON *history = firings_history(entry.doc, 1);
    struct standing standing = standing_of(state, history->child);
    AUTO_BUF struct buf line = {0};
    buf_put(&line, standing.sentence);
    if (text_same(json_text(state, "state"), "broken"))
        buf_join(&line, ": ", json_text_or(state, "why", "its trigger failed"));
    if (json_get(state, "next") && standing.style == STYLE_OK) {
        buf_put(&line, "; next at ");
        report_put_time(&line, json_long(state, "next", 0));
    }
    styled_format(out, standing.style, "%s.\n", line.data);
    if (history->child) {
        firing_put(out, history->child);
        styled_put(out, STYLE_MUTED, "\n");
    }
}

static const char *why_not_fire(struct panel *panel)
{
    struct doc *doc = stage_document();
    if (!doc)
        return stage_empty(panel);
    return draft_changed(doc) ? keys_in("Only what is saved fires; {hud.save} saves")
                              : stage_untrusted(doc);
}

static bool fire_with(struct doc *doc, cJSON *event, struct error *err)
{
    if (!automation_fire(doc, event, 0, CONSENT_ASK, err))
        return false;
    shell_toast(TOAST_OK, "Fired \"%s\"", doc->name);
    return true;
}

static bool event_typed(void *doc, const char *answer, struct error *err)
{
    AUTO_JSON cJSON *event = NULL;
    return !answer || (field_read_yaml(answer, NULL, &event, err) &&
                       (cJSON_IsObject(event) || fail(err, "write it as {name: value}")) &&
                       fire_with(doc, json_copy(event), err));
}

/* An event with each part that the actions read. */
static cJSON *sample_event(struct doc *doc)
{
    AUTO_JSON cJSON *names = json_object();
    template_names(TEMPLATE_PATHS, json_get(doc_saved(doc), "actions"), names);
    cJSON *event = json_object();
    JSON_EACH (name, names) {
        if (!text_starts(name->string, "event."))
            continue;
        AUTO_FREE char *path = xstrdup(name->string + strlen("event."));
        cJSON *parent = event;
        char *step = path;
        for (char *dot; (dot = strchr(step, '.')); step = dot + 1) {
            *dot = '\0';
            parent = cJSON_IsObject(json_get(parent, step)) ? json_get(parent, step)
                                                            : json_set(parent, step, json_object());
        }
        if (!json_get(parent, step))
            json_set_text(parent, step, "sample");
    }
    return event;
}

static void fire(struct panel *panel, int unused)
{
    AUTO_JSON cJSON *sample = sample_event(stage_document());
    AUTO_FREE char *initial = json_print(sample);
    struct error err;
    if (sample->child)
        dialog_prompt(&(struct prompt_dialog){"Fire it", "With this as the event that it reads.",
                                              initial, NULL, event_typed, stage_document()});
    else if (!fire_with(stage_document(), NULL, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static void show_firings(struct panel *panel, int unused)
{
    shell_open(&firings_panel, NULL, true);
}

static void rearm(struct panel *panel, int unused)
{
    shell_toast(TOAST_OK, "Re-armed; %zu in this HUD", automations_rearm());
}

static bool on_automation(struct panel *panel)
{
    return stage_document() && !catalogue_editor(panel);
}

static const char *add_hint(struct panel *panel)
{
    return ((struct form *)panel->state)->idle ? NULL : "action";
}

static const struct command commands[] = {
    {"automation.add", "a", "Add an action", rule_add_action, .hint_now = add_hint,
     .when = on_automation, .why_not = catalogue_unconfirmed},
    {"automation.remove", "x", "Remove this action", rule_remove_action, "remove",
     .when = rule_on_action, .why_not = catalogue_unconfirmed},
    {"automation.earlier", "K", "Move this action up", rule_move_action, .value = -1,
     .when = rule_on_action, .why_not = catalogue_unconfirmed},
    {"automation.later", "J", "Move this action down", rule_move_action, .value = 1,
     .when = rule_on_action, .why_not = catalogue_unconfirmed},
    {"automation.fire", "t", "Fire it now", fire, "fire", .when = on_automation,
     .why_not = why_not_fire},
    {"automation.firings", "f", "Show its firings", show_firings, "firings", .when = on_automation},
    {"automation.rearm", "R", "Re-arm every automation", rearm},
    {0},
};

struct catalogue automation_tab = {
    CATALOGUE("automation", "Automation", &automation_type),
    .stage.dial.shape = rule_shape,
    .stage.dial.choose = rule_choose,
    .commands = commands,
    .create = create,
    .given = given,
    .given_by = "levi",
    .copy = copy,
    .edit_given = create_with,
    .detail = detail,
    .status = status,
    .summary = summary,
};
