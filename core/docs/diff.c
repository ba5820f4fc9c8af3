#include "core/docs/diff.h"

#include <ctype.h>
#include <limits.h>

#include "core/base/text.h"
#include "core/docs/pairs.h"
#include "core/docs/patch.h"
#include "core/formats/yaml.h"

/* The search is quadratic in the edits, so past MOST_EDITS it goes on in short legs. */
enum { MOST_EDITS = 1000, LEG_EDITS = 100, CONTEXT = 2 };

static struct diff split(const char *text, char mark, bool with_ends)
{
    struct diff side = {0};
    while (*text) {
        size_t length = strcspn(text, "\n"), whole = length + (text[length] == '\n');
        VEC_PUSH(side.lines, (struct diff_line){mark, text, with_ends ? whole : length});
        text += whole;
    }
    return side;
}

static bool same(const struct diff *a, long x, const struct diff *b, long y)
{
    const struct diff_line *p = &a->lines.at[x], *q = &b->lines.at[y];
    return p->length == q->length && memcmp(p->text, q->text, p->length) == 0;
}

/* Row d of Myers' table holds, for diagonals -d..d, how far d edits reach. */
static int32_t *reach(int32_t *table, long d, long k)
{
    return &table[d * d + d + k];
}

static bool came_down(int32_t *table, long d, long k)
{
    return k == -d || (k != d && *reach(table, d - 1, k - 1) < *reach(table, d - 1, k + 1));
}

/* Follows the table back from diagonal k of row d, marking the lines that both sides share. */
static void mark_shared(int32_t *table, long d, long k, struct diff *a, struct diff *b)
{
    long x = *reach(table, d, k);
    for (; d >= 0; d--) {
        bool down = d && came_down(table, d, k);
        long from = d ? *reach(table, d - 1, down ? k + 1 : k - 1) : 0;
        for (; x > from + (d && !down); x--)
            a->lines.at[x - 1].mark = b->lines.at[x - 1 - k].mark = ' ';
        x = from;
        k += down ? 1 : -1;
    }
}

static void pass_over(struct diff *side, long count)
{
    side->lines.at += count;
    side->lines.count -= (size_t)count;
}

/* Leaves the sides as what lies between. */
static void mark_shared_ends(struct diff *a, struct diff *b)
{
    long start = 0, n = (long)a->lines.count, m = (long)b->lines.count;
    for (; start < n && start < m && same(a, start, b, start); start++)
        a->lines.at[start].mark = b->lines.at[start].mark = ' ';
    for (; start < n && start < m && same(a, n - 1, b, m - 1); n--, m--)
        a->lines.at[n - 1].mark = b->lines.at[m - 1].mark = ' ';
    a->lines.count = (size_t)n;
    b->lines.count = (size_t)m;
    pass_over(a, start);
    pass_over(b, start);
}

/*
 * Marks the way that gets furthest with `most` edits, and leaves the sides as what is beyond it.
 * False, having done neither, if it stops short of the end and has not passed `least` lines.
 */
static bool go_a_leg(struct diff *a, struct diff *b, long most, long least)
{
    long n = (long)a->lines.count, m = (long)b->lines.count, rows = 0, furthest = 0, best = 0,
         d = 0;
    AUTO_FREE int32_t *table = NULL;
    for (; d <= most && furthest < n + m; d++) {
        if (d == rows) {
            rows = rows ? most + 1 : LEG_EDITS + 1;
            table = xrealloc(table, (size_t)(rows * rows) * sizeof *table);
        }
        furthest = 0;
        for (long k = -d; k <= d; k += 2) {
            long x = !d                       ? 0
                     : came_down(table, d, k) ? *reach(table, d - 1, k + 1)
                                              : *reach(table, d - 1, k - 1) + 1;
            while (x < n && x - k < m && same(a, x, b, x - k))
                x++;
            *reach(table, d, k) = (int32_t)x;
            if (x <= n && x - k <= m && 2 * x - k > furthest) {
                furthest = 2 * x - k;
                best = k;
            }
        }
    }
    if (furthest < MIN(n + m, least))
        return false;
    mark_shared(table, d - 1, best, a, b);
    pass_over(a, (furthest + best) / 2);
    pass_over(b, (furthest - best) / 2);
    return true;
}

/* What cannot be followed becomes one changed stretch. */
static void find_shared(struct diff a, struct diff b)
{
    if (!a.lines.count || !b.lines.count || go_a_leg(&a, &b, MOST_EDITS, LONG_MAX))
        return;
    mark_shared_ends(&a, &b);
    /* A leg is trusted if it shares a line for each edit. It passes those on both sides. */
    while (a.lines.count && b.lines.count && go_a_leg(&a, &b, LEG_EDITS, 3L * LEG_EDITS))
        continue;
}

static bool in_a_word(int32_t c)
{
    return c < 0x2000 && (c >= 0x80 || (c > 0 && isalnum(c)));
}

/* Scripts without spaces go a character at a time, and so does punctuation. */
static struct diff split_words(const char *text, char mark)
{
    struct diff side = {0};
    for (size_t left = strlen(text), length; left; text += length, left -= length) {
        int32_t c;
        length = text_decode(text, left, &c);
        for (bool word = in_a_word(c); word && length < left;) {
            size_t size = text_decode(text + length, left - length, &c);
            word = in_a_word(c);
            length += word ? size : 0;
        }
        VEC_PUSH(side.lines, (struct diff_line){mark, text, length});
    }
    return side;
}

/* Takes both sides. */
static struct diff compare(struct diff before, struct diff after)
{
    AUTO_DIFF struct diff a = before;
    AUTO_DIFF struct diff b = after;
    find_shared(a, b);
    struct diff diff = {0};
    for (size_t x = 0, y = 0; x < a.lines.count || y < b.lines.count;) {
        if (x < a.lines.count && a.lines.at[x].mark == '-') {
            VEC_PUSH(diff.lines, a.lines.at[x++]);
            diff.removed++;
        } else if (y < b.lines.count) {
            VEC_PUSH(diff.lines, b.lines.at[y++]);
            *(VEC_LAST(diff.lines).mark == '+' ? &diff.added : &x) += 1;
        }
    }
    return diff;
}

struct diff diff_lines(const char *before, const char *after)
{
    return compare(split(before, '-', false), split(after, '+', false));
}

struct diff diff_whole_lines(const char *before, const char *after)
{
    return compare(split(before, '-', true), split(after, '+', true));
}

struct diff diff_words(const char *before, const char *after)
{
    return compare(split_words(before, '-'), split_words(after, '+'));
}

void diff_free(struct diff *diff)
{
    VEC_FREE(diff->lines);
}

static void put_line(struct buf *out, const struct diff_line *line)
{
    buf_char(out, line->mark);
    buf_add(out, line->text, line->length);
    buf_char(out, '\n');
}

static bool starts_field(const struct diff_line *line)
{
    return line->length && *line->text != ' ';
}

/* Context comes only from the field that changed. */
static bool near_a_change(const struct diff *diff, size_t at)
{
    const struct diff_line *lines = diff->lines.at;
    for (size_t i = at; i < diff->lines.count && i <= at + CONTEXT; i++) {
        if (i > at && starts_field(&lines[i]))
            break;
        if (lines[i].mark != ' ')
            return true;
    }
    for (size_t i = at; i && i + CONTEXT > at && !starts_field(&lines[i]); i--)
        if (lines[i - 1].mark != ' ')
            return true;
    return false;
}

/* The top-level key that the first change from line `at` on falls under. */
static void put_heading(struct buf *out, const struct diff *diff, size_t at)
{
    while (diff->lines.at[at].mark == ' ')
        at++;
    while (at && strchr(" -\n", *diff->lines.at[at].text))
        at--;
    const char *key = diff->lines.at[at].text;
    buf_format(out, "@@ %.*s\n", (int)strcspn(key, ":\n"), key);
}

/* Takes out of two sketches of a list the mappings that are too far from any change to be shown. */
static void thin_out(cJSON *old, cJSON *new)
{
    enum { KEPT = 2 * CONTEXT };
    AUTO_PAIRS struct pairs pairs = pairs_of(sketch_open(old), sketch_open(new));
    size_t run = 0;
    VEC_EACH (pair, pairs) {
        run = json_first(pair->from) && pair_same(*pair) ? run + 1 : 0;
        if (run > KEPT + KEPT) {
            json_remove(old, (cJSON *)pair[-KEPT].from);
            json_remove(new, (cJSON *)pair[-KEPT].to);
        }
    }
}

void diff_documents(struct buf *out, const cJSON *before, const cJSON *after)
{
    AUTO_JSON cJSON *from = sketch_of(before);
    AUTO_JSON cJSON *to = sketch_of(after);
    JSON_EACH (field, from)
        if (cJSON_IsArray(field) && cJSON_IsArray(json_get(to, field->string)))
            thin_out(field, json_get(to, field->string));
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf new = {0};
    if (from)
        yaml_write(&old, from);
    if (to)
        yaml_write(&new, to);
    AUTO_DIFF struct diff diff = diff_lines(buf_text(&old), buf_text(&new));
    bool inside = false;
    for (size_t i = 0; i < diff.lines.count; i++) {
        const struct diff_line *line = &diff.lines.at[i];
        bool shown = near_a_change(&diff, i);
        /* The two sides of a field that was rewritten stay under one heading. */
        bool next_field = i && starts_field(line) && !(line->mark == '+' && line[-1].mark == '-');
        if (shown && (!inside || (next_field && before && after)))
            put_heading(out, &diff, i);
        if (shown)
            put_line(out, line);
        inside = shown;
    }
}

void diff_print(struct buf *out, const struct diff *diff)
{
    size_t number = 1;
    bool inside = false;
    for (size_t i = 0; i < diff->lines.count; i++) {
        const struct diff_line *line = &diff->lines.at[i];
        bool shown = false;
        for (size_t near = i - MIN(i, CONTEXT); near <= i + CONTEXT && near < diff->lines.count;
             near++)
            shown = shown || diff->lines.at[near].mark != ' ';
        if (shown && !inside)
            buf_format(out, "@@ line %zu\n", number);
        if (shown)
            put_line(out, line);
        inside = shown;
        number += line->mark != '-';
    }
}

void diff_texts(struct buf *out, const char *before, const char *after)
{
    AUTO_DIFF struct diff diff = diff_lines(before, after);
    diff_print(out, &diff);
}

/* One side of a merge, and what it has in place of the stretch of the base that is in hand. */
struct strand {
    struct diff diff;
    size_t at;
    struct buf text;
    bool changed;
};

static int next_mark(const struct strand *side)
{
    return side->at < side->diff.lines.count ? side->diff.lines.at[side->at].mark : 0;
}

static void take_line(struct strand *side)
{
    if (!next_mark(side))
        return;
    const struct diff_line *line = &side->diff.lines.at[side->at++];
    if (line->mark != '-')
        buf_add(&side->text, line->text, line->length);
    side->changed = side->changed || line->mark != ' ';
}

/* As in git, changes conflict unless a line that both sides kept lies between them. */
static bool merge_strands(struct buf *out, struct strand *a, struct strand *b)
{
    for (;;) {
        while (next_mark(a) == '+')
            take_line(a);
        while (next_mark(b) == '+')
            take_line(b);
        if (next_mark(a) != '-' && next_mark(b) != '-') {
            if (a->changed && b->changed && !text_same(buf_text(&a->text), buf_text(&b->text)))
                return false;
            buf_put(out, buf_text(a->changed ? &a->text : &b->text));
            if (!next_mark(a))
                return true;
            buf_cut(&a->text, 0);
            buf_cut(&b->text, 0);
            a->changed = b->changed = false;
            buf_add(out, a->diff.lines.at[a->at].text, a->diff.lines.at[a->at].length);
            a->at++;
            b->at++;
        } else {
            take_line(a);
            take_line(b);
        }
    }
}

bool diff_merge(struct buf *out, const char *base, const char *ours, const char *theirs)
{
    struct strand sides[] = {{diff_whole_lines(base, ours)}, {diff_whole_lines(base, theirs)}};
    bool clean = merge_strands(out, &sides[0], &sides[1]);
    for (size_t i = 0; i < COUNT(sides); i++) {
        diff_free(&sides[i].diff);
        buf_free(&sides[i].text);
    }
    return clean;
}
