#include "core/docs/timeline.h"

#include "core/docs/patch.h"

/* The oldest steps are forgotten beyond this many bytes. */
enum { TIMELINE_BYTES = 64 << 20 };

static void clear(struct steps *steps)
{
    VEC_FREE_ALL(steps->patches, free);
    cJSON_Delete(steps->nearest);
    *steps = (struct steps){0};
}

static bool any(const struct steps *steps)
{
    return steps->nearest || steps->patches.count;
}

/* Takes the patch. */
static void push(struct steps *steps, cJSON *patch)
{
    AUTO_JSON cJSON *earlier = steps->nearest;
    steps->nearest = patch;
    if (!earlier)
        return;
    VEC_PUSH(steps->patches, json_print(earlier));
    steps->bytes += strlen(VEC_LAST(steps->patches));
    while (steps->bytes > TIMELINE_BYTES && steps->patches.count > 1) {
        steps->bytes -= strlen(steps->patches.at[0]);
        free(steps->patches.at[0]);
        VEC_REMOVE(steps->patches, 0);
    }
}

static cJSON *pop(struct steps *steps)
{
    cJSON *nearest = steps->nearest;
    steps->nearest = NULL;
    if (nearest)
        return nearest;
    AUTO_FREE char *text = steps->patches.at[--steps->patches.count];
    steps->bytes -= strlen(text);
    return json_parse(text, NULL);
}

/* Makes the nearest step each way start with `back`, which it takes. */
static void lead_with(struct timeline *timeline, cJSON *back)
{
    struct steps *ways[] = {&timeline->undo, &timeline->redo};
    for (size_t i = 0; i < COUNT(ways); i++) {
        if (!back->child || !any(ways[i]))
            continue;
        cJSON *patch = pop(ways[i]);
        /* The last way to need it takes it. */
        AUTO_JSON cJSON *lead = i || !any(ways[1]) ? NULL : json_copy(back);
        for (cJSON *from = lead ? lead : back; from->child;)
            json_insert(patch, 0, cJSON_DetachItemViaPointer(from, from->child->prev));
        push(ways[i], patch);
    }
    cJSON_Delete(back);
}

static void seal(struct timeline *timeline)
{
    AUTO_JSON cJSON *sealed = timeline->sealed;
    timeline->sealed = NULL;
    if (sealed)
        lead_with(timeline, patch_between(timeline->now, sealed));
}

void timeline_unseal(struct timeline *timeline)
{
    seal(timeline);
    timeline->sealed = json_copy(timeline->now);
}

/* Returns the way back. */
static cJSON *become(struct timeline *timeline, const cJSON *next)
{
    seal(timeline);
    return patch_apply(timeline->now, patch_between(timeline->now, next));
}

void timeline_step(struct timeline *timeline, const cJSON *next)
{
    push(&timeline->undo, become(timeline, next));
    clear(&timeline->redo);
}

void timeline_amend(struct timeline *timeline, const cJSON *next)
{
    lead_with(timeline, become(timeline, next));
}

static bool travel(struct timeline *timeline, struct steps *from, struct steps *to)
{
    if (!any(from))
        return false;
    seal(timeline);
    push(to, patch_apply(timeline->now, pop(from)));
    return true;
}

bool timeline_undo(struct timeline *timeline)
{
    return travel(timeline, &timeline->undo, &timeline->redo);
}

bool timeline_redo(struct timeline *timeline)
{
    return travel(timeline, &timeline->redo, &timeline->undo);
}

void timeline_forget(struct timeline *timeline)
{
    clear(&timeline->undo);
    clear(&timeline->redo);
}

void timeline_rewrite(struct timeline *timeline, rewrite_fn *rewrite, void *context)
{
    seal(timeline);
    AUTO_JSON cJSON *original = json_copy(timeline->now);
    rewrite(timeline->now, context);
    struct steps *ways[] = {&timeline->undo, &timeline->redo};
    for (size_t i = 0; i < COUNT(ways); i++) {
        AUTO_JSON cJSON *state = json_copy(original);
        AUTO_JSON cJSON *nearer = json_copy(timeline->now);
        AUTO_JSON cJSON *patches = json_array();
        while (any(ways[i])) {
            cJSON_Delete(patch_apply(state, pop(ways[i])));
            cJSON *further = json_copy(state);
            rewrite(further, context);
            json_insert(patches, 0, patch_between(nearer, further));
            cJSON_Delete(nearer);
            nearer = further;
        }
        while (patches->child)
            push(ways[i], cJSON_DetachItemViaPointer(patches, patches->child));
    }
}

bool timeline_mentions(const struct timeline *timeline, const char *text)
{
    AUTO_JSON cJSON *string = json_string(text);
    AUTO_FREE char *quoted = json_print(string);
    AUTO_FREE char *sealed = json_print(timeline->sealed);
    const struct steps *ways[] = {&timeline->undo, &timeline->redo};
    for (size_t i = 0; i < COUNT(ways); i++) {
        AUTO_FREE char *nearest = json_print(ways[i]->nearest);
        if (strstr(nearest, quoted))
            return true;
        VEC_EACH (patch, ways[i]->patches)
            if (strstr(*patch, quoted))
                return true;
    }
    return strstr(sealed, quoted);
}
