/* The editor's text, and the steps that undo it. */
#include "tui/widgets/editor_internal.h"

/* Beyond this the oldest steps are forgotten, though never the latest. */
enum { STEPS_BYTES = 4 * EDITOR_LIMIT };

static size_t step_size(const struct editor_step *step)
{
    return sizeof *step + step->removed.length + step->added.length;
}

static void step_free(struct editor *editor, struct editor_step *step)
{
    editor->steps_bytes -= step_size(step);
    buf_free(&step->removed);
    buf_free(&step->added);
}

static void keep_steps(struct editor *editor, size_t count)
{
    while (editor->steps.count > count)
        step_free(editor, &editor->steps.at[--editor->steps.count]);
    editor->steps_done = count;
}

void editor_free(struct editor *editor)
{
    keep_steps(editor, 0);
    history_forget(editor);
    VEC_FREE(editor->steps);
    VEC_FREE(editor->highlights);
    VEC_FREE(editor->rows);
    buf_free(&editor->text);
    buf_free(&editor->killed);
    *editor = (struct editor){editor->mode, editor->placeholder, editor->history,
                              editor->history_context};
}

size_t editor_before(const struct editor *editor, size_t at)
{
    return at ? glyph_before(editor->text.data, at) : 0;
}

size_t editor_after(const struct editor *editor, size_t at)
{
    size_t left = editor->text.length - at;
    return left ? at + glyph_at(editor->text.data + at, left, 0).bytes : at;
}

static void splice(struct editor *editor, size_t at, size_t removed, const char *text, size_t added)
{
    editor_forget_rows(editor, at);
    editor_clear_highlights(editor);
    buf_splice(&editor->text, at, removed, text, added);
    editor->cursor = at + added;
    editor->left = MIN(editor->left, at);
    editor->changes++;
}

static void record(struct editor *editor, struct editor_range range, const char *text, bool joins)
{
    keep_steps(editor, editor->steps_done);
    if (joins && editor->steps.count) {
        editor->steps_bytes -= step_size(&VEC_LAST(editor->steps));
    } else {
        VEC_PUSH(editor->steps, (struct editor_step){range.start, editor->cursor});
    }
    struct editor_step *step = &VEC_LAST(editor->steps);
    buf_splice(&step->removed, range.start < step->at ? 0 : step->removed.length, 0,
               editor_text(editor) + range.start, range.end - range.start);
    buf_put(&step->added, text);
    step->at = MIN(step->at, range.start);
    editor->steps_bytes += step_size(step);

    while (editor->steps_bytes > STEPS_BYTES && editor->steps.count > 1) {
        step_free(editor, &editor->steps.at[0]);
        VEC_REMOVE(editor->steps, 0);
    }
    editor->steps_done = editor->steps.count;
}

bool editor_replace(struct editor *editor, struct editor_range range, const char *text, bool joins)
{
    size_t removed = range.end - range.start, added = strlen(text);
    if (!removed && !added)
        return false;
    record(editor, range, text, joins);
    splice(editor, range.start, removed, text, added);
    return true;
}

void editor_undo(struct editor *editor)
{
    if (!editor->steps_done)
        return;
    const struct editor_step *step = &editor->steps.at[--editor->steps_done];
    splice(editor, step->at, step->added.length, step->removed.data, step->removed.length);
    editor->cursor = step->cursor;
}

void editor_redo(struct editor *editor)
{
    if (editor->steps_done == editor->steps.count)
        return;
    const struct editor_step *step = &editor->steps.at[editor->steps_done++];
    splice(editor, step->at, step->removed.length, step->added.data, step->added.length);
}

void editor_load(struct editor *editor, const char *text)
{
    AUTO_FREE char *copy = xstrdup(text);
    keep_steps(editor, 0);
    history_forget(editor);
    splice(editor, 0, editor->text.length, copy, strlen(copy));
    editor->top = 0;
    editor->last_action = ACTION_OTHER;
}

void editor_set(struct editor *editor, const char *text)
{
    const char *old = editor_text(editor);
    size_t start = 0, old_end = editor->text.length, new_end = strlen(text);
    while (old[start] && old[start] == text[start])
        start++;
    start = text_fit(text, start);
    while (old_end > start && new_end > start && old[old_end - 1] == text[new_end - 1]) {
        old_end--;
        new_end--;
    }
    for (; ((unsigned char)text[new_end] & 0xc0) == 0x80; new_end++)
        old_end++;

    size_t cursor = editor->cursor;
    AUTO_FREE char *middle = xstrndup(text + start, new_end - start);
    if (!editor_replace(editor, (struct editor_range){start, old_end}, middle, false))
        return;
    history_forget(editor);
    editor_move(editor, cursor >= old_end ? cursor - old_end + new_end : MIN(cursor, new_end));
}

bool editor_insert(struct editor *editor, const char *text)
{
    size_t length = strlen(text);
    if (editor->text.length + length > EDITOR_LIMIT)
        return false;
    history_accept(editor);
    AUTO_FREE char *copy = xstrdup(text);
    if (editor->mode == EDITOR_LINE) {
        while (length && copy[length - 1] == '\n')
            copy[--length] = '\0';
        for (char *at = copy; (at = strchr(at, '\n'));)
            *at = ' ';
    }
    editor_replace(editor, (struct editor_range){editor->cursor, editor->cursor}, copy, false);
    editor->last_action = ACTION_OTHER;
    return true;
}

void editor_move(struct editor *editor, size_t at)
{
    at = text_fit(editor_text(editor), MIN(at, editor->text.length));
    size_t next = editor_after(editor, at);
    editor->cursor = next > at ? editor_before(editor, next) : at;
    editor->last_action = ACTION_OTHER;
}

void editor_highlight(struct editor *editor, size_t start, size_t end)
{
    VEC_PUSH(editor->highlights, (struct editor_range){start, end});
}

void editor_clear_highlights(struct editor *editor)
{
    editor->highlights.count = 0;
}
