#include "panels/transfer/errand.h"

#include <unistd.h>

#include "core/base/text.h"
#include "core/loop/child.h"
#include "core/loop/worker.h"

/* The very program that runs, even after an upgrade. */
#define OWN_PROGRAM "/proc/self/exe"

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

struct errand {
    struct child *child; /* NULL once its output is being parsed */
    struct buf output;
    struct error failure;
    cJSON *entries;
    uint64_t digest;
    errand_fn *done;
    void *context;
};

static void heard(void *context, const char *bytes, size_t length)
{
    buf_add(&((struct errand *)context)->output, bytes, length);
}

static void parse(void *context)
{
    struct errand *errand = context;
    errand->digest = text_hash(errand->output.data, errand->output.length);
    errand->entries = json_parse(buf_text(&errand->output), NULL);
    if (!errand->entries)
        json_push(errand->entries = json_array(), json_string(errand->failure.text));
    buf_free(&errand->output);
}

static void parsed(void *context)
{
    AUTO_FREE struct errand *errand = context;
    if (errand->done)
        errand->done(errand->context, errand->entries, errand->digest);
    else
        cJSON_Delete(errand->entries);
}

static void ended(void *context, const struct child_result *result, const struct error *failure)
{
    struct errand *errand = context;
    errand->child = NULL;
    error_set(&errand->failure, "%s", failure ? failure->text : "the import gave no report");
    worker_run(parse, parsed, errand);
}

struct errand *errand_start(const char *path, struct import_options options, errand_fn *done,
                            void *context)
{
    /* By its own name while it has one, which is what ps and its messages then show. */
    AUTO_FREE char *named = realpath(OWN_PROGRAM, NULL);
    const char *argv[12] = {named                            ? named
                            : access(OWN_PROGRAM, X_OK) == 0 ? OWN_PROGRAM
                                                             : "levi",
                            "import", "--json", "--problems"};
    size_t count = 4;
    if (options.preview)
        argv[count++] = "--dry-run";
    if (options.replace)
        argv[count++] = "--replace";
    if (options.from) {
        argv[count++] = "--from";
        argv[count++] = options.from->name;
    }
    argv[count++] = "--";
    argv[count] = path;
    struct errand *errand = xmalloc(sizeof *errand);
    *errand = (struct errand){.done = done, .context = context};
    /* It is this program, and needs the keys' variables to tell which provider `auto` is. */
    struct child_request request = {(char *const *)argv, environ,
                                    .output_limit = sizeof errand->failure.text, .alone = true,
                                    .heard = heard};
    errand->child = child_start(&request, ended, errand);
    return errand;
}

void errand_cancel(struct errand *errand)
{
    if (errand && errand->child) {
        child_cancel(errand->child);
        buf_free(&errand->output);
        free(errand);
    } else if (errand) {
        errand->done = NULL;
    }
}
