/* A schedule that is accepted always has a next time, and no earlier moment knows a different one.
 */
#include "core/automation/cron.h"

#include "tests/fuzz/fuzz.h"

void fuzz_input(const char *bytes, size_t length)
{
    static const char *const zones[] = {"UTC0", "GMT0BST,M3.5.0/1,M10.5.0",
                                        "CST5CDT,M3.2.0/0,M11.1.0/1"};
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, bytes, length);
    struct cron cron;
    struct error err;
    if (!cron_parse(buf_text(&text), &cron, &err)) {
        fuzz_text(err.text);
        return;
    }
    uint64_t chance = text_hash(bytes, length);
    setenv("TZ", zones[chance % COUNT(zones)], 1);
    int64_t from = 1700000000 + (int64_t)(chance >> 34), next = cron_next(&cron, from);
    REQUIRE(next > from && next % 60 == 0);
    REQUIRE(cron_next(&cron, next - 1) == next);
    REQUIRE(cron_next(&cron, from + (next - from) / 2) == next);
}
