/* A method's way in: its type variables, captures and parameters; and the generated methods. */
#include "codegen/lower/lowerer.h"

/* With no signature, each variable of the `where` stands for itself. */
static lowerer begin(jlt_compiler *c, const jlt_method *method, const jlt_type *signature,
                     jlt_type_env *env) {
    lowerer l = {.c = c,
                 .rt = c->rt,
                 .method = method,
                 .signature = signature ? signature : method->signature,
                 .checking = !signature,
                 .place = &method->place,
                 .code = jlt_heap_alloc(c->rt, sizeof(jlt_code))};
    lower_start(&l, lower_new_block(&l));
    *env = (jlt_type_env){.vars = method->vars};
    if (signature && method->vars.count)
        jlt_type_match(c->rt, signature, method->signature, env);
    for (size_t i = 0; signature && i < method->vars.count; i++)
        env->types[i] = jlt_type_env_value(c->rt, env, i);
    return l;
}

static void add_type_variables(lowerer *l, const jlt_type_env *env) {
    for (size_t i = 0; i < env->vars.count; i++) {
        const jlt_type *var = env->vars.items[i], *type = l->checking ? var : env->types[i];
        if (l->checking && l->method->body && jlt_scope_redeclares(l->method->body, var->name))
            jlt_runtime_raise(
                l->rt, l->place,
                "syntax: local variable name \"%s\" conflicts with a static parameter", var->name);
        jlt_variable *variable = jlt_scope_add(l->rt, &l->scope, var->name, lower_nothing(l));
        variable->is_type_variable = true;
        variable->value = type ? lower_constant(l, jlt_type_to_value(l->rt, type)) : NULL;
    }
}

/* A value whose type has no other is a constant. */
static jlt_instr *constant_if_alone(lowerer *l, const jlt_type *type) {
    return type && jlt_type_is_empty(l->rt, type) ? lower_constant(l, (jlt_value){.type = type})
                                                  : NULL;
}

static jlt_instr *argument(lowerer *l, const jlt_type *signature, size_t index) {
    jlt_instr *instr = constant_if_alone(l, signature ? signature->params[index] : NULL);
    if (!instr)
        (instr = lower_append(l, JLT_OP_ARGUMENT, NULL))->index = index;
    return instr;
}

static jlt_instr *field(lowerer *l, jlt_instr *object, const jlt_type *type, size_t index) {
    jlt_instr *instr = constant_if_alone(l, type ? type->params[index] : NULL);
    return instr ? instr : LOWER_CALL(l, "__get_field", object, lower_int(l, (int64_t)index + 1));
}

static void add_captures(lowerer *l, const jlt_type *signature) {
    jlt_instr *self = l->method->captures.count ? argument(l, signature, 0) : NULL;
    for (size_t i = 0, held = 0; i < l->method->captures.count; i++) {
        const jlt_capture *capture = &l->method->captures.items[i];
        jlt_variable *variable = jlt_scope_add(l->rt, &l->scope, capture->name, self);
        variable->is_boxed = capture->is_boxed;
        variable->type = capture->type;
        if (capture->is_global)
            variable->kind = JLT_VARIABLE_GLOBAL;
        else
            variable->value = field(l, self, signature ? signature->params[0] : NULL, held++);
    }
    l->scope.outer = l->scope.newest;
}

static lowerer begin_declaration(jlt_compiler *c, const jlt_method *method) {
    jlt_type_env env;
    lowerer l = begin(c, method, NULL, &env);
    add_captures(&l, NULL);
    add_type_variables(&l, &env);
    l.checking = false; /* a declaration does use the names in it */
    l.declaring = true;
    return l;
}

const jlt_type *jlt_code_lower_type(jlt_compiler *c, const jlt_method *method, const jlt_node *node,
                                    bool keep_alias) {
    lowerer l = begin_declaration(c, method);
    l.keeps_alias = keep_alias ? node : NULL;
    return lower_type(&l, node);
}

void jlt_code_add_variable(jlt_compiler *c, jlt_method *method, const jlt_node *node) {
    lowerer l = begin_declaration(c, method);
    jlt_type *var = (jlt_type *)lower_type_variable(&l, node, method->vars.count);
    var->is_member = method->module == &c->base && var->bound->kind == JLT_TYPE_UNION;
    JLT_PUSH(c->rt, method->vars, var);
}

static void add_parameter(lowerer *l, const jlt_type *signature, size_t index) {
    const jlt_method *method = l->method;
    const jlt_node *target = method->parameters.items[index];
    jlt_instr *value;
    if (method->has_varargs && index + 1 == method->parameters.count) {
        jlt_instr_list rest = {0};
        JLT_PUSH(l->rt, rest, lower_base(l, "tuple"));
        for (size_t i = index; signature && i < signature->count; i++)
            JLT_PUSH(l->rt, rest, argument(l, signature, i));
        value = lower_call(l, rest.items, rest.count);
    } else {
        value = argument(l, signature, index);
    }
    const char *name = target->kind == JLT_NODE_NAME ? target->name : NULL;
    for (const jlt_variable *each = l->scope.newest; name && each != l->scope.outer;
         each = each->older)
        if (strcmp(each->name, name) == 0 && !jlt_name_is_placeholder(name) &&
            !(each->is_type_variable && method->captures.count))
            jlt_runtime_raise(l->rt, &target->place,
                              "syntax: function argument name not unique: \"%s\"", name);
    /* In a slot, a @nospecialize argument can be narrowed. */
    if (name && !method->unspecialised && !jlt_scope_assigns(method->body, name)) {
        jlt_scope_add(l->rt, &l->scope, name, value);
    } else {
        jlt_scope_add_target(l->rt, &l->scope, target);
        lower_assign(l, target, value);
    }
}

/* ---- Generated methods --------------------------------------------------------------------- */

static jlt_instr *generate_new(lowerer *l, const jlt_type *type, const jlt_type *signature,
                               size_t first) {
    jlt_type_vector fields = jlt_type_shape(l->rt, type)->fields;
    if (signature->count - first > fields.count)
        return LOWER_CALL(l, "__raise", lower_text(l, "syntax: too many arguments for `new`"));
    if (signature->count - first < fields.count && type->layout != JLT_LAYOUT_POINTER)
        return LOWER_CALL(l, "__raise",
                          lower_text(l, "unsupported: an immutable struct with unset fields"));
    jlt_instr_list args = {0};
    JLT_PUSH(l->rt, args, lower_base(l, "__new"));
    JLT_PUSH(l->rt, args, lower_type_value(l, type));
    for (size_t i = first; i < signature->count; i++) {
        jlt_instr *value = argument(l, signature, i);
        if (!jlt_type_is_sub(l->rt, signature->params[i], fields.items[i - first]))
            value = lower_convert(l, lower_type_value(l, fields.items[i - first]), value);
        JLT_PUSH(l->rt, args, value);
    }
    jlt_instr *object = lower_call(l, args.items, args.count);
    for (size_t i = signature->count - first; i < fields.count; i++) {
        jlt_value initial = jlt_value_initial(l->rt, fields.items[i]);
        if (initial.type)
            LOWER_CALL(l, "__set_field", object, lower_int(l, (int64_t)i + 1),
                       lower_constant(l, initial));
    }
    return object;
}

/* The length of a tuple is in its type, if that is known. That of an array has to wait for the run.
 */
static jlt_instr *generate_splat(lowerer *l, const jlt_type *signature) {
    bool at_run_time = false;
    for (size_t i = 2; i < signature->count; i++)
        at_run_time |= signature->params[i]->layout != JLT_LAYOUT_STRUCT;
    jlt_instr_list args = {0};
    if (at_run_time)
        JLT_PUSH(l->rt, args, lower_base(l, "__apply_any"));
    for (size_t i = 1; i < signature->count; i++) {
        jlt_instr *group = argument(l, signature, i);
        if (at_run_time || i == 1)
            JLT_PUSH(l->rt, args, group);
        else
            for (size_t j = 0; j < signature->params[i]->count; j++)
                JLT_PUSH(l->rt, args, field(l, group, signature->params[i], j));
    }
    return lower_call(l, args.items, args.count);
}

static jlt_instr *generate(lowerer *l, const jlt_type *signature, const jlt_type_env *env) {
    if (l->method->generator == JLT_GENERATE_SPLAT)
        return generate_splat(l, signature);
    if (l->method->generator == JLT_GENERATE_NEW)
        return generate_new(l, signature->params[1]->params[0], signature, 2);
    for (size_t i = 0; i < env->vars.count; i++)
        if (!env->types[i])
            return LOWER_CALL(l, "__raise", lower_text(l, "UndefVarError: `"),
                              lower_text(l, env->vars.items[i]->name),
                              lower_text(l, "` not defined in static parameter matching"));
    jlt_family *family = l->method->constructs->family;
    return generate_new(l, jlt_type_apply(l->rt, family, env->types, env->vars.count), signature,
                        1);
}

jlt_code *jlt_code_lower(jlt_compiler *c, const jlt_method *method, const jlt_type *signature,
                         jlt_subject subject) {
    JL_TIMING_ON(LOWERING, lower, subject);
    jlt_type_env env;
    lowerer l = begin(c, method, signature, &env);
    if (method->generator && signature) {
        lower_return(&l, generate(&l, signature, &env));
        return l.code;
    }
    add_captures(&l, signature);
    add_type_variables(&l, &env);
    for (size_t i = 0; i < method->parameters.count; i++)
        if (method->parameters.items[i])
            add_parameter(&l, signature, i);
    if (!method->is_toplevel)
        lower_open_variables(&l, method->body);
    if (method->result_type)
        l.result_type = lower(&l, method->result_type, true);
    lower_return(&l, lower(&l, method->body, true));
    return l.code;
}
