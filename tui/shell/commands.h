/* Finding and running commands. Inside the shell only. */
#pragma once

#include "tui/shell/stack.h"

#define EACH_COMMAND(command, table)                                                               \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                               \
    for (const struct command *command = (table); (command) && (command)->id; (command)++)

#define GROUP_GLOBAL "Everywhere"
#define GROUP_TABS "Tabs"
#define GROUP_TEXT "In text"
#define GROUP_LISTS "In lists"

extern const struct command picker_commands[], choice_commands[], prompt_commands[],
    help_commands[];
/* What list_key and pager_key take. The value is the key that a panel is given. */
extern const struct command list_moves[];
/* Whether the group is one of those of dialog_each_command. */
bool commands_is_dialog(const char *group);
/* What to press for it. */
struct keys command_shown_keys(const struct command *command);
/* Where keys_in looks commands up. */
void keys_come_from(void (*each)(command_visit_fn *visit, void *context));

/* The app's commands, the shell's and the tabs', in the order that keys try them. Ends in {0}. */
const struct command *commands_global(void);
void commands_free(void);

/* `owner` is the panel whose table holds the command, or NULL for a global one. */
bool command_exists(const struct command *command, struct panel *owner);
const char *command_refusal(const struct command *command, struct panel *owner);
void command_run(const struct command *command, struct panel *owner);
/* The first key that would reach it if pressed now, or 0. */
int command_live_key(const struct command *command);

/* Each goes to the focused panel, and a key on to the global commands. */
void commands_take_key(int key);
void commands_take_paste(const char *text);

void palette_open(struct panel *panel, int value);
void help_open(struct panel *panel, int value);
