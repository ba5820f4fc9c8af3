#include "tui/markdown/block.h"

#include "core/base/json.h"
#include "tui/markdown/markdown.h"

enum { SHORTEST_FENCE = 3, DEEPEST_HEADING = 6, LONGEST_NUMBER = 9 };

struct cursor {
    const char *text;
    size_t at, end;
    int column;
};

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

static char peek(const struct cursor *cursor, size_t ahead)
{
    return (char)(cursor->at + ahead < cursor->end ? cursor->text[cursor->at + ahead] : 0);
}

static void advance(struct cursor *cursor, size_t count)
{
    for (; count; count--)
        cursor->column += cursor->text[cursor->at++] == '\t' ? 4 - cursor->column % 4 : 1;
}

static struct cursor past_spaces(struct cursor cursor)
{
    while (is_space(peek(&cursor, 0)))
        advance(&cursor, 1);
    return cursor;
}

/* A tab that would reach past the column stays, since it is the code's own. */
static struct range from_column(struct cursor cursor, int column)
{
    struct cursor next = cursor;
    while (is_space(peek(&next, 0)) && (advance(&next, 1), next.column <= column))
        cursor = next;
    return (struct range){cursor.at, cursor.end};
}

static size_t run_of(const struct cursor *cursor, char mark)
{
    size_t count = 0;
    while (peek(cursor, count) == mark)
        count++;
    return count;
}

struct range block_trim(const char *text, struct range range)
{
    while (range.start < range.end && is_space(text[range.start]))
        range.start++;
    while (range.start < range.end && is_space(text[range.end - 1]))
        range.end--;
    return range;
}

struct range block_language(const char *text, struct range info)
{
    size_t end = info.start;
    while (end < info.end && !strchr(" \t,:{", text[end]))
        end++;
    return (struct range){info.start, end};
}

struct line block_piece(const char *text, size_t length, size_t at)
{
    const char *newline = memchr(text + at, '\n', MIN(length - at, (size_t)BLOCK_PIECE + 1));
    size_t end = newline ? (size_t)(newline - text) : length;
    struct line line = {.kind = LINE_TEXT, .start = at, .cut = end - at > BLOCK_PIECE};
    line.complete = newline || line.cut;
    if (line.cut) {
        end = at + BLOCK_PIECE;
        for (int back = 0; back < 3 && (text[end] & 0xc0) == 0x80; back++)
            end--;
    }
    line.next = newline ? end + 1 : end;
    line.content = (struct range){at, end - (!line.cut && end > at && text[end - 1] == '\r')};
    return line;
}

/* `>= 5` is a comparison. */
static bool take_quote(struct cursor *cursor)
{
    struct cursor mark = past_spaces(*cursor);
    if (peek(&mark, 0) != '>' || peek(&mark, 1) == '=')
        return false;
    advance(&mark, peek(&mark, 1) == ' ' ? 2 : 1);
    *cursor = mark;
    return true;
}

/* Models indent loosely: two columns continue any item, and code in one needs none. */
static int continued(const struct blocks *blocks, struct cursor *cursor)
{
    int kept = 0;
    for (; kept < blocks->depth; kept++) {
        const struct container *container = &blocks->open[kept];
        struct cursor word = past_spaces(*cursor);
        bool inside =
            blocks->fence.mark || word.at == word.end || word.column >= container->column + 2;
        if (container->kind == CONTAINER_QUOTE ? !take_quote(cursor) : !inside)
            break;
    }
    return kept;
}

static bool is_rule(const struct cursor *cursor)
{
    char mark = peek(cursor, 0);
    size_t marks = 0;
    if (!is_among(mark, "-*_="))
        return false;
    for (size_t at = cursor->at; at < cursor->end; at++) {
        if (cursor->text[at] != mark && !is_space(cursor->text[at]))
            return false;
        marks += cursor->text[at] == mark;
    }
    return marks >= 3;
}

static bool take_item(struct cursor *cursor, struct container *item)
{
    struct cursor mark = past_spaces(*cursor);
    size_t digits = 0;
    while (digits < LONGEST_NUMBER && peek(&mark, digits) >= '0' && peek(&mark, digits) <= '9')
        digits++;
    if (!is_space(peek(&mark, digits + 1)) ||
        !is_among(peek(&mark, digits), digits ? ".)" : "-+*") || is_rule(&mark))
        return false;
    *item = (struct container){digits ? CONTAINER_NUMBER : CONTAINER_BULLET,
                               {mark.at, mark.at + digits + 1},
                               .column = mark.column};
    advance(&mark, digits + 1);
    mark = past_spaces(mark);
    item->inside = mark.column;
    char task = peek(&mark, 1);
    if (peek(&mark, 0) == '[' && is_among(task, " xX") && peek(&mark, 2) == ']' &&
        is_space(peek(&mark, 3))) {
        item->task = task;
        advance(&mark, 4);
    }
    *cursor = mark;
    return true;
}

static void open_containers(struct blocks *blocks, struct cursor *cursor)
{
    for (; blocks->depth < BLOCK_DEPTH; blocks->depth++) {
        struct container *container = &blocks->open[blocks->depth];
        if (take_quote(cursor))
            *container = (struct container){CONTAINER_QUOTE};
        else if (!take_item(cursor, container))
            return;
    }
}

static void read_fenced(struct blocks *blocks, struct cursor cursor, struct line *line)
{
    struct cursor word = past_spaces(cursor);
    size_t marks = run_of(&word, blocks->fence.mark);
    bool closes = !line->cut && marks >= blocks->fence.length &&
                  word.column < blocks->fence.column + CODE_INDENT &&
                  block_trim(word.text, line->content).end == word.at + marks;
    line->kind = closes ? LINE_FENCE_END : LINE_CODE;
    line->content = from_column(cursor, blocks->fence.column);
    if (closes)
        blocks->fence.mark = 0;
}

static bool read_fence(struct blocks *blocks, struct cursor word, struct line *line)
{
    char mark = peek(&word, 0);
    size_t marks = mark == '`' || mark == '~' ? run_of(&word, mark) : 0;
    if (marks < SHORTEST_FENCE ||
        memchr(word.text + word.at + marks, mark, word.end - word.at - marks))
        return false;
    blocks->fence.mark = mark;
    blocks->fence.length = marks;
    blocks->fence.column = word.column;
    line->content = block_trim(word.text, (struct range){word.at + marks, word.end});
    return true;
}

static bool read_heading(struct cursor word, struct line *line)
{
    size_t level = run_of(&word, '#');
    if (!level || level > DEEPEST_HEADING || !is_space(peek(&word, level)) ||
        line->indent >= CODE_INDENT)
        return false;
    line->level = (int)level;
    advance(&word, level);
    line->content.start = past_spaces(word).at;
    if (line->cut)
        return true;
    size_t end = block_trim(word.text, line->content).end;
    while (end > line->content.start && word.text[end - 1] == '#')
        end--;
    if (is_space(word.text[end - 1]))
        line->content = block_trim(word.text, (struct range){line->content.start, end});
    return true;
}

static enum line_kind read_leaf(struct blocks *blocks, struct cursor cursor, struct line *line)
{
    struct cursor word = past_spaces(cursor);
    int inside = blocks->depth ? blocks->open[blocks->depth - 1].inside : 0;
    line->indent = MAX(word.column - MAX(cursor.column, inside), 0);
    line->content.start = word.at;
    bool opens_item = false;
    for (int i = line->kept; i < blocks->depth; i++)
        opens_item |= blocks->open[i].kind != CONTAINER_QUOTE;
    if (line->cut)
        return read_heading(word, line) ? LINE_HEADING : LINE_TEXT;
    if (word.at == word.end)
        return opens_item ? LINE_TEXT : LINE_BLANK;
    if (is_rule(&word))
        return LINE_RULE;
    if (read_fence(blocks, word, line))
        return LINE_FENCE;
    return read_heading(word, line) ? LINE_HEADING : LINE_TEXT;
}

struct line block_line(struct blocks *blocks, const char *text, size_t length, size_t at)
{
    struct line line = block_piece(text, length, at);
    struct cursor cursor = {text, at, line.content.end};
    line.kept = continued(blocks, &cursor);
    if (line.kept < blocks->depth)
        blocks->fence.mark = 0;
    blocks->depth = line.kept;

    struct cursor word = past_spaces(cursor);
    if (blocks->fence.mark) {
        read_fenced(blocks, cursor, &line);
    } else if (!line.kept && !blocks->in_paragraph && word.column >= CODE_INDENT &&
               word.at < word.end) {
        line.kind = LINE_INDENTED;
        line.content = from_column(cursor, CODE_INDENT);
    } else {
        open_containers(blocks, &cursor);
        line.kind = read_leaf(blocks, cursor, &line);
    }
    blocks->in_paragraph = line.kind == LINE_TEXT;
    return line;
}

bool block_continues(const struct blocks *blocks, const char *text, size_t length, size_t at,
                     struct line *line)
{
    struct blocks after = *blocks;
    *line = block_line(&after, text, length, at);
    return line->kind == LINE_TEXT && !line->cut && line->kept == blocks->depth &&
           after.depth == blocks->depth;
}

static void end_code(cJSON *found, struct buf *code)
{
    cJSON *block = found->child ? found->child->prev : NULL;
    if (block && !json_get(block, "code"))
        json_set_text(block, "code", buf_text(code));
    buf_cut(code, 0);
}

cJSON *markdown_code_blocks(const char *text)
{
    cJSON *found = json_array();
    AUTO_BUF struct buf code = {0};
    struct blocks blocks = {0};
    size_t blanks = 0;
    bool indented = false;
    for (size_t at = 0, length = strlen(text); at < length;) {
        struct line line = block_line(&blocks, text, length, at);
        for (struct line piece = line; at = piece.next, piece.cut;)
            piece = block_piece(text, length, at);
        if (line.kind == LINE_BLANK) {
            blanks++;
            continue;
        }
        if (line.kind == LINE_FENCE || (line.kind == LINE_INDENTED && !indented)) {
            end_code(found, &code);
            struct range name = block_language(text, line.content);
            AUTO_FREE char *language =
                xstrndup(text + name.start, line.kind == LINE_FENCE ? name.end - name.start : 0);
            json_set_text(json_push(found, json_object()), "language", language);
        }
        indented = line.kind == LINE_INDENTED;
        for (; indented && code.length && blanks; blanks--)
            buf_char(&code, '\n');
        blanks = 0;
        if (indented || line.kind == LINE_CODE)
            buf_add(&code, text + line.content.start, at - line.content.start);
    }
    end_code(found, &code);
    return found;
}
