#include "panels/common/facts.h"

#include <stdio.h>

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/docs/draft.h"
#include "core/models/model.h"
#include "core/skills/layers.h"
#include "core/skills/local.h"
#include "tui/shell/shell.h"

/* More than the cards that fit on any screen. */
enum { REMEMBERED = 32 };
enum { COUNT_AFTER_MS = 50 };

static struct memo {
    struct doc *persona;
    unsigned long stamp;
    struct facts facts;
    long tokens; /* -1 until they are asked for */
} memos[REMEMBERED];

/* Neighbouring cards mostly have one model. */
static struct model shared_model(const struct endpoint *endpoint)
{
    static char *known;
    static struct model model;
    AUTO_FREE char *label = route_label(endpoint);
    AUTO_FREE char *key = xformat("%lu %s %s", docs_shape() + route_version(), label,
                                  endpoint->base_url ? endpoint->base_url : "");
    if (!text_same(key, known))
        model = model_of(endpoint);
    xreplace(&known, key);
    return model;
}

static enum { STARTING, WAITING, STARTED } phase;

static void start_counting(void *context)
{
    phase = STARTED;
    shell_redraw_soon();
}

/* True in the HUD's first moments, after which the facts are worked out again. */
static bool put_off(void)
{
    static struct timer timer;
    if (phase == STARTED)
        return false;
    if (phase == STARTING)
        timer_start(&timer, COUNT_AFTER_MS, start_counting, NULL);
    phase = WAITING;
    return true;
}

bool facts_must_wait(const struct policy *policy)
{
    return policy->reaches_out && put_off();
}

unsigned long facts_version(void)
{
    return scopes_version() + tools_version() + local_skills_version() + (phase == STARTED);
}

static struct facts work_out(struct doc *persona)
{
    static const char *const troubles[] = {[ROUTE_UNKNOWN] = "no provider",
                                           [ROUTE_NO_KEY] = "no key",
                                           [ROUTE_INERT] = "not approved",
                                           [ROUTE_MISSING] = "no provider"};
    AUTO_ROUTE struct route route = route_of_persona(persona, VIEW_DRAFTS);
    struct caller caller = {.persona = persona, .view = VIEW_DRAFTS, .sees_pages = true};
    /* A toolbank may name hundreds of tools, and the first frame need not read the neighbours'. */
    bool later = persona != selection_get(persona_type) &&
                 json_first(json_get(draft_trusted(persona), "toolbanks")) && put_off();
    AUTO_POLICY struct policy policy = later ? (struct policy){0} : policy_of(&caller);
    struct model model = route.endpoint ? shared_model(route.endpoint) : (struct model){0};
    struct facts facts = {
        .state = route.state,
        .route = route.endpoint ? route_label(route.endpoint) : xstrdup(troubles[route.state]),
        .problem = route.problem,
        .context = model.context,
        .counting = !model.no_tools && (later || facts_must_wait(&policy)),
        .no_tools = model.no_tools,
        .trying_draft = draft_changed(persona) || skills_drafted(draft_trusted(persona)),
    };
    VEC_EACH (map, policy.maps)
        facts.trying_draft = facts.trying_draft || draft_changed(*map);
    if (model.no_tools || facts.counting)
        return facts;
    facts.tools = policy_count(&policy);
    struct caller shipped = {.persona = persona, .view = VIEW_DRAFTS};
    AUTO_POLICY struct policy without_pages = policy_of(&shipped);
    facts.shipped_tools = policy_count(&without_pages);
    return facts;
}

static struct memo *memo_of(struct doc *persona)
{
    static size_t oldest;
    unsigned long stamp = persona->version + docs_shape() + route_version() + facts_version();
    struct memo *memo = memos;
    while (memo < memos + REMEMBERED && memo->persona != persona)
        memo++;
    if (memo == memos + REMEMBERED)
        memo = &memos[oldest++ % REMEMBERED];
    else if (memo->stamp == stamp)
        return memo;
    free(memo->facts.route);
    memo->facts = work_out(persona);
    memo->persona = persona;
    memo->stamp = stamp;
    memo->tokens = -1;
    return memo;
}

const struct facts *facts_of(struct doc *persona)
{
    return &memo_of(persona)->facts;
}

long facts_tokens(struct doc *persona)
{
    struct memo *memo = memo_of(persona);
    if (memo->tokens < 0) {
        AUTO_COMPILED struct compiled compiled = compile_persona(persona, VIEW_DRAFTS, NULL);
        memo->tokens = text_tokens(buf_text(&compiled.text), compiled.text.length);
    }
    return memo->tokens;
}

const char *facts_tools(const struct facts *facts, bool as_shipped)
{
    static char words[32];
    size_t count = as_shipped ? facts->shipped_tools : facts->tools;
    snprintf(words, sizeof words, "%zu tool%s", count, plural(count));
    return facts->counting ? "… tools" : words;
}
