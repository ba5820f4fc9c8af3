#include "panels/automation/hosting.h"

#include "capabilities/automation/actions/directives.h"
#include "capabilities/automation/automations.h"
#include "panels/automation/automation.h"
#include "panels/composer/chat.h"
#include "panels/composer/composer.h"
#include "panels/composer/input.h"
#include "panels/hud.h"
#include "panels/roster.h"

/* The screen stays as it is until the keys have been still for this long. */
enum { QUIET_MS = 1500 };

static bool started, obeying;
static int64_t asked_at; /* when a key last fired an automation */
/* The latest of each type that waits for that. */
static cJSON *pending;
static struct timer quiet;

static size_t tell(const char *trigger, const char *name, const char *value)
{
    if (!started)
        return 0;
    cJSON *data = json_object();
    json_set_text(data, name, value);
    return automations_tell(trigger, NULL, data);
}

void hosting_panel_opened(const struct panel_ops *ops)
{
    /* Otherwise two automations could open each other's panels for ever. */
    if (!obeying && ops->placement != PLACE_MODAL)
        tell("panel", "panel", roster_name(ops));
}

void hosting_message_sent(const char *text)
{
    tell("phrase", "text", text);
}

struct claim {
    int key;
    char *title;
};

static void find_claim(void *context, const char *group, const struct command *command)
{
    struct claim *claim = context;
    if (!claim->title && keys_have(command_keys(command), claim->key))
        claim->title = xstrdup(command->title);
}

static bool is_free(int key, struct error *err)
{
    if (key_printable(key))
        return fail(err, "it types; choose one with Alt or Ctrl, or an F-key");
    struct claim claim = {key};
    hud_each_command(find_claim, &claim);
    AUTO_FREE char *title = claim.title;
    return !title || fail(err, "it is bound to \"%s\"; choose another, such as f12", title);
}

bool hosting_check_key(const cJSON *body, const cJSON **where, struct error *err)
{
    if (!text_same(automation_trigger(body), "key"))
        return true;
    *where = json_get(automation_props(body), "key");
    int key = key_as_sent(key_read(json_text_or(automation_props(body), "key", "")));
    return ((key || fail(err, "there is no such key; write one like alt+g or f12")) &&
            is_free(key, err)) ||
           fail_in(err, "trigger.props.key");
}

/* Automations may spell one key in several ways. */
bool hosting_spare_key(int key)
{
    if (!started || !is_free(key, NULL))
        return false;
    AUTO_JSON cJSON *spellings = json_object();
    struct docs docs = docs_of(automation_type);
    VEC_EACH (doc, docs) {
        const char *name = json_text(automation_props(doc_saved(*doc)), "key");
        if (name && key_as_sent(key_read(name)) == key)
            json_set_bool(spellings, name, true);
    }
    JSON_EACH (name, spellings)
        if (tell("key", "key", name->string))
            asked_at = loop_now() + 1;
    return json_first(spellings);
}

/* Somewhere that changing the tab would close, or take the keys from. */
static bool is_writing_on_stage(void)
{
    struct panel *panel = shell_focused();
    return panel && panel->ops != &composer_panel &&
           (panel->ops->placement >= PLACE_ALERT ||
            (panel->ops->editor && panel->ops->editor(panel)));
}

static void open_panel(const char *from, const char *name)
{
    if (is_writing_on_stage())
        shell_toast(TOAST_INFO, "%s did not open %s, since you are typing", from, name);
    else
        roster_show(name);
}

static void pick_persona(const char *from, const char *name)
{
    struct doc *persona = doc_find(persona_type, name, NULL);
    if (!persona || (chat_current() && chat_persona(chat_current()) == persona))
        return;
    /* What is half written would go to another persona, and perhaps another provider. */
    if (!input_is_empty()) {
        shell_toast(TOAST_INFO, "%s did not turn to %s, since you are typing", from, name);
        return;
    }
    chat_turn_to(persona);
    shell_toast(TOAST_INFO, "%s turned the composer to %s", from, name);
}

static void notify(const char *from, const char *text)
{
    shell_toast(TOAST_INFO, "%s: %s", from, text);
}

static int64_t until_quiet(void)
{
    return shell_last_key() > asked_at ? shell_last_key() + QUIET_MS - loop_now() : 0;
}

static void carry_out(const cJSON *directive)
{
    static const struct {
        const char *type, *prop;
        void (*run)(const char *from, const char *value);
    } kinds[] = {
        {"notify", "text", notify},
        {"open-panel", "panel", open_panel},
        {"pick-persona", "persona", pick_persona},
    };
    obeying = true;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if (text_same(kinds[i].type, json_text(directive, "type")))
            kinds[i].run(json_text(directive, "from"),
                         json_text_or(json_get(directive, "props"), kinds[i].prop, ""));
    obeying = false;
    shell_redraw_soon();
}

static void carry_out_pending(void *unused)
{
    if (until_quiet() > 0) {
        timer_start(&quiet, until_quiet(), carry_out_pending, NULL);
        return;
    }
    AUTO_JSON cJSON *due = pending;
    pending = NULL;
    JSON_EACH (directive, due)
        carry_out(directive);
}

static void obey(const cJSON *directive)
{
    /* Any key clears a toast, so someone who is typing gets it again once they stop. */
    const char *type = json_text_or(directive, "type", "");
    if (text_same(type, "notify")) {
        carry_out(directive);
        if (until_quiet() <= 0)
            return;
    }
    pending = pending ? pending : json_object();
    json_set(pending, type, json_copy(directive));
    timer_start(&quiet, 0, carry_out_pending, NULL);
}

static void redraw_tab(void *unused)
{
    if (shell_find(&automation_tab.stage.ops))
        shell_redraw_soon();
}

void hosting_start(void)
{
    static bool observing;
    if (!observing)
        firings_observe(redraw_tab, NULL);
    observing = started = true;
    directives_obey(obey);
    automations_start(RUNTIME_CLIENT);
    /* Pokes were passed over until now. */
    redraw_tab(NULL);
}

void hosting_poked(void)
{
    if (!started)
        return;
    automations_poked();
    directives_poked();
    redraw_tab(NULL);
}

void hosting_stop(void)
{
    if (started)
        automations_stop();
    started = false;
    timer_stop(&quiet);
}
