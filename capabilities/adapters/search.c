#include "capabilities/adapters/search.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>

#include "core/base/text.h"

enum { LONGEST_MS = 2000, STEPS_UNTIMED = 256, MOST_HEAP_KIB = 32 << 10 };
enum { MOST_LISTED = 200, OUTPUT_LIMIT = 4 << 20 };

struct matcher {
    const struct aside *aside;
    struct buf text; /* with real NULs, so that it is valid UTF-8 */
    pcre2_code *code;
    pcre2_match_context *limits;
    pcre2_match_data *match;
    const PCRE2_SIZE *spans; /* of the last match and its groups */
    uint32_t groups;
    size_t count, steps;
    int64_t deadline;
    int status;
};

static void search_free(struct matcher *search)
{
    pcre2_match_data_free(search->match);
    pcre2_match_context_free(search->limits);
    pcre2_code_free(search->code);
    buf_free(&search->text);
}
#define AUTO_SEARCH __attribute__((cleanup(search_free)))

/* PCRE2's own limit starts afresh at each position, so it does not bound a whole search. */
static int step(pcre2_callout_block *block, void *context)
{
    struct matcher *search = context;
    bool over = ++search->steps % STEPS_UNTIMED == 0 &&
                (search->aside->cancelled || loop_now() > search->deadline);
    return over ? PCRE2_ERROR_MATCHLIMIT : 0;
}

static bool search_open(struct matcher *search, struct error *err)
{
    const cJSON *arguments = search->aside->arguments;
    const char *text = json_text(arguments, "text"), *wanted = json_text(arguments, "pattern");
    AUTO_BUF struct buf pattern = {0};
    text_release(&pattern, wanted, strlen(wanted));
    text_release(&search->text, text, strlen(text));
    uint32_t options =
        PCRE2_UTF | PCRE2_AUTO_CALLOUT |
        (json_true(arguments, "ignore_case") ? PCRE2_CASELESS : 0) |
        (json_true(arguments, "regex") ? PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C
                                       : PCRE2_LITERAL);
    PCRE2_SIZE offset;
    search->code = pcre2_compile((PCRE2_SPTR)buf_text(&pattern), pattern.length, options,
                                 &search->status, &offset, NULL);
    if (!search->code) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(search->status, message, sizeof message);
        return fail(err, "not a valid pattern (%s, at byte %zu)", (const char *)message, offset);
    }
    search->limits = pcre2_match_context_create(NULL);
    search->match = pcre2_match_data_create_from_pattern(search->code, NULL);
    if (!search->limits || !search->match)
        die("out of memory");
    pcre2_set_heap_limit(search->limits, MOST_HEAP_KIB);
    pcre2_set_callout(search->limits, step, search);
    search->spans = pcre2_get_ovector_pointer(search->match);
    search->groups = pcre2_get_ovector_count(search->match) - 1;
    search->deadline = loop_now() + LONGEST_MS;
    return true;
}

static bool search_next(struct matcher *search)
{
    size_t from = search->count ? search->spans[1] : 0;
    uint32_t options = !search->count             ? 0
                       : search->spans[0] == from ? PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY_ATSTART
                                                  : PCRE2_NO_UTF_CHECK;
    search->status = pcre2_match(search->code, (PCRE2_SPTR)buf_text(&search->text),
                                 search->text.length, from, options, search->match, search->limits);
    search->count += search->status >= 0;
    return search->status >= 0;
}

static bool search_close(const struct matcher *search, struct aside *aside, struct error *err)
{
    json_set_number(aside->result, "count", (double)search->count);
    return search->status == PCRE2_ERROR_NOMATCH ||
           fail(err, "gave up on a pattern that takes too long; make it simpler");
}

static void add_span(struct buf *out, const struct matcher *search, size_t start, size_t end)
{
    if (start != PCRE2_UNSET && end > start)
        text_adopt(out, search->text.data + start, end - start);
}

static void add_group(struct buf *out, const struct matcher *search, size_t group)
{
    add_span(out, search, search->spans[2 * group], search->spans[2 * group + 1]);
}

/* Returns how many bytes of text it added. */
static size_t list_match(cJSON *entry, const struct matcher *search)
{
    size_t size = 0;
    for (size_t group = 0; group <= search->groups && size <= OUTPUT_LIMIT; group++) {
        AUTO_BUF struct buf text = {0};
        add_group(&text, search, group);
        size += text.length;
        if (group)
            json_push(json_array_at(entry, "groups"), json_string(buf_text(&text)));
        else
            json_set_text(entry, "text", buf_text(&text));
    }
    return size;
}

static bool refuse_size(struct error *err)
{
    return fail(err, "the result would pass the limit of %d MiB", OUTPUT_LIMIT >> 20);
}

bool search_find(struct aside *aside, struct error *err)
{
    AUTO_SEARCH struct matcher search = {aside};
    if (!search_open(&search, err))
        return false;
    cJSON *matches = json_array_at(aside->result, "matches");
    for (size_t line = 1, counted = 0, size = 0; search_next(&search);) {
        if (search.count > MOST_LISTED)
            continue;
        for (; counted < search.spans[0]; counted++)
            line += search.text.data[counted] == '\n';
        cJSON *entry = json_push(matches, json_object());
        json_set_number(entry, "line", (double)line);
        if ((size += list_match(entry, &search)) > OUTPUT_LIMIT)
            return refuse_size(err);
    }
    if (search.count > MOST_LISTED)
        json_set_bool(aside->result, "truncated", true);
    return search_close(&search, aside, err);
}

/* $1 and \1 are groups, and $$ is a dollar. One that the pattern lacks is text, as in "$5". */
static void add_replacement(struct buf *out, const struct matcher *search, const char *with)
{
    for (const char *at = with; *at && out->length <= OUTPUT_LIMIT; at++) {
        bool group = strchr("$\\", *at) && isdigit((unsigned char)at[1]) &&
                     (uint32_t)(at[1] - '0') <= search->groups;
        if (group)
            add_group(out, search, (size_t)(at[1] - '0'));
        else
            buf_char(out, *at);
        at += group || text_starts(at, "$$");
    }
}

bool search_replace(struct aside *aside, struct error *err)
{
    AUTO_SEARCH struct matcher search = {aside};
    if (!search_open(&search, err))
        return false;
    const char *with = json_text(aside->arguments, "with");
    bool regex = json_true(aside->arguments, "regex");
    AUTO_BUF struct buf out = {0};
    size_t done = 0;
    for (; search_next(&search); done = search.spans[1]) {
        add_span(&out, &search, done, search.spans[0]);
        if (regex)
            add_replacement(&out, &search, with);
        else
            buf_put(&out, with);
        if (out.length > OUTPUT_LIMIT)
            return refuse_size(err);
    }
    add_span(&out, &search, done, search.text.length);
    json_set_text(aside->result, "text", buf_text(&out));
    return search_close(&search, aside, err);
}
