#include "core/formats/format.h"

const struct format copilot_agent_format = {"copilot-agent"};
