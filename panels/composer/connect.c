#include "panels/composer/connect.h"

#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/save.h"
#include "core/providers/exchange.h"
#include "core/providers/models.h"
#include "core/providers/secrets.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

#define STEP(title) "Connect a provider · " title

/* Each step is one dialog, which hands this on to the next or frees it. */
struct setup {
    struct doc *persona;
    const cJSON *preset;
    cJSON *provider;
    struct panel *dialog;
    struct lookup *lookup;
    struct exchange *exchange;
    struct message *reply;
    bool passed;
};

enum { CHOSEN, GO_BACK };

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

static void save_provider(struct setup *setup)
{
    const char *stem = json_text(setup->preset, "name");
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
    AUTO_ROUTE struct route route = route_of_persona(setup->persona, VIEW_DRAFTS);
    if (!route.endpoint || !text_same(route.endpoint->name, name))
        connect_use(setup->persona, name);
    shell_toast(TOAST_OK, "Connected: the test call passed, and provider \"%s\" is saved", name);
}

static void test_closed(void *context, const struct pick *pick)
{
    struct setup *setup = context;
    if (setup->exchange)
        exchange_cancel(setup->exchange);
    setup->exchange = NULL;
    message_free(setup->reply);
    if (pick) {
        ask_address(setup);
        return;
    }
    if (setup->passed)
        save_provider(setup);
    give_up(setup);
}

static void show_failure(struct setup *setup, const struct error *failure)
{
    picker_add(setup->dialog, &(struct pick){"Go back", .value = GO_BACK});
    picker_note(setup->dialog, STYLE_DANGER, failure->text);
    shell_redraw_soon();
}

static void test_grew(void *context)
{
}

static void test_ended(void *context, const struct error *failure)
{
    struct setup *setup = context;
    setup->exchange = NULL;
    setup->passed = !failure;
    if (failure)
        show_failure(setup, failure);
    else
        shell_close(setup->dialog);
}

static void make_test_call(struct setup *setup)
{
    static const struct exchange_events events = {.grew = test_grew, .ended = test_ended};
    static const char question[] = "Reply with the word OK.";
    setup->dialog =
        dialog_pick(&(struct picker_dialog){STEP("test"), .done = test_closed, .context = setup});
    picker_note(setup->dialog, STYLE_MUTED, "Making a test call…");

    struct message *message = message_new(ROLE_USER);
    message_append(message, PART_TEXT, question, strlen(question));
    struct endpoint *endpoint = endpoint_from_document(setup->provider);
    struct request request = {endpoint->model, "", .messages = &message, .message_count = 1};
    setup->reply = message_new(ROLE_ASSISTANT);
    setup->exchange = exchange_start(endpoint, &request, setup->reply, &events, setup);
    endpoint_free(endpoint);
    message_free(message);
}

static void model_picked(void *context, const struct pick *pick)
{
    struct setup *setup = context;
    if (setup->lookup)
        models_cancel(setup->lookup);
    setup->lookup = NULL;
    if (!pick) {
        give_up(setup);
    } else if (pick->value == GO_BACK) {
        ask_address(setup);
    } else {
        json_set_text(setup->provider, "model", pick->label);
        make_test_call(setup);
    }
}

static void models_listed(void *context, const struct endpoint *endpoint, const cJSON *models,
                          const struct error *failure)
{
    struct setup *setup = context;
    setup->lookup = NULL;
    if (failure) {
        show_failure(setup, failure);
        return;
    }
    route_learn(endpoint, models, false);
    picker_note(setup->dialog, STYLE_MUTED, "Enter makes one short test call to that model.");
    JSON_EACH (model, models)
        picker_add(setup->dialog, &(struct pick){json_text(model, "id")});
    shell_redraw_soon();
}

static void ask_model(struct setup *setup)
{
    setup->dialog = dialog_pick(&(struct picker_dialog){STEP("model"), "filter, or type any id",
                                                        true, model_picked, setup});
    picker_note(setup->dialog, STYLE_MUTED, "Asking the server…");
    struct endpoint *endpoint = endpoint_from_document(setup->provider);
    setup->lookup = models_list(endpoint, models_listed, setup);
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
        picker_add(picker, &(struct pick){json_text(preset, "label"), json_text(preset, "detail")});
}
