/*
 * The tool restrictions of other programs' agents, as policies. A policy passes a tool or does
 * not, so a tool that they ask about, or allow only in part, does not pass.
 */
#pragma once

#include "core/formats/format.h"

/* One of their names for tools. A table has the names that we write first, and ends in {0}. */
struct tool_word {
    const char *word;
    /* Our names, parted by spaces. For a tool that we lack, Claude Code's name stands in. */
    const char *covers;
};

/* In any case. NULL if the table has no such word. */
const struct tool_word *agent_tools_find(const struct tool_word *words, const char *word);
/*
 * The policy that front matter states, or NULL. Every program's keys count, since a restriction
 * in the wrong program's spelling was still meant. `notes` may be NULL.
 */
cJSON *agent_tools_read(const cJSON *keys, const struct tool_word *words, cJSON *notes);
/* Refuses lists that are too long to read. */
bool agent_tools_check(const cJSON *keys, struct error *err);
/* Removes the keys that allow tools or give rules, and perhaps the lists of denied ones. */
void agent_tools_clear(cJSON *keys, bool denials_too);
/*
 * The outlet's policy as a list of their words, which passes no more than it does. Sets
 * `policy_kept`, unless a denied name may mean nothing there. `separator` is what they put
 * between a server's name and its tool's.
 */
cJSON *agent_tools_write(struct outlet *outlet, const struct tool_word *words,
                         const char *separator) ALLOCATES;
