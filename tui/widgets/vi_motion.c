#include "tui/widgets/vi_motion.h"

enum sort { BLANK, LINE_END, SYMBOL, WORD };

/* Takes one step, and gives `at` itself when there is none to take. */
typedef size_t step_fn(const struct editor *editor, size_t at, bool big);

static enum sort sort_of(const struct editor *editor, size_t at, bool big)
{
    int32_t code = editor_code(editor, at);
    if (!code || code == '\n')
        return LINE_END;
    if (!editor_in_token(editor, at))
        return BLANK;
    return big || editor_in_word(editor, at) ? WORD : SYMBOL;
}

static bool is_empty_line(const struct editor *editor, size_t at)
{
    return editor_code(editor, at) == '\n' &&
           (!at || editor_code(editor, editor_before(editor, at)) == '\n');
}

static size_t over(const struct editor *editor, size_t at, enum sort sort, bool big)
{
    while (sort != LINE_END && sort_of(editor, at, big) == sort)
        at = editor_after(editor, at);
    return at;
}

static size_t back_over(const struct editor *editor, size_t at, enum sort sort, bool big)
{
    while (at && sort != LINE_END && sort_of(editor, editor_before(editor, at), big) == sort)
        at = editor_before(editor, at);
    return at;
}

static size_t run_end(const struct editor *editor, size_t at, bool big)
{
    return over(editor, at, sort_of(editor, at, big), big);
}

size_t vi_indent(const struct editor *editor, size_t at)
{
    return over(editor, editor_line_start(editor, at), BLANK, false);
}

static size_t left(const struct editor *editor, size_t at, bool big)
{
    size_t before = editor_before(editor, at);
    return sort_of(editor, before, big) == LINE_END ? at : before;
}

static size_t right(const struct editor *editor, size_t at, bool big)
{
    return sort_of(editor, at, big) == LINE_END ? at : editor_after(editor, at);
}

static size_t down(const struct editor *editor, size_t at, bool big)
{
    size_t end = editor_line_end(editor, at);
    return end < editor->text.length ? end + 1 : at;
}

static size_t up(const struct editor *editor, size_t at, bool big)
{
    size_t start = editor_line_start(editor, at);
    return start ? start - 1 : at;
}

static size_t next_word(const struct editor *editor, size_t start, bool big)
{
    size_t at = run_end(editor, start, big);
    while (at < editor->text.length && !editor_in_token(editor, at) &&
           (at == start || !is_empty_line(editor, at)))
        at = editor_after(editor, at);
    return at;
}

static size_t previous_word(const struct editor *editor, size_t at, bool big)
{
    do
        at = editor_before(editor, at);
    while (at && !editor_in_token(editor, at) && !is_empty_line(editor, at));
    return back_over(editor, at, sort_of(editor, at, big), big);
}

/* The last character of the word that is at `at`, or next after it. */
static size_t this_word_end(const struct editor *editor, size_t at, bool big)
{
    while (at < editor->text.length && !editor_in_token(editor, at))
        at = editor_after(editor, at);
    return editor_before(editor, run_end(editor, at, big));
}

static size_t next_word_end(const struct editor *editor, size_t at, bool big)
{
    size_t end = this_word_end(editor, editor_after(editor, at), big);
    return MAX(at, end);
}

static size_t repeat(const struct editor *editor, step_fn *step, size_t at, size_t count, bool big)
{
    for (size_t next; count && (next = step(editor, at, big)) != at; count--)
        at = next;
    return at;
}

/* Under a verb, the last word of a line does not take the line end with it. */
static void words(const struct editor *editor, const struct vi_command *command, size_t count,
                  struct vi_span *span)
{
    bool big = command->motion == 'W';
    if (command->verb == 'c' && editor_in_token(editor, span->from)) {
        size_t end = this_word_end(editor, span->from, big);
        span->to = repeat(editor, next_word_end, end, count - 1, big);
        span->kind = VI_INCLUSIVE;
        return;
    }
    size_t last = repeat(editor, next_word, span->from, count - 1, big);
    size_t end = editor_line_end(editor, last);
    span->to = next_word(editor, last, big);
    if (command->verb && (end > last || command->verb == 'c'))
        span->to = MIN(span->to, end);
}

/* f, F, t and T. When `again`, a t or T that would not move looks one further. */
static bool find(const struct editor *editor, const struct vi_command *command, size_t count,
                 struct vi_span *span)
{
    int motion = command->motion;
    bool forwards = motion == 'f' || motion == 't', short_of = motion == 't' || motion == 'T';
    step_fn *step = forwards ? right : left;
    size_t at = span->from, previous = at;
    if (short_of && command->again && count == 1)
        at = step(editor, at, false);
    while (count) {
        previous = at;
        at = step(editor, at, false);
        if (at == previous)
            return false;
        count -= editor_code(editor, at) == command->argument;
    }
    span->to = short_of ? previous : at;
    span->kind = forwards ? VI_INCLUSIVE : VI_EXCLUSIVE;
    return true;
}

static void word_object(const struct editor *editor, bool around, bool big, size_t count,
                        struct vi_span *span)
{
    enum sort first = sort_of(editor, span->from, big);
    span->from = back_over(editor, span->from, first, big);
    span->to = repeat(editor, run_end, span->to, around ? 0 : count, big);
    for (; around && count && sort_of(editor, span->to, big) != LINE_END; count--)
        span->to = run_end(editor, over(editor, span->to, BLANK, big), big);
    if (around && first != BLANK) {
        size_t spaced = over(editor, span->to, BLANK, big);
        if (spaced == span->to && span->from != vi_indent(editor, span->from))
            span->from = back_over(editor, span->from, BLANK, big);
        span->to = spaced;
    }
}

/* The quotes that the cursor is on or between, or else the next pair on its line. */
static bool quote_object(const struct editor *editor, int quote, bool around, struct vi_span *span)
{
    size_t cursor = span->from, open = 0, seen = 0, end = editor_line_end(editor, cursor);
    for (size_t at = editor_line_start(editor, cursor); at < end; at = editor_after(editor, at)) {
        int32_t code = editor_code(editor, at);
        if (code == '\\')
            at = editor_after(editor, at);
        if (code != quote)
            continue;
        bool closes = at > cursor || (at == cursor && seen % 2);
        if (seen++ && closes) {
            span->from = around ? open : editor_after(editor, open);
            span->to = around ? over(editor, editor_after(editor, at), BLANK, false) : at;
            if (around && span->to == editor_after(editor, at))
                span->from = back_over(editor, open, BLANK, false);
            return true;
        }
        open = at;
    }
    return false;
}

/* Moves *at to the `depth`th `wanted` bracket that no `other` on the way matches. */
static bool unmatched(const struct editor *editor, size_t (*step)(const struct editor *, size_t),
                      int wanted, int other, size_t depth, size_t *at)
{
    for (size_t next; depth && (next = step(editor, *at)) != *at; *at = next) {
        int32_t code = editor_code(editor, next);
        depth = depth + (code == other) - (code == wanted);
    }
    return !depth;
}

static bool bracket_object(const struct editor *editor, const char *pair, bool around, size_t count,
                           struct vi_span *span)
{
    size_t open = span->from;
    count -= editor_code(editor, open) == pair[0];
    if (!unmatched(editor, editor_before, pair[0], pair[1], count, &open)) {
        open = span->from; /* outside any, it takes the next pair */
        if (!unmatched(editor, editor_after, pair[0], pair[1], 1, &open))
            return false;
    }
    size_t close = open;
    if (!unmatched(editor, editor_after, pair[1], pair[0], 1, &close))
        return false;
    span->from = around ? open : editor_after(editor, open);
    span->to = around ? editor_after(editor, close) : close;
    /* Brackets on lines of their own keep them. */
    size_t last_line = editor_line_start(editor, close);
    if (!around && editor_code(editor, span->from) == '\n' && vi_indent(editor, close) == close &&
        last_line > span->from + 1)
        *span = (struct vi_span){span->from + 1, last_line - 1, VI_LINES};
    return true;
}

static bool object(const struct editor *editor, const struct vi_command *command, size_t count,
                   struct vi_span *span)
{
    static const char *const pairs[] = {"()b", "{}B", "[]", "<>"};
    int name = command->argument;
    bool around = command->motion == 'a';
    if (name == 'w' || name == 'W') {
        word_object(editor, around, name == 'W', count, span);
        return true;
    }
    if (name == '"' || name == '\'' || name == '`')
        return quote_object(editor, name, around, span);
    for (size_t i = 0; name < 0x80 && i < COUNT(pairs); i++)
        if (strchr(pairs[i], name))
            return bracket_object(editor, pairs[i], around, count, span);
    return false;
}

static bool to_line(const struct editor *editor, const struct vi_command *command,
                    struct vi_span *span)
{
    bool last = command->motion == 'G' && !command->count;
    size_t at =
        last ? editor->text.length : repeat(editor, down, 0, MAX(command->count, 1) - 1, false);
    *span = (struct vi_span){span->from, vi_indent(editor, at), VI_LINES};
    return command->motion == 'G' || command->argument == 'g';
}

bool vi_follow(const struct editor *editor, const struct vi_command *command, struct vi_span *out)
{
    size_t at = editor->cursor, count = MAX(command->count, 1);
    int motion = command->motion;
    bool big = motion == 'B' || motion == 'E';
    *out = (struct vi_span){at, at, VI_EXCLUSIVE};
    switch (motion) {
    case 'h':
    case 'l':
    case ' ':
        out->to = repeat(editor, motion == 'h' ? left : right, at, count, false);
        return true;
    case 'j':
    case 'k':
        *out = (struct vi_span){at, repeat(editor, motion == 'j' ? down : up, at, count, false),
                                VI_LINES};
        return out->to != at;
    case '_':
        *out = (struct vi_span){at, vi_indent(editor, repeat(editor, down, at, count - 1, false)),
                                VI_LINES};
        return true;
    case 'w':
    case 'W':
        words(editor, command, count, out);
        return true;
    case 'b':
    case 'B':
        out->to = repeat(editor, previous_word, at, count, big);
        if (command->verb && at == editor_line_start(editor, at))
            out->from = editor_before(editor, at); /* the line end stays */
        return true;
    case 'e':
    case 'E':
        *out = (struct vi_span){at, repeat(editor, next_word_end, at, count, big), VI_INCLUSIVE};
        return true;
    case '0':
        out->to = editor_line_start(editor, at);
        return true;
    case '^':
        out->to = vi_indent(editor, at);
        return true;
    case '$':
        out->to = editor_line_end(editor, repeat(editor, down, at, count - 1, false));
        return true;
    case 'g':
    case 'G':
        return to_line(editor, command, out);
    case 'f':
    case 'F':
    case 't':
    case 'T':
        return find(editor, command, count, out);
    case 'i':
    case 'a':
        return object(editor, command, count, out);
    default:
        return false;
    }
}
