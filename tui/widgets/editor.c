/* The editor's text, and the steps that undo it. */
#include "tui/widgets/editor_internal.h"

/* Beyond this the oldest steps are forgotten, though never the latest. */
enum { STEPS_BYTES = 4 * EDITOR_LIMIT };

static size_t step_size(const struct editor_step *step)
{
    return sizeof *step + step->removed.length + step->added.length +
           step->folds.list.count * sizeof(struct editor_fold);
}

static void step_free(struct editor *editor, struct editor_step *step)
{
    editor->steps_bytes -= step_size(step);
    buf_free(&step->removed);
    buf_free(&step->added);
    VEC_FREE(step->folds.list);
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
    vi_forget(editor);
    VEC_FREE(editor->folds.list);
    VEC_FREE(editor->steps);
    VEC_FREE(editor->highlights);
    VEC_FREE(editor->rows);
    buf_free(&editor->text);
    buf_free(&editor->killed);
    *editor = (struct editor){editor->mode, editor->placeholder, editor->history,
                              editor->history_context};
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
        VEC_PUSH(editor->steps, (struct editor_step){range.start, editor->cursor,
                                                     .folds = folds_copy(&editor->folds),
                                                     .chained = editor->grouping == GROUP_FILLING});
        editor->grouping = editor->grouping ? GROUP_FILLING : GROUP_NONE;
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
    vi_note_change(editor, range, text);
    folds_shift(editor, range, added);
    splice(editor, range.start, removed, text, added);
    return true;
}

void editor_unfold(struct editor *editor)
{
    const struct editor_fold *fold = fold_nearest(editor, editor->cursor);
    if (!fold)
        return;
    record(editor, (struct editor_range){fold->start, fold->start}, "", false);
    editor_forget_rows(editor, fold->start);
    size_t index = (size_t)(fold - editor->folds.list.at);
    VEC_REMOVE(editor->folds.list, index);
    editor_move(editor, editor->cursor);
}

/* Serves both ways: `gone` gives way to `back`, and the step trades folds with the editor. */
static void turn_over(struct editor *editor, struct editor_step *step, const struct buf *gone,
                      const struct buf *back)
{
    struct editor_folds folds = editor->folds;
    editor->steps_bytes -= step_size(step);
    editor->folds = step->folds;
    step->folds = folds;
    editor->steps_bytes += step_size(step);
    splice(editor, step->at, gone->length, back->data, back->length);
    editor->grouping = editor->grouping ? GROUP_EMPTY : GROUP_NONE;
}

void editor_undo(struct editor *editor)
{
    for (bool more = true; more && editor->steps_done;) {
        struct editor_step *step = &editor->steps.at[--editor->steps_done];
        turn_over(editor, step, &step->added, &step->removed);
        editor->cursor = step->cursor;
        more = step->chained;
    }
}

void editor_redo(struct editor *editor)
{
    for (bool first = true; editor->steps_done < editor->steps.count; first = false) {
        struct editor_step *step = &editor->steps.at[editor->steps_done];
        if (!first && !step->chained)
            break;
        turn_over(editor, step, &step->removed, &step->added);
        editor->steps_done++;
    }
}

void editor_load(struct editor *editor, const char *text)
{
    AUTO_FREE char *copy = xstrdup(text);
    keep_steps(editor, 0);
    history_forget(editor);
    vi_forget(editor);
    editor->folds.list.count = 0;
    splice(editor, 0, editor->text.length, copy, strlen(copy));
    fold_if_long(editor, (struct editor_range){0, editor->text.length}, FOLD_GIVEN);
    editor->top = editor->loan = 0;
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

    if (start == old_end && start == new_end)
        return;

    /* A change inside a fold takes in all of it, so that it can be folded again. */
    const struct editor_fold *first = fold_around(editor, start),
                             *last = fold_around(editor, old_end);
    enum fold_cause cause = first || last ? FOLD_PASTED : FOLD_GIVEN;
    start = first ? first->start : start;
    new_end += last ? last->end - old_end : 0;
    old_end = last ? last->end : old_end;

    size_t cursor = editor->cursor;
    AUTO_FREE char *middle = xstrndup(text + start, new_end - start);
    editor->grouping = GROUP_NONE;
    editor_replace(editor, (struct editor_range){start, old_end}, middle, false);
    fold_if_long(editor, (struct editor_range){start, new_end}, cause);
    history_forget(editor);
    if (!editor->text.length)
        vi_forget(editor);
    editor_move(editor, cursor >= old_end ? cursor - old_end + new_end : MIN(cursor, new_end));
}

char *editor_suited(const struct editor *editor, const char *text)
{
    char *copy = xstrdup(text);
    if (editor->mode != EDITOR_LINE)
        return copy;
    for (size_t length = strlen(copy); length && copy[length - 1] == '\n';)
        copy[--length] = '\0';
    for (char *at = copy; (at = strchr(at, '\n'));)
        *at = ' ';
    return copy;
}

bool editor_insert(struct editor *editor, const char *text)
{
    AUTO_FREE char *copy = editor_suited(editor, text);
    history_accept(editor);
    if (editor->text.length + strlen(copy) > EDITOR_LIMIT)
        return false;
    size_t at = editor->cursor;
    editor_replace(editor, (struct editor_range){at, at}, copy, false);
    fold_if_long(editor, (struct editor_range){at, editor->cursor}, FOLD_PASTED);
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
