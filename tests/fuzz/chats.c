/* Any lines, read as either format, give only valid text, and never a known key. */
#include "core/chats/scan.h"
#include "tests/fuzz/fuzz.h"

#define KEY "hush-hush"

static void check_text(const char *text, bool one_line)
{
    fuzz_text(text);
    REQUIRE(!text || !strstr(text, KEY));
    REQUIRE(!text || !one_line || !strpbrk(text, "\r\n"));
}

static bool check_said(void *search, const struct said *said)
{
    check_text(said->tool, true);
    check_text(said->text, false);
    check_text(said->words, false);
    REQUIRE(said->kind == SAID_CALL || !text_blank(said->text));
    REQUIRE(!scan_matches(search, said) || scan_locate(search, said->text) <= strlen(said->text));
    return true;
}

static void read_as(const struct chatlog_format *format, const char *at, const char *end)
{
    AUTO_JSON cJSON *keys = json_parse("[\"" KEY "\"]", NULL);
    struct search search = search_start("É");
    struct chatlog log = {format};
    struct chatlog_pass pass = {&log, keys, .visit = check_said, .context = &search};
    for (size_t lines = 1; at < end; lines++) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        AUTO_BUF struct buf line = {0};
        buf_add(&line, at, (size_t)((stop ? stop : end) - at));
        chatlog_take(&pass, line.data, line.length);
        REQUIRE(pass.skipped <= lines);
        at = stop ? stop + 1 : end;
    }
    check_text(log.title, true);
    check_text(log.folder, true);
    chatlog_free(&log);
    search_free(&search);
}

void fuzz_input(const char *bytes, size_t length)
{
    read_as(&claude_format, bytes, bytes + length);
    read_as(&codex_format, bytes, bytes + length);
}
