/* What can be done to a run, from the list and from its timeline alike. */
#pragma once

#include "core/runs/runs.h"
#include "tui/shell/panel.h"

/* The state of a panel with these commands starts with one of these. */
struct run_subject {
    const struct run_row *(*row)(struct panel *panel); /* NULL when there is none */
};

/* Rows for a table of commands, whose ids start with `prefix`. */
#define ACTIONS_ROWS(prefix)                                                                       \
    {prefix ".cancel", "ctrl+c", "Cancel the run",                                                 \
     actions_cancel,   "cancel", .when = actions_running},                                         \
        {prefix ".resume",                                                                         \
         "R",                                                                                      \
         "Resume the interrupted run",                                                             \
         actions_resume,                                                                           \
         .hint_now = actions_resume_hint,                                                          \
         .why_not = actions_no_run},                                                               \
        {prefix ".undo",                                                                           \
         "Z",                                                                                      \
         "Undo the run's edits",                                                                   \
         actions_undo,                                                                             \
         .hint_now = actions_undo_hint,                                                            \
         .why_not = actions_no_run},                                                               \
    {                                                                                              \
        prefix ".conversation", "c", "Open the run's conversation", actions_converse,              \
            "conversation", .why_not = actions_no_conversation                                     \
    }

const char *actions_no_run(struct panel *panel);
const char *actions_no_conversation(struct panel *panel);
bool actions_running(struct panel *panel);
const char *actions_resume_hint(struct panel *panel);
const char *actions_undo_hint(struct panel *panel);

void actions_cancel(struct panel *panel, int unused);
void actions_resume(struct panel *panel, int unused);
void actions_undo(struct panel *panel, int unused);
void actions_converse(struct panel *panel, int unused);
