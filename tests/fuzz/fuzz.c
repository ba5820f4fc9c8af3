#include "tests/fuzz/fuzz.h"

#include "capabilities/tools.h"
#include "core/loop/loop_parts.h"
#include "core/store/db.h"

static uint64_t chance;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *bytes = memcpy(xcalloc(size + 1, 1), data, size);
    chance = text_hash(bytes, size);
    fuzz_input(bytes, size);
    return 0;
}

char *fuzz_rest(const char *at, const char *end)
{
    struct buf text = {0};
    text_adopt(&text, at, (size_t)(end - at));
    return buf_take(&text);
}

char *fuzz_line(const char **at, const char *end)
{
    const char *start = *at, *stop = memchr(start, '\n', (size_t)(end - start));
    *at = stop ? stop + 1 : end;
    return fuzz_rest(start, stop ? stop : end);
}

void fuzz_store(const char *target)
{
    static unsigned long inputs;
    struct error err;
    if (!inputs++) {
        AUTO_FREE char *home = xformat(LEVI_FOLDER "/%s/scratch", target);
        REQUIRE(setenv("LEVI_HOME", home, true) == 0);
        if (!tools_load(&err) || !db_open(&err))
            die("%s", err.text);
    }
    /* Every call is recorded, and there may be millions. */
    if (inputs % 1000 == 0) {
        db_run("DELETE FROM events");
        db_run("DELETE FROM runs");
    }
}

void fuzz_settle(void)
{
    while (timers_wait_ms() == 0)
        timers_fire();
}

void fuzz_same(const char *text, const char *wanted)
{
    if (text_same(text, wanted))
        return;
    size_t at = 0;
    while (text[at] == wanted[at])
        at++;
    at -= MIN(at, 200);
    AUTO_BUF struct buf shown = {0};
    AUTO_FREE char *both = xformat("got\n%.500s\ninstead of\n%.500s", text + at, wanted + at);
    text_harmless(&shown, both, strlen(both));
    die("%s", shown.data);
}

void fuzz_same_json(const cJSON *json, const cJSON *wanted)
{
    if (json_equal(json, wanted))
        return;
    AUTO_FREE char *one = json_print(json);
    AUTO_FREE char *other = json_print(wanted);
    fuzz_same(one, other);
}

void fuzz_text(const char *text)
{
    for (size_t left = text ? strlen(text) : 0, valid;
         left && (valid = text_valid(text, left)) < left;) {
        REQUIRE(text_starts(text + valid, TEXT_NUL));
        text += valid + strlen(TEXT_NUL);
        left -= valid + strlen(TEXT_NUL);
    }
}

void fuzz_tree(const cJSON *json)
{
    JSON_EACH (item, json) {
        fuzz_text(item->string);
        fuzz_text(item->valuestring);
        fuzz_tree(item);
    }
}

void fuzz_harmless(const char *text, size_t length)
{
    REQUIRE(text_valid(text, length) == length);
    for (size_t at = 0; at < length;) {
        int32_t code;
        at += text_decode(text + at, length - at, &code);
        REQUIRE(code >= ' ' && (code < 0x7f || code >= 0xa0) && text_visible(code) == code);
    }
}

size_t fuzz_piece(size_t left)
{
    chance = text_hash((const char *)&chance, sizeof chance);
    return 1 + (chance >> 32) % MIN(left, chance >> 24 & 7 ? 4 : left / 4 + 1);
}

void fuzz_feed(const char *bytes, size_t length, bool split,
               void (*feed)(void *context, const char *bytes, size_t length), void *context)
{
    for (size_t at = 0, size; at < length; at += size) {
        size = split ? fuzz_piece(length - at) : length;
        AUTO_FREE char *piece = memcpy(xmalloc(size), bytes + at, size);
        feed(context, piece, size);
    }
}
