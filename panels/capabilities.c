#include "panels/capabilities.h"

#include "capabilities/mcp/services.h"
#include "capabilities/policy.h"
#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "panels/common/marks.h"
#include "tui/widgets/pager.h"

enum { REASON_COLUMN = 29, MOST_UNGIVEN = 12 };

struct capabilities {
    struct pager pager;
    struct doc *persona;
    unsigned long stamp;
};

static void put_heading(struct styled *out, const struct tool *tool)
{
    static const struct {
        enum style style;
        const char *sign, *state;
    } looks[] = {[SCOPE_LIVE] = {STYLE_OK, "●", "live"},
                 [SCOPE_SEEN] = {STYLE_WARNING, "◌", "seen earlier, not live"},
                 [SCOPE_UNSEEN] = {STYLE_MUTED, "○", "not opened yet"}};
    enum scope_state state = tool->scope ? scope_state(tool->scope) : SCOPE_LIVE;
    styled_format(out, looks[state].style, "%s%s ", out->text.length ? "\n" : "",
                  looks[state].sign);
    styled_put(out, STYLE_STRONG, tool_group(tool));
    styled_format(out, STYLE_MUTED, "  %s  ", tool->scope ? tool->scope : "needs no page");
    styled_format(out, looks[state].style, "%s\n", tool->scope ? looks[state].state : "");
}

/* Neither offered nor named, and so with nothing to say of it but that. */
static bool is_ungiven(const struct policy *policy, const struct tool *tool)
{
    return !tool->scope && !policy_toolbank(policy, tool) && !policy_allows(policy, tool, NULL) &&
           !tool_listed(tool, json_get(policy->persona, "functioncalls"));
}

static void put_tool(struct styled *out, const struct policy *policy, const struct tool *tool)
{
    struct error why;
    bool offered = policy_allows(policy, tool, &why);
    bool live = !tool->scope || scope_state(tool->scope) == SCOPE_LIVE;
    bool withheld = live && !offered && !is_ungiven(policy, tool);
    styled_put(out,
               offered    ? STYLE_OK
               : withheld ? STYLE_DANGER
                          : STYLE_MUTED,
               offered ? "  ✓ " : "  ✗ ");
    styled_format(out, live ? STYLE_TEXT : STYLE_MUTED, "%s ", tool->name);
    styled_pad(out, REASON_COLUMN);
    styled_hang(out);
    const char *bank = policy_toolbank(policy, tool);
    if (!live)
        styled_put(out, STYLE_MUTED, "its panel is closed");
    else if (!offered && !withheld)
        styled_put(out, STYLE_MUTED, "in none of its toolbanks");
    else if (!offered) /* without the advice, which is for the model */
        styled_add(out, STYLE_DANGER, why.text, strcspn(why.text, ";"));
    else if (tool->scope)
        styled_put(out, STYLE_MUTED, "its panel is open");
    else
        styled_format(out, STYLE_MUTED, "in %s%s", bank ? "toolbank " : "its functioncalls",
                      bank ? bank : "");
    if (offered && tool_consequence(tool) != ROUTINE)
        styled_put(out, STYLE_WARNING, "; holds");
    styled_put(out, STYLE_TEXT, "\n");
}

static size_t count_ungiven(const struct policy *policy, struct tools group)
{
    size_t ungiven = 0;
    VEC_EACH (tool, group)
        ungiven += is_ungiven(policy, tool);
    return ungiven;
}

/* In the order of what the operator came to see. */
enum rank { LIVE_PAGE, GIVEN, CLOSED_PAGE, UNGIVEN, RANKS };

static enum rank rank_of(const struct policy *policy, struct tools group)
{
    if (group.at->scope)
        return scope_state(group.at->scope) == SCOPE_LIVE ? LIVE_PAGE : CLOSED_PAGE;
    return count_ungiven(policy, group) < group.count ? GIVEN : UNGIVEN;
}

/* In a large group, those that the persona was never given share a line. */
static void put_group(struct styled *out, const struct policy *policy, struct tools group)
{
    size_t ungiven = count_ungiven(policy, group);
    put_heading(out, group.at);
    VEC_EACH (tool, group)
        if (ungiven <= MOST_UNGIVEN || !is_ungiven(policy, tool))
            put_tool(out, policy, tool);
    if (ungiven > MOST_UNGIVEN)
        styled_format(out, STYLE_MUTED, "  ✗ %zu tools that it was not given\n", ungiven);
}

/* Those whose tools are known have had a heading already. */
static void put_silent_services(struct styled *out)
{
    struct docs services = docs_of(service_type);
    VEC_EACH (service, services) {
        if (service_tools(*service, VIEW_DRAFTS))
            continue;
        enum service_state state = service_state(*service, VIEW_DRAFTS, NULL);
        styled_put(out, STYLE_MUTED, "\n○ ");
        styled_put(out, STYLE_STRONG, (*service)->name);
        styled_format(out, STYLE_MUTED, "  %s, so its tools are not known\n",
                      state == SERVICE_IDLE ? "not needed yet" : service_state_names[state]);
    }
}

static void write_out(struct capabilities *view)
{
    struct styled *out = &view->pager.content;
    struct caller caller = {.persona = view->persona, .view = VIEW_DRAFTS, .sees_pages = true};
    AUTO_POLICY struct policy policy = policy_of(&caller);
    struct tools tools = tools_in(VIEW_DRAFTS);
    styled_cut(out, 0);
    for (enum rank rank = 0; rank < RANKS; rank++) {
        for (size_t at = 0, end = 0; at < tools.count; at = end) {
            const struct tool *tool = &tools.at[at];
            while (end < tools.count && text_same(tool_group(&tools.at[end]), tool_group(tool)))
                end++;
            struct tools group = {tool, end - at};
            if (rank == rank_of(&policy, group))
                put_group(out, &policy, group);
        }
        if (rank == GIVEN)
            put_silent_services(out);
    }
}

static void capabilities_draw(struct panel *panel, struct canvas canvas)
{
    struct capabilities *view = panel->state;
    struct doc *persona = selection_get(persona_type);
    if (view->persona != persona ||
        view->stamp != docs_version() + scopes_version() + tools_version()) {
        view->persona = persona;
        view->stamp = docs_version() + scopes_version() + tools_version();
        write_out(view);
    }
    styled_put(&panel->frame.title, STYLE_STRONG, "Capabilities");
    if (persona)
        styled_format(&panel->frame.title, STYLE_MUTED, " · offered to %s", marks_name(persona));
    panel->frame.scroll = pager_draw(&view->pager, canvas);
}

static bool capabilities_key(struct panel *panel, int key)
{
    return pager_key(&((struct capabilities *)panel->state)->pager, key);
}

static void capabilities_close(struct panel *panel)
{
    pager_free(&((struct capabilities *)panel->state)->pager);
}

const struct panel_ops capabilities_panel = {
    .name = "capabilities",
    .title = "Capabilities",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct capabilities),
    .commands =
        (const struct command[]){
            {"capabilities.scroll", "j k down up", "Scroll", .hint = "scroll", .label = "↑↓",
             .unlisted = true},
            {0},
        },
    .draw = capabilities_draw,
    .key = capabilities_key,
    .close = capabilities_close,
};
