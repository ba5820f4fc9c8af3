#include "core/base/json_memory.h"

size_t json_memory(const cJSON *json)
{
    size_t size = json ? sizeof *json + (json->string ? strlen(json->string) : 0) +
                             (json->valuestring ? strlen(json->valuestring) : 0)
                       : 0;
    JSON_EACH (item, json)
        size += json_memory(item);
    return size;
}
