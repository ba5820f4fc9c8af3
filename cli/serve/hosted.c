#include "cli/serve/routes.h"

const struct route hosted_routes[] = {{0}};
