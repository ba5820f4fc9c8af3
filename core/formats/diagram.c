/* A map as a diagram for Mermaid or Graphviz. Nodes are numbered, since ids may be any word. */
#include "core/base/text.h"
#include "core/formats/format.h"
#include "core/maps/graph.h"

enum { LINE_COLUMNS = 32 };

static const char *const colours[RULE_KINDS] = {"#c0392b", "#27824c", "#b7791f", "#3b6fb6"};

struct syntax {
    const char *line_break;
    const char *special; /* ASCII that would be read as markup */
    void (*escape)(struct buf *out, char c);
};

static void put_label(struct buf *out, const char *text, const struct syntax *syntax)
{
    AUTO_BUF struct buf safe = {0};
    text_harmless(&safe, text, strlen(text));
    int column = 0;
    for (const char *at = buf_text(&safe); *at; at++) {
        column += ((unsigned char)*at & 0xc0) != 0x80;
        if (*at == '\n' || (*at == ' ' && column > LINE_COLUMNS)) {
            buf_put(out, syntax->line_break);
            column = 0;
        } else if (strchr(syntax->special, *at)) {
            syntax->escape(out, *at);
        } else {
            buf_char(out, *at);
        }
    }
}

static void put_rule(struct buf *out, const struct rule *rule, const struct syntax *syntax)
{
    buf_format(out, "%s%s%s", rule_kind_labels[rule->kind],
               json_true(rule->json, "off") ? " (off)" : "", syntax->line_break);
    put_label(out, json_text_or(rule->json, "text", ""), syntax);
}

static void escape_mermaid(struct buf *out, char c)
{
    buf_format(out, "#%d;", c);
}

static void write_mermaid(struct outlet *outlet)
{
    struct buf *out = &outlet->text;
    static const struct syntax syntax = {"<br/>", "\"#&<>`%\\*_$", escape_mermaid};
    static const char *const arrows[LINK_KINDS] = {"-->", "==>", "-.->"};
    AUTO_GRAPH struct graph graph = graph_of(outlet->body);
    buf_put(out, "flowchart LR\n");
    VEC_EACH (rule, graph.rules) {
        buf_format(out, "  r%td[\"", rule - graph.rules.at + 1);
        put_rule(out, rule, &syntax);
        buf_format(out, "\"]:::%s\n", rule_kind_names[rule->kind]);
    }
    VEC_EACH (link, graph.links)
        buf_format(out, "  r%zu %s|%s| r%zu\n", link->from + 1, arrows[link->kind],
                   link_kind_names[link->kind], link->to + 1);
    for (size_t kind = 0; kind < RULE_KINDS; kind++)
        buf_format(out, "  classDef %s stroke:%s,stroke-width:2px\n", rule_kind_names[kind],
                   colours[kind]);
}

static void escape_dot(struct buf *out, char c)
{
    if (c == '&')
        buf_put(out, "&amp;");
    else
        buf_format(out, "\\%c", c);
}

static void write_dot(struct outlet *outlet)
{
    struct buf *out = &outlet->text;
    static const struct syntax syntax = {"\\n", "\"\\&", escape_dot};
    static const char *const styles[LINK_KINDS] = {"solid", "bold", "dashed"};
    AUTO_GRAPH struct graph graph = graph_of(outlet->body);
    buf_put(out, "digraph \"");
    put_label(out, outlet->doc->name, &syntax);
    buf_put(out, "\" {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
    VEC_EACH (rule, graph.rules) {
        buf_format(out, "  r%td [label=\"", rule - graph.rules.at + 1);
        put_rule(out, rule, &syntax);
        buf_format(out, "\", color=\"%s\"];\n", colours[rule->kind]);
    }
    VEC_EACH (link, graph.links)
        buf_format(out, "  r%zu -> r%zu [label=\"%s\", style=%s];\n", link->from + 1, link->to + 1,
                   link_kind_names[link->kind], styles[link->kind]);
    buf_put(out, "}\n");
}

const struct format mermaid_format = {"mermaid", .write = write_mermaid, .file_name = "%s.mmd",
                                      .maps_only = true};
const struct format dot_format = {"dot", .write = write_dot, .file_name = "%s.dot",
                                  .maps_only = true};
