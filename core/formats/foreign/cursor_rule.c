#include "core/formats/format.h"

const struct format cursor_rule_format = {"cursor-rule"};
