#include "core/formats/format.h"

const struct format fabric_pattern_format = {"fabric-pattern"};
