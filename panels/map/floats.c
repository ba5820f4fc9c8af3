#include "panels/map/floats.h"

#include "panels/common/dial.h"
#include "panels/map/model.h"
#include "panels/map/outline.h"

const struct command floats_list_commands[] = {
    {"rules.move", "j k down up", "Select a rule", .hint = "rule", .label = "↑↓", .unlisted = true},
    {0},
};

static bool choose_tools(struct doc *map, const char *field)
{
    bool tools = text_same(field, "tools");
    if (!tools && !text_same(field, "blocks"))
        return false;
    floats_toggle(tools ? FLOAT_TOOLS : FLOAT_BLOCKS);
    return true;
}

static void put_links(struct styled *out, const struct map_model *model)
{
    VEC_EACH (at, model->graph.rules.at[model->selected].links) {
        const struct graph_link *link = &model->graph.links.at[*at];
        bool outward = (ssize_t)link->from == model->selected;
        size_t number = model->facts[outward ? link->to : link->from].number;
        styled_format(out, STYLE_MUTED, " · %s ",
                      (outward ? link_kind_names : link_kind_reverses)[link->kind]);
        if (number)
            styled_format(out, STYLE_MUTED, "rule %zu", number);
        else
            styled_put(out, STYLE_MUTED, "a rule that is off");
    }
}

static void remark_on_rule(struct styled *out, struct doc *map, const char *field)
{
    const struct map_model *model = model_compiled();
    const struct rule_facts *facts = &model->facts[model->selected];
    if (!text_same(field, "kind"))
        return;
    styled_format(out, STYLE_MUTED, "%ld tok · ", facts->tokens);
    model_put_standing(out, model, (size_t)model->selected);
    put_links(out, model);
}

static void remark_on_surfaces(struct styled *out, struct doc *map, const char *field)
{
    if (!map->approved)
        styled_put(out, STYLE_WARNING,
                   keys_in("! Imported, so inert. \"Approve an import\" in the palette "
                           "({^shell.palette}) binds it."));
    else if (draft_by_agent(map, field))
        styled_put(out, STYLE_WARNING, "! An agent chose this. It binds once you confirm or save.");
}

static const struct dial rule = {&map_type, true,
                                 FIELDS("kind", "text", "why", "tools", "blocks", "off", "locked"),
                                 choose_tools, remark_on_rule};
static const struct dial surfaces = {&map_type, FIELDS("surfaces"), .remark = remark_on_surfaces};
static const struct dial policy = {&map_type, FIELDS("capabilities")};
static const struct dial details = {&map_type, FIELDS("name", "description")};
static const struct dial tools = {&map_type, true, FIELDS("tools")};
static const struct dial blocks = {&map_type, true, FIELDS("blocks")};

const struct panel_ops *const map_floats[FLOAT_COUNT] = {
    &(const struct panel_ops)FORM_DIAL("rule", "Rule", &rule),
    &outline_panel,
    &compiled_panel,
    &(const struct panel_ops)CHECKLIST_DIAL("surfaces", "Surfaces", &surfaces),
    &(const struct panel_ops)CHECKLIST_DIAL("policy", "Tool policy", &policy),
    &warnings_panel,
    &(const struct panel_ops)FORM_DIAL("details", "Map", &details),
    &(const struct panel_ops)CHECKLIST_DIAL("tools", "Routed tools", &tools),
    &(const struct panel_ops)CHECKLIST_DIAL("blocks", "Blocked tools", &blocks),
};

void floats_toggle(enum map_float which)
{
    struct panel *open = shell_find(map_floats[which]);
    if (open && open->focused)
        shell_close(open);
    else /* A list of tools opens ready for a name to be typed. */
        shell_open(map_floats[which], which >= FLOAT_TOOLS ? "" : NULL, true);
}
