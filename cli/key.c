/* `levi key`: making, listing and revoking the keys of an app. */
#include "capabilities/apps/keys.h"
#include "cli/output.h"
#include "core/base/text.h"

static enum status make(struct doc *app, bool as_json)
{
    struct error err;
    AUTO_FREE char *key = app_key_make(app, &err);
    if (!key)
        return output_error(STATUS_FAILED, "%s", err.text);
    AUTO_JSON cJSON *made = json_object();
    json_set_text(made, "app", app->name);
    json_set_text(made, "key", key);
    if (as_json)
        output_json(made);
    else
        output_format("%s\n", key);
    if (!output_open()) {
        app_key_revoke(app, key, NULL);
        return output_error(STATUS_FAILED, "the key could not be printed, so it is revoked");
    }
    output_note("Keep this key now: it cannot be shown again.");
    if (!app->approved) {
        AUTO_FREE char *command = doc_approval_command(app);
        output_note("The app is inert, so the key is refused until you run: %s", command);
    }
    return STATUS_OK;
}

static enum status list(const struct doc *app, bool as_json)
{
    AUTO_JSON cJSON *keys = app_keys(app);
    if (as_json)
        output_json(keys);
    else if (!keys->child)
        output_note("App \"%s\" has no key.", app->name);
    JSON_EACH (key, as_json ? NULL : keys)
        output_format("%s  %s\n", json_text(key, "hint"), json_text(key, "made"));
    return STATUS_OK;
}

static enum status revoke_keys(const struct doc *app, const char *which, bool as_json)
{
    struct error err;
    long count = app_key_revoke(app, which, &err);
    if (!count)
        return output_error(STATUS_FAILED, "%s", err.text);
    AUTO_JSON cJSON *result = json_object();
    json_set_number(result, "revoked", (double)count);
    if (as_json)
        output_json(result);
    else
        output_note("Revoked %ld key%s of app \"%s\".", count, plural((size_t)count), app->name);
    return STATUS_OK;
}

enum status command_key(const struct arguments *arguments)
{
    const char *which = arguments->count > 1 ? arguments->words[1] : NULL;
    if (arguments->list && arguments->revoke)
        return output_error(STATUS_USAGE, "choose --list or --revoke");
    if (which && !arguments->revoke)
        return output_error(STATUS_USAGE, "a key's hint goes only with --revoke");
    struct error err;
    struct doc *app = doc_find(app_type, arguments->words[0], &err);
    if (!app)
        return output_error(STATUS_FAILED, "%s", err.text);
    return arguments->revoke ? revoke_keys(app, which, arguments->json)
           : arguments->list ? list(app, arguments->json)
                             : make(app, arguments->json);
}
