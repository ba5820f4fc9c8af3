/* What can be told of a functioncall without knowing which tools there are. */
#include <strings.h>

#include "core/base/text.h"
#include "core/docs/schema.h"
#include "core/net/url.h"
#include "core/providers/key.h"
#include "core/tools/credentials.h"
#include "core/tools/environment.h"
#include "core/tools/functioncall.h"
#include "core/tools/script.h"
#include "core/tools/template.h"

static bool check_parameters(const cJSON *parameters, struct error *err)
{
    if (!schema_is_checkable(parameters, err)) {
        if (json_get(parameters, "properties") ||
            text_same(json_text(parameters, "type"), "object"))
            return false;
        return fail(err, "must be a JSON Schema, with the arguments under properties, such as "
                         "{properties: {city: {type: string}}, required: [city]}");
    }
    return !json_get(parameters, "type") || text_same(json_text(parameters, "type"), "object") ||
           fail(err, "type: must be object, since arguments have names");
}

static void as_variable(struct buf *out, const char *value)
{
    buf_put(out, "${NAME}");
}

static char *sample_of(enum template_syntax syntax, const cJSON *text, template_escape *escape)
{
    AUTO_JSON cJSON *names = json_object();
    template_names(syntax, text, names);
    return template_fill(syntax, cJSON_IsString(text) ? text->valuestring : "", names, escape,
                         NULL);
}

static bool holds_credential(enum template_syntax syntax, const char *name, const cJSON *text)
{
    AUTO_FREE char *sample = sample_of(syntax, text, as_variable);
    return credential_find(name, sample, NULL);
}

/* The message never quotes the value, which may be a key. */
static bool check_keyless(enum template_syntax syntax, const char *name, const cJSON *text,
                          struct error *err)
{
    bool variable = cJSON_IsString(text) && strstr(text->valuestring, "${");
    return (!variable && !holds_credential(syntax, name, text)) ||
           fail(err, "a key or variable is never written here; use kind integration, name the "
                     "variable in key_env, and put {" FUNCTIONCALL_KEY "} where it goes");
}

bool functioncall_check_host(enum template_syntax syntax, const char *url, struct error *err)
{
    const char *host = strstr(url, "://"), *slot = template_first(syntax, url);
    host = host ? host + 3 : url;
    return !slot || slot >= host + strcspn(host, "/?#") ||
           fail(err, "an argument can never choose the scheme, host or port; put "
                     "placeholders after the host's slash");
}

static bool check_url(enum template_syntax syntax, const cJSON *node, struct error *err)
{
    if (!functioncall_check_host(syntax, node->valuestring, err))
        return false;
    AUTO_FREE char *sample = sample_of(syntax, node, buf_put);
    if (strpbrk(sample, "{}"))
        return fail(err, "a placeholder is one word in braces, such as {id}; write other braces "
                         "as %%7B and %%7D");
    if (strchr(sample, '#'))
        return fail(err, "what follows # is never sent; leave it out, or write %%23");
    struct url url;
    return url_parse(sample, &url, err) && check_keyless(syntax, NULL, node, err);
}

static bool is_any_of(const char *name, const char *const *names)
{
    while (*names && strcasecmp(name, *names) != 0)
        names++;
    return *names;
}

static bool check_header(enum template_syntax syntax, const cJSON *header, struct error *err)
{
    static const char *const framing[] = {"content-length", "transfer-encoding", NULL};
    static const char *const fixed[] = {"host", "x-forwarded-host", "content-type", NULL};
    if (!*header->string || strpbrk(header->string, " :{}\t\r\n"))
        return fail(err, "a header's name must be one word, without a placeholder");
    if (is_any_of(header->string, framing))
        return fail(err, "this header is worked out from the body; leave it out");
    if (is_any_of(header->string, fixed) && template_first(syntax, header->valuestring))
        return fail(err, "an argument can never choose this header");
    return check_keyless(syntax, header->string, header, err);
}

/* In data, "key" alone is too common a name to go by. */
static bool check_data(enum template_syntax syntax, const cJSON *tree, const cJSON **where,
                       struct error *err)
{
    JSON_EACH (child, tree)
        if (!check_data(syntax, child, where, err))
            return false;
    if (!cJSON_IsString(tree) ||
        !holds_credential(syntax, text_same(tree->string, "key") ? NULL : tree->string, tree))
        return true;
    *where = tree;
    return fail(err, "this looks like a key, and those are never stored; name its variable in an "
                     "integration's key_env, or a command's env");
}

static bool check_body(const cJSON *config, struct error *err)
{
    const char *method = json_text(config, "method"), *text = json_text_or(config, "body", "");
    if (json_get(config, "body") && (text_same(method, "GET") || text_same(method, "HEAD")))
        return fail(err, "a %s has none; use query, or another method", method);
    bool like_json = strspn(text, "{[") && text[strspn(text, "{[ \n")] == '"';
    return !like_json || fail(err, "this is not valid JSON; write it as a mapping, where "
                                   "\"{name}\" keeps the type of its argument");
}

bool functioncall_check_request(enum template_syntax syntax, const cJSON *config,
                                const cJSON **where, struct error *err)
{
    *where = json_get(config, "url");
    if (!check_url(syntax, *where, err))
        return fail_in(err, "url");
    JSON_EACH (entry, json_get(config, "query"))
        if (!check_keyless(syntax, entry->string, *where = entry, err))
            return fail_in(err, "query.%s", entry->string);
    JSON_EACH (header, json_get(config, "headers"))
        if (!check_header(syntax, *where = header, err))
            return fail_in(err, "headers.%s", header->string);
    *where = json_get(config, "body");
    return (check_body(config, err) && check_data(syntax, *where, where, err)) ||
           fail_in(err, "body");
}

static bool check_integration(const cJSON *config, const cJSON *parameters, struct error *err)
{
    if (!json_get(config, "key_env") && !json_get(config, "key_command"))
        return fail(err, "key_env: an integration names its key here or in key_command; without "
                         "one, use kind http");
    if (schema_property(parameters, FUNCTIONCALL_KEY))
        return fail(err, "{" FUNCTIONCALL_KEY "} is the integration's key, which no caller "
                         "chooses; give the parameter of that name another");
    AUTO_JSON cJSON *names = functioncall_placeholders(config);
    if (!json_get(names, FUNCTIONCALL_KEY) &&
        functioncall_header(json_get(config, "headers"), "authorization"))
        return fail(err, "headers: Authorization carries the key, unless {" FUNCTIONCALL_KEY
                         "} is written somewhere");
    return key_check(config, err);
}

static bool refuse_shell_line(struct error *err)
{
    return fail(err, "a command is never a shell line; list the program and its arguments, such "
                     "as [python3, tool.py, \"{name}\"]");
}

static bool is_narrowed(const cJSON *parameter)
{
    return json_get(parameter, "enum") || json_get(parameter, "const") ||
           (json_get(parameter, "pattern") && text_same(json_text(parameter, "type"), "string")) ||
           text_same(json_text(parameter, "type"), "integer") ||
           text_same(json_text(parameter, "type"), "number");
}

/* Up to the program, a free argument could be it, or be a list that puts another in its place. */
static bool check_launch(const cJSON *argv, const cJSON *parameters, struct error *err)
{
    AUTO_JSON cJSON *names = json_object();
    size_t left = script_program_at(argv) + 1;
    for (const cJSON *word = argv->child; word && left--; word = word->next) {
        const char *text = word->valuestring, *slot = template_first(TEMPLATE_WORDS, text);
        /* NAME={x} and --name={x} stay one value, but env splits a string into a command. */
        if (slot && (slot < text + strcspn(text, "=") || text_starts(text, "--split-string")))
            template_names(TEMPLATE_WORDS, word, names);
    }
    JSON_EACH (name, names)
        if (!is_narrowed(schema_property(parameters, name->string)))
            return fail(err,
                        "{%s} could choose the program that %s runs; write the program first, or "
                        "give that parameter an enum or a pattern",
                        name->string, cJSON_GetStringValue(argv->child));
    return true;
}

static bool check_argv(const cJSON *argv, const cJSON *parameters, struct error *err)
{
    const char *program = argv->child ? argv->child->valuestring : "";
    bool path = strspn(program, "/.~") && !strstr(program, " -");
    if (text_blank(program))
        return fail(err, "must start with a program");
    if (strpbrk(program, path ? "\n|;<>" : " \t\n|;&<>"))
        return refuse_shell_line(err);
    if (template_first(TEMPLATE_WORDS, program))
        return fail(err, "an argument can never choose the program");
    if (!check_launch(argv, parameters, err))
        return false;
    AUTO_JSON cJSON *names = json_object();
    struct script_scan scan = {0};
    const char *option = NULL;
    JSON_EACH (word, argv) {
        if (script_is_code(&scan, word->valuestring))
            template_names(TEMPLATE_WORDS, word, names);
        else if (strstr(word->valuestring, "${") || holds_credential(TEMPLATE_WORDS, option, word))
            return fail(err, "a key or variable is never written here, where other users could "
                             "see it; name it in env, such as {TOKEN: \"${TOKEN}\"}");
        option = *word->valuestring == '-' ? word->valuestring : NULL;
    }
    JSON_EACH (name, names)
        if (schema_property(parameters, name->string))
            return fail(err,
                        "{%s} would be run as code; pass it as a word after the script, or read "
                        "it from the JSON on stdin",
                        name->string);
    return true;
}

static bool check_placeholders(const cJSON *config, const cJSON *parameters, struct error *err)
{
    bool keyed = functioncall_is_keyed(config);
    AUTO_JSON cJSON *names = functioncall_placeholders(config);
    JSON_EACH (name, names) {
        if (schema_property(parameters, name->string) ||
            json_get(json_get(config, "defaults"), name->string) ||
            (keyed && text_same(name->string, FUNCTIONCALL_KEY)))
            continue;
        struct nearest nearest = {.word = name->string};
        JSON_EACH (property, json_get(parameters, "properties"))
            text_consider(&nearest, property->string);
        if (nearest.best)
            return fail(err, "{%s} is not a parameter; did you mean {%s}?", name->string,
                        nearest.best);
        return fail(err, "{%s} is not a parameter; add it to parameters, or write \\{%s} for text",
                    name->string, name->string);
    }
    return true;
}

static bool check_config(const char *kind, const cJSON *config, const cJSON *parameters,
                         const cJSON **where, struct error *err)
{
    const cJSON *argv = json_get(config, "argv");
    *where = argv;
    if (argv && !check_argv(argv, parameters, err))
        return fail_in(err, "argv");
    if (json_get(config, "url") && !functioncall_check_request(TEMPLATE_WORDS, config, where, err))
        return false;
    if (!check_data(TEMPLATE_WORDS, json_get(config, "defaults"), where, err))
        return fail_in(err, "defaults");
    if (!environment_check(json_get(config, "env"), where, err))
        return false;
    *where = config;
    return (!text_same(kind, "integration") || check_integration(config, parameters, err)) &&
           check_placeholders(config, parameters, err);
}

bool functioncall_check(const cJSON *body, const cJSON **where, struct error *err)
{
    const cJSON *parameters = json_get(body, "parameters"), *executor = json_get(body, "executor");
    *where = parameters;
    if (!check_parameters(parameters, err))
        return fail_in(err, "parameters");
    *where = executor;
    const char *kind = json_text(executor, "kind");
    const cJSON *schema = functioncall_config_schema(kind), *config = json_get(executor, "config");
    if (!schema)
        return json_get(executor, "ref") ||
               fail(err, "executor: \"ref\" is missing; it names the tool that this stands for");
    if (json_get(executor, "ref"))
        return fail(err, "executor.ref: config already says what to run; keep one");
    if (text_same(kind, "http") && (json_get(config, "key_env") || json_get(config, "key_command")))
        return fail(err, "executor.kind: a request with a key is of kind integration");
    if (json_text(config, "argv"))
        return refuse_shell_line(err) || fail_in(err, "executor.config.argv");
    if (!schema_check(schema, config, "executor.config", where, err))
        return false;
    return check_config(kind, config, parameters, where, err) || fail_in(err, "executor.config");
}
