type: toolbank
name: web
description: Read pages, and the weather.
tools: [web.fetch, weather]
