/* The top level. As in Julia, a statement is compiled only if it has a loop or a ccall. */
#include "codegen/code.h"

static jlt_value interpret_call(jlt_runtime *rt, const jlt_instr *call, const jlt_value *values) {
    jlt_value *args = jlt_heap_alloc(rt, call->args.count * sizeof *args);
    for (size_t i = 0; i < call->args.count; i++)
        args[i] = values[call->args.items[i]->id];
    return jlt_runtime_call(rt, args, call->args.count, &(jlt_call_site){.place = call->place});
}

/* Outside loops every variable is global, so the slots hold only the values of conditionals. */
static jlt_value interpret(jlt_compiler *c, const jlt_code *code) {
    jlt_runtime *rt = c->rt;
    jlt_value *values = jlt_heap_alloc(rt, code->instr_count * sizeof *values);
    jlt_value *slots = jlt_heap_alloc(rt, code->slot_count * sizeof *slots);
    for (jlt_instr **next = code->blocks.items[0]->instrs.items;;) {
        const jlt_instr *instr = *next++;
        jlt_value arg =
            instr->args.count ? values[instr->args.items[0]->id] : jlt_value_nothing(rt);
        rt->place = instr->place;
        switch (instr->op) {
        case JLT_OP_CONSTANT:
            values[instr->id] = instr->value;
            break;
        case JLT_OP_LOAD:
            values[instr->id] = slots[instr->index];
            break;
        case JLT_OP_NARROW:
            values[instr->id] = arg;
            break;
        case JLT_OP_STORE:
            slots[instr->index] = arg;
            break;
        case JLT_OP_ARGUMENT:
        case JLT_OP_CLEAR:
            break;
        case JLT_OP_GET_GLOBAL:
            if (!instr->global->value.type)
                jlt_global_undefined(c, instr->global);
            values[instr->id] = instr->global->value;
            break;
        case JLT_OP_SET_GLOBAL:
            instr->global->value = arg;
            break;
        case JLT_OP_CALL:
            values[instr->id] = interpret_call(rt, instr, values);
            break;
        case JLT_OP_JUMP:
            next = instr->next[0]->instrs.items;
            break;
        case JLT_OP_BRANCH:
            if (arg.type != rt->types.boolean)
                jlt_runtime_not_bool(rt, arg.type);
            next = instr->next[!arg.bits]->instrs.items;
            break;
        case JLT_OP_RETURN:
            return arg;
        }
    }
}

static bool needs_compiling(const jlt_node *node) {
    for (size_t i = 0; node->kind != JLT_NODE_LAMBDA && i < node->children.count; i++)
        if (needs_compiling(jlt_node_child(node, i)))
            return true;
    return node->kind == JLT_NODE_WHILE || node->kind == JLT_NODE_FOR ||
           node->kind == JLT_NODE_CCALL;
}

static jlt_value run(jlt_compiler *c, jlt_module *module, const jlt_node *node) {
    jlt_runtime *rt = c->rt;
    jlt_method *method = JLT_NEW(rt, jlt_method, .module = module, .name = "Main.top-level scope",
                                 .place = node->place, .body = node, .is_toplevel = true);
    jlt_value callee = jlt_value_nothing(rt);
    const jlt_type *signature = jlt_type_tuple(rt, &callee.type, 1);
    if (!needs_compiling(node))
        return interpret(c, jlt_code_lower(c, method, signature, c->file));
    jlt_instance *instance =
        JLT_NEW(rt, jlt_instance, .target.signature = signature, .method = method);
    instance->body = instance;
    jlt_instance_compile(c, instance, (jlt_cause){JLT_REASON_FIRST_CALL, NULL, &node->place});
    /* The code points into the instance's data, which this keeps from the collector. */
    const jlt_target *volatile running = &instance->target;
    jlt_value result = jlt_runtime_call(rt, &callee, 1, &(jlt_call_site){.targets = {running}});
    (void)running;
    return result;
}

static jlt_value call_base(jlt_compiler *c, const char *name, jlt_value value, size_t number,
                           const jlt_place *place) {
    jlt_value args[] = {jlt_global_base(c, name, place), value,
                        jlt_value_int(c->rt, (int64_t)number)};
    return jlt_runtime_call(c->rt, args, 3, &(jlt_call_site){.place = place});
}

/* Makes each name in `target` a constant with its part of the value. */
static void define_constants(jlt_compiler *c, jlt_module *module, const jlt_node *target,
                             jlt_value value) {
    jlt_runtime *rt = c->rt;
    if (target->kind == JLT_NODE_TUPLE) {
        size_t count = target->children.count;
        jlt_value items = call_base(c, "__indexable", value, count, &target->place);
        for (size_t i = 0; i < count; i++)
            define_constants(c, module, jlt_node_child(target, i),
                             call_base(c, "getindex", items, i + 1, &target->place));
    } else if (target->kind != JLT_NODE_NAME) {
        jlt_runtime_refuse(rt, &target->place, "`const` before anything but plain names");
    } else if (!jlt_name_is_placeholder(target->name)) {
        jlt_global_define(c, jlt_global_own(c, module, target->name, &target->place), value,
                          &target->place);
        if (module == &c->main && jlt_type_denoted(rt, value.type))
            jlt_alias_declare(rt, target->name, jlt_type_denoted(rt, value.type));
    }
}

static void run_const(jlt_compiler *c, jlt_module *module, const jlt_node *assignment) {
    const jlt_node *source = jlt_node_child(assignment, 1);
    if (source->kind == JLT_NODE_ASSIGN)
        jlt_runtime_refuse(c->rt, &source->place, "`const` before a chain of assignments");
    const jlt_method scope = {.module = module, .place = source->place};
    /* Only the program's aliases are kept as such: Base's are all plain types with wildcards. */
    bool keep_alias = module == &c->main;
    define_constants(c, module, jlt_node_child(assignment, 0),
                     source->kind == JLT_NODE_WHERE
                         ? jlt_value_type(c->rt, jlt_code_lower_type(c, &scope, source, keep_alias))
                         : run(c, module, source));
}

/* Is it a definition, or a block or an `if` with one among its statements? */
static bool defines(const jlt_node *node) {
    bool is_if = node->kind == JLT_NODE_IF;
    for (size_t i = is_if; (is_if || node->kind == JLT_NODE_BLOCK) && i < node->children.count; i++)
        if (defines(jlt_node_child(node, i)))
            return true;
    return node->kind == JLT_NODE_FUNCTION || node->kind == JLT_NODE_STRUCT ||
           node->kind == JLT_NODE_ABSTRACT || node->kind == JLT_NODE_CONST;
}

static void run_if(jlt_compiler *c, jlt_module *module, const jlt_node *node) {
    jlt_value condition = run(c, module, jlt_node_child(node, 0));
    if (condition.type != c->rt->types.boolean)
        jlt_runtime_not_bool(c->rt, condition.type);
    size_t arm = condition.bits ? 1 : 2;
    if (arm < node->children.count)
        jlt_compiler_evaluate(c, module, jlt_node_child(node, arm));
}

void jlt_compiler_evaluate(jlt_compiler *c, jlt_module *module, const jlt_node *statement) {
    c->rt->place = &statement->place;
    if (statement->kind == JLT_NODE_BLOCK) {
        for (size_t i = 0; i < statement->children.count; i++)
            jlt_compiler_evaluate(c, module, jlt_node_child(statement, i));
    } else if (statement->kind == JLT_NODE_FUNCTION) {
        jlt_define_method(c, module, statement);
    } else if (statement->kind == JLT_NODE_STRUCT || statement->kind == JLT_NODE_ABSTRACT) {
        jlt_define_type(c, module, statement);
    } else if (statement->kind == JLT_NODE_CALL &&
               jlt_node_is_base(jlt_node_child(statement, 0), "__import")) {
        jlt_global_import(c, jlt_node_child(statement, 1)->name, &statement->place);
    } else if (statement->kind == JLT_NODE_CONST) {
        run_const(c, module, jlt_node_child(statement, 0));
    } else if (statement->kind == JLT_NODE_IF && defines(statement)) {
        run_if(c, module, statement);
    } else {
        run(c, module, statement);
    }
}
