#include "core/base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_STEPS = 1000000, MOST_HEAP_KIB = 32 << 10 };
enum { LEAST_STACK = 32 << 10, MOST_STACK = 4 << 20 };
/* How many places one call may try, which bounds the wait for a stop. */
enum { STRIDE = 8 << 10 };

#define UNICODE (PCRE2_UTF | PCRE2_MATCH_INVALID_UTF)
#define TOO_SLOW "gave up on a pattern that takes too long"

struct pattern {
    pcre2_code *code;
    bool looks_around; /* so it could see a neighbouring line without matching any of it */
};

struct scanner {
    const struct pattern *pattern;
    const atomic_bool *stop;
    pcre2_match_context *limits;
    pcre2_match_data *match;
    pcre2_jit_stack *stack;
    const char *bytes;
    size_t length, at;
    bool line_by_line;
};

static enum pattern_result failed(int code, const char *what, struct error *err)
{
    PCRE2_UCHAR message[128];
    pcre2_get_error_message(code, message, sizeof message);
    error_set(err, "%s (%s)", what, (const char *)message);
    return PATTERN_FAILED;
}

static void *present(void *made)
{
    if (!made)
        die("out of memory");
    return made;
}

static pcre2_code *compile(const char *pattern, uint32_t options, uint32_t newline,
                           struct error *err)
{
    int status;
    PCRE2_SIZE offset;
    pcre2_compile_context *context = present(pcre2_compile_context_create(NULL));
    pcre2_set_newline(context, newline);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &status,
                                     &offset, context);
    pcre2_compile_context_free(context);
    if (!code)
        failed(status, "not a valid pattern", err);
    return code;
}

static pcre2_match_context *new_limits(void)
{
    pcre2_match_context *limits = present(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(limits, MOST_STEPS);
    pcre2_set_heap_limit(limits, MOST_HEAP_KIB);
    return limits;
}

enum pattern_result pattern_search(const char *pattern, const char *text, struct error *err)
{
    pcre2_code *code = compile(pattern, UNICODE | PCRE2_UCP, PCRE2_NEWLINE_LF, err);
    if (!code)
        return PATTERN_FAILED;
    pcre2_match_context *limits = new_limits();
    pcre2_match_data *match = present(pcre2_match_data_create(1, NULL));
    int status = pcre2_match(code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0, match, limits);
    pcre2_match_data_free(match);
    pcre2_match_context_free(limits);
    pcre2_code_free(code);
    if (status < 0 && status != PCRE2_ERROR_NOMATCH)
        return failed(status, TOO_SLOW, err);
    return status >= 0 ? PATTERN_FOUND : PATTERN_ABSENT;
}

struct pattern *pattern_compile(const char *text, unsigned options, struct error *err)
{
    uint32_t flags = PCRE2_USE_OFFSET_LIMIT | (options & PATTERN_CASELESS ? PCRE2_CASELESS : 0);
    if (options & PATTERN_LITERAL)
        flags |= PCRE2_LITERAL | UNICODE;
    else
        flags |=
            PCRE2_MULTILINE | PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C | PCRE2_UCP | UNICODE;
    pcre2_code *code = compile(text, flags, PCRE2_NEWLINE_ANYCRLF, err);
    if (!code)
        return NULL;
    /* Where the system allows no such code, PCRE2 interprets the pattern instead. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct pattern *pattern = xcalloc(1, sizeof *pattern);
    pattern->code = code;
    static const char *const signs[] = {"(?=", "(?!", "(?<", "(?>", "(*",  "*+",
                                        "++",  "\\A", "\\G", "\\K", "\\Z", "\\z"};
    for (size_t i = 0; i < COUNT(signs) && !(options & PATTERN_LITERAL); i++)
        pattern->looks_around |= strstr(text, signs[i]) != NULL;
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (pattern)
        pcre2_code_free(pattern->code);
    free(pattern);
}

struct scanner *scanner_new(const struct pattern *pattern, const atomic_bool *stop)
{
    struct scanner *scanner = xmalloc(sizeof *scanner);
    *scanner = (struct scanner){
        .pattern = pattern,
        .stop = stop,
        .limits = new_limits(),
        .match = present(pcre2_match_data_create(1, NULL)),
        .stack = pcre2_jit_stack_create(LEAST_STACK, MOST_STACK, NULL),
    };
    pcre2_jit_stack_assign(scanner->limits, NULL, scanner->stack);
    return scanner;
}

void scanner_free(struct scanner *scanner)
{
    pcre2_jit_stack_free(scanner->stack);
    pcre2_match_data_free(scanner->match);
    pcre2_match_context_free(scanner->limits);
    free(scanner);
}

void scanner_start(struct scanner *scanner, const char *bytes, size_t length)
{
    scanner->bytes = bytes;
    scanner->length = length;
    scanner->at = 0;
    scanner->line_by_line = scanner->pattern->looks_around;
}

/* The end of the line that holds `at`. Sets `*next` to the start of the one after. */
static size_t line_end(const struct scanner *scanner, size_t at, size_t *next)
{
    const char *feed = memchr(scanner->bytes + at, '\n', scanner->length - at);
    size_t end = feed ? (size_t)(feed - scanner->bytes) : scanner->length;
    *next = end + 1;
    return end - (feed && end && feed[-1] == '\r');
}

/* Matches from the scanner's place to `end`, and gives PCRE2's status. */
static int match_up_to(struct scanner *scanner, size_t end)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)scanner->bytes + scanner->at;
    size_t length = end - scanner->at;
    int status = PCRE2_ERROR_NOMATCH;
    for (size_t from = 0; from <= length && status == PCRE2_ERROR_NOMATCH && !*scanner->stop;
         from += STRIDE) {
        pcre2_set_offset_limit(scanner->limits, from + STRIDE);
        status = pcre2_match(scanner->pattern->code, subject, length, from, 0, scanner->match,
                             scanner->limits);
    }
    return status;
}

/* Many lines at a call is far quicker, until a match runs over a line's end. */
enum pattern_result scanner_next(struct scanner *scanner, struct found_line *line)
{
    while (scanner->at < scanner->length && !*scanner->stop) {
        size_t reach = scanner->at + (scanner->line_by_line ? 0 : STRIDE / 2), next;
        int status =
            match_up_to(scanner, line_end(scanner, MIN(reach, scanner->length - 1), &next));
        if (status == PCRE2_ERROR_NOMATCH) {
            scanner->at = next;
            continue;
        }
        if (status >= 0) {
            const PCRE2_SIZE *span = pcre2_get_ovector_pointer(scanner->match);
            line->start = line->match = scanner->at + span[0];
            line->end = line_end(scanner, line->match, &next);
            while (line->start > scanner->at && scanner->bytes[line->start - 1] != '\n')
                line->start--;
            if (scanner->line_by_line || scanner->at + span[1] <= line->end) {
                scanner->at = next;
                return PATTERN_FOUND;
            }
        } else if (scanner->line_by_line) {
            return PATTERN_FAILED;
        }
        scanner->line_by_line = true;
    }
    return PATTERN_ABSENT;
}
