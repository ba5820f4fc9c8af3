title: Shell
tools: []
