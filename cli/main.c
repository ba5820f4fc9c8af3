#include <getopt.h>
#include <signal.h>

#include "capabilities/tool.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/docs/seeds.h"
#include "core/net/http.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "panels/hud.h"

#define ANY SIZE_MAX

static const struct option options[] = {
    {"persona", required_argument, NULL, 'p'},
    {"map", required_argument, NULL, 'm'},
    {"as", required_argument, NULL, 'a'},
    {"json", no_argument, NULL, 'j'},
    {"yes", no_argument, NULL, 'y'},
    {"trust", no_argument, NULL, 't'},
    {"replace", no_argument, NULL, 'r'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"output", required_argument, NULL, 'o'},
    {"force", no_argument, NULL, 'f'},
    {"model", required_argument, NULL, 'M'},
    {"file", required_argument, NULL, 'F'},
    {"continue", no_argument, NULL, 'c'},
    {"dry-run", no_argument, NULL, 'n'},
    {"fetch", no_argument, NULL, 'T'},
    {0},
};

static enum status command_hud(const struct arguments *arguments)
{
    struct error err;
    return hud_run(arguments->persona, arguments->map, &err)
               ? STATUS_OK
               : output_error(STATUS_FAILED, "%s", err.text);
}

static const struct row {
    const char *name, *usage, *summary;
    const char *options; /* their letters in the table above */
    size_t least, most;  /* words */
    command_fn *run;
    bool storeless, online;
} rows[] = {
    {"", "[--persona NAME] [--map NAME]", "open the HUD", "pm", 0, 0, command_hud},
    {"ask", "[-p PERSONA] [--model ID] [--continue] [--file PATH]... [--dry-run] [MESSAGE]",
     "one turn, streamed; piped input is appended", "pyjMFcn", 0, ANY, command_ask, .online = true},
    {"list", "TYPE", "saved documents", "j", 1, 1, command_list},
    {"show", "TYPE NAME", "one saved document, as YAML", "j", 2, 2, command_show},
    {"diff", "[TYPE NAME]", "drafts against what is saved", "j", 0, 2, command_diff},
    {"compile", "TYPE NAME", "what a persona or map tells the model", "j", 2, 2, command_compile},
    {"import", "[--trust] [--replace] PATH...", "YAML files or folders; - reads standard input",
     "jtry", 1, ANY, command_import},
    {"export", "TYPE NAME --as FORMAT [-o FILE [--force]]", "as yaml; or a map as mermaid or dot",
     "aof", 2, 2, command_export},
    {"check", "[TYPE NAME]", "warnings about saved documents; fails on errors", "j", 0, 2,
     command_check},
    {"approve", "TYPE NAME", "bring an imported, inert document to life", "y", 2, 2,
     command_approve},
    {"call", "[--persona NAME | --map NAME] [--as PERSONA] TOOL [JSON]",
     "one tool, with that page open", "pmajy", 1, 2, command_call},
    {"discard", "TYPE NAME", "drop the draft that `levi call` has of a document", "", 2, 2,
     command_discard},
    {"models", "[PROVIDER] [--fetch]", "its models, their limits and prices", "jT", 0, 1,
     command_models, .online = true},
    {"doctor", "", "what is wrong with this install", "j", 0, 0, command_doctor, .storeless = true},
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

static bool check_use(const struct row *row, const struct arguments *arguments, const char *given,
                      struct error *err)
{
    for (const struct option *option = options; option->name; option++)
        if (strchr(given, option->val) && !strchr(row->options, option->val))
            return fail(err, "--%s does not apply here", option->name);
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
    AUTO_BUF struct buf given = {0};
    struct error err = {""};
    for (int letter; (letter = getopt_long(argc, argv, ":p:o:ych", options, NULL)) != -1;) {
        if (letter == ':' || letter == '?')
            error_set(&err, letter == ':' ? "%s needs a value" : "unknown option %s",
                      argv[optind - 1]);
        buf_char(&given, (char)letter);
        arguments.persona = letter == 'p' ? optarg : arguments.persona;
        arguments.map = letter == 'm' ? optarg : arguments.map;
        arguments.output = letter == 'o' ? optarg : arguments.output;
        arguments.model = letter == 'M' ? optarg : arguments.model;
        if (letter == 'F')
            VEC_PUSH(arguments.files, optarg);
        arguments.as = letter == 'a' ? optarg : arguments.as;
    }
    const char *letters = buf_text(&given);
    const struct row *row = optind < argc ? find_row(argv[optind++], &err) : rows;
    arguments.words = argv + optind;
    arguments.count = (size_t)(argc - optind);
    arguments.json = strchr(letters, 'j');
    arguments.yes = strchr(letters, 'y');
    arguments.force = strchr(letters, 'f');
    arguments.resume = strchr(letters, 'c');
    arguments.dry_run = strchr(letters, 'n');
    arguments.fetch = strchr(letters, 'T');
    arguments.trust = strchr(letters, 't');
    arguments.replace = strchr(letters, 'r');

    if (!row || *err.text)
        return misuse(row ? row : rows, err.text);
    if (strchr(letters, 'V')) {
        output_text("levi " LEVI_VERSION "\n");
        return STATUS_OK;
    }
    if (strchr(letters, 'h'))
        return print_help(row == rows ? NULL : row);
    if (row->run == command_reference && !arguments.count)
        return print_help(NULL);
    return check_use(row, &arguments, letters, &err) ? run(row, &arguments) : misuse(row, err.text);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    enum status status = dispatch(argc, argv);
    if (output_problem())
        status = output_error(STATUS_FAILED, "cannot write the output: %s", output_problem());
    return (int)status;
}
