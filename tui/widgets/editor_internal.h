/* Shared by the editor's parts. */
#pragma once

#include "tui/widgets/editor.h"

/* What the last key did. Like actions in a row share an undo step, a kill or a goal column. */
enum editor_action {
    ACTION_OTHER,
    ACTION_TYPE,
    ACTION_ERASE,
    ACTION_KILL,
    ACTION_VERTICAL,
    ACTION_BY_LINE
};

/* While a vi command runs, and through the typing that it starts, steps are undone as one. */
enum grouping { GROUP_NONE, GROUP_EMPTY, GROUP_FILLING };

/* The one way that keys change the text. `joins` adds to the last step, which it must touch. */
bool editor_replace(struct editor *editor, struct editor_range range, const char *text, bool joins);
void editor_undo(struct editor *editor);
void editor_redo(struct editor *editor);

/* Drops the rows that a change at `at` may move. */
void editor_forget_rows(struct editor *editor, size_t at);
/* Moves the cursor by rows on screen. False when there is no row that way. */
bool editor_move_rows(struct editor *editor, int rows);

/* The column of `at` in a row that starts at `start`. */
int editor_column(const struct editor *editor, size_t start, size_t at);
/* The last place from `start` to `end` that is within `column` columns. */
size_t editor_at_column(const struct editor *editor, size_t start, size_t end, int column);

/* editor_places.c. To all of these a fold is one character, whatever is in it. */

/* The cluster boundaries on either side of `at`, which stay put at the ends of the text. */
size_t editor_before(const struct editor *editor, size_t at);
size_t editor_after(const struct editor *editor, size_t at);
size_t editor_line_start(const struct editor *editor, size_t at);
size_t editor_line_end(const struct editor *editor, size_t at);
/* The character at `at`: 0 at the end of the text, and FOLD_CODE for a fold. */
enum { FOLD_CODE = 0xfffc };
int32_t editor_code(const struct editor *editor, size_t at);
bool editor_in_word(const struct editor *editor, size_t at);
/* Anything but white space. */
bool editor_in_token(const struct editor *editor, size_t at);

/* editor_folds.c */

/* A text that was given, rather than pasted, has to be much longer to be folded. */
enum fold_cause { FOLD_PASTED, FOLD_GIVEN };
/* The range is one that has just been replaced. */
void fold_if_long(struct editor *editor, struct editor_range range, enum fold_cause cause);
/* Each may give NULL: the first that ends after `at`, one with `at` strictly inside, the nearest.
 */
const struct editor_fold *fold_from(const struct editor *editor, size_t at);
const struct editor_fold *fold_around(const struct editor *editor, size_t at);
const struct editor_fold *fold_nearest(const struct editor *editor, size_t at);
struct editor_folds folds_copy(const struct editor_folds *folds);
/* For a range that gives way to `added` bytes: drops the folds in it, and moves those after. */
void folds_shift(struct editor *editor, struct editor_range range, size_t added);
/* Appends the range as it is drawn, up to about `most` bytes. `solid` chips have no spaces. */
void folds_show(const struct editor *editor, struct editor_range range, size_t most, bool solid,
                struct buf *out);
/* The place that `offset` bytes shown from `start` stand for; inside a chip, its start. */
size_t folds_place(const struct editor *editor, size_t start, size_t offset);

/* vi.c */

/* As editor_key_first and editor_key, for what vi mode takes. */
bool vi_key_first(struct editor *editor, int key);
bool vi_key(struct editor *editor, int key);
/* In normal mode, moves a cursor that is at the end of a line on to its last character. */
void vi_settle(struct editor *editor);
/* Keeps what is typed in insert mode, for the dot command. */
void vi_note_change(struct editor *editor, struct editor_range range, const char *text);
/* Goes back to insert mode, with nothing to repeat. */
void vi_forget(struct editor *editor);

/* editor_history.c */

/* Goes one entry back (-1) or on (1). False when there is none that way. */
bool history_step(struct editor *editor, int way);
void history_search(struct editor *editor);
bool history_search_key(struct editor *editor, int key);
/* Ends a search, if there is one, and takes its hit as the text. */
void history_accept(struct editor *editor);
/* Ends any search and walk. The text stays, as the unsent one. */
void history_forget(struct editor *editor);
int history_search_height(struct editor *editor, int width, int most);
void history_search_draw(struct editor *editor, struct canvas canvas, bool focused);
