#include "core/providers/address.h"

#include <arpa/inet.h>

#include "core/base/text.h"
#include "core/net/url.h"

bool address_check(const char *base_url, struct error *err)
{
    struct url url;
    if (!url_parse(base_url, &url, err))
        return false;
    return !strpbrk(url.rest, "?#") || fail(err, "the address must not hold a query or a fragment");
}

static bool cut_ending(char *text, const char *ending)
{
    size_t length = strlen(text), size = strlen(ending);
    if (length < size || !text_same(text + length - size, ending))
        return false;
    text[length - size] = '\0';
    return true;
}

char *address_tidy(const char *typed)
{
    char *address = text_trimmed(typed);
    char *scheme_end = strstr(address, "://");
    char *rest = scheme_end ? scheme_end + 3 : address;
    while (cut_ending(rest, "/") || cut_ending(rest, "/chat/completions") ||
           cut_ending(rest, "/responses") || cut_ending(rest, "/api/chat") ||
           cut_ending(rest, "/messages")) {
    }
    return address;
}

char *address_under(const char *typed, const char *path)
{
    AUTO_FREE char *address = address_tidy(typed);
    cut_ending(address, path);
    return xformat("%s%s", address, path);
}

char *address_unversioned(const char *typed)
{
    char *address = address_tidy(typed);
    cut_ending(address, "/v1");
    return address;
}

char *address_versioned(const char *typed)
{
    AUTO_FREE char *address = address_tidy(typed);
    const char *last = strrchr(address, '/');
    return xformat("%s%s", address, last && text_starts(last, "/v1") ? "" : "/v1");
}

char *address_of_ollama(const char *host)
{
    AUTO_FREE char *typed = address_tidy(host ? host : "");
    if (text_same(typed, "ollama.com"))
        return xstrdup("https://ollama.com");
    const char *scheme_end = strstr(typed, "://");
    const char *start = scheme_end ? scheme_end + 3 : typed;
    const char *path = start + strcspn(start, "/");
    AUTO_FREE char *name = xstrndup(start, (size_t)(path - start));

    struct in6_addr six;
    bool bare_six = inet_pton(AF_INET6, name, &six) == 1;
    char *colon = bare_six ? NULL : strrchr(name, ':');
    const char *port = scheme_end ? "" : "11434";
    if (colon && !strchr(colon, ']')) {
        *colon = '\0';
        port = colon[1] ? colon + 1 : port;
    }

    struct buf address = {0};
    buf_add(&address, typed, (size_t)(start - typed));
    buf_put(&address, scheme_end ? "" : "http://");
    /* The server reads the same variable, where these mean every interface. */
    if (!*name || text_same(name, "0.0.0.0"))
        buf_put(&address, "127.0.0.1");
    else if (text_same(name, "::") || text_same(name, "[::]"))
        buf_put(&address, "[::1]");
    else
        buf_format(&address, bare_six ? "[%s]" : "%s", name);
    buf_format(&address, "%s%s%s", *port ? ":" : "", port, path);
    return buf_take(&address);
}
