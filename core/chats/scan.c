#define _GNU_SOURCE /* NOLINT: memmem */
#include "core/chats/scan.h"

#include "core/base/text.h"
#include "core/providers/secrets.h"

enum { HEAD_BYTES = 32 << 20, TAIL_BYTES = 64 << 10, BEFORE_HIT = 24 };

struct scan *scan_new(const char *query)
{
    struct scan *scan = xcalloc(1, sizeof *scan);
    scan->places = places_choose();
    scan->keys = secrets_known();
    scan->search = search_start(query);
    return scan;
}

void scan_free(struct scan *scan)
{
    places_free(&scan->places);
    cJSON_Delete(scan->keys);
    search_free(&scan->search);
    chatlogs_free(&scan->all);
    chatlogs_free(&scan->found);
    free(scan);
}

bool scan_matches(const struct search *search, const struct said *said)
{
    if (said->kind == SAID_CONTEXT || !search->words.count)
        return false;
    AUTO_FREE char *named = *said->tool ? xformat("%s %s", said->tool, said->words) : NULL;
    AUTO_FREE char *folded = text_folded(named ? named : said->words);
    return search_matches(search, folded);
}

size_t scan_locate(const struct search *search, const char *text)
{
    return search_locate(text, search->words.at[0]);
}

struct head {
    const struct chatlog *log;
    size_t messages;
};

static bool until_titled(void *context, const struct said *said)
{
    struct head *head = context;
    head->messages += said->kind != SAID_CONTEXT;
    return !head->log->title || (*head->log->title == '/' && said->kind != SAID_ASSISTANT);
}

static bool may_hold_title(void *context, const char *line, size_t length)
{
    return strstr(line, "-title\"") || strstr(line, "\"summary\"");
}

bool scan_describe(struct scan *scan, struct chatlog *log)
{
    struct head head = {log};
    struct chatlog_pass start = {log,          scan->keys,       &scan->cancelled,
                                 until_titled, .context = &head, .most = HEAD_BYTES};
    scan->unreadable += !chatlog_read(&start, NULL);
    /* Claude Code appends a title when it is given, and again near the end. */
    struct chatlog_pass end = {log, scan->keys, &scan->cancelled, .wants = may_hold_title,
                               .from = MAX(log->size - TAIL_BYTES, 0)};
    if (log->format == &claude_format)
        chatlog_read(&end, NULL);
    if (!log->title)
        log->title = xstrdup("(untitled)");
    return head.messages || start.skipped || start.ended || log->size > HEAD_BYTES;
}

struct hunt {
    const struct search *search;
    struct chatlog *log;
    struct buf line, word;
};

/* Sets the bit that tells ASCII's cases apart, in every byte. False if any is not ASCII. */
static bool blur(struct buf *out, const char *bytes, size_t length)
{
    uint64_t seen = 0, eight = 0;
    buf_cut(out, 0);
    buf_add(out, bytes, length);
    buf_put(out, "        ");
    for (size_t at = 0; at < length; at += sizeof eight) {
        memcpy(&eight, out->data + at, sizeof eight);
        seen |= eight;
        eight |= 0x2020202020202020U;
        memcpy(out->data + at, &eight, sizeof eight);
    }
    return !(seen & 0x8080808080808080U);
}

/*
 * Parsing is most of the cost, so a line is passed over when its bytes show that it lacks a word.
 * Only the part of the word before any character that JSON may escape is looked for.
 */
static bool may_hold_words(void *context, const char *line, size_t length)
{
    struct hunt *hunt = context;
    bool ascii = blur(&hunt->line, line, length);
    if (strstr(line, "\\u") || (!ascii && text_valid(line, length) < length))
        return true;
    AUTO_FREE char *folded = ascii ? NULL : text_folded(line);
    if (folded)
        blur(&hunt->line, folded, strlen(folded));
    VEC_EACH (word, hunt->search->words) {
        size_t plain = strcspn(*word, "\"\\/\b\f\r");
        blur(&hunt->word, *word, plain);
        if (!memmem(hunt->line.data, hunt->line.length, hunt->word.data, plain))
            return false;
    }
    return true;
}

static bool until_hit(void *context, const struct said *said)
{
    struct hunt *hunt = context;
    if (!scan_matches(hunt->search, said))
        return true;
    size_t at = scan_locate(hunt->search, said->text);
    size_t start = text_fit(said->text, at - MIN(at, BEFORE_HIT));
    size_t word = start ? strcspn(said->text + start, " \n") : 0;
    start += start + word < at ? word : 0;
    AUTO_FREE char *line = chatlog_line(said->text + start);
    hunt->log->excerpt = xformat("%s%s", start ? "…" : "", line);
    return false;
}

static bool holds_words(struct scan *scan, struct chatlog *log)
{
    /* The pass sees only some lines, so what it makes of the title and folder is thrown away. */
    struct chatlog sifted = {log->format, log->path};
    struct hunt hunt = {&scan->search, log};
    struct chatlog_pass pass = {&sifted,   scan->keys,     &scan->cancelled,
                                until_hit, may_hold_words, &hunt};
    scan->unreadable += !chatlog_read(&pass, NULL);
    buf_free(&hunt.line);
    buf_free(&hunt.word);
    bool titled = sifted.title_from > TITLE_FIRST_WORDS;
    const char *title = titled ? sifted.title : log->title;
    bool found =
        log->excerpt ||
        (title && scan_matches(&scan->search, &(struct said){SAID_USER, "", title, title}));
    sifted.path = NULL;
    chatlog_free(&sifted);
    return found;
}

bool scan_step(struct scan *scan)
{
    if (!scan->walked) {
        scan->unreadable = places_walk(&scan->places, scan->keys, &scan->cancelled, &scan->all);
        scan->walked = true;
    } else if (scan->next < scan->all.count) {
        struct chatlog *log = &scan->all.at[scan->next++];
        bool wanted = scan->search.words.count ? holds_words(scan, log) : !log->subagent;
        if (wanted && scan_describe(scan, log))
            VEC_PUSH(scan->found, chatlog_copy(log));
        chatlog_free(log);
    }
    return scan->next < scan->all.count && !scan->cancelled;
}
