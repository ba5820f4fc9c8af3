/* What the agent files of Claude Code, opencode and Copilot share: front matter over a prompt. */
#pragma once

#include "core/formats/foreign/agent_tools.h"

/* A persona's field, and the key that holds it. */
struct agent_number {
    const char *field, *key;
    const char *group; /* NULL, or "request" for a key that is under request.body */
};

struct dialect {
    const struct format *format;
    const struct tool_word *words;
    const struct agent_number *numbers; /* ended by {0}; a field goes to the first that applies */
    bool slugs;                         /* names are in lower case, with hyphens */
    bool named_by_path;                 /* so folders are part of a name: team/reviewer */
    /* Whether the front matter has something that only this program reads. */
    bool (*marked)(const cJSON *keys);
    /* The provider's name for one of their models; NULL for none. The caller owns it. */
    char *(*model_in)(const char *model);
    /* The reverse. NULL if the program cannot use the persona's model. */
    char *(*model_out)(const cJSON *persona, const char *model);
    /* Adds the keys for a policy, which is not NULL. */
    void (*restrict_tools)(struct outlet *outlet, cJSON *keys);
};

enum fit agent_fits(const struct dialect *dialect, const char *path, const char *text);
bool agent_read(const struct dialect *dialect, struct intake *intake, struct error *err);
void agent_write(const struct dialect *dialect, struct outlet *outlet);

/* Whether `word`, which may be NULL, is in a list that has a space either side of each. */
bool agent_among(const char *spaced, const char *word);
bool agent_has_key(const cJSON *keys, const char *spaced);
