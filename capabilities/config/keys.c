#include "capabilities/config/keys.h"

#include "core/base/text.h"
#include "core/docs/doc.h"
#include "core/store/db.h"

struct endpoint *keys_destination(const cJSON *provider)
{
    /* Or merely proposing PATH as a key would take it from every later child. */
    AUTO_JSON cJSON *keyless = json_copy(provider);
    json_set(keyless, "key_env", NULL);
    struct endpoint *endpoint = endpoint_from_document(keyless);
    if (json_text(provider, "key_env"))
        xreplace(&endpoint->key_env, json_text(provider, "key_env"));
    return endpoint;
}

bool keys_check_unused(const char *variable, struct error *err)
{
    /* Past revisions count, or taking a key out of its document would set it free. */
    AUTO_QUERY struct query query =
        db_query("SELECT type, name FROM documents JOIN revisions ON document = id"
                 " WHERE type IN ('provider', 'service', 'functioncall') AND instr(body, ?1)"
                 " AND json_remove(body, '$.name', '$.description')"
                 " GLOB '*[^A-Za-z0-9_]' || ?1 || '[^A-Za-z0-9_]*' LIMIT 1",
                 DB_TEXT(variable));
    if (db_row(&query))
        return fail(err, "%s is a key of %s \"%s\"", variable, db_text(&query, 0),
                    db_text(&query, 1));
    AUTO_FREE char *home = endpoint_home_of(variable);
    return !home || fail(err, "%s is the conventional key of another server", variable);
}

static bool sends(const cJSON *provider, const char *variable, const char *address)
{
    struct endpoint *endpoint = keys_destination(provider);
    bool same = text_same(endpoint->key_env, variable) && text_same(endpoint->base_url, address);
    endpoint_free(endpoint);
    return same;
}

bool keys_check_address(const char *variable, const char *address, struct error *err)
{
    AUTO_FREE char *home = endpoint_home_of(variable);
    bool at_home = text_same(home, address);
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers) {
        const cJSON *saved = (*provider)->approved ? doc_saved(*provider) : NULL;
        if (saved && !json_get(saved, "key_command") && sends(saved, variable, address))
            return true;
        /* Then it is that server's key, whatever the variable is called. */
        at_home = at_home && !text_same(json_text(saved, "key_env"), variable);
    }
    return at_home || keys_check_unused(variable, err) ||
           fail_in(err, "only the operator can send an existing key to a new address");
}

static bool check_destination(const cJSON *saved, const struct endpoint *to, bool *first_use,
                              struct error *err)
{
    bool stays = saved && sends(saved, to->key_env, to->base_url) &&
                 json_equal(json_get(saved, "key_command"), to->key_command);
    if (stays)
        return true;
    if (to->key_command)
        return fail(err, "key_command: only the operator can set a command to run, or send its "
                         "key to a new address; name a variable in key_env instead");
    if (!to->key_env)
        return true;
    bool is_set = !text_blank(getenv(to->key_env));
    /* A key that is yet to be got from this very service has no other address. */
    if (!is_set && text_same(to->key_env, to->kind->key_env) &&
        text_same(to->base_url, to->kind->base_url))
        return true;
    *first_use = is_set && keys_check_unused(to->key_env, NULL);
    return keys_check_address(to->key_env, to->base_url, err);
}

bool keys_check_provider(const cJSON *saved, const cJSON *body, bool *first_use, struct error *err)
{
    struct endpoint *to = keys_destination(body);
    bool allowed = check_destination(saved, to, first_use, err);
    endpoint_free(to);
    return allowed;
}
