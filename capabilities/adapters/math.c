/* Arithmetic, by recursive descent. */
#include <ctype.h>
#include <float.h>
#include <math.h>

#include "capabilities/call.h"
#include "core/base/text.h"

enum { DEEPEST = 200 };

/* After a fault, every step returns at once and its value means nothing. */
struct parser {
    const char *at;
    int depth;
    struct error fault;
};

static long double refuse(struct parser *parser, const char *reason)
{
    if (!*parser->fault.text && *parser->at)
        error_set(&parser->fault, "%s at \"%.*s\"", reason, (int)text_fit(parser->at, 20),
                  parser->at);
    else if (!*parser->fault.text)
        error_set(&parser->fault, "%s at the end", reason);
    parser->at = "";
    return 0;
}

static bool take(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\r\n");
    bool there = text_starts(parser->at, token);
    parser->at += there ? strlen(token) : 0;
    return there;
}

static long double sum(struct parser *parser);

static long double closed(struct parser *parser, long double value)
{
    return take(parser, ")") ? value : refuse(parser, "expected )");
}

static long double round_to(long double value, long double places)
{
    long double scale = powl(10, truncl(places));
    return roundl(value * scale) / scale;
}

static long double log_to(long double value, long double base)
{
    return logl(value) / logl(base);
}

static const struct function {
    const char *name;
    long double (*of_one)(long double);
    long double (*of_two)(long double, long double);
    bool of_many;
} functions[] = {
    {"sqrt", sqrtl},
    {"cbrt", cbrtl},
    {"abs", fabsl},
    {"floor", floorl},
    {"ceil", ceill},
    {"round", roundl, round_to},
    {"exp", expl},
    {"ln", logl},
    {"log2", log2l},
    {"log10", log10l},
    {"sin", sinl},
    {"cos", cosl},
    {"tan", tanl},
    {"asin", asinl},
    {"acos", acosl},
    {"atan", atanl},
    {"log", logl, log_to},
    {"pow", NULL, powl},
    {"min", NULL, fminl, true},
    {"max", NULL, fmaxl, true},
};

static long double apply(struct parser *parser, const struct function *function)
{
    long double value = take(parser, "(") ? sum(parser) : refuse(parser, "expected (");
    if (!function->of_two || !take(parser, ","))
        return function->of_one ? closed(parser, function->of_one(value))
                                : refuse(parser, "expected a comma");
    do {
        long double next = sum(parser);
        /* min and max would pass over what is not a number. */
        value = isnan(value) || isnan(next) ? NAN : function->of_two(value, next);
    } while (function->of_many && take(parser, ","));
    return closed(parser, value);
}

static bool take_word(struct parser *parser, const char *word)
{
    return text_starts(parser->at, word) && !isalnum((unsigned char)parser->at[strlen(word)]) &&
           take(parser, word);
}

static long double atom(struct parser *parser)
{
    if (take(parser, "("))
        return closed(parser, sum(parser));
    if (take_word(parser, "pi"))
        return acosl(-1);
    if (take_word(parser, "e"))
        return expl(1);
    for (size_t i = 0; i < COUNT(functions); i++)
        if (take_word(parser, functions[i].name))
            return apply(parser, &functions[i]);
    char *end;
    long double value = strtold(parser->at, &end);
    if (!isdigit((unsigned char)parser->at[*parser->at == '.']))
        return refuse(parser, "expected a number or a known function");
    parser->at = end;
    return value;
}

/* A sign binds more loosely than a power, and powers group to the right. */
static long double power(struct parser *parser)
{
    if (++parser->depth > DEEPEST)
        return refuse(parser, "nested too deeply");
    long double value = take(parser, "-")   ? -power(parser)
                        : take(parser, "+") ? power(parser)
                                            : atom(parser);
    if (take(parser, "^") || take(parser, "**"))
        value = powl(value, power(parser));
    parser->depth--;
    return value;
}

static long double divisor(struct parser *parser)
{
    long double value = power(parser);
    if (value != 0)
        return value;
    if (!*parser->fault.text)
        error_set(&parser->fault, "it divides by zero");
    return 1;
}

static long double product(struct parser *parser)
{
    for (long double value = power(parser);;) {
        if (take(parser, "*") || take(parser, "×"))
            value *= power(parser);
        else if (take(parser, "/") || take(parser, "÷"))
            value /= divisor(parser);
        else if (take(parser, "%"))
            value = fmodl(value, divisor(parser));
        else
            return value;
    }
}

static long double sum(struct parser *parser)
{
    for (long double value = product(parser);;) {
        if (take(parser, "+"))
            value += product(parser);
        else if (take(parser, "-"))
            value -= product(parser);
        else
            return value;
    }
}

static bool math_eval(struct call *call, struct error *err)
{
    struct parser parser = {json_text(call->arguments, "expression")};
    long double value = sum(&parser) + 0.0L; /* never -0 */
    if (*parser.at)
        refuse(&parser, "expected an operator");
    if (*parser.fault.text)
        return fail(err, "%s", parser.fault.text);
    if (!isfinite((double)value))
        return fail(err,
                    isnan(value) ? "the result is not a real number" : "the result is too large");
    /* Whole numbers keep every digit while all are exact; others lose the noise of binary. */
    bool exact = value == truncl(value) && fabsl(value) < fminl(2 / LDBL_EPSILON, 1e19L);
    AUTO_FREE char *digits = xformat(exact ? "%.0Lf" : "%.15Lg", value);
    json_set(call->result, "value", json_literal(digits, strlen(digits)));
    return true;
}

const struct toolset math_tools = {
    "seeds/tools/math",
    (const struct executor[]){{"math.eval", math_eval}, {0}},
};
