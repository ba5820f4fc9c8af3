title: Finding files
tools: []
