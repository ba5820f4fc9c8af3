/* `levi test`: run the trials of one persona, or of all. */
#include <signal.h>

#include "capabilities/trials/report.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/trials/trial.h"

enum { MOST_REPEATS = 10000, MOST_JOBS = 256 };

struct testing {
    const struct arguments *arguments;
    struct batch settings, batch;
    VEC(struct doc *) personas;
    cJSON *results;
    bool interrupted;
};

static bool read_count(const char *text, const char *option, long most, size_t *out)
{
    long count = text ? text_whole(text, most) : (long)*out;
    if (count < 1) {
        output_error(STATUS_USAGE, "--%s takes a number from 1 to %ld", option, most);
        return false;
    }
    *out = (size_t)count;
    return true;
}

static void interrupt(void *context)
{
    struct testing *testing = context;
    testing->interrupted = true;
    batch_cancel(&testing->batch);
}

static void print_trial(const struct batch *batch, size_t trial)
{
    struct tally tally = batch_tally(batch, trial, 0);
    const struct attempt *worst =
        batch_attempt(batch, trial, 0, batch_worst_round(batch, trial, 0));
    AUTO_BUF struct buf rate = {0};
    report_put_rate(&rate, tally);
    output_format("%-5s %s: %s  %s%s%s\n",
                  tally.passed == batch->repeat   ? "pass"
                  : tally.failed && !tally.errors ? "FAIL"
                                                  : "ERROR",
                  batch->variants.at[0].persona->name, json_text(worst->entry, "label"), rate.data,
                  worst->why.length ? "\n      " : "", buf_text(&worst->why));
}

static void print_batch(const struct batch *batch)
{
    for (size_t trial = 0, count = json_count(batch->trials); trial < count; trial++)
        print_trial(batch, trial);
    for (size_t variant = 1; variant < batch->variants.count; variant++) {
        AUTO_BUF struct buf worth = {0};
        report_put_change(&worth, batch, batch_worst_trial(batch, variant), variant);
        output_format("rule  %s, %ld tokens: %s\n", batch->variants.at[variant].label,
                      batch->variants.at[variant].rule_tokens, worth.data);
    }
}

static void plan(struct testing *testing, struct doc *persona)
{
    struct view view = {.drafts = testing->arguments->draft};
    struct batch *batch = &testing->batch;
    *batch = testing->settings;
    batch->trials = trials_of(persona, view);
    if (testing->arguments->ablate)
        batch_add_ablations(batch, persona, view);
    else
        batch_add_variant(batch, "", persona, view, NULL);
}

static bool agreed(struct testing *testing, struct error *err)
{
    size_t requests = 0;
    VEC_EACH (persona, testing->personas) {
        plan(testing, *persona);
        requests += batch_requests(&testing->batch);
        batch_free(&testing->batch);
    }
    if (!requests)
        return true;
    output_note("Ablation takes at least %zu request%s.", requests, plural(requests));
    return testing->arguments->yes || (output_can_ask() && output_ask("Go on? [y/N] ", NULL)) ||
           fail(err, "nothing was sent; pass --yes to go on");
}

static bool test_persona(struct testing *testing, struct doc *persona, struct error *err)
{
    struct batch *batch = &testing->batch;
    plan(testing, persona);
    bool ok = !json_first(batch->trials) || batch_start(batch, err);
    if (batch->count) {
        loop_run(&batch->done);
        report_json(batch, testing->results);
        if (!testing->arguments->json)
            print_batch(batch);
    }
    batch_free(batch);
    return ok && (!testing->interrupted || fail(err, "interrupted"));
}

static bool test_all(struct testing *testing, struct error *err)
{
    const struct arguments *arguments = testing->arguments;
    if (arguments->draft)
        drafts_borrow();
    if (arguments->judge &&
        !(testing->settings.judge = doc_find(persona_type, arguments->judge, err)))
        return false;
    struct doc *named = arguments->count ? doc_find(persona_type, arguments->words[0], err) : NULL;
    if (arguments->count && !named)
        return false;
    for (size_t i = 0; i < (named ? 1 : docs_of(persona_type).count); i++)
        VEC_PUSH(testing->personas, named ? named : docs_of(persona_type).at[i]);
    if (arguments->ablate && !agreed(testing, err))
        return false;
    /* Not sooner, or Ctrl+C would do nothing at the question. */
    loop_signal(SIGINT, interrupt, testing);
    loop_signal(SIGTERM, interrupt, testing);
    VEC_EACH (persona, testing->personas)
        if (!test_persona(testing, *persona, err))
            return false;
    return true;
}

/* What happens without a rule is a finding, not a failure. */
static enum status sum_up(const cJSON *results)
{
    size_t passed = 0, failed = 0, errors = 0;
    JSON_EACH (result, results) {
        const char *verdict = json_text(result, "result");
        bool counts = !json_text(result, "without");
        passed += counts && text_same(verdict, "pass");
        failed += counts && text_same(verdict, "fail");
        errors += text_same(verdict, "error");
    }
    if (json_first(results))
        output_note("%zu passed, %zu failed, %zu error%s", passed, failed, errors, plural(errors));
    else
        output_note("There are no trials to run. In the HUD, F9 on a persona adds them.");
    return failed || errors ? STATUS_FAILED : STATUS_OK;
}

enum status command_test(const struct arguments *arguments)
{
    AUTO_JSON cJSON *results = json_array();
    struct testing testing = {
        arguments,
        {.repeat = arguments->ablate ? BATCH_ROUNDS : 1, BATCH_CONCURRENCY, "test"},
        .results = results};
    if (!read_count(arguments->repeat, "repeat", MOST_REPEATS, &testing.settings.repeat) ||
        !read_count(arguments->jobs, "jobs", MOST_JOBS, &testing.settings.concurrency))
        return STATUS_USAGE;
    struct error err;
    bool ran = test_all(&testing, &err);
    VEC_FREE(testing.personas);
    if (!ran)
        return output_error(STATUS_FAILED, "%s", err.text);
    if (arguments->json)
        output_json(results);
    AUTO_BUF struct buf xml = {0};
    report_junit(&xml, results);
    if (arguments->junit && !file_replace(arguments->junit, xml.data, xml.length, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    return sum_up(results);
}
