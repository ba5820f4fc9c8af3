#include "cli/serve/routes.h"

const struct route *const routes[] = {
    openai_routes,  chat_routes,       coding_routes,  document_routes, catalogue_routes,
    adapter_routes, automation_routes, webhook_routes, hosted_routes,   NULL,
};
