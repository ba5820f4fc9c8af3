#include "core/providers/endpoint.h"

#include "core/base/text.h"
#include "core/net/url.h"
#include "core/providers/address.h"
#include "core/providers/dialect.h"
#include "core/providers/key.h"
#include "core/providers/kinds.h"
#include "core/providers/model_names.h"
#include "core/providers/secrets.h"

#define OLLAMA_KEY "OLLAMA_API_KEY"
#define OLLAMA_CLOUD "https://ollama.com"

#define DECLARE(name, speaks, ...) extern const struct dialect speaks;
#define KIND(name, speaks, ...) {name, &(speaks), __VA_ARGS__},
PROVIDER_KINDS(DECLARE)
static const struct provider_kind provider_kinds[] = {PROVIDER_KINDS(KIND){0}};

/* In order of preference. A row needs its key, and an address from itself or from its kind. */
static const struct convention {
    const char *name, *kind, *key_env;
    const char *origin_env, *origin, *path;
} conventions[] = {
    {"openai", "openai", "OPENAI_API_KEY"},
    {"anthropic", "anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"},
    {"anthropic", "anthropic", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"},
    {"gemini", "gemini", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL"},
    {"gemini", "gemini", "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"},
    {"openrouter", "openrouter", "OPENROUTER_API_KEY"},
    {"groq", "compatible", "GROQ_API_KEY", "GROQ_BASE_URL", "https://api.groq.com", "/openai/v1"},
    {"deepseek", "compatible", "DEEPSEEK_API_KEY", NULL, "https://api.deepseek.com", ""},
    {"azure", "compatible", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT", NULL, "/openai/v1"},
};

static const struct local_server local_servers[] = {
    {"ollama", "ollama"},
    {"llama.cpp", "compatible", "http://127.0.0.1:9931/v1", "llamacpp"},
    {"llama.cpp", "compatible", "http://127.0.0.1:8080/v1", "llamacpp"},
};

static const char *variable(const char *name)
{
    return name ? text_filled(getenv(name)) : NULL;
}

static const struct provider_kind *find_kind(const char *name)
{
    for (const struct provider_kind *kind = provider_kinds; kind->name; kind++)
        if (text_same(kind->name, name))
            return kind;
    return NULL;
}

bool endpoint_check(const cJSON *provider, struct error *err)
{
    const char *name = json_text_or(provider, "kind", "");
    const struct provider_kind *kind = find_kind(name);
    if (!kind) {
        AUTO_BUF struct buf kinds = {0};
        for (kind = provider_kinds; kind->name; kind++)
            buf_join(&kinds, ", ", kind->name);
        return fail(err, "kind: this version cannot talk to \"%s\"; use one of %s", name,
                    kinds.data);
    }
    const char *typed = json_filled(provider, "base_url");
    if (!typed && !kind->base_url)
        return fail(err,
                    "base_url: a %s provider needs an address, such as "
                    "http://127.0.0.1:8080/v1",
                    name);
    AUTO_FREE char *address = typed ? address_tidy(typed) : NULL;
    if (address && !address_check(address, err))
        return fail_in(err, "base_url");
    return key_check(provider, err);
}

static char *resolve_address(const struct provider_kind *kind, const char *typed)
{
    AUTO_FREE char *host =
        text_same(kind->name, "ollama") ? address_of_ollama(getenv("OLLAMA_HOST")) : NULL;
    const char *address = typed ? typed : host ? host : kind->base_url;
    return (kind->settle ? kind->settle : address_tidy)(address ? address : "");
}

/* A key that the document does not name goes only to the service that issued it. */
static const char *default_key(const struct provider_kind *kind, const char *address)
{
    if (text_same(kind->name, "ollama") && text_same(address, OLLAMA_CLOUD))
        return OLLAMA_KEY;
    if (!text_same(address, kind->base_url))
        return NULL;
    return !variable(kind->key_env) && variable(kind->other_key_env) ? kind->other_key_env
                                                                     : kind->key_env;
}

static struct endpoint *create(const char *name, const char *kind, const char *address,
                               const char *key_env, const cJSON *key_command, const char *model)
{
    struct endpoint *endpoint = xcalloc(1, sizeof *endpoint);
    endpoint->name = xstrdup(name);
    endpoint->kind = find_kind(kind);
    if (!endpoint->kind)
        die("provider \"%s\" was not checked", name);
    endpoint->base_url = resolve_address(endpoint->kind, address);
    endpoint->key_command = json_first(key_command) ? json_copy(key_command) : NULL;
    if (!key_env && !endpoint->key_command)
        key_env = default_key(endpoint->kind, endpoint->base_url);
    if (key_env)
        secrets_name(key_env);
    xreplace(&endpoint->key_env, key_env);
    xreplace(&endpoint->model, model);
    return endpoint;
}

struct endpoint *endpoint_from_document(const cJSON *provider)
{
    return create(json_text_or(provider, "name", ""), json_text(provider, "kind"),
                  json_filled(provider, "base_url"), json_filled(provider, "key_env"),
                  json_get(provider, "key_command"), json_filled(provider, "model"));
}

/* NULL when neither the row nor its variable gives one. */
static char *address_of(const struct convention *row)
{
    const char *origin = variable(row->origin_env) ? variable(row->origin_env) : row->origin;
    return origin ? address_under(origin, row->path ? row->path : "") : NULL;
}

static struct endpoint *from_convention(const struct convention *row)
{
    AUTO_FREE char *address = variable(row->key_env) ? address_of(row) : NULL;
    if (!variable(row->key_env) || (row->path && !address))
        return NULL;
    return create(row->name, row->kind, address, row->key_env, NULL, variable("LEVI_MODEL"));
}

char *endpoint_home_of(const char *key_env)
{
    if (text_same(key_env, "OPENAI_API_KEY") && variable("OPENAI_BASE_URL"))
        return address_tidy(variable("OPENAI_BASE_URL"));
    for (size_t i = 0; i < COUNT(conventions); i++) {
        if (!text_same(conventions[i].key_env, key_env))
            continue;
        AUTO_FREE char *address = address_of(&conventions[i]);
        return resolve_address(find_kind(conventions[i].kind), address);
    }
    return text_same(key_env, OLLAMA_KEY) ? xstrdup(OLLAMA_CLOUD) : NULL;
}

void endpoint_name_usual_keys(void)
{
    secrets_name(OLLAMA_KEY);
    for (size_t i = 0; i < COUNT(conventions); i++)
        secrets_name(conventions[i].key_env);
    for (const struct provider_kind *kind = provider_kinds; kind->name; kind++) {
        if (kind->key_env)
            secrets_name(kind->key_env);
        if (kind->other_key_env)
            secrets_name(kind->other_key_env);
    }
}

struct endpoint *endpoint_from_environment(void)
{
    const char *typed = variable("OPENAI_BASE_URL");
    if (typed)
        return create("env", "compatible", typed,
                      variable("OPENAI_API_KEY") ? "OPENAI_API_KEY" : NULL, NULL,
                      variable("LEVI_MODEL"));
    struct endpoint *endpoint = NULL;
    for (size_t i = 0; i < COUNT(conventions) && !endpoint; i++)
        endpoint = from_convention(&conventions[i]);
    return endpoint;
}

const struct local_server *endpoint_local_server(size_t position)
{
    size_t count = variable("OLLAMA_HOST") ? 1 : COUNT(local_servers);
    return position < count ? &local_servers[position] : NULL;
}

struct endpoint *endpoint_from_local(const struct local_server *server)
{
    return create(server->name, server->kind, server->base_url, NULL, NULL, variable("LEVI_MODEL"));
}

struct endpoint *endpoint_copy(const struct endpoint *endpoint)
{
    struct endpoint *copy = xmalloc(sizeof *copy);
    *copy = (struct endpoint){xstrdup(endpoint->name), endpoint->kind, xstrdup(endpoint->base_url),
                              .key_command = json_copy(endpoint->key_command)};
    xreplace(&copy->key_env, endpoint->key_env);
    xreplace(&copy->model, endpoint->model);
    return copy;
}

void endpoint_free(struct endpoint *endpoint)
{
    if (!endpoint)
        return;
    free(endpoint->name);
    free(endpoint->base_url);
    free(endpoint->key_env);
    cJSON_Delete(endpoint->key_command);
    free(endpoint->model);
    free(endpoint);
}

bool endpoint_has_key(const struct endpoint *endpoint, struct error *err)
{
    return !endpoint->key_env || endpoint->key_command || variable(endpoint->key_env) ||
           fail(err, "the key's variable %s is not set", endpoint->key_env);
}

const char *endpoint_ignores(const struct endpoint *endpoint, const char *model, const char *field)
{
    model = model ? model : endpoint->model;
    const struct dialect *dialect = endpoint->kind->dialect;
    if (dialect->answer)
        return "echo only repeats what it is told";
    if (text_same(field, "max_tokens"))
        return NULL;
    const char *why = dialect->fixed_sampling ? dialect->fixed_sampling(endpoint) : NULL;
    return why ? why : model_fixed_sampling(model ? model : "");
}

bool endpoint_within(const struct endpoint *endpoint, const char *domain)
{
    struct url url;
    return url_parse(endpoint->base_url, &url, NULL) && url_within(&url, domain);
}
