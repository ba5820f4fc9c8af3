/* What the agent files of Claude Code, opencode and Copilot share: front matter over a prompt. */
#pragma once

#include "core/formats/foreign/agent_tools.h"

/* A persona's field, and the key that holds it. */
struct agent_number {
    const char *field, *key;
    const char *group; /* NULL, or "request" for a key that is under request.body */
};

struct agent_traits {
    const char *homes[5];   /* the folders that its agents are in, such as "/.claude/agents/" */
    const char *endings[3]; /* of file names that only this program uses */
    size_t longest_prompt;  /* in characters, or 0 */
    const struct tool_word *words;
    const struct agent_number *numbers; /* ended by {0}; a field goes to the first that applies */
    bool slugs;                         /* names are in lower case, with hyphens */
    bool named_by_path;                 /* so folders are part of a name: team/reviewer */
    /* Whether the front matter has something that only this program reads. */
    bool (*marked)(const cJSON *keys);
    /* The provider's name for one of their models; NULL for none. NULL keeps every name. */
    char *(*model_in)(const char *model);
    /* The reverse. NULL if the program cannot use the persona's model. */
    char *(*model_out)(const cJSON *persona, const char *model);
    /* Adds the keys for a policy, which is not NULL. */
    void (*restrict_tools)(struct outlet *outlet, cJSON *keys);
};

/* For a format whose `traits` are these. */
enum fit agent_fits(const struct format *format, const char *path, const char *text);
bool agent_read(struct intake *intake, struct error *err);
void agent_write(struct outlet *outlet);

bool agent_has_key(const cJSON *keys, const char *spaced);
