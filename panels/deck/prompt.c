/* The prompt, edited across the stage or in $EDITOR. */
#include "capabilities/selection.h"
#include "core/chat/route.h"
#include "core/providers/secrets.h"
#include "panels/common/dial.h"
#include "panels/deck/deck.h"
#include "tui/shell/shell.h"
#include "tui/widgets/external.h"

static void edited_outside(void *persona, const char *text, const char *problem)
{
    struct error err;
    if (!text)
        shell_toast(TOAST_ERROR, "%s", problem);
    else if (!draft_set(persona, "prompt", json_string(text), BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

void prompt_edit_outside(struct panel *panel, int unused)
{
    struct doc *persona = selection_get(persona_type);
    route_name_keys();
    AUTO_FREE char **environment = secrets_clean_environment();
    if (persona)
        external_edit(json_text_or(draft_body(persona), "prompt", ""), ".md", environment,
                      edited_outside, persona);
}

static const struct dial prompt = {&persona_type, FIELDS("prompt"),
                                   .placeholder =
                                       "Say who it helps, and what a good answer looks like."};

const struct panel_ops prompt_panel = TEXT_DIAL("prompt", "Prompt", &prompt);
