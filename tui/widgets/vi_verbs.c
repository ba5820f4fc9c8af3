#include "tui/widgets/vi_verbs.h"

#include <utf8proc.h>

#include "core/base/utf8.h"

bool vi_insert_times(struct editor *editor, const char *text, size_t count)
{
    if (count && strlen(text) > EDITOR_LIMIT / count)
        return false;
    AUTO_BUF struct buf all = {0};
    while (count--)
        buf_put(&all, text);
    return editor_insert(editor, buf_text(&all));
}

/* d, c and y. */
static bool operate(struct editor *editor, const struct vi_command *command)
{
    struct vi_span span;
    if (!vi_follow(editor, command, &span))
        return false;
    struct editor_range range = {MIN(span.from, span.to), MAX(span.from, span.to)};
    size_t first = command->motion == '_' ? editor->cursor : range.start;
    if (command->motion == 'k')
        first = editor_line_start(editor, first);
    bool lines = span.kind == VI_LINES;
    if (lines)
        range = (struct editor_range){editor_line_start(editor, range.start),
                                      editor_line_end(editor, range.end)};
    else if (span.kind == VI_INCLUSIVE && editor_code(editor, range.end) != '\n')
        range.end = editor_after(editor, range.end);
    if (!editor->text.length || (!lines && range.start == range.end)) {
        editor->cursor = range.start;
        return command->verb == 'c';
    }

    buf_cut(&editor->killed, 0);
    buf_add(&editor->killed, editor->text.data + range.start, range.end - range.start);
    editor->killed_lines = lines;
    if (command->verb == 'y') {
        editor->cursor = first;
        return true;
    }
    bool whole = lines && command->verb == 'd';
    if (whole && range.end < editor->text.length)
        range.end++;
    else if (whole && range.start)
        range.start--;
    editor_replace(editor, range, "", false);
    editor->cursor = whole ? vi_indent(editor, range.start) : range.start;
    return true;
}

static void step_right(struct editor *editor)
{
    if (editor_code(editor, editor->cursor) != '\n')
        editor->cursor = editor_after(editor, editor->cursor);
}

/* Leaves the cursor on the new line, or in a one-line editor at that end of the only one. */
static void open_line(struct editor *editor, bool below)
{
    size_t at = (below ? editor_line_end : editor_line_start)(editor, editor->cursor);
    editor->cursor = at;
    editor_insert(editor, "\n");
    if (!below)
        editor->cursor = at;
}

static bool put(struct editor *editor, bool after, size_t count)
{
    const char *killed = buf_text(&editor->killed);
    size_t was = editor->cursor;
    bool lines = editor->killed_lines && editor->mode != EDITOR_LINE;
    if (lines)
        editor->cursor = (after ? editor_line_end : editor_line_start)(editor, was);
    else if (after)
        step_right(editor);
    size_t at = editor->cursor;
    AUTO_FREE char *text =
        xformat("%s%s%s", lines && after ? "\n" : "", killed, lines && !after ? "\n" : "");
    if (!*text || !vi_insert_times(editor, text, count)) {
        editor->cursor = was;
        return false;
    }
    editor->cursor = lines ? vi_indent(editor, after ? editor_after(editor, at) : at)
                           : editor_before(editor, editor->cursor);
    return true;
}

/* r and ~. A fold is not a character to overwrite, so they stop at one. */
static bool overwrite(struct editor *editor, const struct vi_command *command, size_t count)
{
    AUTO_BUF struct buf text = {0};
    struct editor_range range = {editor->cursor, editor->cursor};
    for (int32_t code; count && (code = editor_code(editor, range.end)); count--) {
        if (code == '\n' || code == FOLD_CODE)
            break;
        size_t next = editor_after(editor, range.end);
        int32_t other = utf8proc_islower(code) ? utf8proc_toupper(code) : utf8proc_tolower(code);
        if (command->verb == 'r') {
            utf8_put(&text, command->argument);
        } else {
            if (other != code) {
                utf8_put(&text, other);
                range.end += text_decode(editor->text.data + range.end, next - range.end, &code);
            }
            buf_add(&text, editor->text.data + range.end, next - range.end);
        }
        range.end = next;
    }
    if ((command->verb == 'r' && count) || !editor_replace(editor, range, buf_text(&text), false))
        return false;
    if (command->verb == 'r')
        editor->cursor = editor_before(editor, editor->cursor);
    return true;
}

static bool join(struct editor *editor)
{
    size_t end = editor_line_end(editor, editor->cursor);
    if (end == editor->text.length)
        return false;
    size_t next = vi_indent(editor, end + 1);
    bool spaced = end && editor_in_token(editor, editor_before(editor, end)) &&
                  editor_in_token(editor, next) && editor_code(editor, next) != ')';
    editor_replace(editor, (struct editor_range){end, next}, spaced ? " " : "", false);
    editor->cursor = end;
    return true;
}

bool vi_apply(struct editor *editor, const struct vi_command *command)
{
    size_t count = MAX(command->count, 1), joined = 0;
    switch (command->verb) {
    case 'd':
    case 'c':
    case 'y':
        return operate(editor, command);
    case 'p':
    case 'P':
        return put(editor, command->verb == 'p', count);
    case 'r':
    case '~':
        return overwrite(editor, command, count);
    case 'J':
        while (joined < MAX(count, 2) - 1 && join(editor))
            joined++;
        return joined;
    case 'o':
    case 'O':
        open_line(editor, command->verb == 'o');
        return true;
    case 'a':
        step_right(editor);
        return true;
    case 'A':
        editor->cursor = editor_line_end(editor, editor->cursor);
        return true;
    case 'I':
        editor->cursor = vi_indent(editor, editor->cursor);
        return true;
    default:
        return command->verb == 'i';
    }
}
