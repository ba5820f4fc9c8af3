/* The prompt, edited across the stage or in $EDITOR. */
#include "capabilities/selection.h"
#include "core/chat/route.h"
#include "panels/common/dial.h"
#include "panels/deck/deck.h"
#include "tui/shell/shell.h"
#include "tui/widgets/external.h"

struct outing {
    struct doc *persona;
    char *original;
};

static const char *prompt_of(struct doc *persona)
{
    return json_text_or(draft_body(persona), "prompt", "");
}

/* An agent may have edited the prompt meanwhile. */
static void edited_outside(void *context, const char *text, const char *problem)
{
    AUTO_FREE struct outing *outing = context;
    AUTO_FREE char *original = outing->original;
    if (text_same(text, original))
        return;
    bool overtaken = !text_same(prompt_of(outing->persona), original);
    struct error err;
    if (!text)
        shell_toast(TOAST_ERROR, "%s", problem);
    else if (!draft_set(outing->persona, "prompt", json_string(text), BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
    else if (overtaken)
        shell_toast(TOAST_ERROR, "%s",
                    keys_in("The prompt changed while you were editing. This is yours, and "
                            "{hud.undo} brings back the other"));
}

void prompt_edit_outside(struct panel *panel, int unused)
{
    struct doc *persona = selection_get(persona_type);
    AUTO_FREE char **environment = route_environment_without_keys();
    struct outing *outing = xmalloc(sizeof *outing);
    *outing = (struct outing){persona, xstrdup(prompt_of(persona))};
    external_edit(outing->original, ".md", environment, edited_outside, outing);
}

static const struct dial prompt = {&persona_type, FIELDS("prompt"),
                                   .placeholder =
                                       "Say who it helps, and what a good answer looks like."};

const struct panel_ops prompt_panel = TEXT_DIAL("prompt", "Prompt", &prompt);
