title: Files
tools: []
