#include "capabilities/trials/batch.h"

#include "capabilities/trials/attempt.h"
#include "core/base/text.h"

void batch_add_variant(struct batch *batch, const char *label, struct doc *persona,
                       struct view view, const char *model)
{
    struct variant variant = {xstrdup(label), persona, view};
    xreplace(&variant.model, model);
    xreplace(&variant.off_rule, view.off_rule);
    variant.view.off_rule = variant.off_rule;
    VEC_PUSH(batch->variants, variant);
}

void batch_add_ablations(struct batch *batch, struct doc *persona, struct view view)
{
    batch_add_variant(batch, "every rule", persona, view, NULL);
    AUTO_COMPILED struct compiled compiled = compile_persona(persona, view, NULL);
    VEC_EACH (span, compiled.spans) {
        if (!span_rule(span))
            continue;
        AUTO_FREE char *label = xformat("%s/%s", span->doc->name, span_rule(span));
        batch_add_variant(batch, label, persona,
                          (struct view){view.drafts, span->doc, span_rule(span)}, NULL);
        VEC_LAST(batch->variants).rule_tokens =
            text_tokens(compiled.text.data + span->start, span->end - span->start);
    }
}

size_t batch_requests(const struct batch *batch)
{
    size_t each = 0;
    JSON_EACH (entry, batch->trials)
        each += json_text(json_get(json_get(entry, "trial"), "expect"), "judge") ? 2 : 1;
    return each * batch->variants.count * batch->repeat;
}

static size_t cells(const struct batch *batch)
{
    return batch->count ? batch->count / batch->repeat : 0;
}

static void settle_level(struct batch *batch)
{
    VEC(double) least = {0};
    for (size_t cell = 0; cell < cells(batch); cell++) {
        struct tally first = batch->tallies[cell - cell % batch->variants.count];
        double p = cell % batch->variants.count ? tally_least_p(first, batch->tallies[cell]) : 1;
        if (p < TALLY_LEVEL)
            VEC_PUSH(least, p);
    }
    batch->level = tally_level(least.at, least.count);
    VEC_FREE(least);
}

static void fill(struct batch *batch)
{
    /* Where someone watches, the first ones set off apart, so that they take no frame between them.
     */
    enum { APART_MS = 5, MANY = 1000 };
    /* Laying out many has taken its share of this pass already. */
    bool laid_out_now = batch->changed && !batch->next && batch->count > MANY;
    for (int64_t delay = laid_out_now ? APART_MS : 0;
         batch->running < batch->concurrency && batch->next < batch->count;
         delay += batch->changed ? APART_MS : 0) {
        batch->running++;
        attempt_start(&batch->attempts[batch->next++], delay);
    }
    batch->done = !batch->running;
    if (batch->done)
        settle_level(batch);
}

void batch_notify(struct batch *batch)
{
    if (batch->changed)
        batch->changed(batch->context);
}

void batch_attempt_ended(const struct attempt *attempt)
{
    struct batch *batch = attempt->batch;
    struct tally *tally =
        &batch->tallies[(size_t)(attempt - batch->attempts) % MAX(cells(batch), 1)];
    if (attempt->state == ATTEMPT_DONE)
        *(attempt->verdict == VERDICT_PASS   ? &tally->passed
          : attempt->verdict == VERDICT_FAIL ? &tally->failed
                                             : &tally->errors) += 1;
    batch->running--;
    batch->finished++;
    fill(batch);
    batch_notify(batch);
}

/* Round by round and side by side, so that a run cut short is still a fair comparison. */
struct attempt *batch_attempt(const struct batch *batch, size_t trial, size_t variant, size_t round)
{
    return &batch->attempts[round * cells(batch) + trial * batch->variants.count + variant];
}

bool batch_start(struct batch *batch, struct error *err)
{
    size_t count = json_count(batch->trials) * batch->variants.count * batch->repeat, trial = 0;
    if (count > BATCH_MOST_ATTEMPTS)
        return fail(err, "that is %zu turns, and the limit is %d", count, BATCH_MOST_ATTEMPTS);
    batch->count = count;
    batch->attempts = xcalloc(count, sizeof *batch->attempts);
    batch->tallies = xcalloc(cells(batch), sizeof *batch->tallies);
    /* Until the end, any of them might yet count. */
    batch->level = TALLY_LEVEL / (double)MAX(cells(batch) - json_count(batch->trials), 1);
    VEC_EACH (variant, batch->variants)
        variant->fingerprint = variant->off_rule ? 0 : attempt_fingerprint(variant);
    JSON_EACH (entry, batch->trials) {
        for (size_t i = 0; i < batch->variants.count * batch->repeat; i++) {
            size_t variant = i % batch->variants.count;
            *batch_attempt(batch, trial, variant, i / batch->variants.count) =
                (struct attempt){.batch = batch, entry, &batch->variants.at[variant]};
        }
        trial++;
    }
    fill(batch);
    return true;
}

void batch_cancel(struct batch *batch)
{
    for (; batch->next < batch->count; batch->next++)
        batch->attempts[batch->next].state = ATTEMPT_SKIPPED;
    for (size_t i = 0; i < batch->count; i++)
        attempt_cancel(&batch->attempts[i]);
}

void batch_free(struct batch *batch)
{
    batch->changed = NULL;
    batch_cancel(batch);
    for (size_t i = 0; i < batch->count; i++) {
        buf_free(&batch->attempts[i].why);
        conversation_free(batch->attempts[i].conversation);
    }
    free(batch->attempts);
    free(batch->tallies);
    VEC_EACH (variant, batch->variants) {
        free(variant->label);
        free(variant->model);
        free(variant->off_rule);
    }
    VEC_FREE(batch->variants);
    cJSON_Delete(batch->trials);
    *batch = (struct batch){0};
}

struct tally batch_tally(const struct batch *batch, size_t trial, size_t variant)
{
    return batch->count ? batch->tallies[trial * batch->variants.count + variant]
                        : (struct tally){0};
}

enum change batch_change(const struct batch *batch, size_t trial, size_t variant)
{
    return tally_change(batch_tally(batch, trial, 0), batch_tally(batch, trial, variant),
                        batch->level);
}

size_t batch_worst_round(const struct batch *batch, size_t trial, size_t variant)
{
    size_t worst = 0;
    for (size_t round = 1; round < batch->repeat; round++) {
        const struct attempt *attempt = batch_attempt(batch, trial, variant, round),
                             *so_far = batch_attempt(batch, trial, variant, worst);
        if (attempt->state == ATTEMPT_DONE &&
            (so_far->state != ATTEMPT_DONE || attempt->verdict > so_far->verdict))
            worst = round;
    }
    return worst;
}

struct usage batch_usage(const struct batch *batch)
{
    struct usage total = {0};
    for (size_t i = 0; i < batch->count; i++)
        usage_add(&total, batch->attempts[i].usage);
    return total;
}

size_t batch_worst_trial(const struct batch *batch, size_t variant)
{
    /* Any difference says more than none, and one for the worse says most. */
    static const int weights[] = {
        [CHANGE_WORSE] = 6,        [CHANGE_BETTER] = 5,  [CHANGE_MAYBE_WORSE] = 4,
        [CHANGE_MAYBE_BETTER] = 3, [CHANGE_UNKNOWN] = 2, [CHANGE_NONE] = 1};
    size_t worst = 0;
    int most = 0;
    for (size_t trial = 0; trial < cells(batch) / batch->variants.count; trial++) {
        /* A trial that does not even run with the first says nothing of the others. */
        struct tally first = batch_tally(batch, trial, 0);
        int weight =
            first.passed || first.failed ? weights[batch_change(batch, trial, variant)] : 0;
        worst = weight > most ? trial : worst;
        most = MAX(most, weight);
    }
    return worst;
}

bool batch_is_stale(const struct batch *batch)
{
    VEC_EACH (variant, batch->variants)
        if (batch->count && !variant->off_rule &&
            variant->fingerprint != attempt_fingerprint(variant))
            return true;
    return false;
}
