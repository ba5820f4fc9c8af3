#include "capabilities/coding/coding.h"

const struct toolset shell_tools = {
    "seeds/tools/shell",
    (const struct executor[]){{0}},
    .implied = coding_implied,
    .available = coding_available,
};
