#include "core/base/file.h"
#include "tests/support/sandbox.h"

Test(reference, the_manual_has_the_current_tables)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (const char *const *topic = WORDS("keys", "tools", "fields"); *topic; topic++) {
        AUTO_BUF struct buf page = {0};
        cr_assert(file_read(sandbox_format(box, "docs/%s.md", *topic), 1 << 20, &page, NULL));
        cr_assert(text_same(levi_ok(box, "help", *topic), buf_text(&page)),
                  "docs/%s.md is stale; run make docs", *topic);
    }
}
