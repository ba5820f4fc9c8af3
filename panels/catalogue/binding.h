/* Editing what runs a functioncall: its kind, the tool that it stands for, and its arguments. */
#pragma once

#include "panels/common/dial.h"

/* The kind of functioncall that can stand for a built-in or a service's tool. */
const char *binding_kind_for(const struct tool *tool);

/* Hooks for the tab and its dial. */
void binding_create(void);
struct shape binding_shape(struct doc *doc);
bool binding_choose(struct doc *doc, const char *field);

/* Asks for one more entry of `parameters`. */
void binding_add_argument(struct panel *panel, int unused);
