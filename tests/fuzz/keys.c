/* The terminal's bytes give the same keys and pastes however they are split. */
#include "tests/fuzz/fuzz.h"
#include "tui/input/decoder.h"

static void on_key(void *context, int key)
{
    AUTO_BUF struct buf name = {0};
    key_spell(&name, key);
    REQUIRE(key_parse(name.data, name.length) == key);
    REQUIRE(!key_printable(key) || (key >= ' ' && (key < 0x7f || key >= 0xa0)));
    fuzz_text(name.data);
    buf_format(context, "%s\n", name.data);
}

static void on_paste(void *context, const char *text)
{
    REQUIRE(text && !strchr(text, '\r'));
    fuzz_text(text);
    buf_format(context, "paste %zu %s\n", strlen(text), text);
}

static void feed(void *decoder, const char *bytes, size_t length)
{
    decoder_feed(decoder, bytes, length);
}

/* 0xff, which no terminal sends, stands for a silence, and its place decides how that is met. */
static char *decoded(const char *bytes, size_t length, bool split)
{
    struct buf log = {0};
    struct decoder decoder = {.key = on_key, .paste = on_paste, .context = &log};
    for (size_t at = 0, size; at < length; at += size + 1) {
        const char *silence = memchr(bytes + at, 0xff, length - at);
        size = silence ? (size_t)(silence - bytes) - at : length - at;
        fuzz_feed(bytes + at, size, split, feed, &decoder);
        if (silence && size % 3 == 1 && at + size + 1 < length && decoder_extend(&decoder))
            continue;
        if (silence && size % 3 == 2)
            decoder_drop(&decoder);
        if (decoder_patience(&decoder) >= 0)
            decoder_expire(&decoder);
        REQUIRE(decoder_patience(&decoder) < 0);
    }
    /* Nothing that came before may swallow a later key. */
    size_t before = log.length;
    decoder_feed(&decoder, "x", 1);
    fuzz_same(buf_text(&log) + before, "x\n");
    decoder_free(&decoder);
    return buf_take(&log);
}

void fuzz_input(const char *bytes, size_t length)
{
    AUTO_FREE char *whole = decoded(bytes, length, false);
    AUTO_FREE char *split = decoded(bytes, length, true);
    fuzz_same(split, whole);
}
