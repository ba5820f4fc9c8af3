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

struct catalogue toolbanks_tab = {CATALOGUE("toolbanks", "Toolbanks", &toolbank_type),
                                  .status = count_tools};
