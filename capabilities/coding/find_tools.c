#include "capabilities/call.h"
#include "capabilities/coding/coding.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/projects/grep.h"
#include "core/projects/project.h"

enum { USUAL_FILES = 500, USUAL_MATCHES = 100, MOST_SECONDS = 30, MOST_KIB = 128 };

/* It outlives a call that is cancelled, until its threads have noticed. */
struct finding {
    struct call *call; /* NULL once that has ended */
    struct walk_plan plan;
    size_t limit;

    VEC(char *) files; /* the first of a listing */
    size_t total, unreadable;

    struct pattern *pattern;
    struct grep *grep;
};

static void finding_free(struct finding *finding)
{
    VEC_FREE_ALL(finding->files, free);
    grep_free(finding->grep);
    pattern_free(finding->pattern);
    walk_plan_free(&finding->plan);
    free(finding);
}

static void stop(void *context)
{
    struct finding *finding = context;
    finding->plan.stop = true;
}

static void release(void *context)
{
    struct finding *finding = context;
    finding->call = NULL;
    stop(finding);
}

/* Takes the pattern, which may be NULL. */
static struct finding *begin(struct call *call, struct pattern *pattern, long usual_limit,
                             struct error *err)
{
    struct finding *finding = xcalloc(1, sizeof *finding);
    finding->call = call;
    finding->pattern = pattern;
    finding->limit = (size_t)json_long(call->arguments, "limit", usual_limit);
    finding->plan.depth = (size_t)json_long(call->arguments, "depth", 0);
    AUTO_FREE char *folder = project_folder(call->caller->view, err);
    if (!folder || !walk_plan(&finding->plan, folder, json_text_or(call->arguments, "path", ""),
                              json_text_or(call->arguments, "glob", ""), err)) {
        finding_free(finding);
        return NULL;
    }
    call_defer(call, release, finding);
    timer_start(&call->timer, (int64_t)MOST_SECONDS * 1000, stop, finding);
    return finding;
}

static void end(struct finding *finding, void (*report)(struct finding *finding))
{
    if (finding->call) {
        report(finding);
        if (finding->plan.stop)
            call_say(finding->call,
                     "Stopped after %d s, so this is incomplete; narrow `path` or `glob`.",
                     MOST_SECONDS);
        call_finish(finding->call, NULL);
    }
    finding_free(finding);
}

/* False, adding nothing, once the answer is full. */
static bool add_within(cJSON *array, const char *text, size_t *bytes)
{
    *bytes += strlen(text);
    return *bytes <= MOST_KIB << 10 && json_push(array, json_string(text));
}

static void list(void *context)
{
    struct finding *finding = context;
    struct walk *walk = walk_open(&finding->plan);
    for (struct walk_batch batch = {0}; walk_next(walk, &batch); batch_clear(&batch)) {
        VEC_EACH (entry, batch.entries) {
            if (finding->total++ >= finding->limit)
                continue;
            struct buf name = {0};
            text_adopt(&name, entry->path, strlen(entry->path));
            buf_put(&name, entry->kind == ENTRY_FOLDER ? "/" : "");
            VEC_PUSH(finding->files, name.data);
        }
    }
    finding->unreadable = walk_take_unreadable(walk);
    walk_close(walk);
}

static void report_files(struct finding *finding)
{
    struct call *call = finding->call;
    cJSON *files = json_array_at(call->result, "data");
    size_t shown = 0, bytes = 0;
    VEC_EACH (file, finding->files)
        shown += add_within(files, *file, &bytes);
    if (shown < finding->total)
        call_say(call, "These are the first %zu of %zu; narrow `path`, `glob` or `depth`.", shown,
                 finding->total);
    if (!finding->total)
        call_say(call, finding->plan.globs.patterns.count ? "No file fits the glob." : "No files.");
    if (finding->unreadable)
        call_say(call, "Passed over %zu folder%s that could not be read.", finding->unreadable,
                 plural(finding->unreadable));
}

static void listed(void *context)
{
    end(context, report_files);
}

static bool list_files(struct call *call, struct error *err)
{
    struct finding *finding = begin(call, NULL, USUAL_FILES, err);
    if (finding)
        worker_run(list, listed, finding);
    return finding;
}

static void report_skipped(struct call *call, const size_t *skipped)
{
    size_t count;
    if ((count = skipped[SKIP_SECRET]))
        call_say(call, "Passed over %zu file%s likely to hold secrets.", count, plural(count));
    if ((count = skipped[SKIP_LARGE]))
        call_say(call, "Passed over %zu file%s above %d MiB.", count, plural(count),
                 GREP_LARGEST_MIB);
    if ((count = skipped[SKIP_UNREADABLE]))
        call_say(call, "Passed over %zu file%s or folder%s that could not be read.", count,
                 plural(count), plural(count));
    if ((count = skipped[SKIP_SLOW]))
        call_say(call, "Gave up on %zu file%s where the pattern took too long; simplify it.", count,
                 plural(count));
}

static void report_matches(struct finding *finding)
{
    struct call *call = finding->call;
    const struct grep_findings *found = grep_findings(finding->grep);
    cJSON *matches = json_array_at(call->result, "data");
    size_t shown = 0, bytes = 0;
    VEC_EACH (line, found->lines)
        shown += add_within(matches, line->text, &bytes) && line->is_match;
    if (found->more || bytes > MOST_KIB << 10)
        call_say(call, "Cut after %zu match%s; narrow `pattern`, `path` or `glob` for the rest.",
                 shown, shown == 1 ? "" : "es");
    if (!found->matches)
        call_say(call, "No match in %zu text file%s.", found->files, plural(found->files));
    report_skipped(call, found->skipped);
}

static void search(void *context)
{
    struct finding *finding = context;
    grep_work(finding->grep);
}

static void searched(void *context)
{
    end(context, report_matches);
}

static bool search_files(struct call *call, struct error *err)
{
    const cJSON *arguments = call->arguments;
    const char *text = json_text(arguments, "pattern");
    if (strchr(text, '\n'))
        return fail(err, "pattern: a match is within one line; use `context` to see more");
    bool literal = json_true(arguments, "literal"), names_only = json_true(arguments, "names_only");
    unsigned options = (literal ? PATTERN_LITERAL : 0) |
                       (json_true(arguments, "ignore_case") ? PATTERN_CASELESS : 0);
    struct error problem;
    struct pattern *pattern = pattern_compile(text, options, &problem);
    if (!pattern)
        return fail(err, "pattern: %s%s", problem.text,
                    literal ? "" : "; set `literal` to look for it as plain text");
    struct finding *finding = begin(call, pattern, USUAL_MATCHES, err);
    if (!finding)
        return false;
    size_t context = names_only ? 0 : (size_t)json_long(arguments, "context", 0);
    finding->grep =
        grep_new(&finding->plan, (struct grep_terms){pattern, finding->limit, context, names_only});
    worker_spread(search, searched, finding);
    return true;
}

const struct toolset find_tools = {
    "seeds/tools/find",
    (const struct executor[]){{"list_files", list_files}, {"search_files", search_files}, {0}},
    .implied = coding_implied,
    .available = coding_available,
};
