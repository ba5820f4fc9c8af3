/* The Toolbanks tab. */
#include "panels/catalogue/tabs.h"

static void count_tools(struct styled *out, struct entry entry)
{
    size_t count = json_count(json_get(entry.body, "tools"));
    if (json_true(entry.body, "published"))
        styled_put(out, STYLE_ACCENT, "published");
    else
        styled_format(out, STYLE_MUTED, "%zu tool%s", count, plural(count));
}

static void summary(struct styled *out, struct entry entry)
{
    styled_put(out, STYLE_MUTED, "A set of tools · ");
    catalogue_put_users(out, entry.doc->name, "no persona has it");
}

struct catalogue toolbanks_tab = {
    CATALOGUE("toolbanks", "Toolbanks", &toolbank_type),
    .empty = "A toolbank is a set of tools to give to personas.\n{catalogue.new} makes one.",
    .status = count_tools,
    .summary = summary,
};
