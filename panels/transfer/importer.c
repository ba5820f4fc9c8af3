#include "panels/transfer/importer.h"

#include <unistd.h>

#include "core/base/text.h"
#include "core/loop/child.h"
#include "core/loop/worker.h"

/* The very program that runs, even after an upgrade. */
#define OWN_PROGRAM "/proc/self/exe"

extern char **environ; /* NOLINT(readability-redundant-declaration): only some systems declare it */

struct importer {
    struct child *child; /* NULL once its output is being parsed */
    struct buf output;
    struct error failure;
    cJSON *entries;
    uint64_t digest;
    importer_fn *done;
    void *context;
};

static void heard(void *context, const char *bytes, size_t length)
{
    buf_add(&((struct importer *)context)->output, bytes, length);
}

static void parse(void *context)
{
    struct importer *importer = context;
    importer->digest = text_hash(importer->output.data, importer->output.length);
    importer->entries = json_parse(buf_text(&importer->output), NULL);
    if (!importer->entries)
        json_push(importer->entries = json_array(), json_string(importer->failure.text));
    buf_free(&importer->output);
}

static void parsed(void *context)
{
    AUTO_FREE struct importer *importer = context;
    if (importer->done)
        importer->done(importer->context, importer->entries, importer->digest);
    else
        cJSON_Delete(importer->entries);
}

static void ended(void *context, const struct child_result *result, const struct error *failure)
{
    struct importer *importer = context;
    importer->child = NULL;
    error_set(&importer->failure, "%s", failure ? failure->text : "the import gave no report");
    worker_run(parse, parsed, importer);
}

struct importer *importer_start(const char *path, struct import_options options, importer_fn *done,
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
    struct importer *importer = xmalloc(sizeof *importer);
    *importer = (struct importer){.done = done, .context = context};
    /* It is this program, and needs the keys' variables to tell which provider `auto` is. */
    struct child_request request = {(char *const *)argv, environ,
                                    .output_limit = sizeof importer->failure.text, .alone = true,
                                    .heard = heard};
    importer->child = child_start(&request, ended, importer);
    return importer;
}

void importer_cancel(struct importer *importer)
{
    if (importer && importer->child) {
        child_cancel(importer->child);
        buf_free(&importer->output);
        free(importer);
    } else if (importer) {
        importer->done = NULL;
    }
}
