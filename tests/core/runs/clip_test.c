#include "core/runs/clip.h"

#include "core/base/text.h"
#include "tests/support/check.h"

Test(clip, only_long_strings_are_cut_and_never_inside_an_escape)
{
    for (int lead = 0; lead < 12; lead++) {
        AUTO_BUF struct buf text = {0};
        buf_format(&text, "%*s", lead, "");
        while (text.length < 20000)
            buf_put(&text, "\x01\"\n\\");
        AUTO_JSON cJSON *whole = json_object();
        json_set_text(whole, "long", text.data);
        json_set_text(whole, "short", "a \"b\" \\");
        AUTO_FREE char *stored = json_print(whole);
        AUTO_JSON cJSON *clipped = clip_parse(stored, strlen(stored), 10000);
        expect_same(json_text(clipped, "short"), "a \"b\" \\");
        const char *start = json_text(clipped, "long");
        cr_assert(text_starts(text.data, start) && strlen(start) > 1000 && strlen(start) < 5000);
    }
}
