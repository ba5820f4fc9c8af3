/* The HUD's shell: header, rail of tabs, stage, dock and footer, and the panels in them. */
#pragma once

#include "tui/shell/panel.h"

enum rail { RAIL_FULL, RAIL_NARROW, RAIL_HIDDEN };

struct tab {
    const char *id;    /* of its command, such as "tab.personas" */
    const char *title; /* such as "Personas" */
    const struct panel_ops *stage;
    enum rail rail; /* the most that it may take; a narrow terminal gives it less */
};

/* Only `name` and `tabs` are required. */
struct shell_app {
    const char *name;
    const struct tab *tabs;         /* ends in {0}; the first ten have keys */
    const struct command *commands; /* global; tried before the shell's own */

    /* Each frame: what follows the tab's title in the header, and what stands at its right. */
    void (*breadcrumb)(struct styled *out);
    void (*status)(struct styled *out);

    /* Before the first panel with this scope opens, and after the last has closed. */
    void (*scope_opened)(const char *scope);
    void (*scope_closed)(const char *scope);
    /* Before each key or paste is acted on. */
    void (*before_input)(void);
    /* After a panel that was not open has opened. It must open and close none itself. */
    void (*panel_opened)(const struct panel_ops *ops);
    /* A key that no command, editor or panel took, while no modal is open. True if taken. */
    bool (*spare_key)(int key);
    /* Once, on shell_quit, a hang-up or a signal to end, while the panels are still open. */
    void (*leave)(void);
    /* For $EDITOR, which is not offered without it. The shell frees the array, not its strings. */
    char **(*environment)(void);
};

/* Takes the terminal and opens tab number `tab`, from 0. `app` is borrowed. */
bool shell_start(const struct shell_app *app, size_t tab, struct error *err);
/* Serves the loop until the end, then closes every panel and restores the terminal. */
void shell_run(void);
void shell_quit(void);

/* Changes tab and focuses its stage if `focus` is set, or if the focused panel had to close. */
void shell_show_tab(size_t tab, bool focus);
size_t shell_tab(void);

/*
 * Opens a panel, or raises it if it is open; `argument` only has to last for the call. A modal is
 * always a new one, and always takes focus. Gives NULL if the panel closed itself at once.
 */
struct panel *shell_open(const struct panel_ops *ops, const void *argument, bool focus);
/* Focus goes back to where it last was. NULL and stages are ignored. */
void shell_close(struct panel *panel);
/* NULL when it is not open. */
struct panel *shell_find(const struct panel_ops *ops);

/* Under a modal, it takes effect when the modal closes. NULL is ignored. */
void shell_focus(struct panel *panel);
struct panel *shell_focused(void);
/* Where focus would go if the focused panel closed. NULL when there is no other panel. */
struct panel *shell_focused_before(void);

/* The dock is closed and opened like any panel. Zoom holds while the stage does not have focus. */
enum dock_size { DOCK_NORMAL, DOCK_SHRUNK, DOCK_ZOOMED };
void shell_size_dock(enum dock_size size);
enum dock_size shell_dock_size(void);

/* loop_now at the last key or paste, or 0. While one is handled, this is the one before it. */
int64_t shell_last_key(void);
/* Offers a key to a panel's commands, editor and `key`, whatever has focus. True if taken. */
bool shell_pass_key(struct panel *panel, int key);

/* Keys repaint by themselves. Call this after any other change: frames come at most 20 a second. */
void shell_redraw_soon(void);
/* The same without waiting for the next frame, for what somebody is waiting to see. */
void shell_redraw_now(void);

/*
 * A message in the footer, under any others, until the next key. All but errors also go after a few
 * seconds. Information that ends in "…" tells of progress, and gives way to the next message.
 */
enum toast { TOAST_INFO, TOAST_OK, TOAST_ERROR };
void shell_toast(enum toast kind, const char *format, ...) PRINTF(2, 3);

/*
 * Visits every command that is not a panel's: the app's, the tabs', the shell's and the editor's.
 * Needs no terminal. The row lasts only for the visit.
 */
typedef void command_visit_fn(void *context, const char *group, const struct command *command);
void shell_each_command(const struct shell_app *app, command_visit_fn *visit, void *context);
