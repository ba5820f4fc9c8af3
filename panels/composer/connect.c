#include "panels/composer/connect.h"

#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/save.h"
#include "core/models/probe.h"
#include "core/net/url.h"
#include "core/providers/secrets.h"
#include "panels/common/model_picker.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

#define STEP(title) "Connect a provider · " title

enum { LONGEST_STEM = 32 };

/* Each step is one dialog, which hands this on to the next or frees it. */
struct setup {
    struct doc *persona;
    const cJSON *preset;
    cJSON *provider;
    struct panel *dialog;
    struct probe *probe;
    bool passed;
};

static void ask_address(struct setup *setup);

static bool give_up(struct setup *setup)
{
    cJSON_Delete(setup->provider);
    free(setup);
    return true;
}

void connect_use(struct doc *persona, const char *provider)
{
    cJSON *body = json_copy(draft_body(persona));
    if (!text_same(json_text(body, "provider"), provider))
        json_set(body, "model", NULL);
    json_set_text(body, "provider", provider);
    struct error err;
    if (!draft_replace(persona, body, BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

static bool reaches(struct doc *persona, const char *provider)
{
    AUTO_ROUTE struct route route = route_of_persona(persona, VIEW_DRAFTS);
    return route.endpoint && text_same(route.endpoint->name, provider);
}

/* A server of no known make is named for where it is: api.example.com gives "example". */
static char *name_stem(const struct setup *setup)
{
    const char *preset = json_text(setup->preset, "name");
    struct url url;
    if (!text_same(preset, "server") ||
        !url_parse(json_text_or(setup->provider, "base_url", ""), &url, NULL))
        return xstrdup(preset);
    if (url_is_loopback(&url))
        return xstrdup("local");
    const char *host = url.host + (text_starts(url.host, "api.") ? strlen("api.") : 0);
    size_t length = strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return *host >= 'a' && *host <= 'z' ? xstrndup(host, MIN(length, LONGEST_STEM))
                                        : xstrdup(preset);
}

static void save_provider(struct setup *setup)
{
    AUTO_FREE char *stem = name_stem(setup);
    AUTO_FREE char *name = xstrdup(stem);
    for (int n = 2; doc_find(provider_type, name, NULL); n++) {
        free(name);
        name = xformat("%s-%d", stem, n);
    }
    struct error err;
    struct doc *provider = draft_create(provider_type, name, setup->provider, &err);
    if (!provider || !save_draft(provider, &(struct save){"operator"}, &err)) {
        if (provider)
            draft_discard(provider);
        shell_toast(TOAST_ERROR, "%s", err.text);
        return;
    }
    if (setup->persona && !reaches(setup->persona, name))
        connect_use(setup->persona, name);
    shell_toast(TOAST_OK, "Connected: the test call passed, and provider \"%s\" is saved", name);
}

static void test_closed(void *context, const struct pick *pick)
{
    struct setup *setup = context;
    probe_cancel(setup->probe);
    setup->probe = NULL;
    if (pick) {
        ask_address(setup);
        return;
    }
    if (setup->passed)
        save_provider(setup);
    give_up(setup);
}

static void test_ended(void *context, int64_t took_ms, const struct error *failure)
{
    struct setup *setup = context;
    setup->probe = NULL;
    setup->passed = !failure;
    if (!failure) {
        shell_close(setup->dialog);
        return;
    }
    picker_add(setup->dialog, &(struct pick){"Go back"});
    picker_note(setup->dialog, STYLE_DANGER, failure->text);
    shell_redraw_soon();
}

static void make_test_call(struct setup *setup)
{
    setup->dialog =
        dialog_pick(&(struct picker_dialog){STEP("test"), .done = test_closed, .context = setup});
    picker_note(setup->dialog, STYLE_MUTED, "Making a test call…");
    struct endpoint *endpoint = endpoint_from_document(setup->provider);
    setup->probe = probe_start(endpoint, test_ended, setup);
    endpoint_free(endpoint);
}

static void model_picked(void *context, const char *id)
{
    struct setup *setup = context;
    if (!id) {
        give_up(setup);
    } else if (!*id) {
        ask_address(setup);
    } else {
        json_set_text(setup->provider, "model", id);
        make_test_call(setup);
    }
}

static void ask_model(struct setup *setup)
{
    struct endpoint *endpoint = endpoint_from_document(setup->provider);
    model_picker_open(&(struct model_picker){
        .title = STEP("model"),
        .endpoint = endpoint,
        .provider = setup->provider,
        .note = keys_in("{picker.take} makes one short test call to that model."),
        .retreat = "Go back",
        .done = model_picked,
        .context = setup,
    });
    endpoint_free(endpoint);
}

static cJSON *split_words(const char *text)
{
    cJSON *words = json_array();
    for (size_t length; *(text += strspn(text, " ")); text += length) {
        length = strcspn(text, " ");
        AUTO_FREE char *word = xstrndup(text, length);
        json_push(words, json_string(word));
    }
    return words;
}

static bool key_given(void *context, const char *answer, struct error *err)
{
    struct setup *setup = context;
    if (!answer)
        return give_up(setup);
    AUTO_FREE char *text = text_trimmed(answer);
    json_set_text(setup->provider, "key_env", *text == '!' ? NULL : text);
    json_set(setup->provider, "key_command", *text == '!' ? split_words(text + 1) : NULL);
    if (!doctype_accept(provider_type, setup->provider, NULL, err))
        return false;
    struct endpoint *endpoint = endpoint_from_document(setup->provider);
    bool present = endpoint_has_key(endpoint, err);
    if (present && endpoint->key_env)
        secrets_name(endpoint->key_env);
    endpoint_free(endpoint);
    if (present)
        ask_model(setup);
    return present;
}

static bool address_given(void *context, const char *answer, struct error *err)
{
    struct setup *setup = context;
    if (!answer)
        return give_up(setup);
    AUTO_FREE char *address = text_trimmed(answer);
    json_set_text(setup->provider, "base_url", address);
    if (!doctype_accept(provider_type, setup->provider, NULL, err))
        return false;
    dialog_prompt(&(struct prompt_dialog){
        STEP("key"),
        "The name of the variable that holds the key, or ! and a command that prints it, such as "
        "!pass show openai. The key itself is never stored.",
        *address ? NULL : json_text(setup->preset, "key_env"), "empty if it needs no key",
        key_given, setup});
    return true;
}

static void ask_address(struct setup *setup)
{
    bool required = text_same(json_text(setup->provider, "kind"), "compatible");
    dialog_prompt(&(struct prompt_dialog){
        STEP("address"),
        required ? "Where the server is. This usually ends in /v1."
                 : "Leave it empty for the usual address.",
        json_text(setup->provider, "base_url"), required ? "http://host:port/v1" : "the usual",
        address_given, setup});
}

static void preset_picked(void *persona, const struct pick *pick)
{
    if (!pick)
        return;
    const cJSON *preset = json_find_by(asset_json("seeds/presets"), "label", pick->label);
    if (text_same(json_text(preset, "kind"), "echo")) {
        connect_use(persona, "echo");
        return;
    }
    struct setup *setup = xmalloc(sizeof *setup);
    *setup = (struct setup){persona, preset, json_object()};
    json_set_text(setup->provider, "type", provider_type->name);
    static const char *const copied[] = {"name", "kind", "base_url"};
    for (size_t i = 0; i < COUNT(copied); i++)
        json_set_text(setup->provider, copied[i], json_text(preset, copied[i]));
    ask_address(setup);
}

void connect_start(struct doc *persona)
{
    struct panel *picker = dialog_pick(
        &(struct picker_dialog){"Connect a provider", .done = preset_picked, .context = persona});
    JSON_EACH (preset, asset_json("seeds/presets"))
        if (persona || !text_same(json_text(preset, "kind"), "echo"))
            picker_add(picker,
                       &(struct pick){json_text(preset, "label"), json_text(preset, "detail")});
}
