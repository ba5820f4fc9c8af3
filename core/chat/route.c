#include "core/chat/route.h"

#include "core/base/text.h"
#include "core/models/model.h"
#include "core/models/shelf.h"
#include "core/net/url.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/migrations.h"
#include "core/tools/environment.h"
#include "core/tools/service.h"

enum { MINUTE_MS = 60 * 1000, DAY_MS = 24 * 60 * MINUTE_MS };

const char *const route_sampling_fields[] = {"temperature", "top_p", "max_tokens", NULL};

static struct endpoint *found_locally;
static cJSON *model_lists; /* by address */
static unsigned long version;

static const cJSON *models_of(const struct endpoint *endpoint)
{
    return endpoint->base_url ? json_get(model_lists, endpoint->base_url) : NULL;
}

void route_learn(const struct endpoint *endpoint, const cJSON *models, bool local)
{
    version++;
    if (!model_lists)
        model_lists = json_object();
    if (endpoint->base_url)
        json_set(model_lists, endpoint->base_url, json_copy(models));
    model_refresh_list(endpoint, models);
    if (local) {
        endpoint_free(found_locally);
        found_locally = endpoint_copy(endpoint);
    }
}

unsigned long route_version(void)
{
    return version + shelf_version();
}

bool route_wants_list(const struct endpoint *endpoint)
{
    static cJSON *tried;
    tried = tried ? tried : json_array();
    if (!endpoint->base_url || json_find(tried, endpoint->base_url))
        return false;
    json_push(tried, json_string(endpoint->base_url));
    return model_list_is_stale(endpoint, DAY_MS);
}

bool route_recall_model(struct endpoint *endpoint)
{
    struct url url;
    if (endpoint->model || !endpoint->base_url || !url_parse(endpoint->base_url, &url, NULL) ||
        model_list_is_stale(endpoint, url_is_loopback(&url) ? MINUTE_MS : DAY_MS))
        return false;
    endpoint->model = model_default(endpoint);
    return endpoint->model;
}

const char *route_ignores(const struct endpoint *endpoint, const char *field)
{
    if (!text_same(field, "max_tokens") && model_of(endpoint).no_sampling)
        return "this model takes no sampling settings";
    return endpoint_ignores(endpoint, endpoint->model, field);
}

/* Takes the endpoint. */
static struct route through(struct endpoint *endpoint)
{
    struct route route = {.endpoint = endpoint};
    if (!endpoint_has_key(endpoint, &route.problem)) {
        route.state = ROUTE_NO_KEY;
        route_free(&route);
    } else if (!endpoint->model) {
        xreplace(&endpoint->model, json_text(json_first(models_of(endpoint)), "id"));
    }
    return route;
}

static struct route through_document(struct doc *provider)
{
    if (json_true(doc_saved(provider), "retired")) {
        struct route retired = {ROUTE_MISSING};
        error_set(&retired.problem,
                  "provider \"%s\" is retired; restore it on the Providers tab or with the minds "
                  "tool, or choose another",
                  provider->name);
        return retired;
    }
    if (provider->approved)
        return through(endpoint_from_document(doc_saved(provider)));
    struct route route = {ROUTE_INERT};
    AUTO_FREE char *command = doc_approval_command(provider);
    error_set(&route.problem,
              "provider \"%s\" was imported and is inert until you approve it: `%s`, or Approve "
              "in the palette",
              provider->name, command);
    return route;
}

static struct route first_available(void)
{
    struct route none = {ROUTE_UNKNOWN};
    error_set(&none.problem,
              "no provider is available: set OPENAI_BASE_URL or a key such as "
              "OPENAI_API_KEY, start Ollama or llama.cpp, or connect one in the HUD with Ctrl+O");
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers) {
        const cJSON *saved = doc_saved(*provider);
        if (!saved || text_same(json_text(saved, "kind"), "echo") || json_true(saved, "retired"))
            continue;
        struct route route = through_document(*provider);
        if (route.state == ROUTE_READY)
            return route;
        error_set(&none.problem, "no provider is available: %s", route.problem.text);
    }
    struct endpoint *endpoint = endpoint_from_environment();
    if (!endpoint && found_locally)
        endpoint = endpoint_copy(found_locally);
    return endpoint ? through(endpoint) : none;
}

struct route route_of_provider(const char *name)
{
    if (text_same(name, "auto"))
        return first_available();
    struct route missing = {ROUTE_MISSING};
    error_set(&missing.problem, "provider \"%s\" is not saved yet", name);
    struct doc *provider = doc_find(provider_type, name, &missing.problem);
    if (provider && doc_saved(provider))
        return through_document(provider);
    if (!text_same(name, "echo"))
        return missing;
    AUTO_JSON cJSON *echo =
        json_parse("{\"name\":\"echo\",\"kind\":\"echo\",\"model\":\"echo\"}", NULL);
    return through(endpoint_from_document(echo));
}

struct route route_of_persona(struct doc *persona, struct view view)
{
    const cJSON *authority = doc_authority(persona, view), *wording = doc_wording(persona, view);
    const char *provider = json_text_or(authority, "provider", "auto");
    struct route route = route_of_provider(provider);
    /* A model drafted for a provider that nobody has confirmed means nothing to this one. */
    const char *model = json_text(
        text_same(provider, json_text(wording, "provider")) ? wording : authority, "model");
    if (route.endpoint && model)
        xreplace(&route.endpoint->model, model);
    return route;
}

void route_free(struct route *route)
{
    endpoint_free(route->endpoint);
    route->endpoint = NULL;
}

char *route_label(const struct endpoint *endpoint)
{
    bool model = endpoint->model && !text_same(endpoint->model, endpoint->name);
    return model ? xformat("%s/%s", endpoint->name, endpoint->model) : xstrdup(endpoint->name);
}

/* Of a service, a functioncall, or an action of an app or an automation. */
static void name_keys_in(const cJSON *body)
{
    const cJSON *config = json_get(json_get(body, "executor"), "config");
    if (json_text(config, "key_env"))
        secrets_name(json_text(config, "key_env"));
    const char *of_action = json_text(json_get(config ? config : body, "props"), "key_env");
    if (of_action)
        secrets_name(of_action);
    AUTO_JSON cJSON *connection = service_connection(body);
    environment_name_keys(config ? json_get(config, "env") : connection);
}

void route_name_keys(void)
{
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        if (json_text(doc_saved(*provider), "key_env") && (*provider)->approved)
            secrets_name(json_text(doc_saved(*provider), "key_env"));
    /* Of hundreds of functioncalls, only the few that name a key are read. */
    AUTO_QUERY struct query query =
        db_query("SELECT body FROM revisions r INDEXED BY naming_keys CROSS JOIN documents d"
                 " ON d.id = r.document AND d.revision = r.revision"
                 " WHERE type IN ('service', 'functioncall', 'app', 'automation')"
                 " AND approved AND " NAMES_KEYS);
    while (db_row(&query)) {
        AUTO_JSON cJSON *body = db_json(&query, 0);
        name_keys_in(body);
        JSON_EACH (action, json_get(body, "actions"))
            name_keys_in(action);
    }
}

char **route_environment_without_keys(void)
{
    route_name_keys();
    return secrets_clean_environment();
}
