#include "capabilities/adapters/adapters.h"

const struct toolset *const adapter_toolsets[] = {
    &time_tools, &math_tools, &text_tools, &json_tools, &web_tools, &weather_tools, NULL,
};
