#include "core/projects/plain.h"

#include "core/base/text.h"
#include "core/docs/diff.h"
#include "core/providers/secrets.h"

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

static size_t line_at(const char *text, const char *at)
{
    size_t line = 1;
    for (; (text = memchr(text, '\n', (size_t)(at - text))); text++)
        line++;
    return line;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void put_seen(struct buf *out, const char *bytes, size_t length)
{
    for (const char *cr; (cr = memchr(bytes, '\r', length));) {
        size_t span = (size_t)(cr - bytes) + 1;
        text_adopt(out, bytes, span - (span < length && cr[1] == '\n'));
        bytes += span;
        length -= span;
    }
    text_adopt(out, bytes, length);
}

void plain_view(struct buf *out, const char *file, size_t length)
{
    size_t mark = MIN(length, text_mark_length(file));
    put_seen(out, file + mark, length - mark);
}

static char *seen(const char *file)
{
    struct buf view = {0};
    plain_view(&view, file, strlen(file));
    return buf_take(&view);
}

static bool mostly_crlf(const char *file)
{
    return strchr(file, '\r') && occurrences(file, "\r\n") * 2 > occurrences(file, "\n");
}

/* Appends new text, with the file's line ends. */
static bool put_new(struct buf *out, const char *text, size_t length, bool crlf, bool foreign,
                    struct error *err)
{
    for (size_t i = 0; i < length; i++) {
        if (foreign && text_starts(text + i, TEXT_UNKNOWN))
            return fail(err, "U+FFFD stands for bytes in it that are not UTF-8, and writing it "
                             "back would lose them; use edit_file on the text beside it");
        if (crlf && text[i] == '\n')
            buf_char(out, '\r');
        buf_char(out, text[i]);
    }
    return true;
}

static bool is_foreign(const char *file)
{
    return text_valid(file, strlen(file)) < strlen(file);
}

void plain_mask(struct buf *out, const char *file, const cJSON *keys)
{
    buf_put(out, file);
    secrets_scrub_with(keys, out);
}

static bool key_line(size_t number, struct error *err)
{
    return fail(err,
                "line %zu holds a key, which you see as [key] and may not change, move or copy; "
                "change only other lines, or ask the operator",
                number);
}

bool plain_unmask(struct buf *out, const char *file, const char *masked, const char *text,
                  struct error *err)
{
    if (occurrences(file, "\n") != occurrences(masked, "\n"))
        return fail(err, "it holds a key of several lines; ask the operator to make this change");
    AUTO_DIFF struct diff diff = diff_whole_lines(masked, text);
    size_t number = 0;
    VEC_EACH (line, diff.lines) {
        if (line->mark == '+') {
            buf_add(out, line->text, line->length);
            if (strstr(out->data + out->length - line->length, "[key]"))
                return key_line(MAX(number, 1), err);
            continue;
        }
        size_t length = line_length(file);
        number++;
        if (line->mark == ' ')
            buf_add(out, file, length);
        else if (length != line->length || memcmp(file, line->text, length) != 0)
            return key_line(number, err);
        file += length;
    }
    return true;
}

/* How many bytes two texts share, going forwards from their starts or backwards from their ends. */
static size_t shared(const char *a, const char *b, size_t most, bool backwards)
{
    size_t length = 0;
    for (size_t step = 4096; step; step /= 2) {
        for (; length + step <= most; length += step) {
            ssize_t at = backwards ? -(ssize_t)(length + step) : (ssize_t)length;
            if (memcmp(a + at, b + at, step) != 0)
                break;
        }
    }
    return length;
}

static void print_stretch(struct buf *out, const struct diff *stretch, size_t lines_before)
{
    static const char heading[] = "@@ line ";
    AUTO_BUF struct buf text = {0};
    diff_print(&text, stretch);
    for (const char *at = buf_text(&text); *at; at += line_length(at))
        if (*at == *heading)
            buf_format(out, "%s%zu\n", heading,
                       lines_before + strtoul(at + strlen(heading), NULL, 10));
        else
            buf_add(out, at, line_length(at));
}

/* Only the stretch that differs is looked at, so a small change to a large file is quick. */
struct churn plain_compare(struct buf *out, const char *before, const char *after)
{
    enum { MARGIN_LINES = 4 };
    size_t old_length = strlen(before), new_length = strlen(after);
    size_t most = MIN(old_length, new_length), head = shared(before, after, most, false);
    size_t tail = shared(before + old_length, after + new_length, most - head, true);
    for (int lines = 0; head && (before[head - 1] != '\n' || ++lines < MARGIN_LINES);)
        head--;
    for (int lines = 0; lines < MARGIN_LINES; lines++)
        tail -= line_length(before + old_length - tail);
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf new = {0};
    plain_view(&old, before + head, old_length - head - tail);
    plain_view(&new, after + head, new_length - head - tail);
    AUTO_DIFF struct diff stretch = diff_lines(buf_text(&old), buf_text(&new));
    if (out)
        print_stretch(out, &stretch, line_at(before, before + head) - 1);
    return (struct churn){stretch.added, stretch.removed};
}

bool plain_rewrite(struct buf *out, const char *file, const char *content, struct error *err)
{
    if (!*file) {
        buf_put(out, content);
        return true;
    }
    bool crlf = mostly_crlf(strchr(file, '\n') ? file : content), foreign = is_foreign(file);
    buf_add(out, file, text_mark_length(file));
    if (!crlf && !foreign && !strchr(file, '\r')) {
        plain_view(out, content, strlen(content));
        return true;
    }
    AUTO_FREE char *view = seen(file);
    AUTO_FREE char *wanted = seen(content);
    AUTO_DIFF struct diff diff = diff_whole_lines(view, wanted);
    file += text_mark_length(file);
    VEC_EACH (line, diff.lines) {
        if (line->mark == '+' && !put_new(out, line->text, line->length, crlf, foreign, err))
            return false;
        size_t length = line->mark == '+' ? 0 : line_length(file);
        if (line->mark == ' ')
            buf_add(out, file, length);
        file += length;
    }
    return true;
}

static bool refuse_several(const char *view, const char *old, struct error *err)
{
    enum { MOST_NAMED = 8 };
    AUTO_BUF struct buf lines = {0};
    const char *at = strstr(view, old);
    for (int i = 0; at && i < MOST_NAMED; i++, at = strstr(at + 1, old))
        buf_format(&lines, "%s%zu", i ? ", " : "", line_at(view, at));
    return fail(err,
                "old_string occurs more than once, at lines %s%s; include enough of the text "
                "around it to match one",
                lines.data, at ? " and more" : "");
}

static char *without_blanks(const char *text)
{
    struct buf out = {0};
    for (; *text; text++)
        if (*text != ' ' && *text != '\t')
            buf_char(&out, *text);
    return buf_take(&out);
}

static bool refuse_none(const char *view, const char *old, struct error *err)
{
    AUTO_FREE char *text = without_blanks(view);
    AUTO_FREE char *part = without_blanks(old);
    const char *near = text_blank(part) ? NULL : strstr(text, part);
    if (near)
        return fail(err,
                    "old_string differs from the text at line %zu in spaces or tabs; copy it "
                    "exactly",
                    line_at(text, near));
    part[strcspn(part, "\n")] = '\0';
    near = *part ? strstr(text, part) : NULL;
    if (near)
        return fail(err,
                    "old_string is not in it, though its first line is at line %zu; read from "
                    "there and copy it exactly",
                    line_at(text, near));
    return fail(err, "old_string is not in it; read the file and copy the text exactly");
}

/* Moves through the file by `length` bytes of its view. */
static const char *advance(const char *file, const char *end, size_t length, bool foreign)
{
    for (size_t done = 0; done < length;) {
        file += file[0] == '\r' && file[1] == '\n';
        int32_t c = 0;
        const char *cr = foreign ? NULL : memchr(file + 1, '\r', length - done - 1);
        size_t size = foreign ? text_decode(file, (size_t)(end - file), &c)
                      : cr    ? (size_t)(cr - file)
                              : length - done;
        done += c == 0xfffd ? strlen(TEXT_UNKNOWN) : size;
        file += size;
    }
    return file;
}

static bool mid_character(char c)
{
    return (c & 0xc0) == 0x80;
}

bool plain_edit(struct buf *out, const char *file, const char *old, const char *new,
                struct error *err)
{
    AUTO_FREE char *view = seen(file);
    AUTO_FREE char *from = seen(old);
    AUTO_FREE char *to = seen(new);
    if (!*from)
        return fail(err, "old_string is empty; write_file makes a whole file");
    if (text_same(from, to))
        return fail(err, "old_string and new_string are the same");
    const char *match = strstr(view, from);
    if (!match)
        return refuse_none(view, from, err);
    if (strstr(match + 1, from))
        return refuse_several(view, from, err);

    /* What the two share at either end is only there to find the spot, and keeps its bytes. */
    size_t head = 0, from_end = strlen(from), to_end = strlen(to);
    while (from[head] == to[head])
        head++;
    while (mid_character(from[head]))
        head--;
    for (; from_end > head && to_end > head && from[from_end - 1] == to[to_end - 1]; from_end--)
        to_end--;
    for (; mid_character(from[from_end]); from_end++)
        to_end++;

    const char *end = file + strlen(file);
    bool foreign = strstr(view, TEXT_UNKNOWN) && is_foreign(file);
    const char *start =
        advance(file + text_mark_length(file), end, (size_t)(match - view) + head, foreign);
    const char *line_end = strchr(start, '\n');
    bool crlf = line_end ? line_end > file && line_end[-1] == '\r' : mostly_crlf(file);
    buf_add(out, file, (size_t)(start - file));
    if (!put_new(out, to + head, to_end - head, crlf, foreign, err))
        return false;
    buf_put(out, advance(start, end, from_end - head, foreign));
    return true;
}
