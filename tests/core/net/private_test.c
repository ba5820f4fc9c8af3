/* The classifier is a pure function: nothing here resolves a name or connects. */
#include "core/net/private.h"

#include "tests/support/dice.h"

Test(private, hosts_are_told_apart)
{
    const char *const *inside = WORDS(
        "0", "127.255.0.1", "127.0.0.1.", "10.1", "0xa000001", "012.0.0.1", "100.64.0.0",
        "100.127.255.255", "169.254.0.1", "172.16.0.0", "172.31.255.255", "192.168.1.1",
        "198.19.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "::10.0.0.1", "::ffff:a00:1",
        "64:ff9b::10.0.0.1", "2002:c0a8:101::1", "2001:0:1::1", "fd00::1", "fe80::1", "ff02::1",
        "localhost.", "a.localhost", "printer.local", "db.internal", "router");
    const char *const *outside =
        WORDS("9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "172.15.255.255",
              "172.32.0.0", "192.169.0.0", "223.255.255.255", "2001:db8::1", "::ffff:203.0.113.1",
              "64:ff9b::203.0.113.1", "example.com", "local.example.com", "10.example.com");
    for (; *inside; inside++)
        cr_expect(private_host(*inside), "%s", *inside);
    for (; *outside; outside++)
        cr_expect_not(private_host(*outside), "%s", *outside);
}

Test(private, the_spelling_of_an_address_changes_nothing)
{
    struct dice dice = {5};
    for (int round = 0; round < 5000; round++) {
        unsigned n = (unsigned)dice_bits(&dice), a = n >> 24, b = n >> 16 & 255;
        char *spellings[] = {
            xformat("%u.%u.%u.%u", a, b, n >> 8 & 255, n & 255),
            xformat("%u", n),
            xformat("0x%x", n),
            xformat("0%o.0x%x.%u", a, b, n & 0xffff),
            xformat("::ffff:%x:%x", n >> 16, n & 0xffff),
        };
        bool wanted = private_host(spellings[0]);
        for (size_t i = 0; i < COUNT(spellings); i++) {
            cr_assert_eq(private_host(spellings[i]), wanted, "%s", spellings[i]);
            free(spellings[i]);
        }
    }
}
