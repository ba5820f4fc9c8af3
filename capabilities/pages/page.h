/* What the tools of every document page share. */
#pragma once

#include "capabilities/call.h"
#include "capabilities/tools.h"

/* The executors of a page's list and read tools. */
bool page_list(struct call *call, struct error *err);
bool page_get(struct call *call, struct error *err);
/* Whether the `query` argument, if there is one, is part of either text. Either may be NULL. */
bool page_matches(const struct call *call, const char *name, const char *description);
/* The same for a document, whose body is read only if there is a query. */
bool page_lists(const struct call *call, struct doc *doc);
/* Appends {name, description} to an array, and gives it. */
cJSON *page_add_entry(cJSON *list, struct doc *doc);
/* The `value` argument, as the `field` argument needs it. NULL clears the field. */
cJSON *page_value(const struct call *call);

/* The executor of a page's save tool. */
bool page_save(struct call *call, struct error *err);
bool page_weigh_save(struct call *call, struct error *err);

/* Notes that the caller has read the document, and adds its name and state to the result. */
void page_describe(struct call *call);
/* Refuses an agent that would write over what the operator has typed since it last read. */
bool page_check_read(const struct call *call, struct error *err);
/* Ends an edit's answer by saying that it is only a draft. Yields true. */
bool page_drafted(struct call *call);
/* Selects a document for the caller, unless the operator is typing in another. */
bool page_select(struct call *call, struct doc *doc, struct error *err);
/* Puts the panel that the `panel` argument names in view. */
bool page_open_panel(struct call *call, struct error *err);

const char *page_text(const struct call *call, const char *argument);

/* A new set of the tools of this type's row in seeds/tools/tabs.yaml, or NULL if it has no row. */
const struct toolset *page_tab_tools(const struct doctype *type);
