#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "capabilities/guards.h"
#include "capabilities/mcp/services.h"
#include "capabilities/memory/memory_tools.h"
#include "capabilities/notice.h"
#include "capabilities/tools.h"
#include "cli/complete.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/verbs.h"
#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/docs/seeds.h"
#include "core/net/http.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "panels/automation/hosting.h"
#include "tui/terminal/terminal.h"

#if defined(__SANITIZE_ADDRESS__)
#define CHECKS_LEAKS true
#elif defined(__has_feature)
#define CHECKS_LEAKS __has_feature(address_sanitizer)
#else
#define CHECKS_LEAKS false
#endif

static enum status misuse(const struct verb *row, const char *problem)
{
    if (row == verbs)
        return output_error(STATUS_USAGE, "%s\n`levi --help` lists the commands.", problem);
    AUTO_FREE char *usage = help_usage(row);
    return output_error(STATUS_USAGE, "%s\nusage: %s\n`levi help %s` lists its options.", problem,
                        usage, row->name);
}

/* Names the word of the usage that would have come after `count` others. */
static bool missing(const struct verb *row, size_t count, struct error *err)
{
    const char *word = row->words;
    while (count--)
        word = strchr(word, ' ') + 1;
    return fail(err, "%.*s is missing", (int)strcspn(word, " ."), word);
}

static bool check_use(const struct verb *row, const struct arguments *arguments, struct error *err)
{
    if (!options_check(arguments, row, err))
        return false;
    if (arguments->allow && !guards_parse(arguments->allow, &(unsigned){0}, err))
        return false;
    if (arguments->count < row->least)
        return missing(row, arguments->count, err);
    return arguments->count <= row->most ||
           fail(err, "\"%s\" is one word too many", arguments->words[row->most]);
}

static void show_notice(const char *text)
{
    output_note("levi: %s", text);
}

static enum status run(const struct verb *row, const struct arguments *arguments)
{
    struct error err;
    if (row == verbs && !terminal_present(&err))
        return output_error(STATUS_FAILED, "%s", err.text);
    if (row->online)
        http_preload();
    if (!tools_load(&err) || (!row->storeless && (!db_open(&err) || !seeds_hydrate(&err))))
        return output_error(STATUS_FAILED, "%s", err.text);
    doctype_add_check(automation_type, hosting_check_key);
    notice_with(show_notice);
    enum status status = row->run(arguments);
    services_stop();
    purges_finish();
    archive_finish();
    backlog_flush();
    const char *trouble = db_trouble();
    if (trouble)
        status = output_error(STATUS_FAILED, "%s", trouble);
    peers_leave();
    db_close();
    return status;
}

static enum status dispatch(int argc, char **argv)
{
    /* For the completion scripts and the build, so not in the table that people are shown. */
    if (argc > 2 && text_same(argv[1], "__complete"))
        return complete_print(argv + 2, (size_t)argc - 2);
    if (argc == 4 && text_same(argv[1], "__complete-bash"))
        return complete_print_bash(argv[2], argv[3]);
    if (argc == 2 && text_same(argv[1], "__roff"))
        return help_print_roff();

    static struct arguments arguments;
    struct error err = {""};
    options_read(argc, argv, &arguments, &err);
    const struct verb *row = arguments.count ? verbs_find(arguments.words[0], &err) : verbs;
    if (arguments.count) {
        arguments.words++;
        arguments.count--;
    }
    if (!row || *err.text)
        return misuse(row ? row : verbs, err.text);
    if (arguments.version) {
        output_text("levi " LEVI_VERSION "\n");
        return STATUS_OK;
    }
    if (arguments.help)
        return help_print(row);
    return check_use(row, &arguments, &err) ? run(row, &arguments) : misuse(row, err.text);
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    enum status status = dispatch(argc, argv);
    if (output_problem())
        status = output_error(STATUS_FAILED, "cannot write the output: %s", output_problem());
    if (CHECKS_LEAKS)
        return (int)status;
    /* libcurl's TLS libraries would spend a millisecond tidying memory at exit. */
    fflush(NULL);
    _exit((int)status);
}
