/* What the HUD must do whatever lies between it and the terminal: nothing, SSH, tmux or screen. */
#pragma once

#include "tests/support/hud.h"
#include "tests/support/relay.h"

enum { JOURNEY_COLUMNS = 120, JOURNEY_ROWS = 40 };

/* Runs an executable, with the sandbox's environment, on the far side of a new terminal. */
typedef struct hud *route_fn(struct sandbox *box, const char *path);
route_fn journey_direct;

/* A sandbox with persona ada ("Answer in haiku.") and her map ("Force a push."). */
struct sandbox *journey_open(void) ALLOCATES;
/* Runs shell commands that start the HUD, and waits for its first screen. */
struct hud *journey_start(struct sandbox *box, route_fn *route, const char *commands);
#define JOURNEY_HUD "levi --persona ada"

/* Queues a reply of some seconds that keeps changing the whole transcript, and ends in "Finis". */
struct relay *journey_long_reply(struct sandbox *box) ALLOCATES;
/* Presses the keys that swap two tabs, as often and as fast as a held key repeats. */
void journey_flip_tabs(struct hud *hud);

void journey_terminal_types(route_fn *route);
void journey_locales(route_fn *route);
void journey_split_sequences(route_fn *route);
void journey_plain_keys(route_fn *route);
void journey_extended_keys(route_fn *route);
void journey_resizing(route_fn *route);
void journey_job_control(route_fn *route);
void journey_clipboard(route_fn *route);
void journey_drop_at_a_key_command(route_fn *route);
void journey_drop_in_the_editor(route_fn *route);

/* clang-format off */
#define JOURNEY(suite, route, name) Test(suite, name) { journey_##name(route); }
#define JOURNEYS(suite, route)                                                                     \
    JOURNEY(suite, route, locales)                                                                 \
    JOURNEY(suite, route, split_sequences)                                                         \
    JOURNEY(suite, route, plain_keys)                                                              \
    JOURNEY(suite, route, resizing)                                                                \
    JOURNEY(suite, route, job_control)                                                             \
    JOURNEY(suite, route, clipboard)
/* These need a route that passes TERM, keys and a hang-up on as they are. */
#define UNMEDIATED_JOURNEYS(suite, route)                                                          \
    JOURNEY(suite, route, terminal_types)                                                          \
    JOURNEY(suite, route, extended_keys)                                                           \
    JOURNEY(suite, route, drop_at_a_key_command)                                                   \
    JOURNEY(suite, route, drop_in_the_editor)
/* clang-format on */
