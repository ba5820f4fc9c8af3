#include "panels/common/dial.h"

#include "capabilities/selection.h"
#include "panels/common/marks.h"

struct doc *dial_document(const struct panel *panel)
{
    const struct dial *dial = dial_of(panel);
    if (panel->ops->placement == PLACE_STAGE)
        return stage_document();
    return dial->of_rule && !selection_rule() ? NULL : selection_get(*dial->type);
}

char *dial_path(const struct panel *panel, const char *field)
{
    return dial_of(panel)->of_rule ? xformat("rules/%s/%s", selection_rule(), field)
                                   : xstrdup(field);
}

void dial_label(struct panel *panel)
{
    struct doc *doc = dial_document(panel);
    styled_put(&panel->frame.title, STYLE_STRONG, panel->ops->title);
    if (doc)
        styled_format(&panel->frame.title, STYLE_MUTED, " · %s",
                      dial_of(panel)->of_rule ? selection_rule() : marks_name(doc));
}
