#include "capabilities/coding/coding.h"

const struct toolset find_tools = {
    "seeds/tools/find",
    (const struct executor[]){{0}},
    .implied = coding_implied,
    .available = coding_available,
};
