/* A panel is a const table. The shell owns its frame, its place, its focus and its closing. */
#pragma once

#include "tui/input/keymap.h"
#include "tui/widgets/editor.h"

struct panel;

/* A key that arrives sooner than this after a question appeared was typed before it was seen. */
enum { SHELL_UNSEEN_MS = 500 };

/*
 * One row feeds dispatch, footer, help, palette and manual. A table ends in {0}. Callbacks get the
 * panel whose table it is, or NULL for a global command.
 */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): ordered for writing rows */
struct command {
    const char *id;    /* stable, such as "deck.new": config.yaml names it */
    const char *keys;  /* the defaults, such as "j down"; NULL leaves it to the palette */
    const char *title; /* such as "New persona" */
    /* NULL only documents keys that the panel's `key` callback or editor takes. */
    void (*run)(struct panel *panel, int value);
    const char *hint; /* a word or two, which puts it in the footer; earlier rows fit first */
    int value;        /* lets rows share one `run` */

    const char *label; /* shown in the footer in place of its key, such as "←→" */
    /* Replaces `hint`. NULL keeps it out of the footer. The result is copied at once. */
    const char *(*hint_now)(struct panel *panel);
    /* While false the row does not exist, and its keys pass on. */
    bool (*when)(struct panel *panel);
    /* Why it cannot run now, which its key then shows as a toast; NULL when it can. */
    const char *(*why_not)(struct panel *panel);
    /* For a row on Esc: whether it would now drop typed text, so that no Alt key stands for it. */
    bool (*discards)(struct panel *panel);
    bool unlisted; /* keeps it out of the palette, as suits movement */
    bool anywhere; /* a global command that works under a modal too */
};

static inline const struct keys *command_keys(const struct command *command)
{
    return keymap_keys(command->id, command->keys);
}

/* Whether a row of this group only documents keys, so that its id binds nothing. */
bool command_describes(const struct command *command, const char *group);
/* Appends the short name of what to press for it, if anything. */
void command_label(struct buf *out, const struct command *command);
/*
 * A literal with each {id} replaced by the key of that command, as "Ctrl+S", and each {^id} as
 * "^S". The result lasts for good. It is no format: a key may be %.
 */
const char *keys_in(const char *text);

enum placement {
    PLACE_STAGE, /* unframed; opened by its tab */
    /* Floats lie over the stage. Esc closes the focused one, and a change of tab closes all. */
    PLACE_RIGHT,
    PLACE_LEFT,
    PLACE_COVER, /* the whole stage, unless that has focus; with focus it shrinks the dock */
    /* These outlive a change of tab. */
    PLACE_DOCK,  /* full width, under the stage; one at a time */
    PLACE_ALERT, /* over everything but the dock's input; Esc only moves focus away */
    PLACE_MODAL, /* centred; takes every key; Esc and Ctrl+C close it */
};

/*
 * Only `name` and `draw` are required. A key goes to the focused panel's `commands`, then to its
 * `editor`, then to its `key`, and then to the global commands. Any callback but those that draw
 * or measure may open and close panels, its own included: the state lasts until it returns.
 * Only the keys of editor_key_first come before `commands`. A key that the user bound to a list's
 * movement reaches `key` as Up, Down, Home, End, PageUp or PageDown.
 */
struct panel_ops {
    const char *name;
    const char *title; /* heads its commands in help and palette, and is its frame's default */
    enum placement placement;
    const char *scope; /* reported to the app while the panel is open */
    size_t state_size;
    const void *data; /* for tables that share their callbacks */
    const struct command *commands;

    /*
     * The size wanted inside the frame; it may get less. Width 0 is a share of the room that suits
     * the placement, and height 0 is all of it. For a stage, `height` is the least that is usable.
     */
    int width, height;
    bool widens; /* to that share, where it is more than `width` */
    int (*height_for)(struct panel *panel, int width); /* replaces `height` */
    /* The dock's last rows: all that it has when shrunk, and never covered. 1 by default. */
    int (*input_height)(struct panel *panel, int width);

    void (*open)(struct panel *panel, const void *argument);   /* the state starts as zeros */
    void (*reopen)(struct panel *panel, const void *argument); /* opened while already open */
    void (*close)(struct panel *panel);
    /* Draws the inside on a blank canvas, and labels panel->frame. */
    void (*draw)(struct panel *panel, struct canvas canvas);

    /*
     * The editor that is taking text now, or NULL. While there is one, it gets pastes, and
     * printable keys type instead of running commands.
     */
    struct editor *(*editor)(struct panel *panel);
    void (*edited)(struct panel *panel);                  /* the user changed that editor's text */
    bool (*key)(struct panel *panel, int key);            /* true when it took the key */
    bool (*paste)(struct panel *panel, const char *text); /* asked before the editor */
};

/* Valid until it closes. */
struct panel {
    const struct panel_ops *ops;
    void *state;
    bool focused;
    bool drawn;         /* at least once, which the shell sees to before it gives the panel a key */
    bool guarded;       /* like an alert, it gets keys that type untranslated */
    int key;            /* while one of its commands runs from a key: that key */
    struct frame frame; /* empty at the start of each draw */
    /* Of a stage's canvas, the largest part that nothing lies over; of a dock's, what is above
     * any alert. It may be empty. */
    struct rect uncovered;
};
