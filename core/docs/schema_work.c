/* The bound on what someone else's schema may cost, and its patterns, which can cost the most. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <time.h>

#include "core/base/text.h"
#include "core/docs/schema_walk.h"

enum { STEPS_PER_LOOK = 64, MOST_HEAP_KIB = 32 << 10 };

/* Processor time, so that a busy machine gives the same verdicts. */
static int64_t spent_ms(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool schema_spend(struct foreign *foreign)
{
    if (*foreign->gave_up.text || ++foreign->steps % STEPS_PER_LOOK)
        return !*foreign->gave_up.text;
    if (!foreign->deadline)
        foreign->deadline = spent_ms() + SCHEMA_TIME_MS;
    return spent_ms() <= foreign->deadline ||
           fail(&foreign->gave_up, "gave up on a schema that takes more than %d ms to check",
                SCHEMA_TIME_MS);
}

/* PCRE2's own limit starts afresh at each position in the text. */
static int spend_in_match(pcre2_callout_block *block, void *foreign)
{
    (void)block;
    return schema_spend(foreign) ? 0 : PCRE2_ERROR_CALLOUT;
}

/* PCRE2 knows Unicode's categories only by their short names. */
static void shorten_categories(struct buf *out, const char *pattern)
{
    static const char *const names[][2] = {
        {"{Letter}", "{L}"},
        {"{Lowercase_Letter}", "{Ll}"},
        {"{Uppercase_Letter}", "{Lu}"},
        {"{Mark}", "{M}"},
        {"{Number}", "{N}"},
        {"{Decimal_Number}", "{Nd}"},
        {"{Punctuation}", "{P}"},
        {"{Symbol}", "{S}"},
        {"{Separator}", "{Z}"},
    };
    while (*pattern) {
        bool escape = *pattern == '\\' && pattern[1], category = escape && strchr("pP", pattern[1]);
        buf_add(out, pattern, escape ? 2 : 1);
        pattern += escape ? 2 : 1;
        for (size_t i = 0; category && i < COUNT(names); i++) {
            if (text_starts(pattern, names[i][0])) {
                buf_put(out, names[i][1]);
                pattern += strlen(names[i][0]);
            }
        }
    }
}

enum pattern_result schema_match(struct foreign *foreign, const char *pattern, const char *text,
                                 struct error *err)
{
    /* As in ECMA-262: $ is the very end, \d and \w are ASCII, and \u0041 and [^] mean something. */
    const uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY |
                             PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_AUTO_CALLOUT;
    if (!schema_spend(foreign))
        return PATTERN_FAILED;
    AUTO_BUF struct buf ours = {0};
    shorten_categories(&ours, pattern);
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)buf_text(&ours), ours.length, options, &status, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[128];
        pcre2_get_error_message(status, message, sizeof message);
        error_set(err, "not a valid pattern (%s)", (const char *)message);
        foreign->doubts++;
        return PATTERN_FAILED;
    }
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!limits || !match)
        die("out of memory");
    pcre2_set_heap_limit(limits, MOST_HEAP_KIB);
    pcre2_set_callout(limits, spend_in_match, foreign);
    status = pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    pcre2_match_data_free(match);
    pcre2_match_context_free(limits);
    pcre2_code_free(code);
    if (status >= 0 || status == PCRE2_ERROR_NOMATCH)
        return status >= 0 ? PATTERN_FOUND : PATTERN_ABSENT;
    error_set(&foreign->gave_up, "gave up on a pattern that takes too long");
    return PATTERN_FAILED;
}
