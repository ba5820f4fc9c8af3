/* A map whose words would be markup, if a diagram took them as they are. */
#pragma once

#define AWKWARD_MAP                                                                                \
    "type: map\n"                                                                                  \
    "name: odd\n"                                                                                  \
    "rules:\n"                                                                                     \
    "  - {id: end, kind: never, text: '\"]; x -> y [a=\"\\N\\'}\n"                                 \
    "  - {id: node, kind: must, text: \"<b>&lt; `a` %%\\n日本語\\e[2J\", 'off': true}\n"        \
    "links:\n"                                                                                     \
    "  - {from: end, to: node, kind: overrides}\n"
