# How code is coloured. Each list is words with single spaces between them.
#
#   aliases                       other names that a fence may give
#   extends                       a language whose lists are added to these
#   keywords, types, constants    in lower case when the language is any-case
#   comments                      what starts a comment that ends with its line
#   block_comments, strings       pairs: what opens, and what closes
#   long_strings, raw_strings     pairs that may cross lines; a raw one has no escapes
#   sigils                        characters that start a variable or a directive
#   word_marks                    characters, beyond letters, digits and _, that continue a word
#   key_marks                     characters that make a key of what comes before them
#   heading_lines, note_lines, added_lines, removed_lines     starts that colour a whole line
#   traits
#     any-case     keywords match in any case
#     calls        a word before ( is a function
#     capitals     a Capitalised word is a type
#     characters   'a' is a literal, and a lone ' is not
#     prose        a quote inside a word opens no string
#     tags         only what is between < and > is coloured
languages:
  c:
    aliases: h objc objective-c
    traits: calls characters
    comments: //
    block_comments: /* */
    strings: '" "'
    sigils: '#'
    keywords: >-
      auto break case const continue default do else enum extern for goto if inline register
      restrict return sizeof static struct switch typedef union volatile while #define #elif #else
      #endif #error #if #ifdef #ifndef #include #pragma #undef
    types: >-
      bool char double float int long short signed unsigned void size_t ssize_t int8_t int16_t
      int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t FILE
    constants: true false NULL nullptr
  cpp:
    aliases: c++ cc cxx hpp cuda
    extends: c
    traits: calls characters capitals
    raw_strings: R"( )"
    sigils: '#'
    keywords: >-
      catch class co_await co_return co_yield concept consteval constexpr decltype delete explicit
      final friend mutable namespace new noexcept operator override private protected public
      requires static_cast template this throw try typename using virtual
    types: string string_view vector map unordered_map optional unique_ptr shared_ptr
  rust:
    aliases: rs
    traits: calls characters capitals
    comments: //
    block_comments: /* */
    long_strings: '" "'
    raw_strings: 'r#" "#'
    keywords: >-
      as async await break const continue crate dyn else enum extern fn for if impl in let loop
      match mod move mut pub ref return self static struct super trait type unsafe use where while
    types: bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize
    constants: true false None
  go:
    aliases: golang
    traits: calls characters
    comments: //
    block_comments: /* */
    strings: '" "'
    raw_strings: '` `'
    keywords: >-
      break case chan const continue default defer else fallthrough for func go goto if import
      interface map package range return select struct switch type var
    types: >-
      any bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16
      uint32 uint64 uintptr
    constants: true false nil iota
  python:
    aliases: py python3 py3 pyi
    traits: calls capitals
    comments: '#'
    long_strings: "\"\"\" \"\"\" ''' '''"
    strings: "\" \" ' '"
    sigils: '@'
    keywords: >-
      and as assert async await break case class continue def del elif else except finally for from
      global if import in is lambda match nonlocal not or pass raise return try while with yield
    types: bool bytes dict float int list object set str tuple
    constants: True False None
  javascript:
    aliases: js jsx mjs cjs node
    traits: calls capitals
    comments: //
    block_comments: /* */
    strings: "\" \" ' '"
    long_strings: '` `'
    word_marks: $
    keywords: >-
      as async await break case catch class const continue default delete do else export extends
      finally for from function if import in instanceof let new of return static super switch this
      throw try typeof var void while yield
    constants: true false null undefined NaN Infinity
  typescript:
    aliases: ts tsx mts
    extends: javascript
    traits: calls capitals
    sigils: '@'
    word_marks: $
    keywords: >-
      abstract declare enum implements infer interface keyof namespace private protected public
      readonly satisfies type
    types: any bigint boolean never number object string symbol unknown
  java:
    aliases: groovy gradle
    traits: calls characters capitals
    comments: //
    block_comments: /* */
    long_strings: '""" """'
    strings: '" "'
    sigils: '@'
    keywords: >-
      abstract assert break case catch class continue default do else enum extends final finally
      for if implements import instanceof interface new package private protected public record
      return sealed static super switch synchronized this throw throws try var volatile while
    types: boolean byte char double float int long short void
    constants: true false null
  kotlin:
    aliases: kt kts
    traits: calls characters capitals
    comments: //
    block_comments: /* */
    raw_strings: '""" """'
    strings: '" "'
    sigils: '@'
    keywords: >-
      abstract as break by catch class companion const continue data do else enum finally for fun
      if import in init inline interface internal is lateinit object open override package private
      protected public return sealed super suspend this throw try typealias val var when while
    constants: true false null
  csharp:
    aliases: 'c# cs'
    traits: calls characters capitals
    comments: //
    block_comments: /* */
    raw_strings: '""" """ @" "'
    strings: '" "'
    sigils: '#'
    keywords: >-
      abstract as async await base break case catch class const continue default delegate do else
      enum event finally for foreach get if in init interface internal is lock namespace new out
      override partial private protected public readonly record ref return sealed set static struct
      switch this throw try typeof using var virtual where while yield
    types: bool byte char decimal double float int long object short string uint ulong void
    constants: true false null
  ruby:
    aliases: rb gemfile
    traits: calls capitals
    comments: '#'
    block_comments: =begin =end
    strings: "\" \" ' '"
    sigils: '@$'
    word_marks: '?!'
    keywords: >-
      alias and begin break case class def do else elsif end ensure for if in include module next
      not or private raise require rescue retry return self super then unless until when while yield
    constants: true false nil
  php:
    traits: calls capitals any-case
    comments: '// #'
    block_comments: /* */
    strings: "\" \" ' '"
    sigils: $
    keywords: >-
      abstract as break case catch class const continue default do echo else elseif enum extends
      final finally fn for foreach function if implements include instanceof interface match
      namespace new php private protected public readonly require return static switch throw trait
      try use while yield
    types: array bool callable float int mixed string void
    constants: true false null
  swift:
    traits: calls capitals
    comments: //
    block_comments: /* */
    long_strings: '""" """'
    strings: '" "'
    sigils: '@#'
    keywords: >-
      actor any as async await break case catch class continue default defer do else enum extension
      final for func guard if import in init inout is let mutating override private protocol public
      repeat return self some static struct super switch throw throws try typealias var weak where
      while
    constants: true false nil
  shell:
    aliases: sh bash zsh ksh fish console shell-session shellscript
    comments: '#'
    strings: "\" \" ' '"
    sigils: $
    word_marks: '-'
    keywords: >-
      alias break case cd continue declare do done echo elif else esac eval exec exit export fi for
      function if in local printf read readonly return set shift source sudo then trap unset until
      while
    constants: true false
  sql:
    aliases: mysql postgres postgresql psql plsql sqlite tsql
    traits: calls any-case
    comments: --
    block_comments: /* */
    raw_strings: "' '"
    strings: '" "'
    keywords: >-
      add all alter and as asc begin between by cascade case check column commit conflict constraint
      create cross default delete desc distinct drop else end exists explain foreign from full group
      having if in index inner insert into is join key left like limit not offset on or order outer
      over partition primary recursive references returning right rollback select set table then
      trigger union unique update using values view when where with
    types: >-
      bigint blob boolean char date decimal float int integer json jsonb numeric real serial text
      timestamp uuid varchar
    constants: true false null
  json:
    aliases: jsonc json5 jsonl ndjson
    comments: //
    block_comments: /* */
    strings: '" "'
    key_marks: ':'
    constants: true false null
  yaml:
    aliases: yml
    traits: prose
    comments: '#'
    strings: "\" \" ' '"
    word_marks: '-./'
    key_marks: ':'
    constants: true false null
  toml:
    aliases: ini cfg conf env dotenv properties
    traits: prose
    comments: '#'
    long_strings: '""" """'
    raw_strings: "''' '''"
    strings: "\" \" ' '"
    word_marks: '-.'
    key_marks: '='
    heading_lines: '['
    constants: true false
  html:
    aliases: xml xhtml htm svg vue svelte plist
    traits: tags
    block_comments: <!-- -->
    strings: "\" \" ' '"
    word_marks: '-:'
  css:
    aliases: scss sass less
    traits: calls
    block_comments: /* */
    strings: "\" \" ' '"
    sigils: '.#@$'
    word_marks: '-%'
    key_marks: ':'
    keywords: '@import @media @keyframes @font-face @supports @layer important'
    constants: auto none inherit initial transparent
  diff:
    aliases: patch udiff
    heading_lines: +++ --- diff index
    note_lines: '@@'
    added_lines: +
    removed_lines: '-'
  dockerfile:
    aliases: docker containerfile
    comments: '#'
    strings: "\" \" ' '"
    sigils: $
    word_marks: '-'
    keywords: >-
      ADD ARG AS CMD COPY ENTRYPOINT ENV EXPOSE FROM HEALTHCHECK LABEL ONBUILD RUN SHELL STOPSIGNAL
      USER VOLUME WORKDIR
  makefile:
    aliases: make mk
    traits: prose
    comments: '#'
    strings: "\" \" ' '"
    raw_strings: $( ) ${ }
    word_marks: '-.'
    key_marks: ':='
    keywords: define else endef endif export ifdef ifeq ifndef ifneq include override
  lua:
    aliases: luau
    traits: calls
    comments: --
    block_comments: --[[ ]]
    raw_strings: '[[ ]]'
    strings: "\" \" ' '"
    keywords: >-
      and break do else elseif end for function goto if in local not or repeat return then until
      while
    constants: true false nil
