/* The open panels and who has focus. Inside the shell only. */
#pragma once

#include "tui/shell/shell.h"

struct slot {
    struct panel panel; /* first, so that a panel's address is its slot's */
    struct rect place;  /* on the screen, frame included; empty while it is hidden */
    unsigned long raised_at, focused_at;
    bool closed;
    struct slot *next; /* in the order of opening */
};

#define EACH_SLOT(slot)                                                                            \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                               \
    for (struct slot *slot = stack_first(); (slot); (slot) = (slot)->next)

/* Sets of placements. */
enum {
    STAGES = 1 << PLACE_STAGE,
    COVERS = 1 << PLACE_COVER,
    FLOATS = 1 << PLACE_RIGHT | 1 << PLACE_LEFT | COVERS,
    DOCKS = 1 << PLACE_DOCK,
    ALERTS = 1 << PLACE_ALERT,
    MODALS = 1 << PLACE_MODAL,
    ANY_PLACE = STAGES | FLOATS | DOCKS | ALERTS | MODALS,
};

/* False for NULL. */
bool panel_is(const struct panel *panel, unsigned places);
bool panel_closed(const struct panel *panel);
const char *panel_title(const struct panel *panel);
/* The editor that it is taking text into, or NULL. */
struct editor *panel_editor(struct panel *panel);
/* Calls its `edited` if the editor's `changes` are no longer `before`. */
void panel_report_edit(struct panel *panel, const struct editor *editor, unsigned long before);

void stack_start(const struct shell_app *started, size_t tab);
const struct shell_app *stack_app(void);
size_t stack_tab_count(void);
struct slot *stack_first(void);
/* Among those placements: the one raised last, and the one focused last. NULL when none is open. */
struct slot *stack_top(unsigned places);
struct slot *stack_recent(unsigned places);
/* Moves focus one step along the Tab order, forwards (1) or back (-1). */
void stack_cycle(int step);

/* Frees closed panels. Only call it when no callback is running. */
void stack_sweep(void);
void stack_close_all(void);
