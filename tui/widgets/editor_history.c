/* Earlier texts: walking through them, and searching them backwards. */
#include <strings.h>

#include "tui/widgets/editor_internal.h"

/* A depth is 0 for the unsent text, 1 for the latest entry, and so on. */
struct kept {
    size_t depth;
    char *text;
    struct editor_folds folds;
};

struct editor_walk {
    size_t depth;
    unsigned long arrived; /* the editor's `changes` on getting there */
    VEC(struct kept) kept; /* the unsent text, and entries that were edited */
};

/* The text is left alone until a hit is accepted, so a search that is given up loses nothing. */
struct editor_search {
    struct editor query, hit;
    size_t depth; /* of the hit; 0 while there is none */
    bool failing;
};

static void end_search(struct editor *editor)
{
    if (!editor->search)
        return;
    editor_free(&editor->search->query);
    editor_free(&editor->search->hit);
    free(editor->search);
    editor->search = NULL;
}

void history_forget(struct editor *editor)
{
    end_search(editor);
    if (!editor->walk)
        return;
    VEC_EACH (kept, editor->walk->kept) {
        free(kept->text);
        VEC_FREE(kept->folds.list);
    }
    VEC_FREE(editor->walk->kept);
    free(editor->walk);
    editor->walk = NULL;
}

bool editor_is_recalling(const struct editor *editor)
{
    return editor->search || (editor->walk && editor->walk->arrived == editor->changes);
}

static struct kept *kept_at(const struct editor *editor, size_t depth)
{
    if (editor->walk)
        VEC_EACH (kept, editor->walk->kept)
            if (kept->depth == depth)
                return kept;
    return NULL;
}

/* Takes the folds over. */
static void go_to(struct editor *editor, size_t depth, const char *text, struct editor_folds folds)
{
    AUTO_FREE char *copy = xstrdup(text);
    if (!editor->walk)
        editor->walk = xcalloc(1, sizeof *editor->walk);
    struct editor_walk *walk = editor->walk;
    if (!walk->depth || walk->arrived != editor->changes) {
        if (!kept_at(editor, walk->depth))
            VEC_PUSH(walk->kept, (struct kept){walk->depth});
        struct kept *kept = kept_at(editor, walk->depth);
        xreplace(&kept->text, editor_text(editor));
        VEC_FREE(kept->folds.list);
        kept->folds = folds_copy(&editor->folds);
    }
    editor_replace(editor, (struct editor_range){0, editor->text.length}, copy, false);
    VEC_FREE(editor->folds.list);
    editor->folds = folds;
    editor->last_action = ACTION_OTHER;
    walk->depth = depth;
    walk->arrived = editor->changes;
}

static const char *entry_at(const struct editor *editor, size_t depth)
{
    return depth && editor->history ? editor->history(editor->history_context, depth - 1) : NULL;
}

bool history_step(struct editor *editor, int way)
{
    size_t depth = editor->walk ? editor->walk->depth : 0;
    if (way > 0 && !depth)
        return false;
    depth = way > 0 ? depth - 1 : depth + 1;
    const struct kept *kept = kept_at(editor, depth);
    const char *text = kept ? kept->text : entry_at(editor, depth);
    if (!text)
        return false;
    go_to(editor, depth, text, kept ? folds_copy(&kept->folds) : (struct editor_folds){0});
    if (!kept)
        fold_if_long(editor, (struct editor_range){0, editor->text.length}, FOLD_GIVEN);
    return true;
}

static void show_no_hit(struct editor *editor)
{
    struct editor *hit = &editor->search->hit;
    editor->search->depth = 0;
    editor_load(hit, editor_text(editor));
    VEC_FREE(hit->folds.list);
    hit->folds = folds_copy(&editor->folds);
}

void history_search(struct editor *editor)
{
    editor->search = xcalloc(1, sizeof *editor->search);
    editor->search->hit = (struct editor){EDITOR_DOCUMENT, .marks_matches = true};
    show_no_hit(editor);
}

static const char *find(const char *text, const struct buf *query)
{
    for (; *text; text++)
        if (strncasecmp(text, query->data, query->length) == 0)
            return text;
    return NULL;
}

/* Looks from `depth` towards older (-1) or newer (1) entries. */
static void seek(struct editor *editor, size_t depth, int way)
{
    struct editor_search *search = editor->search;
    const struct buf *query = &search->query.text;
    search->failing = query->length;
    for (const char *text; query->length && (text = entry_at(editor, depth));
         depth = way > 0 ? depth - 1 : depth + 1) {
        const char *match = find(text, query);
        bool repeat =
            search->depth && depth != search->depth && text_same(text, editor_text(&search->hit));
        if (!match || repeat)
            continue;
        size_t at = (size_t)(match - text);
        editor_load(&search->hit, text);
        editor_move(&search->hit, at);
        editor_highlight(&search->hit, at, at + query->length);
        search->depth = depth;
        search->failing = false;
        return;
    }
}

void history_accept(struct editor *editor)
{
    const struct editor_search *search = editor->search;
    if (search && search->depth) {
        go_to(editor, search->depth, editor_text(&search->hit), (struct editor_folds){0});
        editor_move(editor, search->hit.cursor);
    }
    end_search(editor);
}

bool history_search_key(struct editor *editor, int key)
{
    struct editor_search *search = editor->search;
    if (key_printable(key)) {
        editor_key(&search->query, key);
        seek(editor, MAX(search->depth, 1), -1);
    } else if (key_among(key, "backspace ctrl+w ctrl+u")) {
        editor_key(&search->query, key);
        show_no_hit(editor);
        seek(editor, 1, -1);
    } else if (key_among(key, "ctrl+r up")) {
        seek(editor, search->depth + 1, -1);
    } else if (key == KEY_DOWN) {
        seek(editor, MAX(search->depth, 1) - 1, 1);
    } else if (key_among(key, "esc ctrl+g ctrl+c")) {
        end_search(editor);
    } else {
        history_accept(editor);
        return key == KEY_ENTER || key == KEY_TAB;
    }
    return true;
}

int history_search_height(struct editor *editor, int width, int most)
{
    return most > 1 ? editor_height(&editor->search->hit, width, most - 1) + 1 : 1;
}

void history_search_draw(struct editor *editor, struct canvas canvas, bool focused)
{
    struct editor_search *search = editor->search;
    const char *label = search->failing ? "no match: " : "search: ";
    int wanted = glyph_width(label) + glyph_width(editor_text(&search->query)) + 2;
    struct canvas row =
        canvas.height > 1 ? canvas_take_bottom(&canvas, 1) : canvas_take_left(&canvas, wanted);
    pen_line(canvas_take_left(&row, glyph_width(label)), 0,
             search->failing ? STYLE_WARNING : STYLE_ACCENT, "%s", label);
    editor_draw(&search->hit, canvas, false);
    editor_draw(&search->query, row, focused);
}
