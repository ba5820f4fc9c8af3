type: toolbank
name: memory
description: Remember things between conversations.
tools: [acquire, recall, purge-memory, seal-record, erase-record]
