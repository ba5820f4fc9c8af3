#include "core/chat/cut.h"
#include "core/store/db.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

enum { STEPS = 300 };

/* The tree as plain arrays. A node's number is its text, and 0 is above the first messages. */
struct tree {
    struct {
        size_t parent, length;
        int64_t id;
        bool gone;
    } nodes[STEPS + 1];
    size_t count, head;
};

static size_t node_at(const struct tree *tree, size_t length)
{
    size_t node = tree->head;
    while (tree->nodes[node].length > length)
        node = tree->nodes[node].parent;
    return node;
}

/* The nearest child of `parent` beyond the node `from`, in either direction; or 0. */
static size_t child_beyond(const struct tree *tree, size_t parent, size_t from, int step)
{
    for (size_t node = from + (size_t)step; node && node <= tree->count; node += (size_t)step)
        if (!tree->nodes[node].gone && tree->nodes[node].parent == parent)
            return node;
    return 0;
}

static void descend(struct tree *tree, size_t node)
{
    for (; node; node = child_beyond(tree, node, tree->count + 1, -1))
        tree->head = node;
}

static void add(struct tree *tree, struct conversation *conversation)
{
    size_t node = ++tree->count;
    AUTO_FREE char *text = xformat("%zu", node);
    conversation_add(conversation, message_saying(text));
    tree->nodes[node].parent = tree->head;
    tree->nodes[node].length = tree->nodes[tree->head].length + 1;
    tree->nodes[node].id = conversation_head(conversation)->id;
    tree->head = node;
}

static void rewind_to(struct tree *tree, struct conversation *conversation, size_t length)
{
    conversation_rewind(conversation, length);
    tree->head = node_at(tree, length);
}

/* As a turn that came to nothing does. */
static void abandon(struct tree *tree, struct conversation *conversation, size_t length)
{
    size_t before = tree->head;
    rewind_to(tree, conversation, length);
    add(tree, conversation);
    conversation_abandon(conversation, length, tree->nodes[before].id);
    tree->nodes[tree->head].gone = true;
    tree->head = before;
}

static void flip(struct tree *tree, struct conversation *conversation, size_t position, int step)
{
    size_t node = node_at(tree, position + 1);
    size_t sibling = child_beyond(tree, tree->nodes[node].parent, node, step);
    cr_assert_eq(conversation_flip(conversation, position, step), sibling != 0);
    descend(tree, sibling);
}

static void visit(struct tree *tree, struct conversation *conversation, size_t node)
{
    if (tree->nodes[node].gone)
        return;
    cr_assert_eq(conversation_visit(conversation, tree->nodes[node].id) + 1,
                 tree->nodes[node].length);
    if (node_at(tree, tree->nodes[node].length) != node)
        descend(tree, node);
}

static void expect_position(const struct tree *tree, struct conversation *conversation,
                            size_t position)
{
    size_t node = node_at(tree, position + 1);
    AUTO_FREE char *text = message_text(conversation_at(conversation, position));
    AUTO_FREE char *wanted = xformat("%zu", node);
    expect_same(text, wanted);
    struct branch branch = conversation_branch(conversation, position), model = {0};
    for (size_t at = 0; (at = child_beyond(tree, tree->nodes[node].parent, at, 1)); model.count++)
        model.number += at <= node;
    cr_assert(branch.number == model.number && branch.count == model.count);
}

static void walk(struct doc *persona, struct dice dice)
{
    struct tree tree = {0};
    struct conversation *conversation = conversation_new(persona, CONVERSATION_CHAT);
    add(&tree, conversation);
    for (int i = 1; i < STEPS; i++) {
        size_t position = dice_roll(&dice, conversation->length);
        int64_t id = conversation->id;
        switch (dice_roll(&dice, 9)) {
        case 0:
            rewind_to(&tree, conversation, position);
            add(&tree, conversation);
            break;
        case 1:
            rewind_to(&tree, conversation, position + 1);
            break;
        case 2:
            abandon(&tree, conversation, dice_roll(&dice, conversation->length + 1));
            break;
        case 3:
            flip(&tree, conversation, position, dice_roll(&dice, 2) ? 1 : -1);
            break;
        case 4:
            visit(&tree, conversation, 1 + dice_roll(&dice, tree.count));
            break;
        case 5:
            conversation_free(conversation);
            conversation = conversation_open(id, NULL);
            break;
        default:
            add(&tree, conversation);
        }
        cr_assert_eq(conversation->length, tree.nodes[tree.head].length);
        /* Only one, so that the path is often left partly unread. */
        expect_position(&tree, conversation, dice_roll(&dice, conversation->length));
    }
    conversation_free(conversation);
}

Test(conversation, the_tree_follows_a_simple_model)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *persona = scratch_saved(persona_type, "p", "{}");
    for (uint64_t seed = 1; seed <= 5; seed++)
        walk(persona, (struct dice){seed});
    cr_assert(db_well());
}

Test(conversation, abandoning_a_first_message_keeps_the_other_branches)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct conversation *conversation =
        conversation_new(scratch_saved(persona_type, "p", "{}"), CONVERSATION_TRY);
    conversation_add(conversation, message_saying("Kept"));
    conversation_rewind(conversation, 0);
    conversation_add(conversation, message_saying("Lost"));

    conversation_abandon(conversation, 0, 0);

    expect_rows(box, "SELECT text FROM words JOIN conversations ON head = message", "kept");
    conversation_free(conversation);
}

static long tokens_between(struct conversation *conversation, size_t from, size_t to)
{
    long tokens = 0;
    for (; from < to; from++)
        tokens += message_tokens(conversation_at(conversation, from));
    return tokens;
}

static void expect_sound(struct conversation *conversation, struct cut_plan plan, long context)
{
    size_t end = conversation->length;
    long total = tokens_between(conversation, plan.first, end);
    long room = (context && context < total ? context : total) / 3;
    cr_assert(plan.first < plan.first_kept && plan.first_kept <= end);
    cr_assert_eq(plan.tokens, tokens_between(conversation, plan.first, plan.first_kept));
    cr_assert_leq(total - plan.tokens, room);
    cr_assert(plan.first_kept == end ||
              conversation_at(conversation, plan.first_kept)->role == ROLE_USER);
    size_t turn_before = conversation_last_asked(conversation, plan.first_kept);
    if (turn_before < end && turn_before >= plan.first)
        cr_assert_gt(tokens_between(conversation, turn_before, end), room);
}

Test(conversation, a_cut_keeps_as_many_whole_turns_as_fit)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    static const enum role roles[] = {ROLE_USER, ROLE_ASSISTANT, ROLE_TOOL};
    struct conversation *conversation = conversation_new(NULL, CONVERSATION_PRIVATE);
    struct dice dice = {1};
    size_t left_out = 0;
    for (int i = 0; i < 1000; i++) {
        AUTO_FREE char *text = dice_text(&dice, 20);
        struct message *message = message_saying(text);
        message->role = DICE_PICK(&dice, roles);
        conversation_add(conversation, message);
        long context = (long)dice_roll(&dice, 8) * 100;

        struct cut_plan plan = cut_plan(conversation, context);

        cr_assert_eq(plan.first, left_out);
        expect_sound(conversation, plan, context);
        if (!dice_roll(&dice, 15)) {
            cut_make(conversation, plan, dice_roll(&dice, 2) ? message : NULL);
            left_out = plan.first_kept;
        }
    }
    conversation_free(conversation);
}
