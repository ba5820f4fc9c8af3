/* An address, and a link on its page. What is accepted means the same place once it is tidied. */
#include "core/net/private.h"
#include "core/net/url.h"
#include "tests/fuzz/fuzz.h"

void fuzz_input(const char *bytes, size_t length)
{
    const char *end = bytes + length;
    AUTO_FREE char *text = fuzz_line(&bytes, end);
    AUTO_FREE char *link = fuzz_rest(bytes, end);
    AUTO_FREE char *tidy = url_tidy(text);
    fuzz_text(tidy);
    struct url url, again;
    struct error err;
    if (!url_parse(text, &url, &err)) {
        fuzz_text(err.text);
        return;
    }
    REQUIRE(*url.host && url.port > 0 && url.port <= UINT16_MAX && !strpbrk(url.host, "/@\\?# "));
    REQUIRE(private_host(url.host) || !url_is_loopback(&url));
    REQUIRE(url_parse(tidy, &again, NULL) && url_same_origin(&url, &again));

    AUTO_FREE char *resolved = url_resolve(text, link);
    fuzz_text(resolved);
    AUTO_FREE char *segment = url_escaped("/x", link);
    REQUIRE(!strpbrk(segment + 1, "/?#& \\"));
    AUTO_FREE char *inside = url_resolve(text, segment);
    REQUIRE(url_parse(inside, &again, NULL) && url_same_origin(&url, &again));
}
