"""Reaches into a scratch home's store, for what would take too long through the program."""

import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

from .process import Environment
from .texts import sentence


def open_store(environment: Environment) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(Path(environment["LEVI_HOME"], "levi.db")))


def fill(environment: Environment, conversations: int, length: int) -> None:
    """Adds conversations at the top of the list, with the persona of the store's first."""
    dice = random.Random(length)
    with open_store(environment) as store, store:
        for _ in range(conversations):
            conversation = store.execute(
                "INSERT INTO conversations(persona, kind, title, time)"
                " SELECT persona, kind, 'Long', time + 1 FROM conversations WHERE id = 1"
            ).lastrowid
            head: int | None = 0
            for position in range(length):
                text = sentence(dice)
                role = "assistant" if position % 2 else "user"
                body = json.dumps({"role": role, "parts": [{"kind": "text", "text": text}]})
                head = store.execute(
                    "INSERT INTO messages VALUES(NULL, ?, ?, ?, 0, ?)",
                    (conversation, head, position, body),
                ).lastrowid
                store.execute("INSERT INTO words VALUES(?, ?)", (head, text))
            store.execute("UPDATE conversations SET head = ? WHERE id = ?", (head, conversation))
