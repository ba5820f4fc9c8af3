#include "core/net/private.h"

#include <arpa/inet.h>
#include <netdb.h>

#include "core/base/text.h"
#include "core/loop/worker.h"

struct range {
    unsigned char start[16];
    unsigned bits;
};

static bool is_within(const unsigned char *address, const struct range *range)
{
    unsigned whole = range->bits / 8, rest = range->bits % 8;
    return !memcmp(address, range->start, whole) &&
           (!rest || (address[whole] ^ range->start[whole]) >> (8 - rest) == 0);
}

static bool private_four(const unsigned char *address)
{
    static const struct range ranges[] = {
        {{0}, 8},         {{10}, 8},
        {{100, 64}, 10},                            /* carriers' and VPNs' shared space */
        {{127}, 8},       {{168, 63, 129, 16}, 32}, /* Azure's host agent */
        {{169, 254}, 16}, /* link-local, with the clouds' metadata servers */
        {{172, 16}, 12},  {{192, 0, 0}, 24},
        {{192, 168}, 16}, {{198, 18}, 15},
        {{224}, 3}, /* multicast, reserved and broadcast */
    };
    for (size_t i = 0; i < COUNT(ranges); i++)
        if (is_within(address, &ranges[i]))
            return true;
    return false;
}

static bool private_six(const unsigned char *address)
{
    /* Each carries an IPv4 address after its prefix: mapped, NAT64 and 6to4. */
    static const struct range carriers[] = {
        {{[10] = 0xff, 0xff}, 96}, {{0, 0x64, 0xff, 0x9b}, 96}, {{0x20, 0x02}, 16}};
    static const struct range global = {{0x20}, 3}, teredo = {{0x20, 0x01}, 32};
    for (size_t i = 0; i < COUNT(carriers); i++)
        if (is_within(address, &carriers[i]))
            return private_four(address + carriers[i].bits / 8);
    return !is_within(address, &global) || is_within(address, &teredo);
}

static bool private_name(const char *name)
{
    static const char *const endings[] = {"localhost", "localdomain", "local", "internal",
                                          "lan",       "home",        "corp",  "arpa"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT(endings); i++)
        if (text_same(dot + 1, endings[i]))
            return true;
    return !dot;
}

bool private_host(const char *host)
{
    size_t length = strlen(host);
    while (length && host[length - 1] == '.')
        length--;
    AUTO_FREE char *name = xstrndup(host, length);
    struct in_addr four;
    struct in6_addr six;
    /* inet_aton reads octal, hexadecimal and short forms, as resolvers do. */
    if (inet_aton(name, &four))
        return private_four((const unsigned char *)&four);
    return inet_pton(AF_INET6, name, &six) == 1 ? private_six(six.s6_addr) : private_name(name);
}

bool private_socket(const struct sockaddr *address, long port)
{
    const struct sockaddr_in *four = (const void *)address;
    const struct sockaddr_in6 *six = (const void *)address;
    if (address->sa_family == AF_INET)
        return (!port || ntohs(four->sin_port) == port) &&
               private_four((const unsigned char *)&four->sin_addr);
    return address->sa_family != AF_INET6 ||
           ((!port || ntohs(six->sin6_port) == port) && private_six(six->sin6_addr.s6_addr));
}

struct private_lookup {
    char *host;
    bool private;
    void (*done)(void *context, bool private); /* NULL once cancelled */
    void *context;
};

static void resolve(void *context)
{
    struct private_lookup *lookup = context;
    /* What libcurl makes of other letters is not the name that would be looked up here. */
    lookup->private = text_characters(lookup->host) != strlen(lookup->host);
    struct addrinfo *all;
    if (lookup->private || getaddrinfo(lookup->host, NULL, NULL, &all) != 0)
        return;
    for (const struct addrinfo *one = all; one; one = one->ai_next)
        lookup->private = lookup->private || private_socket(one->ai_addr, 0);
    freeaddrinfo(all);
}

static void resolved(void *context)
{
    AUTO_FREE struct private_lookup *lookup = context;
    free(lookup->host);
    if (lookup->done)
        lookup->done(lookup->context, lookup->private);
}

struct private_lookup *private_lookup(const char *host, void (*done)(void *context, bool private),
                                      void *context)
{
    struct private_lookup *lookup = xmalloc(sizeof *lookup);
    *lookup = (struct private_lookup){xstrdup(host), false, done, context};
    worker_run(resolve, resolved, lookup);
    return lookup;
}

void private_lookup_cancel(struct private_lookup *lookup)
{
    if (lookup)
        lookup->done = NULL;
}
