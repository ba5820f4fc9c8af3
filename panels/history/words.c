#include "panels/history/words.h"

#include "core/docs/diff.h"

static void put_run(struct styled *out, struct buf *run, bool added)
{
    size_t length = run->length - (run->length && run->data[run->length - 1] == '\n');
    if (run->length)
        styled_format(out, added ? STYLE_ADDED | STYLE_BOLD : STYLE_REMOVED, "%s%.*s%s%s",
                      added ? "{+" : "[-", (int)length, run->data, added ? "+}" : "-]",
                      run->data + length);
    buf_cut(run, 0);
}

void words_put(struct styled *out, const char *before, const char *after)
{
    AUTO_DIFF struct diff diff = diff_words(before, after);
    AUTO_BUF struct buf gone = {0};
    AUTO_BUF struct buf new = {0};
    for (size_t i = 0; i < diff.lines.count; i++) {
        const struct diff_line *word = &diff.lines.at[i];
        /* A lone space between two changes is easier to read as part of them. */
        bool bridges = *word->text == ' ' && gone.length &&
                       new.length &&i + 1 < diff.lines.count &&word[1].mark != ' ';
        if (word->mark == '-' || (word->mark == ' ' && bridges))
            buf_add(&gone, word->text, word->length);
        if (word->mark == '+' || (word->mark == ' ' && bridges))
            buf_add(&new, word->text, word->length);
        if (word->mark != ' ' || bridges)
            continue;
        put_run(out, &gone, false);
        put_run(out, &new, true);
        styled_add(out, STYLE_TEXT, word->text, word->length);
    }
    put_run(out, &gone, false);
    put_run(out, &new, true);
    if (out->text.length && out->text.data[out->text.length - 1] != '\n')
        styled_put(out, STYLE_TEXT, "\n");
}

void words_put_documents(struct styled *out, const cJSON *before, const cJSON *after)
{
    AUTO_BUF struct buf diff = {0};
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf new = {0};
    diff_documents(&diff, before, after);
    for (const char *line = buf_text(&diff);;) {
        size_t length = strcspn(line, "\n") + (*line != '\0');
        if (*line == '-' || *line == '+') {
            buf_add(*line == '-' ? &old : &new, line + 1, length - 1);
        } else {
            words_put(out, buf_text(&old), buf_text(&new));
            buf_cut(&old, 0);
            buf_cut(&new, 0);
            if (!*line)
                return;
            size_t skip = *line == '@' ? 3 : 1;
            styled_add(out, *line == '@' ? STYLE_HEADING : STYLE_MUTED, line + skip, length - skip);
        }
        line += length;
    }
}
