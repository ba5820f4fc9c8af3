#include "panels/trials/detail.h"

#include "capabilities/trials/report.h"
#include "core/base/text.h"
#include "core/trials/trial.h"
#include "tui/widgets/pager.h"

/* It is laid out for each frame, so long texts are left to the transcript. */
enum { TERM_COLUMNS = 9, MOST_BYTES = 600 };

const char *detail_side(const struct batch *batch, size_t variant)
{
    if (!VEC_LAST(batch->variants).off_rule)
        return batch->variants.at[variant].label;
    return variant ? "without" : "with";
}

void detail_put_change(struct styled *out, const struct batch *batch, size_t trial, size_t variant)
{
    bool ablation = batch->variants.at[variant].off_rule;
    AUTO_BUF struct buf words = {0};
    if (variant)
        report_put_change(&words, batch, trial, variant);
    enum change change = batch_change(batch, trial, variant);
    bool real = change == CHANGE_WORSE || change == CHANGE_BETTER,
         good = (change == CHANGE_BETTER) != ablation;
    styled_put(out, !real ? STYLE_MUTED : good ? STYLE_OK : STYLE_DANGER, buf_text(&words));
}

void detail_put_verdict(struct styled *out, const struct attempt *attempt)
{
    static const char *const words[] = {"✓ passed", "✗ failed", "! error"};
    static const enum style styles[] = {STYLE_OK, STYLE_DANGER, STYLE_WARNING};
    styled_format(out, styles[attempt->verdict], "%s%s%s", words[attempt->verdict],
                  attempt->why.length ? ": " : "", buf_text(&attempt->why));
}

static void put_term(struct styled *out, const char *term)
{
    styled_format(out, STYLE_MUTED, "%s%-*s", out->text.length ? "\n" : "", TERM_COLUMNS, term);
    styled_hang(out);
}

static void put_line(struct styled *out, const char *term, const char *text)
{
    size_t length = text_fit(text, MOST_BYTES);
    AUTO_FREE char *line = xformat("%.*s%s", (int)length, text, text[length] ? "…" : "");
    for (char *end = line; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    put_term(out, term);
    styled_put(out, STYLE_TEXT, line);
}

static void put_trial(struct styled *out, const cJSON *trial)
{
    AUTO_BUF struct buf expects = {0};
    trial_put_expectations(&expects, trial, " · ");
    put_line(out, "asks", json_text(trial, "ask"));
    size_t turns = json_count(json_get(trial, "history"));
    if (turns)
        styled_format(out, STYLE_MUTED, "  after %zu earlier turn%s", turns, plural(turns));
    put_line(out, "expects", expects.data);
    JSON_EACH (result, json_get(trial, "results")) {
        AUTO_FREE char *canned = xformat("%s: %s", result->string, result->valuestring);
        put_line(out, "canned", canned);
    }
}

static void put_reason(struct styled *out, const char *side, const struct attempt *attempt)
{
    if (!attempt->why.length)
        return;
    put_term(out, side);
    detail_put_verdict(out, attempt);
}

static void put_reply(struct styled *out, const char *side, const struct attempt *attempt)
{
    AUTO_OUTCOME struct outcome outcome = outcome_of(attempt->conversation, attempt->first_reply);
    if (!outcome.text.length)
        return;
    AUTO_FREE char *said = xformat("“%s”", outcome.text.data);
    put_line(out, side, said);
}

static void put_sides(struct styled *out, const struct batch *batch, size_t trial, size_t variant,
                      void (*put)(struct styled *, const char *, const struct attempt *))
{
    for (size_t side = 0;; side = variant) {
        const struct attempt *worst =
            batch_attempt(batch, trial, side, batch_worst_round(batch, trial, side));
        if (worst->state == ATTEMPT_DONE)
            put(out, detail_side(batch, side), worst);
        if (side == variant)
            return;
    }
}

void detail_draw_trial(struct canvas canvas, const cJSON *entry)
{
    struct pager pager = {0};
    put_trial(&pager.content, json_get(entry, "trial"));
    pager_draw(&pager, canvas);
    pager_free(&pager);
}

void detail_draw_result(struct canvas canvas, const struct batch *batch, size_t trial,
                        size_t variant)
{
    const cJSON *entry = batch_attempt(batch, trial, variant, 0)->entry;
    struct pager pager = {0};
    if (batch->variants.at[variant].off_rule)
        put_line(&pager.content, "trial", json_text(entry, "label"));
    AUTO_STYLED struct styled change = {0};
    detail_put_change(&change, batch, trial, variant);
    if (change.text.length) {
        put_term(&pager.content, "verdict");
        styled_append(&pager.content, &change);
    }
    put_sides(&pager.content, batch, trial, variant, put_reason);
    put_trial(&pager.content, json_get(entry, "trial"));
    put_sides(&pager.content, batch, trial, variant, put_reply);
    pager_draw(&pager, canvas);
    pager_free(&pager);
}
