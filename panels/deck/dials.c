/* The persona's dials, and the pickers behind the provider's. */
#include "core/chat/spend.h"
#include "panels/common/dial.h"
#include "panels/common/facts.h"
#include "panels/common/model_picker.h"
#include "panels/composer/connect.h"
#include "panels/deck/deck.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

enum { ORDINARY, CONNECT };

static void provider_picked(void *context, const struct pick *pick)
{
    struct doc *persona = context;
    if (pick && pick->value == CONNECT)
        connect_start(persona);
    else if (pick)
        connect_use(persona, pick->label);
}

static void add_provider(struct panel *picker, const char *name, const char *detail)
{
    AUTO_ROUTE struct route route = route_of_provider(name);
    bool ready = route.state == ROUTE_READY;
    picker_add(picker, &(struct pick){name, detail, ready ? "✓" : "not ready", !ready});
}

static void pick_provider(struct doc *persona)
{
    struct panel *picker = dialog_pick(
        &(struct picker_dialog){"Provider", .done = provider_picked, .context = persona});
    add_provider(picker, "auto", "the first one available");
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers) {
        const cJSON *body = draft_body(*provider);
        add_provider(picker, (*provider)->name,
                     json_text_or(body, "base_url", json_text(body, "kind")));
    }
    if (!doc_find(provider_type, "echo", NULL))
        add_provider(picker, "echo", "no model: repeats your message");
    picker_add(picker, &(struct pick){"Connect a provider…", .value = CONNECT});
    picker_select(picker, json_text(draft_body(persona), "provider"));
}

static void model_picked(void *persona, const char *id)
{
    struct error err;
    if (id && !draft_set(persona, "model", *id ? json_string(id) : NULL, BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static void pick_model(struct doc *persona)
{
    AUTO_ROUTE struct route route = route_of_provider(json_text(draft_body(persona), "provider"));
    model_picker_open(&(struct model_picker){
        .title = "Model",
        .endpoint = route.endpoint,
        .current = json_text(draft_body(persona), "model"),
        .note = route.endpoint ? NULL : route.problem.text,
        .none = "(the provider's own)",
        .done = model_picked,
        .context = persona,
    });
}

static bool choose_route(struct doc *persona, const char *field)
{
    (text_same(field, "provider") ? pick_provider : pick_model)(persona);
    return true;
}

static void remark_on_route(struct styled *out, struct doc *persona, const char *field)
{
    const struct facts *facts = facts_of(persona);
    if (draft_by_agent(persona, "provider"))
        styled_put(out, STYLE_WARNING,
                   "! An agent chose this. It counts once you confirm or save.");
    else if (facts->state == ROUTE_READY)
        styled_format(out, STYLE_OK, "✓ Turns go to %s.", facts->route);
    else
        styled_format(out, STYLE_WARNING, "! %s.", facts->problem.text);
}

static void remark_on_sampling(struct styled *out, struct doc *persona, const char *field)
{
    AUTO_ROUTE struct route route = route_of_persona(persona, VIEW_DRAFTS);
    for (const char *const *name = route_sampling_fields; route.endpoint && *name; name++)
        if (text_same(*name, field) && route_ignores(route.endpoint, field))
            styled_format(out, STYLE_WARNING, "! Not sent: %s.",
                          route_ignores(route.endpoint, field));
    if (!text_starts(field, "cap_") || !json_get(draft_body(persona), field))
        return;
    struct usage spent = spend_so_far(persona, draft_body(persona));
    if (text_same(field, "cap_usd") && route.endpoint && !model_of(route.endpoint).priced)
        styled_put(out, STYLE_WARNING, "! This model's price is unknown, so this cap refuses.");
    else
        styled_format(out, STYLE_MUTED, "So far: $%.4f, and %ld tokens.", spent.usd, spent.input);
}

static const struct dial identity = {&persona_type, FIELDS("name", "description")};
static const struct dial provider = {&persona_type, FIELDS("provider", "model"), choose_route,
                                     remark_on_route};
static const struct dial sampling = {
    &persona_type,
    FIELDS("temperature", "top_p", "max_tokens", "max_steps", "cap_usd", "cap_tokens", "cap_per"),
    .remark = remark_on_sampling};
static const struct dial maps = {&persona_type, FIELDS("maps")};
static const struct dial toolbanks = {&persona_type, FIELDS("toolbanks")};
static const struct dial functioncalls = {&persona_type, FIELDS("functioncalls")};
static const struct dial skills = {&persona_type, FIELDS("skills")};
static const struct dial policy = {&persona_type, FIELDS("capabilities")};

const struct panel_ops *const deck_dials[DIAL_COUNT] = {
    &prompt_panel,
    &(const struct panel_ops)FORM_DIAL("identity", "Identity", &identity),
    &(const struct panel_ops)FORM_DIAL("provider", "Provider", &provider),
    &(const struct panel_ops)FORM_DIAL("sampling", "Sampling", &sampling),
    &(const struct panel_ops)CHECKLIST_DIAL("maps", "Maps", &maps),
    &(const struct panel_ops)CHECKLIST_DIAL("toolbanks", "Toolbanks", &toolbanks),
    &(const struct panel_ops)CHECKLIST_DIAL("functioncalls", "Tools", &functioncalls),
    &(const struct panel_ops)CHECKLIST_DIAL("skills", "Skills", &skills),
    &(const struct panel_ops)CHECKLIST_DIAL("policy", "Tool policy", &policy),
};

void dials_open(enum dial_id dial, bool focus)
{
    for (size_t other = 0; other < DIAL_COUNT; other++) {
        struct panel *panel = shell_find(deck_dials[other]);
        if (other != dial && panel && (focus || !panel->focused))
            shell_close(panel);
    }
    shell_open(deck_dials[dial], NULL, focus);
}

void dials_open_field(const char *field)
{
    for (unsigned dial = 0; dial < DIAL_COUNT; dial++)
        for (const char *const *name = ((const struct dial *)deck_dials[dial]->data)->fields; *name;
             name++)
            if (text_same(*name, field))
                dials_open(dial, true);
}
