/* Where Claude Code and Codex keep their transcripts. */
#pragma once

#include "core/chats/chatlog.h"

#define PLACES_EMPTY "Claude Code and Codex have left no chats here."
#define PLACES_LOOKED_IN                                                                           \
    "They are looked for in ~/.claude and ~/.codex, or in $CLAUDE_CONFIG_DIR and $CODEX_HOME."

/* Each is NULL when neither its variable nor HOME is set. */
struct places {
    char *claude, *codex;
};

/* Reads the environment, and no file. */
struct places places_choose(void);
void places_free(struct places *places);

typedef VEC(struct chatlog) chatlogs;
void chatlogs_free(chatlogs *logs);

/*
 * Adds every transcript once, latest first, without opening it. Gives the number of folders that
 * are there but cannot be read.
 */
size_t places_walk(const struct places *places, const cJSON *keys, const atomic_bool *cancelled,
                   chatlogs *logs);
