#include "core/formats/format.h"

const struct format copilot_instructions_format = {"copilot-instructions"};
