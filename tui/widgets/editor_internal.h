/* Shared by the editor's parts. */
#pragma once

#include "tui/widgets/editor.h"

/* What the last key did. Like actions in a row share an undo step, a kill or a goal column. */
enum action { ACTION_OTHER, ACTION_TYPE, ACTION_ERASE, ACTION_KILL, ACTION_VERTICAL };

/* The one way that keys change the text. `joins` adds to the last step, which it must touch. */
bool editor_replace(struct editor *editor, struct editor_range range, const char *text, bool joins);
void editor_undo(struct editor *editor);
void editor_redo(struct editor *editor);

/* The cluster boundaries on either side of `at`, which stay put at the ends of the text. */
size_t editor_before(const struct editor *editor, size_t at);
size_t editor_after(const struct editor *editor, size_t at);

/* Drops the rows that a change at `at` may move. */
void editor_forget_rows(struct editor *editor, size_t at);
/* Moves the cursor by rows on screen. False when there is no row that way. */
bool editor_move_rows(struct editor *editor, int rows);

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
