#include "core/formats/format.h"

const struct format agents_md_format = {"agents-md"};
