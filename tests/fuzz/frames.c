/* A body gives the same events however it is split, and each that is JSON survives printing. */
#include "core/net/frames.h"
#include "tests/fuzz/fuzz.h"

static void check_json(const char *data, size_t length)
{
    struct error err;
    AUTO_JSON cJSON *json = json_parse_bytes(data, length, &err);
    if (!json) {
        fuzz_text(err.text);
        return;
    }
    fuzz_tree(json);
    AUTO_FREE char *printed = json_print(json);
    AUTO_JSON cJSON *again = json_parse(printed, NULL);
    REQUIRE(again);
}

static void on_event(void *log, const char *name, const char *data, size_t length)
{
    REQUIRE(!data[length] && !text_blank(data) && !memchr(data, '\r', length));
    REQUIRE(!strpbrk(name, "\r\n"));
    buf_format(log, "%s %zu ", name, length);
    text_adopt(log, data, length);
    check_json(data, length);
}

static void feed(void *frames, const char *bytes, size_t length)
{
    REQUIRE(frames_feed(frames, bytes, length, NULL));
}

static char *framed(const char *bytes, size_t length, bool split)
{
    struct buf log = {0};
    struct frames frames = {.event = on_event, .context = &log};
    fuzz_feed(bytes, length, split, feed, &frames);
    frames_end(&frames);
    frames_free(&frames);
    return buf_take(&log);
}

void fuzz_input(const char *bytes, size_t length)
{
    AUTO_FREE char *whole = framed(bytes, length, false);
    AUTO_FREE char *split = framed(bytes, length, true);
    fuzz_same(split, whole);
}
