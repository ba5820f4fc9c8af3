/*
 * Shell completion, for the scripts in packaging/completions. What may come next is read from a
 * command's `words` and its options. Nothing here reports an error or creates a store.
 */
#pragma once

#include "cli/command.h"
#include "core/base/buf.h"

struct shell_completion {
    enum { COMPLETE_WORDS, COMPLETE_FILES, COMPLETE_FOLDERS } kind;
    size_t lead; /* the bytes of the last word that come before the value, as in "--map=" */
    /* An object from each possible value to a description, whatever has been typed of it. */
    cJSON *values;
};

/* `words` come after the program's name, unquoted. The last is being typed, and may be empty. */
struct shell_completion complete(char *const *words, size_t count);
/* The first line of every answer: "words", "files" or "folders". */
void complete_put_kind(struct buf *out, const struct shell_completion *completion);

/* For zsh and fish, which match and quote: the kind, and then lines of VALUE, tab, DESCRIPTION. */
enum status complete_print(char *const *words, size_t count);
/*
 * For bash, which does neither. `line` is the command as typed up to the cursor, and `tail` is
 * the end of it that bash will replace. Prints the kind, and then a line for each replacement.
 */
enum status complete_print_bash(const char *line, const char *tail);
