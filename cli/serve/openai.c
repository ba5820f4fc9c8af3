#include "cli/serve/routes.h"

const struct route openai_routes[] = {{0}};
