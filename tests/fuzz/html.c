/* A Content-Type on the first line, and then a page: whatever its bytes, it reads as valid text. */
#include "capabilities/adapters/html.h"

#include "core/net/media.h"
#include "tests/fuzz/fuzz.h"

void fuzz_input(const char *bytes, size_t length)
{
    const char *end = bytes + length;
    AUTO_FREE char *type = fuzz_line(&bytes, end);
    AUTO_BUF struct buf page = {0};
    if (!media_text(&page, *type ? type : NULL, bytes, (size_t)(end - bytes)))
        return;
    fuzz_text(page.data);
    struct readable read =
        html_read(buf_text(&page), length % 2 ? "https://a.invalid/b/c?d" : NULL);
    fuzz_text(read.title.data);
    fuzz_text(read.text.data);
    REQUIRE(!strchr(buf_text(&read.title), '\n'));
    buf_free(&read.title);
    buf_free(&read.text);
}
