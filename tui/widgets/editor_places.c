/* Characters, words and lines, as the cursor meets them. */
#include <utf8proc.h>

#include "tui/widgets/editor_internal.h"

size_t editor_before(const struct editor *editor, size_t at)
{
    size_t before = at ? glyph_before(editor->text.data, at) : 0;
    /* A cluster that straddles the edge of a fold is cut there. */
    for (const struct editor_fold *fold = fold_from(editor, before); fold && fold->start < at;
         fold = fold_from(editor, fold->end))
        before = fold->end < at ? fold->end : fold->start;
    return before;
}

size_t editor_after(const struct editor *editor, size_t at)
{
    const struct editor_fold *fold = fold_from(editor, at);
    if (fold && fold->start <= at)
        return fold->end;
    size_t left = (fold ? fold->start : editor->text.length) - at;
    return left ? at + glyph_at(editor->text.data + at, left, 0).bytes : at;
}

size_t editor_line_start(const struct editor *editor, size_t at)
{
    for (;;) {
        while (at && editor->text.data[at - 1] != '\n')
            at--;
        const struct editor_fold *fold = at ? fold_from(editor, at - 1) : NULL;
        if (!fold || fold->start >= at)
            return at;
        at = fold->start;
    }
}

size_t editor_line_end(const struct editor *editor, size_t at)
{
    for (;;) {
        at += strcspn(editor_text(editor) + at, "\n");
        const struct editor_fold *fold = fold_from(editor, at);
        if (!fold || fold->start > at)
            return at;
        at = fold->end;
    }
}

int32_t editor_code(const struct editor *editor, size_t at)
{
    const struct editor_fold *fold = fold_from(editor, at);
    if (fold && fold->start <= at)
        return FOLD_CODE;
    if (at == editor->text.length)
        return 0;
    int32_t code;
    text_decode(editor->text.data + at, editor->text.length - at, &code);
    return code ? code : text_visible(code);
}

bool editor_in_word(const struct editor *editor, size_t at)
{
    int32_t code = editor_code(editor, at);
    utf8proc_category_t category = utf8proc_category(code);
    return code == '_' || code == FOLD_CODE ||
           (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO);
}

bool editor_in_token(const struct editor *editor, size_t at)
{
    int32_t code = editor_code(editor, at);
    return code && code != ' ' && (code < '\t' || code > '\r');
}
