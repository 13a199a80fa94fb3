/* Method tables: choosing a method, and invalidating code when the choice changes. */
#include "codegen/code.h"

/* Where the table for a callee hangs. NULL for a pattern that fits several families. */
static jlt_function **table_of(const jlt_compiler *c, const jlt_type *callee) {
    const jlt_type *denoted = jlt_type_denoted(c->rt, callee);
    jlt_family *family = (denoted ? denoted : callee)->family;
    if (!family || (!denoted && family->layout == JLT_LAYOUT_BOXED))
        return NULL;
    return denoted ? &family->constructors : &family->calls;
}

/* Might a method for several families apply? Only types and the program's structs have those. */
static bool may_use_general(const jlt_compiler *c, const jlt_type *callee) {
    const jlt_family *family = callee->family;
    return jlt_type_denoted(c->rt, callee) ||
           (family->is_users && !family->function_name && !family->is_closure);
}

jlt_function *jlt_function_of(const jlt_compiler *c, const jlt_type *callee) {
    jlt_function **table = table_of(c, callee);
    return table ? *table : NULL;
}

const jlt_builtin *jlt_builtin_of(const jlt_compiler *c, const jlt_type *callee, size_t count) {
    const jlt_function *function = jlt_function_of(c, callee);
    const jlt_builtin *builtin = function ? function->builtin : NULL;
    return builtin && (!builtin->arity || builtin->arity + 1 == count) ? builtin : NULL;
}

static jlt_function *open_table(jlt_compiler *c, const jlt_type *callee) {
    jlt_function **table = table_of(c, callee);
    const jlt_type *denoted = jlt_type_denoted(c->rt, callee);
    if (table && !*table)
        *table =
            JLT_NEW(c->rt, jlt_function,
                    .module = (denoted ? denoted : callee)->family->is_users ? &c->main : &c->base);
    return table ? *table : &c->general;
}

/* ---- Choosing ------------------------------------------------------------------------------ */

typedef JLT_LIST(jlt_method *) method_list;

static bool applies(const jlt_compiler *c, const jlt_method *method, const jlt_type *signature) {
    if (!method->vars.count)
        return jlt_type_is_sub(c->rt, signature, method->signature);
    return jlt_type_match(c->rt, signature, method->signature,
                          &(jlt_type_env){.vars = method->vars});
}

static bool beats(const jlt_compiler *c, const jlt_method *a, const jlt_method *b) {
    if (applies(c, a, b->signature))
        return false;
    return applies(c, b, a->signature) ||
           jlt_type_is_more_specific(c->rt, a->signature, b->signature);
}

/* The prelude writes `= __absent` for a call that is known to be a MethodError in Julia too. */
static bool is_absent(const jlt_compiler *c, const jlt_method *method) {
    return method->module == &c->base && method->body && method->body->kind == JLT_NODE_NAME &&
           strcmp(method->body->name, "__absent") == 0;
}

/* The methods that apply. Absent ones count only where there is no other. */
static method_list candidates(const jlt_compiler *c, const jlt_type *signature) {
    const jlt_type *callee = signature->params[0];
    const jlt_function *tables[] = {jlt_function_of(c, callee),
                                    may_use_general(c, callee) ? &c->general : NULL};
    method_list found = {0}, absent = {0};
    for (size_t t = 0; t < 2; t++) {
        for (size_t i = 0; tables[t] && i < tables[t]->methods.count; i++) {
            jlt_method *method = tables[t]->methods.items[i];
            method_list *list = is_absent(c, method) ? &absent : &found;
            if (applies(c, method, signature))
                JLT_PUSH(c->rt, *list, method);
        }
    }
    return found.count ? found : absent;
}

/* A method that `best` does not beat, or NULL. The order is not transitive, so all are tried. */
static jlt_method *find_rival(const jlt_compiler *c, method_list all, const jlt_method *best) {
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] != best && !beats(c, best, all.items[i]))
            return all.items[i];
    return NULL;
}

/* The only one that might beat all the others. */
static jlt_method *favourite(const jlt_compiler *c, method_list all) {
    jlt_method *best = NULL;
    for (size_t i = 0; i < all.count; i++)
        if (!best || beats(c, all.items[i], best))
            best = all.items[i];
    return best;
}

static jlt_method *dispatch(const jlt_compiler *c, const jlt_type *signature) {
    JL_TIMING_ON(METHOD_LOOKUP, slow, jlt_subject_current() ? JLT_NO_SUBJECT : c->file);
    method_list all = candidates(c, signature);
    jlt_method *best = favourite(c, all);
    return best && !is_absent(c, best) && !find_rival(c, all, best) ? best : NULL;
}

/* ---- Instances ----------------------------------------------------------------------------- */

/* LLVM's time grows fast with a tuple's length, so a method gets code for only a few long ones. */
enum { LONG_TUPLE = 32, SPECIALISED_LONG = 4, MAX_LONG = 48 };

static bool is_long(const jlt_compiler *c, const jlt_type *type) {
    return type->family == c->rt->types.tuple->family && type->count > LONG_TUPLE;
}

static bool has_long(const jlt_compiler *c, const jlt_type *signature) {
    for (size_t i = 0; i < signature->count; i++)
        if (is_long(c, signature->params[i]) && jlt_type_is_concrete(signature->params[i]))
            return true;
    return is_long(c, signature);
}

/* An unspecialised argument has its declared type, or Tuple, unless a variable needs its own. */
static const jlt_type *compiled_signature(jlt_compiler *c, const jlt_method *method,
                                          const jlt_type *signature) {
    jlt_type_vector types = {0};
    for (size_t i = 0; i < signature->count; i++) {
        size_t at = i < method->signature->count ? i : method->signature->count - 1;
        const jlt_type *declared = method->signature->params[at];
        declared = declared->kind == JLT_TYPE_VARARG ? declared->params[0] : declared;
        const jlt_type *type = signature->params[i];
        if (!declared->has_vars && at < 64 && method->unspecialised >> at & 1)
            type = declared;
        else if (!declared->has_vars && method->long_count >= SPECIALISED_LONG && is_long(c, type))
            type = c->rt->types.tuple;
        JLT_PUSH(c->rt, types, type);
    }
    return jlt_type_tuple(c->rt, types.items, types.count);
}

static void bind(jlt_compiler *c, jlt_instance *instance, jlt_method *method) {
    const jlt_type *signature = instance->target.signature;
    instance->method = method;
    instance->body = instance;
    if (!method || !(method->unspecialised || has_long(c, signature)))
        return;
    signature = compiled_signature(c, method, signature);
    if (has_long(c, signature) && ++method->long_count > MAX_LONG)
        jlt_runtime_refuse(c->rt, NULL,
                           "compiling %s for more than %d tuples or calls of over %d values",
                           method->name, MAX_LONG, LONG_TUPLE);
    if (!method->unspecialised && signature == instance->target.signature)
        return;
    size_t i = 0;
    while (i < method->shared.count && method->shared.items[i]->target.signature != signature)
        i++;
    if (i == method->shared.count)
        JLT_PUSH(c->rt, method->shared,
                 JLT_NEW(c->rt, jlt_instance, .target.signature = signature, .method = method));
    instance->body = method->shared.items[i];
    instance->body->body = instance->body;
    JLT_PUSH(c->rt, instance->body->callers, instance);
}

jlt_instance *jlt_instance_find(jlt_compiler *c, const jlt_type *signature) {
    jlt_runtime *rt = c->rt;
    jlt_instance *instance;
    HASH_FIND_PTR(c->instances, &signature, instance);
    if (instance)
        return instance;
    instance = JLT_NEW(rt, jlt_instance, .target.signature = signature);
    const jlt_type *callee = signature->params[0];
    const jlt_builtin *builtin = jlt_builtin_of(c, callee, signature->count);
    instance->target.entry = builtin ? builtin->entry : NULL;
    bind(c, instance, builtin ? NULL : dispatch(c, signature));
    HASH_ADD_PTR(c->instances, target.signature, instance);
    if (table_of(c, callee))
        JLT_PUSH(rt, open_table(c, callee)->instances, instance);
    if (may_use_general(c, callee))
        JLT_PUSH(rt, c->general.instances, instance);
    return instance;
}

static bool mentions_users(const jlt_type *type) {
    for (size_t i = 0; i < type->count; i++)
        if (mentions_users(type->params[i]))
            return true;
    return type->kind == JLT_TYPE_VAR ? mentions_users(type->bound)
                                      : type->family && type->family->is_users;
}

/* Julia's Base has no method for a struct of the program's that the prelude lacks. */
static bool has_users_struct(jlt_runtime *rt, const jlt_type *signature) {
    for (size_t i = 1; i < signature->count; i++) {
        const jlt_type *denoted = jlt_type_denoted(rt, signature->params[i]);
        const jlt_type *type = denoted ? denoted : signature->params[i];
        while (type->family && type->family->is_users)
            type = jlt_type_super(rt, type);
        if (type == rt->types.any && type != denoted)
            return true;
    }
    return false;
}

void jlt_instance_reject(jlt_compiler *c, const jlt_instance *instance) {
    jlt_runtime *rt = c->rt;
    const jlt_type *signature = instance->target.signature, *callee = signature->params[0];
    const jlt_type *denoted = jlt_type_denoted(rt, callee);
    const jlt_function *function = jlt_function_of(c, callee);
    const char *name = callee->family->function_name;
    method_list all = candidates(c, signature);
    if (!name && !denoted && !function->methods.count && !all.count)
        jlt_runtime_raise(rt, NULL, "MethodError: objects of type %s are not callable",
                          jlt_type_name(rt, callee));
    const char *call =
        jlt_heap_format(rt, "%s(%s)", name ? name : jlt_type_name(rt, denoted ? denoted : callee),
                        jlt_type_list(rt, signature->params + 1, signature->count - 1, "::"));
    bool is_bases = !function || function->module == &c->base;
    if (function && function->is_vacant && !all.count)
        jlt_runtime_refuse(rt, NULL, "the method Base.%s", call);
    if (all.count ? is_absent(c, all.items[0]) : !is_bases || has_users_struct(rt, signature))
        jlt_runtime_raise(rt, NULL, "MethodError: no method matching %s", call);
    const jlt_method *best = favourite(c, all);
    const jlt_method *rival = best ? find_rival(c, all, best) : NULL;
    if (!rival || best->module == &c->base || rival->module == &c->base)
        jlt_runtime_refuse(rt, NULL, "the method %s%s", is_bases ? "Base." : "", call);
    jlt_runtime_raise(rt, NULL,
                      "MethodError: %s is ambiguous between the methods of lines %u and %u", call,
                      best->place.line, rival->place.line);
}

/* "Main.square(Int64)", "Main.Dual{Float64}(Float64, Float64)", "(::Poly)(Int64)" */
static const char *make_name(jlt_runtime *rt, const jlt_instance *instance) {
    const jlt_method *method = instance->method;
    if (method->is_toplevel)
        return jlt_heap_format(rt, "%s at line %u", method->name, method->place.line);
    const jlt_type *signature = instance->target.signature, *callee = signature->params[0];
    const jlt_type *made = jlt_type_denoted(rt, callee);
    const char *head = method->name;
    if (made || callee->family->is_closure)
        head = jlt_heap_format(rt, "%s.%s", mentions_users(callee) ? "Main" : method->module->name,
                               jlt_type_name(rt, made ? made : callee));
    else if (!callee->family->function_name)
        head = jlt_heap_format(rt, "(::%s)", jlt_type_name(rt, callee));
    return jlt_heap_format(rt, "%s(%s)", head,
                           jlt_type_list(rt, signature->params + 1, signature->count - 1, ""));
}

const char *jlt_instance_name(jlt_runtime *rt, jlt_instance *instance) {
    if (!instance->name)
        instance->name = make_name(rt, instance);
    return instance->name;
}

jlt_subject jlt_instance_subject(jlt_compiler *c, jlt_instance *instance) {
    const jlt_method *method = instance->method;
    if (!instance->subject && jlt_is_active())
        instance->subject = jlt_subject_intern(jlt_instance_name(c->rt, instance), method->name,
                                               method->place.source->path, (int)method->place.line);
    return instance->subject;
}

/* ---- Adding methods ------------------------------------------------------------------------ */

/* A list of callers may be out of date: one that was compiled again may call others now. */
static bool depends_on(const jlt_instance *caller, const jlt_instance *callee) {
    const jlt_code *code = caller->code;
    for (size_t b = 0; code && b < code->blocks.count; b++) {
        const jlt_basic_block *block = code->blocks.items[b];
        for (size_t i = 0; i < block->instrs.count; i++)
            for (size_t t = 0; t < block->instrs.items[i]->targets.count; t++)
                if (block->instrs.items[i]->targets.items[t] == callee)
                    return true;
    }
    return caller != callee && caller->body == callee;
}

/* Methods are defined only at the top level, so none of the code that this drops is running. */
static void invalidate(jlt_compiler *c, jlt_instance *root, const jlt_method *definition) {
    jlt_instance_list stale = {0};
    JLT_PUSH(c->rt, stale, root);
    for (size_t i = 0; i < stale.count; i++) {
        jlt_instance *old = stale.items[i];
        jlt_instance_list sharers = {0};
        if (old->native)
            jlt_routine_invalidated(old->subject);
        for (size_t j = 0; j < old->callers.count; j++) {
            jlt_instance *caller = old->callers.items[j];
            if (caller->body == old && caller != old)
                JLT_PUSH(c->rt, sharers, caller);
            if (depends_on(caller, old))
                JLT_PUSH(c->rt, stale, caller);
        }
        *old = (jlt_instance){.target.signature = old->target.signature,
                              .method = old->method,
                              .body = old->body,
                              .callers = sharers,
                              .invalidated_by = old->native ? definition : old->invalidated_by,
                              .hh = old->hh};
    }
}

/* Refuses a method that Julia's Base would use in ways that the prelude cannot follow. */
static void check_extension(jlt_compiler *c, const jlt_function *function,
                            const jlt_method *method) {
    if (method->module == &c->base || function->module != &c->base)
        return;
    if (function->builtin)
        jlt_runtime_refuse(c->rt, &method->place, "adding a method to %s", method->name);
    /* Lowering turns a + b + c into two calls. */
    if ((method->has_varargs || method->parameters.count > 3) &&
        (strcmp(method->name, "Base.+") == 0 || strcmp(method->name, "Base.*") == 0))
        jlt_runtime_refuse(c->rt, &method->place, "a method of %s for more than two arguments",
                           method->name);
    bool is_piracy = function->is_vacant;
    for (size_t i = 0; !mentions_users(method->signature) && i < function->methods.count; i++) {
        const jlt_method *own = function->methods.items[i];
        is_piracy |=
            own->module == &c->base && !is_absent(c, own) && applies(c, own, method->signature);
    }
    if (is_piracy && !mentions_users(method->signature))
        jlt_runtime_refuse(c->rt, &method->place, "changing %s for Base's own types", method->name);
    if (strcmp(method->name, "Base.show") != 0)
        return;
    const jlt_family *shown =
        method->signature->count == 3 ? method->signature->params[2]->family : NULL;
    if (!shown || !shown->is_users || shown->function_name)
        jlt_runtime_refuse(c->rt, &method->place,
                           "a method of Base.show that is not show(io, x::YourType)");
    c->rt->show = jlt_global_base(c, "show", NULL);
}

void jlt_method_add(jlt_compiler *c, jlt_method *method) {
    jlt_function *function = open_table(c, method->signature->params[0]);
    check_extension(c, function, method);
    /* The prelude never writes a signature twice. */
    size_t i = method->module == &c->base && !method->generator ? function->methods.count : 0;
    while (i < function->methods.count &&
           !(applies(c, method, function->methods.items[i]->signature) &&
             applies(c, function->methods.items[i], method->signature)))
        i++;
    if (i == function->methods.count)
        JLT_PUSH(c->rt, function->methods, method);
    else
        function->methods.items[i] = method;

    for (i = 0; i < function->instances.count; i++) {
        jlt_instance *instance = function->instances.items[i];
        if (!applies(c, method, instance->target.signature))
            continue;
        jlt_method *chosen = dispatch(c, instance->target.signature);
        if (chosen != instance->method) {
            invalidate(c, instance, method);
            bind(c, instance, chosen);
        }
    }
}
