/* Runs a function on unknown operands, to give its result as a term. Both ways of a branch are run, and then
 * joined. Calls are followed, and loops of a known, short length unrolled. A pure function that cannot be
 * followed stays a call. */
#include "lib/base/sizes.h"
#include "lib/c/terms.h"

enum { MOST_VARIABLES = 128, MOST_TURNS = 32, MOST_FRAMES = 16 };

/* A way through the function at hand. */
struct path {
    struct jpi_c_term *condition;              /* of its being taken; NULL if it never is */
    struct jpi_c_term *values[MOST_VARIABLES]; /* NULL for a variable that does not exist yet */
    struct jpi_c_term *result;
};

struct frame {
    const struct jpi_c_symbol *function;
    const struct frame *caller;
    size_t depth;
    bool is_always_run;
    struct path *returned, *broken, *continued; /* all that has left by each kind of jump */
};

struct machine {
    struct jpi_c_terms *terms;
    struct jpi_c_term *yes, *no;
    struct path *path;
    struct frame *frame;
    const struct jpi_c_symbol *variables[MOST_VARIABLES];
    size_t variable_count;
};

static struct jpi_c_term *value_of(struct machine *machine, const struct jpi_c_expression *expression);
static void run(struct machine *machine, const struct jpi_c_statement *statement);

static bool is_always_run(const struct machine *machine)
{
    return machine->frame->is_always_run && machine->path->condition == machine->yes;
}

static struct path *copy_of(struct machine *machine, const struct path *path)
{
    return jpi_c_copy(machine->terms->program, path, sizeof *path);
}

static struct path *never(struct machine *machine)
{
    return jpi_c_allocate(machine->terms->program, sizeof(struct path));
}

static struct jpi_c_term *either(struct machine *machine, struct jpi_c_term *condition,
                                 struct jpi_c_term *first, struct jpi_c_term *second)
{
    return first && second ? jpi_c_term_choice(machine->terms, condition, first, second)
           : first         ? first
                           : second;
}

/* Adds the other path to `path`, which was the one taken where `chooser` holds. */
static void join(struct machine *machine, struct path *path, struct jpi_c_term *chooser,
                 const struct path *other)
{
    if (!path->condition)
        *path = *other;
    else if (other->condition) {
        for (size_t i = 0; i < machine->variable_count; i++)
            path->values[i] = either(machine, chooser, path->values[i], other->values[i]);
        path->result = either(machine, chooser, path->result, other->result);
        path->condition = either(machine, path->condition, machine->yes, other->condition);
    }
}

static void jump_to(struct machine *machine, struct path *target)
{
    join(machine, target, target->condition, machine->path);
    machine->path->condition = NULL;
}

static void resume(struct machine *machine, struct path *jumped)
{
    jump_to(machine, jumped);
    *machine->path = *jumped;
}

struct branch {
    struct jpi_c_term *condition, *before, *taken, *not_taken;
    struct path *other;
};

/* These three stand around the two ways of a branch, whose condition is no constant. */
static struct branch begin_branch(struct machine *machine, struct jpi_c_term *condition)
{
    struct jpi_c_term *before = machine->path->condition,
                      *opposite = either(machine, condition, machine->no, machine->yes);
    struct branch branch = {condition, before, either(machine, before, condition, machine->no),
                            either(machine, before, opposite, machine->no), copy_of(machine, machine->path)};
    machine->path->condition = branch.taken;
    branch.other->condition = branch.not_taken;
    return branch;
}

static void switch_ways(struct machine *machine, struct branch *branch)
{
    struct path *first = machine->path;
    machine->path = branch->other;
    branch->other = first;
}

static void end_branch(struct machine *machine, struct branch *branch)
{
    switch_ways(machine, branch);
    bool none_left =
        machine->path->condition == branch->taken && branch->other->condition == branch->not_taken;
    join(machine, machine->path, branch->condition, branch->other);
    if (none_left)
        machine->path->condition = branch->before;
}

/* Either arm may be NULL, for the constant beside it. */
static struct jpi_c_term *conditional(struct machine *machine, const struct jpi_c_expression *test,
                                      const struct jpi_c_expression *first,
                                      const struct jpi_c_expression *second)
{
    struct jpi_c_term *condition = value_of(machine, test);
    if (condition->kind == JPI_C_TERM_CONSTANT && condition->number)
        return first ? value_of(machine, first) : machine->yes;
    if (condition->kind == JPI_C_TERM_CONSTANT)
        return second ? value_of(machine, second) : machine->no;
    struct branch branch = begin_branch(machine, condition);
    struct jpi_c_term *taken = first ? value_of(machine, first) : machine->yes;
    switch_ways(machine, &branch);
    struct jpi_c_term *not_taken = second ? value_of(machine, second) : machine->no;
    end_branch(machine, &branch);
    return either(machine, condition, taken, not_taken);
}

static size_t number_of(struct machine *machine, const struct jpi_c_symbol *variable)
{
    size_t number = 0;
    while (number < machine->variable_count && machine->variables[number] != variable)
        number++;
    if (number == MOST_VARIABLES || jpi_c_has_variable_size(variable->type))
        jpi_c_give_up(machine->terms, JPI_C_TOO_INTRICATE);
    machine->variables[number] = variable;
    machine->variable_count = jpi_max(machine->variable_count, number + 1);
    return number;
}

static struct jpi_c_term *unset(struct machine *machine, const struct jpi_c_type *type)
{
    return JPI_C_TERM(machine->terms, UNSET, .type = jpi_c_term_type(machine->terms, type));
}

static struct jpi_c_term **variable_at(struct machine *machine, const struct jpi_c_term *address)
{
    struct jpi_c_term **value = &machine->path->values[address->number];
    if (!*value)
        *value = unset(machine, machine->variables[address->number]->type);
    return value;
}

static struct jpi_c_term *address_of(struct machine *machine, const struct jpi_c_expression *place)
{
    struct jpi_c_terms *terms = machine->terms;
    if (place->kind == JPI_C_DEREFERENCE)
        return value_of(machine, place->operands[0]);
    if (place->kind == JPI_C_MEMBER)
        return jpi_c_term_moved(terms, address_of(machine, place->operands[0]),
                                jpi_c_term_integer(terms, JPI_C_TYPE(LONG), place->member->offset));
    if (place->kind != JPI_C_SYMBOL || place->symbol->kind != JPI_C_VARIABLE ||
        place->symbol->storage > JPI_C_STATIC)
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    if (place->symbol->storage == JPI_C_STATIC)
        return JPI_C_TERM(terms, STATIC, .type = terms->pointer, .symbol = place->symbol);
    return JPI_C_TERM(terms, LOCAL, .type = terms->pointer, .number = number_of(machine, place->symbol));
}

/* An address in a variable that is an unchanged copy, as the same place in the original. */
static struct jpi_c_term *in_original(struct machine *machine, struct jpi_c_term *address)
{
    if (address->type != machine->terms->pointer)
        return address;
    if (address->kind == JPI_C_TERM_BINARY)
        return jpi_c_term_moved(machine->terms, in_original(machine, address->operands[0]),
                                address->operands[1]);
    if (address->kind == JPI_C_TERM_CHOICE && address->is_transient)
        jpi_c_give_up(machine->terms, JPI_C_TOO_INTRICATE);
    if (address->kind != JPI_C_TERM_LOCAL)
        return address;
    const struct jpi_c_term *copy = *variable_at(machine, address);
    if (copy->kind != JPI_C_TERM_READ || copy->width ||
        copy->align < jpi_min(jpi_c_natural_align(copy->type), 16))
        jpi_c_give_up(machine->terms, JPI_C_TOO_INTRICATE);
    return copy->operands[0];
}

static struct jpi_c_term *load(struct machine *machine, const struct jpi_c_expression *expression)
{
    struct jpi_c_terms *terms = machine->terms;
    const struct jpi_c_expression *place = expression->operands[0];
    bool is_bit_field = jpi_c_is_bit_field(place);
    const struct jpi_c_type *type = is_bit_field ? place->member->type : expression->type;
    if (place->type->qualifiers & JPI_C_VOLATILE)
        jpi_c_give_up(terms, "has side effects");
    struct jpi_c_term access = {.type = jpi_c_term_type(terms, type),
                                .align =
                                    jpi_min(jpi_min(jpi_c_known_align(place), jpi_c_natural_align(type)), 16),
                                .field_bit = is_bit_field ? place->member->bit : 0,
                                .width = is_bit_field ? place->member->width : 0};
    uint64_t offset = 0;
    struct jpi_c_term *address = address_of(machine, place), *base = jpi_c_base_of(address, &offset);
    struct jpi_c_term *value = base->kind == JPI_C_TERM_LOCAL
                                   ? jpi_c_term_part(terms, *variable_at(machine, base), offset, access)
                                   : jpi_c_term_read(terms, in_original(machine, address), access);
    value->is_always_run |= is_always_run(machine);
    return jpi_c_term_cast(terms, value, expression->type);
}

static struct jpi_c_term *store(struct machine *machine, const struct jpi_c_expression *place,
                                struct jpi_c_term *value)
{
    uint64_t offset = 0;
    struct jpi_c_term *address = address_of(machine, place), *base = jpi_c_base_of(address, &offset);
    if (base->kind != JPI_C_TERM_LOCAL || jpi_c_is_bit_field(place))
        jpi_c_give_up(machine->terms, "has side effects, or " JPI_C_TOO_INTRICATE);
    struct jpi_c_term **variable = variable_at(machine, base);
    *variable = jpi_c_term_updated(machine->terms, *variable, offset, value);
    return value;
}

struct invocation {
    struct machine *machine;
    struct jpi_c_term call; /* the function and its arguments */
    struct jpi_c_term *result;
};

static void follow(struct jpi_c_program *program, void *argument)
{
    struct invocation *invocation = argument;
    struct machine *machine = invocation->machine;
    const struct jpi_c_symbol *function = invocation->call.symbol;
    const struct jpi_c_prototype *prototype = function->type->prototype;
    struct frame *caller = machine->frame,
                 *frame = JPI_C_NEW(program, struct frame, function, caller, caller->depth + 1,
                                    is_always_run(machine), .returned = never(machine));
    for (const struct frame *outer = caller; outer; outer = outer->caller)
        if (outer->function == function || frame->depth > MOST_FRAMES || prototype->is_variadic)
            jpi_c_give_up(machine->terms, JPI_C_TOO_INTRICATE);
    struct path *outer = machine->path;
    machine->path = copy_of(machine, outer);
    machine->path->condition = machine->yes;
    machine->frame = frame;
    for (size_t i = 0; i < prototype->parameters.count; i++)
        machine->path->values[number_of(machine, prototype->parameters.items[i])] =
            invocation->call.operands[i];
    run(machine, function->body);
    if (invocation->call.type->kind != JPI_C_VOID)
        machine->path->result = unset(machine, invocation->call.type);
    resume(machine, frame->returned);
    invocation->result = machine->path->result;
    memcpy(outer->values, machine->path->values, sizeof outer->values);
    machine->path = outer;
    machine->frame = caller;
}

static struct jpi_c_term *call(struct machine *machine, const struct jpi_c_expression *expression)
{
    struct jpi_c_terms *terms = machine->terms;
    struct jpi_c_program *program = terms->program;
    struct jpi_c_symbol *function = jpi_c_callee(expression->operands[0]);
    if (!function || expression->count - 1 > JPI_C_MOST_TERM_OPERANDS)
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    struct invocation invocation = {machine, .call = {.kind = JPI_C_TERM_CALL,
                                                      .type = jpi_c_term_type(terms, expression->type),
                                                      .symbol = function}};
    struct jpi_c_term **arguments = invocation.call.operands;
    uint8_t sides = 0;
    for (size_t i = 1; i < expression->count; i++)
        arguments[i - 1] = value_of(machine, expression->operands[i]);

    struct path *path = machine->path;
    struct frame *frame = machine->frame;
    if (function->body && jpi_c_try(program, follow, &invocation) == JP_OK)
        return invocation.result;
    struct jpi_c_error obstacle = program->error;
    machine->path = path;
    machine->frame = frame;
    if (function->body && obstacle.status == JP_ERROR_MEMORY)
        jpi_c_fail_again(program, &obstacle);
    if (!jpi_c_is_pure(program, function)) {
        if (function->body)
            jpi_c_fail_again(program, &obstacle);
        jpi_c_give_up(terms, "calls %s, which may have side effects", function->name->text);
    }
    for (size_t i = 0; i + 1 < expression->count; i++) {
        arguments[i] = in_original(machine, arguments[i]);
        sides |= arguments[i]->sides;
        terms->lends_memory |= arguments[i]->is_transient || jpi_c_is_aggregate(arguments[i]->type);
    }
    if (function->body && sides == JPI_C_OF_BOTH)
        jpi_c_fail_again(program, &obstacle);
    return expression->type->kind == JPI_C_VOID ? NULL : jpi_c_term(terms, invocation.call);
}

static struct jpi_c_term *binary(struct machine *machine, const struct jpi_c_expression *expression)
{
    struct jpi_c_terms *terms = machine->terms;
    struct jpi_c_expression *const *operands = expression->operands;
    if (expression->op == JPI_C_AND)
        return conditional(machine, operands[0], operands[1], NULL);
    if (expression->op == JPI_C_OR)
        return conditional(machine, operands[0], NULL, operands[1]);
    struct jpi_c_term *left = value_of(machine, operands[0]), *right = value_of(machine, operands[1]);
    if (expression->type->width ||
        (left->type == terms->pointer && right->type == terms->pointer && !jpi_c_gives_truth(expression->op)))
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    if (expression->type->kind != JPI_C_POINTER)
        return jpi_c_term_binary(terms, expression->op, left, right);
    uint64_t size = jpi_c_size(expression->type->target);
    struct jpi_c_term *stride =
        jpi_c_term_integer(terms, JPI_C_TYPE(LONG), expression->op == JPI_C_ADD ? size : -size);
    return jpi_c_term_moved(
        terms, left,
        jpi_c_term_binary(terms, JPI_C_MULTIPLY, jpi_c_term_cast(terms, right, JPI_C_TYPE(LONG)), stride));
}

static struct jpi_c_term *unary(struct machine *machine, const struct jpi_c_expression *expression)
{
    struct jpi_c_terms *terms = machine->terms;
    const struct jpi_c_type *type = expression->type;
    struct jpi_c_term *value = value_of(machine, expression->operands[0]);
    if (type->kind == JPI_C_VOID)
        return NULL;
    /* Arithmetic in the width of a wide bit-field would need a type of its own. */
    if (type->width && (expression->kind != JPI_C_CAST || !jpi_c_is_integer(value->type) ||
                        value->bits > type->width || value->may_be_negative != type->is_signed))
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    if (expression->kind == JPI_C_CAST)
        return jpi_c_term_cast(terms, value, type);
    if (expression->kind == JPI_C_COMPLEMENT)
        return jpi_c_term_binary(terms, JPI_C_BIT_XOR, value, jpi_c_term_integer(terms, value->type, -1));
    if (value->kind == JPI_C_TERM_CONSTANT)
        return jpi_c_term_constant(terms, jpi_c_unary(terms->program, '-', jpi_c_constant_of(terms, value)));
    return JPI_C_TERM(terms, NEGATE, .type = value->type, .operands = {value});
}

static struct jpi_c_term *evaluate(struct machine *machine, const struct jpi_c_expression *expression)
{
    struct jpi_c_terms *terms = machine->terms;
    struct jpi_c_expression *const *operands = expression->operands;
    struct jpi_c_term *last = NULL;
    switch (expression->kind) {
    case JPI_C_INTEGER:
    case JPI_C_REAL:
        return jpi_c_term_constant(terms, expression);
    case JPI_C_LOAD:
        return load(machine, expression);
    case JPI_C_ADDRESS:
        return address_of(machine, operands[0]);
    case JPI_C_CAST:
    case JPI_C_NEGATE:
    case JPI_C_COMPLEMENT:
        return unary(machine, expression);
    case JPI_C_BINARY:
        return binary(machine, expression);
    case JPI_C_CONDITIONAL:
        return conditional(machine, operands[0], operands[1], operands[2]);
    case JPI_C_SEQUENCE:
        for (size_t i = 0; i < expression->count; i++)
            last = value_of(machine, operands[i]);
        return last;
    case JPI_C_ASSIGN:
        return store(machine, operands[0], value_of(machine, operands[1]));
    case JPI_C_CLEAR:
        store(machine, operands[0],
              JPI_C_TERM(terms, ZEROS, .type = jpi_c_term_type(terms, operands[0]->type)));
        return NULL;
    case JPI_C_CALL:
        return call(machine, expression);
    default:
        jpi_c_give_up(terms, JPI_C_TOO_INTRICATE);
    }
}

/* NULL for void. */
static struct jpi_c_term *value_of(struct machine *machine, const struct jpi_c_expression *expression)
{
    jpi_c_enter(machine->terms->program, expression->location);
    jpi_c_step(machine->terms);
    struct jpi_c_term *value = evaluate(machine, expression);
    if (value)
        value->is_always_run |= is_always_run(machine);
    jpi_c_leave(machine->terms->program);
    return value;
}

static void run_if(struct machine *machine, const struct jpi_c_statement *statement)
{
    struct jpi_c_term *condition = value_of(machine, statement->expression);
    if (condition->kind == JPI_C_TERM_CONSTANT) {
        run(machine, condition->number ? statement->body : statement->otherwise);
        return;
    }
    struct branch branch = begin_branch(machine, condition);
    run(machine, statement->body);
    switch_ways(machine, &branch);
    run(machine, statement->otherwise);
    end_branch(machine, &branch);
}

/* Leaves the loop where its condition fails. */
static void test(struct machine *machine, const struct jpi_c_statement *loop)
{
    struct jpi_c_statement leave = {.kind = JPI_C_BREAK},
                           choice = {.kind = JPI_C_IF, .expression = loop->expression, .otherwise = &leave};
    if (loop->expression)
        run(machine, &choice);
}

static void run_loop(struct machine *machine, const struct jpi_c_statement *loop)
{
    struct frame *frame = machine->frame, outer = *frame;
    struct jpi_c_term *before = machine->path->condition, *returned = frame->returned->condition;
    frame->broken = never(machine);
    frame->continued = never(machine);
    if (loop->kind == JPI_C_FOR)
        test(machine, loop);
    for (int turn = 0; machine->path->condition; turn++) {
        if (turn == MOST_TURNS)
            jpi_c_give_up(machine->terms, "has a loop that may be long");
        frame->continued->condition = NULL;
        run(machine, loop->body);
        resume(machine, frame->continued);
        if (loop->step && machine->path->condition)
            value_of(machine, loop->step);
        test(machine, loop);
    }
    resume(machine, frame->broken);
    if (frame->returned->condition == returned && machine->path->condition)
        machine->path->condition = before;
    *frame = outer;
}

static void run_statement(struct machine *machine, const struct jpi_c_statement *statement)
{
    switch (statement->kind) {
    case JPI_C_BLOCK:
        for (size_t i = 0; i < statement->statements.count; i++)
            run(machine, statement->statements.items[i]);
        break;
    case JPI_C_EVALUATE:
        value_of(machine, statement->expression);
        break;
    case JPI_C_DECLARE:
        if (statement->symbol->storage == JPI_C_AUTOMATIC)
            machine->path->values[number_of(machine, statement->symbol)] =
                unset(machine, statement->symbol->type);
        break;
    case JPI_C_IF:
        run_if(machine, statement);
        break;
    case JPI_C_FOR:
    case JPI_C_DO:
        run_loop(machine, statement);
        break;
    case JPI_C_BREAK:
    case JPI_C_CONTINUE:
        jump_to(machine, statement->kind == JPI_C_BREAK ? machine->frame->broken : machine->frame->continued);
        break;
    case JPI_C_RETURN: {
        struct jpi_c_term *result = statement->expression ? value_of(machine, statement->expression) : NULL;
        machine->path->result = result;
        jump_to(machine, machine->frame->returned);
        break;
    }
    case JPI_C_FAIL:
        jpi_c_give_up(machine->terms, "has an assertion");
    default:
        jpi_c_give_up(machine->terms, "has a switch or a goto");
    }
}

static void run(struct machine *machine, const struct jpi_c_statement *statement)
{
    if (!statement || !machine->path->condition)
        return;
    jpi_c_enter(machine->terms->program, statement->location);
    jpi_c_step(machine->terms);
    run_statement(machine, statement);
    jpi_c_leave(machine->terms->program);
}

struct jpi_c_term *jpi_c_result_of(struct jpi_c_terms *terms, struct jpi_c_symbol *function)
{
    struct machine machine = {terms, jpi_c_term_integer(terms, JPI_C_TYPE(INT), 1),
                              jpi_c_term_integer(terms, JPI_C_TYPE(INT), 0),
                              .frame = &(struct frame){.is_always_run = true}};
    machine.path = never(&machine);
    machine.path->condition = machine.yes;
    struct invocation invocation = {
        &machine, .call = {.type = jpi_c_term_type(terms, function->type->target), .symbol = function}};
    for (size_t i = 0; i < function->type->prototype->parameters.count; i++)
        invocation.call.operands[i] = JPI_C_TERM(terms, ARGUMENT, .type = terms->pointer, .number = i);
    follow(terms->program, &invocation);
    return invocation.result;
}
