/* `levi key`: making, listing and revoking the keys of an app. */
#include "capabilities/apps/app.h"
#include "capabilities/apps/keys.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/docs/save.h"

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

/* One that exists is never changed, so that a mistyped name widens no other app. */
static bool provide_app(const char *name, const char *persona, struct error *err)
{
    struct doc *app = doc_find(app_type, name, NULL);
    if (!doc_find(persona_type, persona, err))
        return false;
    if (app)
        return app_persona(app, persona) ||
               fail(err,
                    "app \"%s\" exists, and is not granted personas:%s; grant that on the Apps "
                    "tab, or name a new app",
                    name, persona);
    AUTO_JSON cJSON *body = json_object();
    AUTO_FREE char *permission = xformat("personas:%s", persona);
    json_set_text(body, "type", app_type->name);
    json_set_text(body, "name", name);
    json_push(json_array_at(body, "permissions"), json_string(permission));
    if (!doctype_accept(app_type, body, NULL, err))
        return false;
    char id[ID_SIZE];
    id_new(id);
    save_begin();
    bool fresh =
        !doc_find(app_type, name, NULL) || fail(err, "another process has just made that app");
    if (fresh)
        save_body(app_type, id, body, "operator", true);
    if (!save_end(fresh, err))
        return false;
    output_note("Made app \"%s\", which may talk to \"%s\". Its tools stay off until you grant "
                "them on the Apps tab.",
                name, persona);
    return true;
}

enum status command_key(const struct arguments *arguments)
{
    const char *which = arguments->count > 1 ? arguments->words[1] : NULL;
    if (arguments->list && arguments->revoke)
        return output_error(STATUS_USAGE, "choose --list or --revoke");
    if (which && !arguments->revoke)
        return output_error(STATUS_USAGE, "a key's hint goes only with --revoke");
    if (arguments->persona && (arguments->list || arguments->revoke))
        return output_error(STATUS_USAGE, "--persona goes only with making a key");
    struct error err;
    if (arguments->persona && !provide_app(arguments->words[0], arguments->persona, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    struct doc *app = doc_find(app_type, arguments->words[0], &err);
    if (!app)
        return output_error(STATUS_FAILED, "%s%s", err.text,
                            arguments->list || arguments->revoke
                                ? ""
                                : "\nTo make it as well, add --persona PERSONA.");
    return arguments->revoke ? revoke_keys(app, which, arguments->json)
           : arguments->list ? list(app, arguments->json)
                             : make(app, arguments->json);
}
