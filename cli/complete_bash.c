/* Bash hands over a command with its quoting, and inserts the answer just as it is. */
#include <ctype.h>

#include "cli/complete.h"
#include "cli/output.h"
#include "core/base/text.h"

/* A command, split as bash would split it, with nothing expanded. */
struct split {
    VEC(char *) words; /* the finished ones */
    struct buf word;
    char quote;      /* that is still open, or 0 */
    bool begun;      /* the word exists, even if it is empty */
    bool redirected; /* the word is the file of a redirection */
};

static void end_word(struct split *split)
{
    if (!split->begun)
        return;
    if (!split->redirected)
        VEC_PUSH(split->words, xstrdup(buf_text(&split->word)));
    buf_cut(&split->word, 0);
    split->begun = split->redirected = false;
}

static void split_more(struct split *split, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (!split->quote && strchr(" \t\n<>", c)) {
            end_word(split);
            split->redirected |= c == '<' || c == '>';
            continue;
        }
        split->begun = true;
        if (split->quote ? c == split->quote : c == '\'' || c == '"') {
            split->quote = (char)(split->quote ? 0 : c);
        } else if (c == '\\' && split->quote != '\'' &&
                   (!split->quote || strchr("$`\"\\", text[i + 1]))) {
            if (++i < length)
                buf_char(&split->word, text[i]);
        } else {
            buf_char(&split->word, c);
        }
    }
}

/* Appends a line that reads as `text` when it follows the open `quote`. */
static void put_quoted(struct buf *out, const char *text, char quote)
{
    size_t start = out->length;
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        /* No escape protects these two inside their quotes, so the quotes are left for them. */
        if (quote && c == (quote == '"' ? '!' : '\''))
            buf_format(out, "%c\\%c%c", quote, c, quote);
        else if (quote ? quote == '"' && strchr("$`\"\\", c)
                       : c < 0x80 && !isalnum(c) && !strchr("-_./+,%", c))
            buf_format(out, "\\%c", c);
        else
            buf_char(out, *text);
    }
    /* Readline takes a quote at either end to be the opening or the closing one. */
    if (quote && out->length > start && out->data[out->length - 1] == quote)
        buf_char(out, quote);
    if (quote && out->length > start && out->data[start] == quote)
        buf_splice(out, start, 0, &quote, 1);
    buf_char(out, '\n');
}

enum status complete_print_bash(const char *line, const char *tail)
{
    struct split split = {0};
    size_t head = strlen(line) - MIN(strlen(tail), strlen(line));
    split_more(&split, line, head);
    size_t kept = split.word.length;
    char quote = split.quote;
    split_more(&split, line + head, strlen(line + head));
    char *last = buf_take(&split.word);
    VEC_PUSH(split.words, last);

    struct shell_completion completion = split.redirected || split.words.count < 2
                                             ? (struct shell_completion){COMPLETE_FILES}
                                             : complete(split.words.at + 1, split.words.count - 1);
    AUTO_JSON cJSON *values = completion.values;
    AUTO_BUF struct buf out = {0};
    complete_put_kind(&out, &completion);
    JSON_EACH (value, values) {
        AUTO_FREE char *whole = xformat("%.*s%s", (int)completion.lead, last, value->string);
        if (text_starts(whole, last) && kept <= strlen(last))
            put_quoted(&out, whole + kept, quote);
    }
    output_text(out.data);
    VEC_FREE_ALL(split.words, free);
    return STATUS_OK;
}
