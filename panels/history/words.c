#include "panels/history/words.h"

#include "core/docs/diff.h"

static void put_run(struct styled *out, struct buf *run, bool added)
{
    if (!run->length)
        return;
    /* A last line end goes outside the brackets, unless that would leave them empty. */
    bool bare = run->length == 1 && *run->data == '\n';
    size_t length = run->length - (run->data[run->length - 1] == '\n');
    styled_format(out, added ? STYLE_ADDED | STYLE_BOLD : STYLE_REMOVED, "%s%.*s%s%s%s",
                  added ? "{+" : "[-", (int)length, run->data, bare ? "↵" : "", added ? "+}" : "-]",
                  run->data + length);
    buf_cut(run, 0);
}

static void put_words(struct styled *out, const char *before, const char *after)
{
    /* A text that came or went whole, which may be long, has nothing to be compared with. */
    bool whole = !*before || !*after;
    AUTO_DIFF struct diff diff = whole ? (struct diff){0} : diff_words(before, after);
    AUTO_BUF struct buf gone = {0};
    AUTO_BUF struct buf new = {0};
    buf_put(&gone, whole ? before : "");
    buf_put(&new, whole ? after : "");
    for (size_t i = 0; i < diff.lines.count; i++) {
        const struct diff_line *word = &diff.lines.at[i];
        /* A lone space between two changes is easier to read as part of them. */
        bool more = i + 1 < diff.lines.count && word[1].mark != ' ';
        bool bridges = *word->text == ' ' && more && MIN(gone.length, new.length) > 0;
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

static void put_heading(struct styled *out, const struct change_item *change)
{
    for (const char *step = change->path; *step;) {
        int length = (int)strcspn(step, "/");
        styled_format(out, STYLE_HEADING, "%.*s%s", length, step, step[length] ? " ▸ " : "");
        step += length + (step[length] == '/');
    }
    if (change->id)
        styled_format(out, STYLE_HEADING, " ▸ %s", change->id);
    if (change->kind == CHANGED_ORDER) {
        styled_put(out, STYLE_MUTED, " · order");
    } else if (!change->before || !change->after) {
        styled_put(out, STYLE_MUTED, change->after ? " · added" : " · removed");
    } else if (change->kind == CHANGED_LINES &&
               change->new_lines.length < strlen(change->after->valuestring)) {
        size_t line = 1;
        for (size_t i = 0; i < change->index; i++)
            line += change->after->valuestring[i] == '\n';
        styled_format(out, STYLE_MUTED, " · line %zu", line);
    }
}

void words_put_change(struct styled *out, const struct change_item *change, bool by_agent)
{
    AUTO_BUF struct buf before = {0};
    AUTO_BUF struct buf after = {0};
    changes_describe(change, &before, &after);
    put_heading(out, change);
    styled_put(out, STYLE_AGENT, by_agent ? "  ◆ by an agent\n" : "\n");
    put_words(out, buf_text(&before), buf_text(&after));
    styled_put(out, STYLE_TEXT, "\n");
}
