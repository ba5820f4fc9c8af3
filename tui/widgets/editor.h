/* The one text editor, for every field. A key costs what is in view, not what is in the text. */
#pragma once

#include "tui/canvas/frame.h"
#include "tui/input/key.h"

enum { EDITOR_LIMIT = 16 << 20 };

enum editor_mode {
    EDITOR_LINE,     /* no line ends; scrolls sideways in one row, and wraps in more */
    EDITOR_MESSAGE,  /* Ctrl+J, Alt+Enter and Shift+Enter end a line; Enter is left to the owner */
    EDITOR_DOCUMENT, /* Enter ends a line too */
};

struct editor_range {
    size_t start, end;
};

/* Text that is drawn as one chip, and that the cursor steps over. */
struct editor_fold {
    size_t start, end;
    char label[40];
};

/* In order, and apart. */
struct editor_folds {
    VEC(struct editor_fold) list;
};

/* One change: at `at`, `removed` gave way to `added`. */
struct editor_step {
    size_t at, cursor;
    struct buf removed, added;
    struct editor_folds folds; /* those that undoing it, or once undone redoing it, brings back */
    bool chained;              /* undone along with the step before it */
};

/* All zeros is an empty one-line editor. Set the first four members; read the next three. */
struct editor {
    enum editor_mode mode;
    const char *placeholder; /* borrowed; shown while there is no text */
    /*
     * Optional: earlier texts, for Up, Down and Ctrl+R. `back` is 0 for the latest. Gives NULL past
     * the end, or a text that is borrowed until the next call.
     */
    const char *(*history)(void *context, size_t back);
    void *history_context;

    struct buf text;
    size_t cursor;
    unsigned long changes; /* goes up whenever the text changes */

    VEC(struct editor_step) steps;
    size_t steps_done, steps_bytes;
    int last_action, goal_column, grouping;
    struct buf killed;
    bool killed_lines; /* vi puts them back as whole lines */
    struct editor_folds folds;
    VEC(struct editor_range) highlights;
    bool marks_matches; /* the highlights are a search's */
    VEC(size_t) rows;   /* where each starts, as far as anything has looked */
    int width, height;
    size_t top, left;
    struct editor_walk *walk;     /* while the text comes from the history */
    struct editor_search *search; /* while the history is being searched */
    struct editor_vi *vi;         /* from the first Esc in vi mode */
    unsigned long loan;           /* names this text while $EDITOR has it; loading clears it */
};

void editor_free(struct editor *editor);

/* Valid until the next change. */
static inline const char *editor_text(const struct editor *editor)
{
    return buf_text(&editor->text);
}

/* Starts afresh on this text, with the cursor at its end and nothing to undo. */
void editor_load(struct editor *editor, const char *text);
/* Replaces the text as one step that can be undone. The cursor stays with the text around it. */
void editor_set(struct editor *editor, const char *text);
/*
 * Inserts at the cursor as one step, folded if it is long and the mode is EDITOR_MESSAGE. Refuses
 * to grow past EDITOR_LIMIT bytes.
 */
bool editor_insert(struct editor *editor, const char *text);
/* A copy of the text that suits the mode: in EDITOR_LINE, line ends become spaces. */
char *editor_suited(const struct editor *editor, const char *text) ALLOCATES;
/* Opens the fold nearest to the cursor, as a step that can be undone. */
void editor_unfold(struct editor *editor);
/* Puts the cursor at byte `at`, or at the end. */
void editor_move(struct editor *editor, size_t at);

/* False for a key that is not the editor's, and for Up, Down or a page key with nowhere to go. */
bool editor_key(struct editor *editor, int key);
/*
 * The part of editor_key that outranks its owner's commands, such as Enter during a search. A key
 * that it leaves may still have changed the text, by accepting the search's hit.
 */
bool editor_key_first(struct editor *editor, int key);
/* True during a search of the history, and when the last change came from the history. */
bool editor_is_recalling(const struct editor *editor);
/* For help: the id, default keys and title of binding number `index`. False past the last. */
bool editor_binding(size_t index, const char **id, const char **keys, const char **title);

/* Vi mode is on or off for every editor at once. Each text starts in insert mode. */
void editor_use_vi(bool on);
bool editor_uses_vi(void);
/* In vi's normal mode, the keys of the unfinished command, if any. Otherwise NULL. */
const char *editor_vi_pending(const struct editor *editor);

/* Shows bytes in STYLE_AGENT until the text next changes. */
void editor_highlight(struct editor *editor, size_t start, size_t end);
void editor_clear_highlights(struct editor *editor);

/* The rows that it needs, from 1 to `most`. Pass the width that it will be drawn at. */
int editor_height(struct editor *editor, int width, int most);
/* Keeps the cursor in view, and shows it when `focused`. The result is for a frame. */
struct scroll editor_draw(struct editor *editor, struct canvas canvas, bool focused);
/* As what narrows a list: on one row, after a slash. */
void editor_draw_filter(struct editor *editor, struct canvas row, bool focused);
