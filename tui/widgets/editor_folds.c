/* Folds are only a way to show the text, which holds every byte as it was entered. */
#include <stdio.h>

#include "tui/widgets/editor_internal.h"

static const struct {
    size_t lines, characters; /* more than either is long */
    const char *word;
} causes[] = {[FOLD_PASTED] = {10, 1000, "pasted "}, [FOLD_GIVEN] = {100, 10000, ""}};

void fold_if_long(struct editor *editor, struct editor_range range, enum fold_cause cause)
{
    if (editor->mode != EDITOR_MESSAGE)
        return;
    const char *start = editor_text(editor) + range.start, *end = editor_text(editor) + range.end;
    size_t lines = 1, characters = 0;
    for (const char *at = start; (at = memchr(at, '\n', (size_t)(end - at))) && ++at < end;)
        lines++;
    for (const char *at = start; lines <= causes[cause].lines && at < end; at++)
        characters += ((unsigned char)*at & 0xc0) != 0x80;
    if (lines <= causes[cause].lines && characters <= causes[cause].characters)
        return;
    struct editor_fold fold = {range.start, range.end};
    snprintf(fold.label, sizeof fold.label, "[%s%zu %s]", causes[cause].word,
             lines > 1 ? lines : characters, lines > 1 ? "lines" : "characters");

    VEC_PUSH(editor->folds.list, fold);
    struct editor_fold *slot = &VEC_LAST(editor->folds.list);
    for (; slot > editor->folds.list.at && slot[-1].start > fold.start; slot--)
        *slot = slot[-1];
    *slot = fold;
}

const struct editor_fold *fold_from(const struct editor *editor, size_t at)
{
    VEC_EACH (fold, editor->folds.list)
        if (fold->end > at)
            return fold;
    return NULL;
}

const struct editor_fold *fold_around(const struct editor *editor, size_t at)
{
    const struct editor_fold *fold = fold_from(editor, at);
    return fold && fold->start < at ? fold : NULL;
}

const struct editor_fold *fold_nearest(const struct editor *editor, size_t at)
{
    const struct editor_fold *nearest = NULL;
    size_t least = SIZE_MAX;
    VEC_EACH (fold, editor->folds.list) {
        size_t distance = at < fold->start ? fold->start - at : at - MIN(at, fold->end);
        if (distance <= least) {
            least = distance;
            nearest = fold;
        }
    }
    return nearest;
}

struct editor_folds folds_copy(const struct editor_folds *folds)
{
    struct editor_folds copy = {0};
    VEC_EACH (fold, folds->list)
        VEC_PUSH(copy.list, *fold);
    return copy;
}

void folds_shift(struct editor *editor, struct editor_range range, size_t added)
{
    size_t kept = 0;
    VEC_EACH (fold, editor->folds.list) {
        if (fold->start >= range.end) {
            fold->start = fold->start - range.end + range.start + added;
            fold->end = fold->end - range.end + range.start + added;
        } else if (fold->end > range.start) {
            continue;
        }
        editor->folds.list.at[kept++] = *fold;
    }
    editor->folds.list.count = kept;
}

void folds_show(const struct editor *editor, struct editor_range range, size_t most, bool solid,
                struct buf *out)
{
    for (size_t at = range.start; at < range.end && out->length < most;) {
        const struct editor_fold *fold = fold_from(editor, at);
        if (fold && fold->start <= at) {
            for (const char *letter = fold->label; *letter; letter++)
                buf_add(out, solid ? "x" : letter, 1);
            at = fold->end;
            continue;
        }
        size_t stop = fold ? MIN(fold->start, range.end) : range.end;
        buf_add(out, editor->text.data + at, MIN(stop - at, most - out->length));
        at = stop;
    }
}

size_t folds_place(const struct editor *editor, size_t start, size_t offset)
{
    for (const struct editor_fold *fold;
         (fold = fold_from(editor, start)) && start + offset > fold->start; start = fold->end) {
        offset -= fold->start - start;
        if (offset < strlen(fold->label))
            return fold->start;
        offset -= strlen(fold->label);
    }
    return start + offset;
}
