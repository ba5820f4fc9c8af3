/* The commands of `levi`. A new one is a function and a row in verbs.c. */
#pragma once

#include "core/docs/doc.h"

enum status { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

struct arguments {
    char **words; /* after the command's name */
    size_t count;
    const char *persona, *map, *model, *as, *from, *output, *check, *all;
    const char *repeat, *jobs, *judge, *junit, *allow, *page;
    const char *project, *status, *limit, *prune, *kind, *search, *listen, *patience;
    const char *public_host;
    VEC(const char *) files;
    bool json, problems, yes, trust, replace, force, continues, dry_run, fetch, draft, ablate, live,
        revoke, list, undo, resumes, spend, help, version;
    unsigned long given; /* for options.c */
};

/* The store is open unless the command's row says otherwise. */
typedef enum status command_fn(const struct arguments *arguments);

command_fn command_ask, command_call, command_list, command_show, command_diff, command_compile,
    command_import, command_approve, command_discard, command_check, command_test, command_export,
    command_doctor, command_models, command_backup, command_restore, command_help, command_mcp,
    command_enrol, command_trust, command_code, command_runs, command_chats, command_serve,
    command_key, command_holds, command_watches;

/* The saved document that the first two words name. Says why not, and sets *status. */
struct doc *command_document(const struct arguments *arguments, enum status *status);

/* Conversations are not documents, but `list` and `export` take them as a TYPE. */
bool command_names_conversations(const struct arguments *arguments);
command_fn command_list_conversations;
