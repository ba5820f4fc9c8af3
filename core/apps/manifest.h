/* An app's document. Each of its actions is a functioncall without a `type`, and is read as one. */
#pragma once

#include "core/docs/doctype.h"

/* As in struct doctype. */
void manifest_type_yaml(cJSON *tree);
void manifest_complete(cJSON *body);
doc_check_fn manifest_check;
