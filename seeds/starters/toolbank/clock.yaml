type: toolbank
name: clock
description: Tell the time, and wait.
tools: [time.now, time.wait]
