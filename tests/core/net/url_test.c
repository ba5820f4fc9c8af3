#include "core/net/url.h"

#include "tests/support/check.h"

Test(url, reads_host_port_and_rest_and_knows_loopback)
{
    static const char *const cases[][2] = {
        {"HTTPS://Example.COM", "example.com 443  far"},
        {"http://localhost:8080/v1?a@b", "localhost 8080 /v1?a@b near"},
        {"http://a.localhost/", "a.localhost 80 / near"},
        {"http://notlocalhost/", "notlocalhost 80 / far"},
        {"http://127.1/", "127.1 80 / near"},
        {"http://127.0.0.1.example.com/", "127.0.0.1.example.com 80 / far"},
        {"http://[::1]:9/", "::1 9 / near"},
        {"http://[2001:db8::1]/", "2001:db8::1 80 / far"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct url url;
        cr_assert(url_parse(cases[i][0], &url, NULL), "%s", cases[i][0]);
        AUTO_FREE char *text = xformat("%s %ld %s %s", url.host, url.port, url.rest,
                                       url_is_loopback(&url) ? "near" : "far");
        expect_same(text, cases[i][1]);
    }
}

Test(url, refuses_what_two_readers_could_read_differently)
{
    static const char *const cases[] = {
        "",
        "file:///x",
        "http://",
        "http:///x",
        "http://a@b",
        "http://a\\b",
        "http://a/ b",
        "http://a/\n",
        "http://a:",
        "http://a:0",
        "http://a:65536",
        "http://a:1x",
        "http://[::1",
        "http://[a]",
        "http://a%2eb",
    };
    struct url url;
    for (size_t i = 0; i < COUNT(cases); i++)
        cr_assert_not(url_parse(cases[i], &url, NULL), "%s", cases[i]);
}

Test(url, a_reference_is_resolved_against_its_page)
{
    static const char *const cases[][2] = {
        {"g", "http://h/b/c/g"},    {"./g#f", "http://h/b/c/g"},
        {"../g", "http://h/b/g"},   {"../../../g", "http://h/g"},
        {"/g h", "http://h/g%20h"}, {"//o/g", "http://o/g"},
        {"?y", "http://h/b/c/d?y"}, {"", "http://h/b/c/d?q=/"},
        {"https://o", "https://o"}, {"g?u=http://x", "http://h/b/c/g?u=http://x"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_FREE char *resolved = url_resolve("http://h/b/c/d?q=/", cases[i][0]);
        expect_same(resolved, cases[i][1]);
    }
    AUTO_FREE char *resolved = url_resolve("http://h", "g");
    expect_same(resolved, "http://h/g");
}
