#include "capabilities/functioncalls/request.h"

#include <strings.h>

#include "core/base/text.h"
#include "core/net/media.h"
#include "core/net/url.h"
#include "core/tools/functioncall.h"
#include "core/tools/template.h"

enum { URL_LIMIT = 32 << 10, BODY_LIMIT = 4 << 20, MOST_ARGUMENTS = 1000 };

struct build {
    const struct invocation *invocation;
    bool caller_wins;
    cJSON *values; /* for the placeholders */
    cJSON *loose;  /* the arguments that nothing has placed yet */
    struct buf query;
};

static bool has_placeholder(const struct build *build, const cJSON *tree)
{
    AUTO_JSON cJSON *names = json_object();
    template_names(build->invocation->syntax, tree, names);
    return names->child;
}

/* The value of a named entry of the config, or NULL. It settles an argument of the same name. */
static cJSON *settle(struct build *build, const char *name, const cJSON *entry)
{
    AUTO_JSON cJSON *given = cJSON_DetachItemViaPointer(build->loose, json_get(build->loose, name));
    if (given && build->caller_wins && !has_placeholder(build, entry))
        return json_copy(given);
    return template_fill_tree(build->invocation->syntax, entry, build->values);
}

/* A list repeats its name. */
static void add_pairs(struct buf *out, const char *name, const cJSON *value)
{
    bool list = cJSON_IsArray(value);
    for (const cJSON *item = list ? value->child : value; item; item = list ? item->next : NULL) {
        AUTO_FREE char *text = template_text(item);
        buf_put(out, out->length ? "&" : "");
        url_escape(out, name);
        buf_char(out, '=');
        url_escape(out, text);
    }
}

/* Some servers decode a slash before they resolve dots, so encoding is not enough. */
static bool climbs(const char *escaped)
{
    for (const char *at = escaped; at;) {
        size_t dots = strspn(at, ".");
        if (dots && dots <= 2 &&
            (!at[dots] || at[dots] == ';' || text_starts(at + dots, "%2F") ||
             text_starts(at + dots, "%5C") || text_starts(at + dots, "%3B")))
            return true;
        while ((at = strchr(at, '%')) && !text_starts(at, "%2F") && !text_starts(at, "%5C"))
            at++;
        at = at ? at + 3 : NULL;
    }
    return false;
}

static bool add_path(struct build *build, const char *path, struct buf *out, struct error *err)
{
    for (const char *at = path;; at++) {
        AUTO_FREE char *part = xstrndup(at, strcspn(at, "/"));
        AUTO_FREE char *filled =
            template_fill(build->invocation->syntax, part, build->values, url_escape, err);
        if (!filled)
            return false;
        if (template_first(build->invocation->syntax, part) && (!*filled || climbs(filled)))
            return fail(err,
                        "%s would leave its place in the path; it cannot be empty, \".\" or "
                        "\"..\"",
                        part);
        buf_put(out, filled);
        if (!*(at += strlen(part)))
            return true;
        buf_char(out, '/');
    }
}

/* The pairs in the address are already encoded, and stay as they were written. */
static void add_written_query(struct build *build, char *written)
{
    char *rest = NULL;
    for (char *pair = strtok_r(written, "&", &rest); pair; pair = strtok_r(NULL, "&", &rest)) {
        AUTO_FREE char *name = xstrndup(pair, strcspn(pair, "="));
        cJSON *given = json_get(build->loose, name);
        AUTO_FREE char *filled =
            template_fill(build->invocation->syntax, pair, build->values, url_escape, NULL);
        if (given && build->caller_wins && !template_first(build->invocation->syntax, pair))
            add_pairs(&build->query, name, given);
        else if (filled)
            buf_join(&build->query, "&", filled);
        json_remove(build->loose, given);
    }
}

static bool check_cookie(const struct build *build, const cJSON *header, struct error *err)
{
    AUTO_JSON cJSON *names = json_object();
    template_names(build->invocation->syntax, strcasecmp(header->string, "cookie") ? NULL : header,
                   names);
    JSON_EACH (name, names) {
        AUTO_FREE char *given = json_print(json_get(build->invocation->values, name->string));
        if (given && strchr(given, ';'))
            return fail(err, "{%s} cannot hold a semicolon, which would start another cookie",
                        name->string);
    }
    return true;
}

static bool add_headers(struct build *build, bool key_placed, cJSON *headers, struct error *err)
{
    JSON_EACH (header, json_get(build->invocation->config, "headers")) {
        if (!check_cookie(build, header, err))
            return false;
        AUTO_FREE char *value = template_fill(build->invocation->syntax, header->valuestring,
                                              build->values, buf_put, NULL);
        for (const char *at = value; at && *at; at++)
            if ((unsigned char)*at < ' ' || *at == 0x7f || text_starts(at, TEXT_NUL))
                return fail(err, "the %s header cannot hold a line break or control character",
                            header->string);
        if (value)
            json_set_text(headers, header->string, value);
    }
    if (build->caller_wins && !key_placed) {
        AUTO_FREE char *bearer = xformat("Bearer %s", json_text(build->values, FUNCTIONCALL_KEY));
        json_set_text(headers, "Authorization", bearer);
    }
    return true;
}

static void escape_markup(struct buf *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("&<>\"'", *at))
            buf_format(out, "&#%d;", *at);
        else
            buf_char(out, *at);
    }
}

static void default_type(struct outgoing *request, const char *type)
{
    if (!functioncall_header(request->headers, "content-type"))
        json_set_text(request->headers, "Content-Type", type);
}

static void write_tree(struct outgoing *request, const cJSON *tree)
{
    if (cJSON_IsObject(tree) &&
        media_is(functioncall_header(request->headers, "content-type"), "urlencoded")) {
        struct buf form = {0};
        JSON_EACH (member, tree)
            add_pairs(&form, member->string, member);
        request->body = buf_take(&form);
        return;
    }
    request->body = json_print(tree);
    default_type(request, "application/json");
}

/* A body that is not a mapping, so that no argument can join it. */
static bool write_fixed(const struct build *build, const cJSON *body, struct outgoing *request,
                        struct error *err)
{
    const char *type = functioncall_header(request->headers, "content-type");
    const char *text = cJSON_GetStringValue(body);
    const cJSON *whole =
        text ? template_whole(build->invocation->syntax, text, build->values) : NULL;
    AUTO_JSON cJSON *tree = template_fill_tree(build->invocation->syntax, body, build->values);
    if (tree && (!text || media_is(type, "json") || (whole && !cJSON_IsString(whole)))) {
        write_tree(request, tree);
        return true;
    }
    template_escape *escape = whole                                             ? buf_put
                              : media_is(type, "urlencoded")                    ? url_escape
                              : media_is(type, "xml") || media_is(type, "html") ? escape_markup
                                                                                : buf_put;
    request->body = template_fill(build->invocation->syntax, text, build->values, escape, err);
    default_type(request, "text/plain; charset=utf-8");
    return request->body &&
           (!strstr(request->body, TEXT_NUL) || fail(err, "a body of text cannot hold a NUL"));
}

/* What is still loose joins a body that is a mapping, or else the query. */
static bool add_body(struct build *build, struct outgoing *request, struct error *err)
{
    const cJSON *body = json_get(build->invocation->config, "body");
    bool joinable = body ? cJSON_IsObject(body) : *request->method == 'P';
    AUTO_JSON cJSON *tree = json_object();
    JSON_EACH (member, joinable ? body : NULL)
        json_set(tree, member->string, settle(build, member->string, member));
    JSON_EACH (argument, build->loose) {
        if (joinable)
            json_set(tree, argument->string, json_copy(argument));
        else
            add_pairs(&build->query, argument->string, argument);
    }
    if (joinable)
        write_tree(request, tree);
    return joinable || !body || write_fixed(build, body, request, err);
}

static bool assemble(struct build *build, bool key_placed, struct outgoing *out, struct error *err)
{
    const cJSON *config = build->invocation->config;
    out->method =
        xstrdup(json_text_or(config, "method", json_get(config, "body") ? "POST" : "GET"));
    out->headers = json_object();
    AUTO_FREE char *address = xstrdup(json_text(config, "url"));
    char *mark = strchr(address, '?');
    if (mark) {
        *mark = '\0';
        add_written_query(build, mark + 1);
    }
    JSON_EACH (entry, json_get(config, "query")) {
        AUTO_JSON cJSON *value = settle(build, entry->string, entry);
        add_pairs(&build->query, entry->string, value);
    }
    AUTO_BUF struct buf url = {0};
    if (!add_path(build, address, &url, err) ||
        !add_headers(build, key_placed, out->headers, err) || !add_body(build, out, err))
        return false;
    if (build->query.length)
        buf_format(&url, "?%s", build->query.data);
    out->url = url_tidy(url.data);
    if (url.length > URL_LIMIT)
        return fail(err, "the address would pass the limit of %d KiB", URL_LIMIT >> 10);
    return !out->body || strlen(out->body) <= BODY_LIMIT ||
           fail(err, "the body would pass the limit of %d MiB", BODY_LIMIT >> 20);
}

bool request_build(const struct invocation *invocation, const char *key, struct outgoing *out,
                   struct error *err)
{
    if (json_count(invocation->values) > MOST_ARGUMENTS)
        return fail(err, "there are more arguments than the limit of %d", MOST_ARGUMENTS);
    AUTO_JSON cJSON *placed =
        functioncall_request_placeholders(invocation->syntax, invocation->config);
    AUTO_JSON cJSON *values = json_object();
    AUTO_JSON cJSON *loose = json_object();
    /* Models send null for an argument that they mean to leave out. */
    JSON_EACH (value, invocation->values)
        if (!cJSON_IsNull(value))
            json_set(json_get(placed, value->string) ? values : loose, value->string,
                     json_copy(value));
    if (key) {
        json_set_text(values, FUNCTIONCALL_KEY, key);
        json_set(loose, FUNCTIONCALL_KEY, NULL);
    }
    struct build build = {invocation, key, values, loose};
    bool built = functioncall_offers(invocation->parameters,
                                     json_get(invocation->config, "defaults"), loose, err) &&
                 assemble(&build, json_get(placed, FUNCTIONCALL_KEY), out, err);
    buf_free(&build.query);
    return built;
}
