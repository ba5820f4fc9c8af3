#include "cli/serve/routes.h"

const struct route coding_routes[] = {{0}};
