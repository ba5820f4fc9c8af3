#include "core/formats/format.h"

const struct format llm_template_format = {"llm-template"};
