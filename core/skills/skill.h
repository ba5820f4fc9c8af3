/* A skill: instructions and files that a model loads when it needs them. */
#pragma once

#include "core/docs/doctype.h"

doc_check_fn skill_check;
