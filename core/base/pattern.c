#include "core/base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_STEPS = 1000000, MOST_HEAP_KIB = 32 << 10 };

static enum pattern_result failed(int code, const char *what, struct error *err)
{
    PCRE2_UCHAR message[128];
    pcre2_get_error_message(code, message, sizeof message);
    error_set(err, "%s (%s)", what, (const char *)message);
    return PATTERN_FAILED;
}

enum pattern_result pattern_search(const char *pattern, const char *text, struct error *err)
{
    int status;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, &status, &offset, NULL);
    if (!code)
        return failed(status, "not a valid pattern", err);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!limits || !match)
        die("out of memory");
    pcre2_set_match_limit(limits, MOST_STEPS);
    pcre2_set_heap_limit(limits, MOST_HEAP_KIB);
    status = pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    pcre2_match_data_free(match);
    pcre2_match_context_free(limits);
    pcre2_code_free(code);
    if (status < 0 && status != PCRE2_ERROR_NOMATCH)
        return failed(status, "gave up on a pattern that takes too long", err);
    return status >= 0 ? PATTERN_FOUND : PATTERN_ABSENT;
}
