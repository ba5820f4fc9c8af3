type: map
name: safe-shell
description: Commands that are safe to paste
rules:
  - {id: pipe, kind: never, text: Pipe a download into a shell., why: It runs code that nobody has read.}
  - {id: preview, kind: must, text: Show a dry run before anything that deletes or overwrites., why: A wrong glob cannot be undone.}
  - {id: quote, kind: must, text: Quote every variable and path., why: Spaces and empty values change what a command does.}
  - {id: root, kind: prefer, text: Do without sudo., why: Mistakes stay inside one account.}
