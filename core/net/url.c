#include "core/net/url.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <strings.h>

#include "core/base/text.h"

static bool read_port(const char *at, struct url *url, struct error *err)
{
    url->port = url->secure ? 443 : 80;
    if (at == url->rest)
        return true;
    bool digits = *at == ':' && at + 1 + strspn(at + 1, "0123456789") == url->rest;
    url->port = digits ? strtol(at + 1, NULL, 10) : 0;
    return (url->port > 0 && url->port <= 65535) ||
           fail(err, "the address's port must be a number from 1 to 65535");
}

static bool read_host(const char *at, struct url *url, struct error *err)
{
    bool bracketed = *at == '[';
    at += bracketed;
    size_t length = strcspn(at, bracketed ? "]/?#" : ":/?#[]%");
    if (!length || length >= sizeof url->host)
        return fail(err, "the address needs a host name");
    for (size_t i = 0; i < length; i++)
        url->host[i] = (char)tolower((unsigned char)at[i]);
    struct in6_addr address;
    if (bracketed && (at[length] != ']' || inet_pton(AF_INET6, url->host, &address) != 1))
        return fail(err, "the address needs an IPv6 address between its brackets");
    return read_port(at + length + bracketed, url, err);
}

bool url_parse(const char *text, struct url *url, struct error *err)
{
    *url = (struct url){.secure = strncasecmp(text, "https://", 8) == 0};
    if (!url->secure && strncasecmp(text, "http://", 7) != 0)
        return fail(err, "the address must start with http:// or https://");
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at <= ' ' || *at == 0x7f || *at == '\\' || text_starts(at, TEXT_NUL))
            return fail(err, "the address must not hold spaces, backslashes or control characters");
    const char *host = text + (url->secure ? 8 : 7);
    url->rest = host + strcspn(host, "/?#");
    if (memchr(host, '@', (size_t)(url->rest - host)))
        return fail(err, "the address must not hold a user name or password");
    return read_host(host, url, err);
}

bool url_within(const struct url *url, const char *domain)
{
    size_t length = strlen(url->host), wanted = strlen(domain);
    if (length <= wanted)
        return text_same(url->host, domain);
    const char *end = url->host + length - wanted;
    return end[-1] == '.' && text_same(end, domain);
}

bool url_is_loopback(const struct url *url)
{
    struct in_addr four;
    struct in6_addr six;
    if (inet_aton(url->host, &four))
        return ntohl(four.s_addr) >> 24 == 127 || four.s_addr == INADDR_ANY;
    if (inet_pton(AF_INET6, url->host, &six) == 1)
        return IN6_IS_ADDR_LOOPBACK(&six) || IN6_IS_ADDR_UNSPECIFIED(&six) ||
               (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == 127);
    return url_within(url, "localhost");
}

static void escape_except(struct buf *out, const char *text, const char *kept)
{
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (text_starts(at, TEXT_NUL)) {
            buf_put(out, "%00");
            at++;
        } else if ((byte < 0x80 && isalnum(byte)) || strchr(kept, byte)) {
            buf_char(out, *at);
        } else {
            buf_format(out, "%%%02X", byte);
        }
    }
}

void url_escape(struct buf *out, const char *text)
{
    escape_except(out, text, "-._~");
}

char *url_escaped(const char *before, const char *text)
{
    struct buf out = {0};
    buf_put(&out, before);
    url_escape(&out, text);
    return buf_take(&out);
}

bool url_same_origin(const struct url *a, const struct url *b)
{
    return a->secure == b->secure && a->port == b->port && text_same(a->host, b->host);
}

static size_t origin_length(const char *text)
{
    size_t scheme = strcspn(text, ":/?#");
    if (!text_starts(text + scheme, "://"))
        return 0;
    return scheme + 3 + strcspn(text + scheme + 3, "/?#");
}

char *url_tidy(const char *typed)
{
    AUTO_FREE char *text = text_trimmed(typed);
    text[strcspn(text, "#")] = '\0';
    struct buf out = {0};
    buf_add(&out, text, origin_length(text));
    escape_except(&out, text + out.length, "-._~!$&'()*+,;=:@/?%[]");
    return buf_take(&out);
}

/* How much of `base` stays in front of a relative path. Passes the path's leading dots. */
static size_t folder_length(const char *base, const char **path)
{
    size_t origin = origin_length(base), length = strcspn(base, "?#");
    for (;;) {
        while (length > origin && base[--length] != '/') {
        }
        while (text_starts(*path, "./"))
            *path += 2;
        if (!text_starts(*path, "../"))
            return length;
        *path += 3;
    }
}

char *url_resolve(const char *base, const char *reference)
{
    AUTO_FREE char *trimmed = text_trimmed(reference);
    const char *rest = trimmed, *joint = "";
    size_t kept = 0;
    if (text_starts(rest, "//")) {
        kept = strcspn(base, "/");
    } else if (*rest == '/') {
        kept = origin_length(base);
    } else if (!*rest || strchr("?#", *rest)) {
        kept = strcspn(base, *rest == '?' ? "?#" : "#");
    } else if (rest[strcspn(rest, ":/?#")] != ':') {
        kept = folder_length(base, &rest);
        joint = "/";
    }
    AUTO_FREE char *whole = xformat("%.*s%s%s", (int)kept, base, joint, rest);
    return url_tidy(whole);
}
