#include "capabilities/trials/report.h"

#include "core/base/text.h"

void report_put_rate(struct buf *out, struct tally tally)
{
    if (tally.passed + tally.failed || !tally.errors)
        buf_format(out, "%zu/%zu%s", tally.passed, tally.passed + tally.failed,
                   tally.errors ? ", " : "");
    if (tally.errors)
        buf_format(out, "%zu error%s", tally.errors, plural(tally.errors));
}

void report_put_change(struct buf *out, const struct batch *batch, size_t trial, size_t variant)
{
    /* Of a draft, and of a rule that is left out. */
    static const char *const words[][2] = {
        [CHANGE_WORSE] = {"regression", "earns its tokens"},
        [CHANGE_MAYBE_WORSE] = {"too few runs to tell", "too few runs to tell"},
        [CHANGE_UNKNOWN] = {"", "no results"},
        [CHANGE_NONE] = {"no difference seen", "no trial missed it"},
        [CHANGE_MAYBE_BETTER] = {"too few runs to tell", "too few runs to tell"},
        [CHANGE_BETTER] = {"better", "better without it"},
    };
    enum change change = batch_change(batch, trial, variant);
    buf_put(out, words[change][batch->variants.at[variant].off_rule != NULL]);
    if (change != CHANGE_WORSE && change != CHANGE_BETTER)
        return;
    double p = tally_p(batch_tally(batch, trial, 0), batch_tally(batch, trial, variant));
    buf_format(out, " (p %c %.3f)", p < 0.001 ? '<' : '=', MAX(p, 0.001));
}

static void add_run(cJSON *runs, const struct attempt *attempt)
{
    AUTO_OUTCOME struct outcome outcome = outcome_of(attempt->conversation, attempt->first_reply);
    cJSON *run = json_push(runs, json_object());
    json_set_text(run, "result", verdict_names[attempt->verdict]);
    json_set_text(run, "why", attempt->why.data);
    json_set_bool(run, "model_judged", attempt->judged);
    json_set_text(run, "reply", buf_text(&outcome.text));
    json_set(run, "calls", json_copy(outcome.calls));
    json_set_number(run, "ms", (double)attempt->total_ms);
    json_set(run, "usage", usage_to_json(attempt->usage));
}

static cJSON *describe(const struct batch *batch, size_t trial, size_t index)
{
    const struct variant *variant = &batch->variants.at[index];
    struct tally tally = batch_tally(batch, trial, index);
    cJSON *result = json_object();
    json_set_text(result, "persona", variant->persona->name);
    json_set_text(result, "trial",
                  json_text(batch_attempt(batch, trial, index, 0)->entry, "label"));
    json_set_text(result, "without", variant->off_rule ? variant->label : NULL);
    json_set_text(
        result, "result",
        verdict_names[tally.errors || tally.passed + tally.failed < batch->repeat ? VERDICT_ERROR
                      : tally.failed                                              ? VERDICT_FAIL
                                                                                  : VERDICT_PASS]);
    json_set_number(result, "passed", (double)tally.passed);
    json_set_number(result, "failed", (double)tally.failed);
    json_set_number(result, "errors", (double)tally.errors);
    if (index) {
        enum change change = batch_change(batch, trial, index);
        json_set_number(result, "p", tally_p(batch_tally(batch, trial, 0), tally));
        json_set_bool(result, "significant", change == CHANGE_WORSE || change == CHANGE_BETTER);
    }
    cJSON *runs = json_array_at(result, "runs");
    for (size_t round = 0; round < batch->repeat; round++)
        if (batch_attempt(batch, trial, index, round)->state == ATTEMPT_DONE)
            add_run(runs, batch_attempt(batch, trial, index, round));
    return result;
}

void report_json(const struct batch *batch, cJSON *results)
{
    for (size_t trial = 0, count = json_count(batch->trials); trial < count; trial++)
        for (size_t variant = 0; variant < batch->variants.count; variant++)
            json_push(results, describe(batch, trial, variant));
}

static void put_xml(struct buf *out, const char *text)
{
    AUTO_BUF struct buf safe = {0};
    text_harmless(&safe, text, strlen(text));
    for (const char *at = buf_text(&safe); *at; at++) {
        /* U+FFFE and U+FFFF are the two characters left that XML cannot hold. */
        if (text_starts(at, "\xef\xbf\xbe") || text_starts(at, "\xef\xbf\xbf")) {
            buf_put(out, "&#65533;");
            at += 2;
        } else if (strchr("<>&\"", *at)) {
            buf_format(out, "&#%d;", *at);
        } else {
            buf_char(out, *at);
        }
    }
}

static void put_case(struct buf *out, const cJSON *result)
{
    const char *verdict = json_text(result, "result");
    double seconds = 0;
    JSON_EACH (run, json_get(result, "runs"))
        seconds += json_number(run, "ms", 0) / 1000;
    buf_put(out, "    <testcase classname=\"");
    put_xml(out, json_text(result, "persona"));
    buf_put(out, "\" name=\"");
    put_xml(out, json_text(result, "trial"));
    buf_format(out, "\" time=\"%.3f\">", seconds);
    if (!text_same(verdict, "pass")) {
        const cJSON *run = json_find_by(json_get(result, "runs"), "result", verdict);
        const char *element = text_same(verdict, "fail") ? "failure" : "error";
        buf_format(out, "<%s message=\"", element);
        put_xml(out, json_text_or(run, "why", "it did not run"));
        buf_put(out, "\">");
        put_xml(out, json_text_or(run, "reply", ""));
        buf_format(out, "</%s>", element);
    }
    if (json_true(json_first(json_get(result, "runs")), "model_judged"))
        buf_put(out, "<system-out>model-judged</system-out>");
    buf_put(out, "</testcase>\n");
}

void report_junit(struct buf *out, const cJSON *results)
{
    size_t failures = 0, errors = 0, tests = 0;
    AUTO_BUF struct buf cases = {0};
    JSON_EACH (result, results) {
        if (json_text(result, "without"))
            continue;
        tests++;
        failures += text_same(json_text(result, "result"), "fail");
        errors += text_same(json_text(result, "result"), "error");
        put_case(&cases, result);
    }
    buf_format(out,
               "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
               "  <testsuite name=\"levi\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n"
               "%s  </testsuite>\n</testsuites>\n",
               tests, failures, errors, buf_text(&cases));
}
