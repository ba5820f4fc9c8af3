#include <signal.h>

#include "capabilities/tool.h"
#include "cli/options.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/docs/seeds.h"
#include "core/net/http.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "panels/hud.h"

#define ANY SIZE_MAX

static enum status command_hud(const struct arguments *arguments)
{
    struct error err;
    return hud_run(arguments->persona, arguments->map, &err)
               ? STATUS_OK
               : output_error(STATUS_FAILED, "%s", err.text);
}

static const struct row {
    const char *name, *usage, *summary;
    const char *options; /* their names, between spaces */
    size_t least, most;  /* words */
    command_fn *run;
    bool storeless, online;
} rows[] = {
    {"", "[--persona NAME] [--map NAME]", "open the HUD", " persona map ", 0, 0, command_hud},
    {"ask", "[-p PERSONA] [--model ID] [--continue] [--file PATH]... [--dry-run] [MESSAGE]",
     "one turn, streamed; piped input is appended",
     " persona yes json model file continue dry-run ", 0, ANY, command_ask, .online = true},
    {"list", "TYPE", "saved documents", " json ", 1, 1, command_list},
    {"show", "TYPE NAME", "one saved document, as YAML", " json ", 2, 2, command_show},
    {"diff", "[TYPE NAME]", "drafts against what is saved", " json ", 0, 2, command_diff},
    {"compile", "TYPE NAME", "what a persona or map tells the model", " json ", 2, 2,
     command_compile},
    {"import", "[--from FORMAT] [--trust] [--replace] [--dry-run] PATH...",
     "files, folders or a repository; - is standard input", " json trust replace yes from dry-run ",
     1, ANY, command_import},
    {"export", "TYPE NAME --as FORMAT [-o FILE | --check FILE] [--force] | --all DIR",
     "for another program, or everything as YAML", " as output force check all ", 0, 2,
     command_export},
    {"test", "[PERSONA] [--draft] [--repeat N] [--ablate] [--json | --junit FILE]",
     "run the trials; fails if one does", " draft repeat jobs json junit judge ablate yes ", 0, 1,
     command_test, .online = true},
    {"check", "[TYPE NAME]", "warnings about saved documents; fails on errors", " json ", 0, 2,
     command_check},
    {"approve", "TYPE NAME", "bring an imported, inert document to life", " yes ", 2, 2,
     command_approve},
    {"call", "[--persona NAME | --map NAME] [--as PERSONA] TOOL [JSON]",
     "one tool, with that page open", " persona map as json yes ", 1, 2, command_call},
    {"discard", "TYPE NAME", "drop the draft that `levi call` has of a document", "", 2, 2,
     command_discard},
    {"models", "[PROVIDER] [--fetch]", "its models, their limits and prices", " json fetch ", 0, 1,
     command_models, .online = true},
    {"doctor", "", "what is wrong with this install", " json ", 0, 0, command_doctor,
     .storeless = true},
    {"help", "[keys | tools | fields]", "this, or a reference table", "", 0, 1, command_reference,
     .storeless = true},
};

static void put_usage(struct buf *out, const struct row *row)
{
    buf_format(out, "levi%s%s%s%s", *row->name ? " " : "", row->name, *row->usage ? " " : "",
               row->usage);
}

static enum status print_help(const struct row *only)
{
    enum { COLUMN = 40 };
    output_text(only ? "" : "A terminal workbench for agents' instructions.\n\n");
    for (const struct row *row = rows; row < rows + COUNT(rows); row++) {
        if (only && row != only)
            continue;
        AUTO_BUF struct buf usage = {0};
        put_usage(&usage, row);
        if (usage.length >= COLUMN - 2)
            output_format("  %s\n%*s%s\n", usage.data, COLUMN, "", row->summary);
        else
            output_format("  %-*s%s\n", COLUMN - 2, usage.data, row->summary);
    }
    AUTO_BUF struct buf types = {0};
    for (const struct doctype *type = doctypes; type->name; type++)
        buf_join(&types, ", ", type->name);
    output_format(
        "\nTYPE is one of %s; for list and export, also conversation.\n"
        "--json prints data as JSON. --yes answers a hold. --version prints the version.\n"
        "Exit status: 0 success, 1 failure or refusal, 2 bad usage.\n",
        buf_text(&types));
    return STATUS_OK;
}

static enum status misuse(const struct row *row, const char *problem)
{
    AUTO_BUF struct buf usage = {0};
    put_usage(&usage, row);
    return output_error(STATUS_USAGE, "%s\nusage: %s%s", problem, usage.data,
                        row == rows ? ", or see levi --help" : "");
}

static const struct row *find_row(const char *name, struct error *err)
{
    struct nearest nearest = {.word = name};
    for (const struct row *row = rows + 1; row < rows + COUNT(rows); row++) {
        if (text_same(row->name, name))
            return row;
        text_consider(&nearest, row->name);
    }
    if (nearest.best)
        error_set(err, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest.best);
    else
        error_set(err, "unknown command \"%s\"", name);
    return NULL;
}

static bool check_use(const struct row *row, const struct arguments *arguments, struct error *err)
{
    if (!options_check(arguments, row->options, err))
        return false;
    if (arguments->count < row->least)
        return fail(err, "something is missing");
    return arguments->count <= row->most ||
           fail(err, "\"%s\" is one word too many", arguments->words[row->most]);
}

static enum status run(const struct row *row, const struct arguments *arguments)
{
    struct error err;
    if (row->online)
        http_preload();
    if (!tools_load(&err) || (!row->storeless && (!db_open(&err) || !seeds_hydrate(&err))))
        return output_error(STATUS_FAILED, "%s", err.text);
    enum status status = row->run(arguments);
    const char *trouble = db_trouble();
    if (trouble)
        status = output_error(STATUS_FAILED, "%s", trouble);
    peers_leave();
    db_close();
    return status;
}

static enum status dispatch(int argc, char **argv)
{
    static struct arguments arguments;
    struct error err = {""};
    options_read(argc, argv, &arguments, &err);
    const struct row *row = arguments.count ? find_row(arguments.words[0], &err) : rows;
    if (arguments.count) {
        arguments.words++;
        arguments.count--;
    }
    if (!row || *err.text)
        return misuse(row ? row : rows, err.text);
    if (arguments.version) {
        output_text("levi " LEVI_VERSION "\n");
        return STATUS_OK;
    }
    if (arguments.help)
        return print_help(row == rows ? NULL : row);
    if (row->run == command_reference && !arguments.count)
        return print_help(NULL);
    return check_use(row, &arguments, &err) ? run(row, &arguments) : misuse(row, err.text);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    enum status status = dispatch(argc, argv);
    if (output_problem())
        status = output_error(STATUS_FAILED, "cannot write the output: %s", output_problem());
    return (int)status;
}
