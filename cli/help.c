#include "cli/help.h"

#include "cli/options.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/formats/format.h"

char *help_usage(const struct verb *verb)
{
    return xformat("levi%s%s%s%s%s", *verb->name ? " " : "", verb->name, *verb->words ? " " : "",
                   verb->words, *verb->options ? " [OPTION]..." : "");
}

static char *spell_option(const struct option_use *use)
{
    struct buf text = {0};
    if (use->letter)
        buf_format(&text, "-%c, ", use->letter);
    buf_format(&text, "--%s%s%s", use->name, use->value ? " " : "", use->value ? use->value : "");
    return buf_take(&text);
}

static void put_types(struct buf *out)
{
    buf_put(out, "TYPE is one of");
    for (const struct doctype *type = doctypes; type->name; type++)
        buf_format(out, "%s %s", type == doctypes ? "" : ",", type->name);
    buf_put(out, "; for list and export, also conversation.\n");
}

/* Nothing, unless one of its options takes a format. */
static void put_formats(struct buf *out, const struct verb *verb)
{
    if (verb->run != command_import && verb->run != command_export)
        return;
    const char *before = "FORMAT is one of";
    for (const struct format *const *format = formats; *format; format++) {
        if (verb->run == command_import ? !(*format)->read : !(*format)->write)
            continue;
        buf_format(out, "%s %s", before, (*format)->name);
        before = ",";
    }
    buf_put(out, ".\n");
}

static void print_row(const char *left, int column, const char *right)
{
    if (strlen(left) + 4 > (size_t)column)
        output_format("  %s\n%*s%s\n", left, column, "", right);
    else
        output_format("  %-*s%s\n", column - 2, left, right);
}

/* Prints lines, broken at spaces to fit a standard terminal. */
static void print_wrapped(struct buf *text)
{
    enum { WIDTH = 79 };
    for (size_t i = 0, start = 0, space = 0; i < text->length; i++) {
        if (text->data[i] == '\n')
            start = i + 1;
        else if (text->data[i] == ' ')
            space = i;
        if (i >= start + WIDTH && space > start) {
            text->data[space] = '\n';
            start = space + 1;
        }
    }
    output_text(buf_text(text));
}

static void print_commands(void)
{
    output_text("A terminal workbench for agents' instructions.\n\n"
                "usage: levi [OPTION]...      open the HUD\n"
                "       levi COMMAND ...      levi help COMMAND lists its options\n");
    for (const struct verb *verb = verbs + 1; verb->name; verb++) {
        if (verb->heading)
            output_format("\n%s:\n", verb->heading);
        AUTO_FREE char *usage = xformat("%s %s", verb->name, verb->words);
        print_row(usage, 29, verb->summary);
    }
}

enum status help_print(const struct verb *verb)
{
    AUTO_FREE char *usage = help_usage(verb);
    if (verb == verbs)
        print_commands();
    else
        output_format("usage: %s\n  %s\n", usage, verb->summary);

    output_text(verb == verbs ? "\nThe HUD's options:\n" : "\nOptions:\n");
    size_t place = 0;
    for (const struct option_use *use; (use = options_next(verb, &place));) {
        AUTO_FREE char *spelt = spell_option(use);
        print_row(spelt, verb == verbs ? 29 : 25, use->summary);
    }

    AUTO_BUF struct buf notes = {0};
    if (verb == verbs || strstr(verb->words, "TYPE"))
        put_types(&notes);
    if (verb == verbs)
        buf_put(&notes, "Exit status: 0 success, 1 failure or refusal, 2 bad usage.\n");
    put_formats(&notes, verb);
    output_text(notes.length ? "\n" : "");
    print_wrapped(&notes);
    if (verb->example)
        output_format("\nExample:\n  levi %s %s\n", verb->name, verb->example);
    return STATUS_OK;
}

/* One line of text, in which nothing is a request, an escape or a typographer's mark. */
static void print_roff(const char *before, const char *text, const char *after)
{
    AUTO_BUF struct buf line = {0};
    for (; *text && *text != '\n'; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '`'  ? "\\(ga"
                                             : NULL;
        buf_add(&line, escape ? escape : text, escape ? strlen(escape) : 1);
    }
    output_format("%s\\&%s%s\n", before, buf_text(&line), after);
}

enum status help_print_roff(void)
{
    AUTO_BUF struct buf note = {0};
    put_types(&note);
    print_roff("", note.data, "");
    for (const struct verb *verb = verbs; verb->name; verb++) {
        if (verb->heading)
            print_roff(".SS ", verb->heading, "");
        AUTO_FREE char *usage = help_usage(verb);
        print_roff(".TP 4\n\\fB", usage, "\\fR");
        print_roff("", verb->summary, "\n.RS");
        size_t place = 0;
        for (const struct option_use *use; (use = options_next(verb, &place));) {
            if (verb != verbs && text_same(use->name, "help"))
                continue;
            AUTO_FREE char *spelt = spell_option(use);
            print_roff(".TP 23\n\\fB", spelt, "\\fR");
            print_roff("", use->summary, "\n.PD 0");
        }
        output_text(".PD\n");
        buf_cut(&note, 0);
        put_formats(&note, verb);
        if (note.length)
            print_roff(".PP\n", note.data, "");
        output_text(".RE\n");
    }
    return STATUS_OK;
}
