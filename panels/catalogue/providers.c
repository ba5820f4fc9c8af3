/* The Providers tab. It makes no request until a key asks for one. */
#include "core/models/model.h"
#include "core/models/table.h"
#include "core/providers/address.h"
#include "core/providers/secrets.h"
#include "panels/catalogue/health.h"
#include "panels/catalogue/tabs.h"
#include "panels/common/marks.h"
#include "panels/common/model_picker.h"
#include "panels/composer/connect.h"

static void release(struct endpoint **endpoint)
{
    endpoint_free(*endpoint);
}
#define AUTO_ENDPOINT __attribute__((cleanup(release)))

/* Its variable is not marked as a secret: half typed, it may well be HOME or PATH. */
static struct endpoint *endpoint_of(struct entry entry)
{
    if (!entry.doc)
        return endpoint_from_environment();
    AUTO_JSON cJSON *body = json_copy(entry.body);
    json_set(body, "key_env", NULL);
    struct endpoint *endpoint = endpoint_from_document(body);
    if (json_text(entry.body, "key_env"))
        xreplace(&endpoint->key_env, json_text(entry.body, "key_env"));
    return endpoint;
}

static struct endpoint *endpoint_to_contact(struct entry entry)
{
    struct endpoint *endpoint = endpoint_of(entry);
    if (endpoint->key_env)
        secrets_name(endpoint->key_env);
    return endpoint;
}

static cJSON *from_environment(void)
{
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_from_environment();
    if (!endpoint)
        return NULL;
    cJSON *bodies = json_array(), *body = json_push(bodies, json_object());
    json_set_text(body, "name", endpoint->name);
    json_set_text(body, "kind", endpoint->kind->name);
    /* An address that is refused may hold a password. */
    if (address_check(endpoint->base_url, NULL))
        json_set_text(body, "base_url", endpoint->base_url);
    json_set_text(body, "key_env", endpoint->key_env);
    json_set_text(body, "model", endpoint->model);
    return bodies;
}

static void describe_health(struct styled *out, const struct endpoint *endpoint, bool brief)
{
    const struct health *health = health_of(endpoint);
    struct error problem;
    if (!endpoint_has_key(endpoint, &problem)) {
        styled_format(out, STYLE_WARNING, "! %s", brief ? "no key" : problem.text);
    } else if (health->state == HEALTH_WELL) {
        styled_put(out, STYLE_OK, brief ? "✓ " : "✓ The test call took ");
        marks_duration(out, STYLE_OK, health->took_ms);
    } else if (health->state == HEALTH_FAILED) {
        styled_format(out, STYLE_DANGER, "✗ %s", brief ? "failed" : health->failure.text);
    } else if (health->state == HEALTH_TESTING) {
        styled_put(out, STYLE_ACCENT,
                   brief ? "testing…" : keys_in("Making a test call; {providers.test} stops it"));
    } else {
        styled_put(out, STYLE_MUTED,
                   brief ? "untested" : keys_in("Untested; {providers.test} makes one short call"));
    }
}

static void status(struct styled *out, struct entry entry)
{
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_of(entry);
    describe_health(out, endpoint, true);
}

static void summary(struct styled *out, struct entry entry)
{
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_of(entry);
    describe_health(out, endpoint, false);
    struct model model = model_under(entry.doc ? entry.body : NULL, endpoint, endpoint->model);
    AUTO_FREE char *first = endpoint->model ? xstrdup(endpoint->model) : model_default(endpoint);
    AUTO_FREE char *price = model_price_words(&model);
    AUTO_FREE char *age = table_age();
    styled_put(out, STYLE_TEXT, "\n");
    if (first)
        styled_format(out, STYLE_TEXT, "%s · %s%s%s%s\n", first, price, model.context ? " · " : "",
                      model.context ? marks_count(model.context) : "",
                      model.no_tools ? " · no tools" : "");
    styled_format(out, STYLE_MUTED, "models.dev: %s\n", table_fetching() ? "fetching…" : age);
}

/* What applies while the field is empty, and who says so. */
static void fallback(struct buf *out, struct doc *doc, const char *field)
{
    if (!doc->approved)
        return;
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_of((struct entry){doc, draft_body(doc)});
    if (text_same(field, "base_url"))
        buf_put(out, address_check(endpoint->base_url, NULL) ? endpoint->base_url : "");
    if (text_same(field, "key_env") && endpoint->key_env)
        buf_put(out, endpoint->key_env);
    AUTO_FREE char *first = text_same(field, "model") ? model_default(endpoint) : NULL;
    if (first)
        buf_format(out, "%s (its first)", first);
    struct model model = model_under(draft_body(doc), endpoint, endpoint->model);
    const struct {
        const char *field;
        enum model_source source;
        double number;
        const char *words;
    } facts[] = {
        {"context", model.from.context, (double)model.context},
        {"max_output", model.from.output, (double)model.output},
        {"tools", model.from.tools, .words = model.no_tools ? "unsupported" : "supported"},
        {"sampling", model.from.sampling, .words = model.no_sampling ? "unsupported" : "supported"},
        {"price_input", model.from.price, model.price.input},
        {"price_output", model.from.price, model.price.output},
        {"price_cache_read", model.from.price, model.price.cache_read},
        {"price_cache_write", model.from.price, model.price.cache_write},
    };
    for (size_t i = 0; i < COUNT(facts); i++) {
        if (!text_same(field, facts[i].field))
            continue;
        const char *source = model_source_name(facts[i].source);
        if (!source)
            buf_put(out, "unknown");
        else if (facts[i].words)
            buf_format(out, "%s (%s)", facts[i].words, source);
        else
            buf_format(out, "%.10g (%s)", facts[i].number, source);
    }
}

static void model_picked(void *doc, const char *id)
{
    if (id)
        catalogue_set(doc, "model", json_string(id));
}

static bool choose(struct doc *doc, const char *field)
{
    if (!text_same(field, "model"))
        return false;
    const cJSON *body = draft_body(doc);
    const char *refusal = stage_untrusted(doc);
    AUTO_ENDPOINT struct endpoint *endpoint =
        refusal ? NULL : endpoint_to_contact((struct entry){doc, body});
    model_picker_open(&(struct model_picker){"Model", endpoint, body, json_text(body, "model"),
                                             refusal, "(the server's first)", .done = model_picked,
                                             .context = doc});
    return true;
}

static void pick_model(struct panel *panel, int unused)
{
    choose(stage_document(), "model");
}

static void test(struct panel *panel, int unused)
{
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_to_contact(catalogue_entry(panel));
    struct error err;
    if (endpoint_has_key(endpoint, &err))
        health_test(endpoint);
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static void walk_through(struct panel *panel, int unused)
{
    connect_start(NULL);
}

static void fetched(void *context, size_t models, const struct error *failure)
{
    if (failure)
        shell_toast(TOAST_ERROR, "%s", failure->text);
    else
        shell_toast(TOAST_OK, "Fetched facts about %zu model%s", models, plural(models));
}

static const char *already_fetching(struct panel *panel)
{
    return table_fetching() ? "The table is on its way" : NULL;
}

static void fetch(struct panel *panel, int unused)
{
    table_fetch(fetched, NULL);
    shell_toast(TOAST_INFO, "Fetching the models.dev table…");
}

static const struct command commands[] = {
    {"providers.test", "t", "Make a test call", test, "test", .why_not = catalogue_untrusted},
    {"providers.connect", "c ctrl+o", "Connect a provider, step by step", walk_through, "connect"},
    {"providers.model", "p", "Choose its model", pick_model, .why_not = stage_empty},
    {"providers.fetch", "R", "Fetch prices and limits from models.dev", fetch,
     .why_not = already_fetching},
    {0},
};

struct catalogue providers_tab = {
    CATALOGUE("providers", "Providers", &provider_type),
    .stage.dial.choose = choose,
    .stage.dial.fallback = fallback,
    .commands = commands,
    .blank = "{\"base_url\": \"http://127.0.0.1:8080/v1\"}",
    .empty = "{providers.connect} connects one step by step; {catalogue.new} starts a blank one.",
    .given = from_environment,
    .given_by = "the environment",
    .status = status,
    .summary = summary,
};
