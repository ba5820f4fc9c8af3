/*
 * Modal questions. Every string is copied. Each ends in exactly one final call of `done`, even when
 * it is cancelled or the HUD ends, so the context can be freed there.
 */
#pragma once

#include "tui/shell/shell.h"

enum { DIALOG_CANCELLED = -1, DIALOG_OPTIONS = 6 };

struct choice_dialog {
    const char *title, *text;
    const struct styled *detail; /* optional, under the text; it scrolls */
    /* Chosen by key, or by arrows and Enter. The cursor starts on the first: make it the safest. */
    struct {
        const char *key, *label;
    } options[DIALOG_OPTIONS];
    void (*done)(void *context, int option); /* an index, or DIALOG_CANCELLED */
    void *context;
    /* For a question that the user may not expect: no key answers it before SHELL_UNSEEN_MS. */
    bool guarded;
};

void dialog_choose(const struct choice_dialog *dialog);

struct prompt_dialog {
    const char *title;
    const char *text, *initial, *placeholder; /* optional */
    /*
     * `answer` is NULL when cancelled. Failing on an answer shows the error in place, and keeps
     * the dialog open for another call.
     */
    bool (*done)(void *context, const char *answer, struct error *err);
    void *context;
    /* Optional, for Tab: extends `text`, and appends the ways that it could go on, if several. */
    void (*complete)(struct buf *text, struct buf *choices);
};

void dialog_prompt(const struct prompt_dialog *dialog);

struct pick {
    const char *label;
    const char *detail; /* optional, muted; searched too */
    const char *aside;  /* optional, at the right */
    bool muted;
    long value; /* the caller's own */
};

struct picker_dialog {
    const char *title;
    const char *placeholder; /* optional */
    bool accepts_typed;
    void (*done)(void *context, const struct pick *pick); /* NULL when cancelled */
    void *context;
    /* Optional: after each key that may have moved the cursor. NULL when nothing matches. */
    void (*moved)(void *context, const struct pick *pick);
    const struct styled *sample; /* optional: one line under the items */
};

/* A fuzzy list, empty at first. Items can come and go until `done` is called. */
struct panel *dialog_pick(const struct picker_dialog *dialog);
void picker_add(struct panel *picker, const struct pick *item);
void picker_clear(struct panel *picker);
/* Puts the cursor on the item with this label, if there is one. */
void picker_select(struct panel *picker, const char *label);
/* A wrapped line under the items, such as "Asking the server…" or an error. NULL removes it. */
void picker_note(struct panel *picker, enum style style, const char *text);

/* Visits the commands of these dialogs and of help, as shell_each_command does the others. */
void dialog_each_command(command_visit_fn *visit, void *context);
