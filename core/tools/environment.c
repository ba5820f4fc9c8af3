#include "core/tools/environment.h"

#include "core/base/text.h"
#include "core/providers/secrets.h"
#include "core/tools/credentials.h"
#include "core/tools/variables.h"

/* A service may be `levi mcp` itself, and offer its own tools, without end. */
#define DEPTH "LEVI_DEPTH"
enum { DEEPEST = 3 };

static const char *const basics[] = {
    "HOME",
    "LOGNAME",
    "USER",
    "PATH",
    "SHELL",
    "TERM",
    "LANG",
    "LC_ALL",
    "LC_CTYPE",
    "TZ",
    "TMPDIR",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
};

/* None may change how a program is loaded, since bubblewrap gets them too. */
static const char *const build_settings[] = {
    "CC",           "CXX",        "CFLAGS",       "CXXFLAGS",        "CPPFLAGS",
    "LDFLAGS",      "CPATH",      "LIBRARY_PATH", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH",
    "SDKROOT",      "JAVA_HOME",  "GOROOT",       "GOPATH",          "GOFLAGS",
    "GOPROXY",      "CARGO_HOME", "RUSTUP_HOME",  "RUSTFLAGS",       "VIRTUAL_ENV",
    "CONDA_PREFIX", "PYENV_ROOT", "PYTHONPATH",   "NODE_PATH",       "http_proxy",
    "https_proxy",  "no_proxy",   "HTTP_PROXY",   "HTTPS_PROXY",     "NO_PROXY",
};

bool environment_check_value(const char *name, const char *value, struct error *err)
{
    return !credential_find(name, value, NULL) ||
           fail(err, "this looks like a credential, and those are never stored; export it as a "
                     "variable, and write ${VARIABLE} in its place");
}

bool environment_check(const cJSON *env, const cJSON **where, struct error *err)
{
    JSON_EACH (entry, env) {
        *where = entry;
        if (!*entry->string || strchr(entry->string, '=') || !cJSON_IsString(entry))
            return fail(err, "env: each entry needs a name without \"=\", and text as its value");
        if (!environment_check_value(entry->string, entry->valuestring, err))
            return fail_in(err, "env.%s", entry->string);
    }
    return true;
}

static bool is_basic(const char *name)
{
    for (size_t i = 0; i < COUNT(basics); i++)
        if (text_same(name, basics[i]))
            return true;
    return false;
}

static bool is_key(const char *field, const struct variable *variable)
{
    const char *value = getenv(variable->name);
    if (!value || is_basic(variable->name))
        return false;
    return credential_is_named(field) || credential_is_named(variable->name) ||
           credential_find(NULL, value, NULL) || (!variable->fallback && *value != '/');
}

void environment_name_keys(const cJSON *tree)
{
    JSON_EACH (member, tree)
        environment_name_keys(member);
    const char *text = cJSON_GetStringValue(tree);
    for (struct variable variable = {0}; text && variable_next(text, &variable);)
        if (is_key(tree->string, &variable))
            secrets_name(variable.name);
}

void string_list_free(string_list *list)
{
    VEC_FREE_ALL(*list, free);
}

static bool add_depth(string_list *entries, struct error *err)
{
    const char *ours = getenv(DEPTH);
    long depth = ours ? strtol(ours, NULL, 10) : 0;
    if (depth >= DEEPEST)
        return fail(err, "levi is running inside itself %d deep; does this lead back to it?",
                    DEEPEST);
    VEC_PUSH(*entries, xformat(DEPTH "=%ld", MAX(depth, 0) + 1));
    return true;
}

bool environment_for(const cJSON *env, string_list *entries, struct error *err)
{
    if (!add_depth(entries, err))
        return false;
    environment_name_keys(env);
    for (size_t i = 0; i < COUNT(basics); i++)
        if (getenv(basics[i]) && !json_get(env, basics[i]))
            VEC_PUSH(*entries, xformat("%s=%s", basics[i], getenv(basics[i])));
    JSON_EACH (named, env) {
        AUTO_BUF struct buf entry = {0};
        buf_format(&entry, "%s=", named->string);
        if (!variables_expand(cJSON_IsString(named) ? named->valuestring : "", &entry, err))
            return false;
        VEC_PUSH(*entries, buf_take(&entry));
    }
    VEC_PUSH(*entries, NULL);
    return true;
}

static void pass_on(const char *name, string_list *entries)
{
    const char *value = getenv(name);
    if (!value || credential_find(NULL, value, NULL))
        return;
    AUTO_BUF struct buf entry = {0};
    buf_format(&entry, "%s=", name);
    VEC_EACH (given, *entries)
        if (text_starts(*given, entry.data))
            return;
    buf_put(&entry, value);
    secrets_scrub(&entry);
    if (text_same(entry.data + strlen(name) + 1, value))
        VEC_PUSH(*entries, buf_take(&entry));
}

bool environment_for_builds(const char *const *fixed, string_list *entries, struct error *err)
{
    if (!add_depth(entries, err))
        return false;
    for (; *fixed; fixed++)
        VEC_PUSH(*entries, xstrdup(*fixed));
    for (size_t i = 0; i < COUNT(basics); i++)
        pass_on(basics[i], entries);
    for (size_t i = 0; i < COUNT(build_settings); i++)
        pass_on(build_settings[i], entries);
    VEC_PUSH(*entries, NULL);
    return true;
}
