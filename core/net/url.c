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

char *url_escaped(const char *before, const char *text)
{
    struct buf out = {0};
    buf_put(&out, before);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        buf_format(&out, (*at < 0x80 && isalnum(*at)) || strchr("-._~", *at) ? "%c" : "%%%02X",
                   *at);
    return buf_take(&out);
}
