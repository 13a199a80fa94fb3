/* The trees that the parser builds, and what it refuses. */
#include "codegen/syntax/syntax.h"
#include "language/language.h"

#include <sys/resource.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void print_tree(jlt_runtime *rt, const jlt_node *node) {
    // clang-format off
    static const char *const kinds[] = {
        [JLT_NODE_CALL] = "call", "ccall", "compare", "index", "field", "curly", "bound",
        "vector", "tuple", "splat", "optional", "declare", "where", "assign", "update", "and", "or", "if",
        "block", "while", "for", "break", "continue", "return", "global", "local", "const",
        "function", "lambda", "abstract", "struct"};
    // clang-format on
    (void)fprintf(rt->out, "%s%s%s", node->no_specialize ? "@" : "",
                  node->is_mutable ? "mutable" : "",
                  (const char *[]){"", "inline", "noinline"}[node->inlining]);
    if (node->kind == JLT_NODE_LITERAL) {
        const jlt_string *text = node->value.pointer;
        if (node->value.type == rt->types.string)
            (void)fprintf(rt->out, "'%s'", text->bytes);
        else if (node->value.type == rt->types.int64)
            (void)fprintf(rt->out, "%lld", (long long)node->value.bits);
        else if (node->value.type == rt->types.float64)
            (void)fprintf(rt->out, "%.1f", node->value.real);
        else
            (void)fputs(node->value.type == rt->types.nothing ? "nothing" : "?", rt->out);
    } else if (node->kind < JLT_NODE_CALL) {
        (void)fprintf(rt->out, "%s%s", node->kind == JLT_NODE_BASE ? "Base." : "", node->name);
    } else {
        (void)fprintf(rt->out, "(%s%s%s", kinds[node->kind], node->name ? ":" : "",
                      node->name ? node->name : "");
        for (size_t i = 0; i < node->children.count; i++) {
            (void)fputc(' ', rt->out);
            print_tree(rt, jlt_node_child(node, i));
        }
        (void)fputc(')', rt->out);
    }
}

/* The tree of the one statement in `text`, or the error after its offset. */
static const char *parse(jlt_runtime *rt, const char *text) {
    jmp_buf handler;
    rt->handler = &handler;
    jlt_source source = {"p.jl", text, strlen(text), "p.jl"};
    if (setjmp(handler)) {
        rt->handler = NULL;
        return test_format("%u: %s", rt->error_place->offset, rt->error);
    }
    const jlt_node *block = jlt_syntax_parse(rt, &source);
    rt->handler = NULL;
    char *tree = jlt_heap_alloc(rt, 4096);
    rt->out = fmemopen(tree, 4096, "w");
    print_tree(rt, block->children.count == 1 ? jlt_node_child(block, 0) : block);
    ck_assert_int_eq(fclose(rt->out), 0);
    return tree;
}

// clang-format off
static const char *const trees[][2] = {
    {"\xc2\xb5 + e\xcc\x81 + x₁′", "(call + \xce\xbc \xc3\xa9 x₁′)"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"\"a$x!$(f(\"$y\"))\\$\"", "(call Base.__string 'a' x! (call f (call Base.string y)) '$')"},
    {"\"\"\"\n    a$(1 +\n2) b\n\n     \"c\"\n    \"\"\"", "(call Base.__string 'a' (call + 1 2) ' b\n\n \"c\"\n')"},
    {"\"\"\"\n  a\n$x\"\"\"", "(call Base.__string '  a\n' x)"},
    {"a, (b, c) = x, y", "(assign (tuple a (tuple b c)) (tuple x y))"},
    {"for (i, x) in v, j = 1:2:n end", "(for (tuple i x) v j (call : 1 2 n) (block))"},
    {"v[begin + 1:end, :]", "(index v (call : (call + begin 1) end) :)"},
    {"Base.:(==)(a::T, ::T) = a.x", "(function (call Base.== (declare T a) (declare T)) (field:x a))"},
    {"a::T + b::T = 1", "(function (call + (declare T a) (declare T b)) 1)"},
    {"function -(x::T...)::T where T where {S<:R} end",
     "(function (where (declare T (call - (splat (declare T x)))) (call <: S R) T) (block))"},
    {"function (f::F)(x) end", "(function (call (declare F f) x) (block))"},
    {"function f end", "(function f)"},
    {"function (x) x end", "(lambda (tuple x) (block x))"},
    {"f(v) do (a, b), c\n a\nend", "(call f (lambda (tuple (tuple a b) c) (block a)) v)"},
    {"\"doc\"\nmutable struct P{T} <: A\n\"doc\"\nx::T; y\nP() = new()\nend",
     "mutable(struct (call <: (curly P T) A) (declare T x) y (function (call P) (call new)))"},
    {"abstract type A <: B end", "(abstract (call <: A B))"},
    {"[1 -2\n 3 - 4 f(5)\n]", "(call Base.__matrix nothing 2 1 -2 (call - 3 4) (call f 5))"},
    {"T[1; 2]", "(call Base.__column T 1 2)"},
    {"[1\n2]", "(call Base.__column nothing 1 2)"},
    {"[\n1,\n2\n]", "(vector 1 2)"},
    {"[1 2; 3]", "(call Base.__ragged nothing (vector 2 1) (call Base.__vector Base.Any 1 2 3))"},
    {"T[x\n for x in v if c]", "(call Base.__comprehension T Base.identity v (lambda (tuple x) c))"},
    {"ccall((:cos, \"libm.so.6\"), D, (D,), x)", "(ccall:cos D (tuple D) x)"},
    {"f(@nospecialize(x::T), y) = 1", "(function (call f @(declare T x) y) 1)"},
    {"function f(x, y::T, z...)\n@nospecialize y z\n@noinline\nend",
     "noinline(function (call f x @(declare T y) @(splat z)) (block nothing noinlinenothing))"},
    {"function f(x, ::T) @nospecialize; 1 end", "(function (call f @x @(declare T)) (block nothing 1))"},
    {"Base.@inline f() = 1", "inline(function (call f) 1)"},
    {"@assert x > 0 # why", "(if (call > x 0) (block) (call Base.__assertion_failed 'x > 0'))"},
    {"@assert(c, \"no\")", "(if c (block) (call Base.__assertion_failed 'no'))"},
    {"t = @elapsed f(x)", "(assign t (call Base.__elapsed (call Base.__counters) (call f x)))"},
    {"import Base: +,\n length", "(block (call Base.__import Base.+) (call Base.__import Base.length))"},
    {"import Base.f, Base.:*", "(block (call Base.__import Base.f) (call Base.__import Base.*))"},
    {"global a, b = t", "(block (global a) (global b) (assign (tuple a b) t))"},

    {"x = :a", "4: unsupported: symbols and quoted code"},
    {"x = 'a'", "4: unsupported: characters and adjoints"},
    {"sum(x for x in v)", "6: unsupported: generators"},
    {"[1 for i in v, j in v]", "13: unsupported: comprehensions of several dimensions"},
    {"f(g(x = 1)) = 2", "4: unsupported: keyword arguments"},
    {"f(x = g(y = 1)) = 2", "8: unsupported: keyword arguments"},
    {"[(return) for i in v]", "2: ParseError: `return` is not allowed in a comprehension"},
    {"f(x; y)", "3: unsupported: keyword arguments"},
    {"(a = 1,)", "1: unsupported: named tuples, and anonymous functions with optional arguments"},
    {"f.(v)", "1: unsupported: broadcasting"},
    {"v .+ 1", "2: unsupported: broadcasting"},
    {"V{T} where A<:T<:B", "12: unsupported: lower bounds on type variables"},
    {"Base.__raise", "5: unsupported: Base.__raise"},
    {"import Printf", "0: unsupported: import from a module other than Base"},
    {"ccall((:f, \"libz\"), T, ())", "11: unsupported: ccall into a library not named libc.so.6, libm.so.6 or libjl_timing"},
    {"ccall(:f, T, (T,))", "0: ParseError: ccall needs one type for each argument"},
    {"\"doc\"\nprint(1)", "0: unsupported: a docstring on anything but a definition"},
    {"170141183460469231731687303715884105728", "0: unsupported: integer literals beyond 128 bits"},
    {"0b12", "0: ParseError: invalid numeric constant"},
    {"1f39", "0: ParseError: overflow in floating point literal"},
    {"a ∪ b", "2: unsupported: the operator or character U+222A"},
};
// clang-format on

TEST(source_gives_its_tree_or_its_error) {
    jlt_runtime rt = {0};
    jlt_runtime_init(&rt, stdout);
    for (size_t i = 0; i < COUNT(trees); i++)
        ck_assert_str_eq(parse(&rt, trees[i][0]), trees[i][1]);
}
END_TEST

TEST(number_literals_have_julias_types) {
    // clang-format off
    static const char *const numbers[] = {
        "0x0f", "0x00f", "0xdead_beef", "0x100000000", "0x10000000000000000", "-0x01",
        "0b11111111", "0b011111111", "0o377", "0o400", "0o0001", "1f0", "-2.5f-3", "16777217f0",
        "9223372036854775808", "-9223372036854775809",
        "-170141183460469231731687303715884105728"};
    // clang-format on
    FILE *file = create_program("p.jl");
    for (size_t i = 0; i < COUNT(numbers); i++)
        (void)fprintf(file, "println(typeof(%s), \" \", %s)\n", numbers[i], numbers[i]);
    ck_assert_int_eq(fclose(file), 0);
    const char *expected = test_output("%s p.jl", need_julia());
    ck_assert_str_eq(test_output(RUN " p.jl"), expected);
}
END_TEST

/* Each cycle of the grammar, as what is repeated. */
TEST(every_kind_of_nesting_has_a_limit) {
    // clang-format off
    static const char *const openings[] = {
        "\"$(", "x -> ", "[", "T{", "<: ", "-(", "@time ", "@time(", "f() do ", "function ",
        "for ", "struct ", "if ", "x where ", "x::", "a.", "a < ", "[1 for ",
        "[1 for x in v if ", "a, b = ", "return "};
    // clang-format on
    /* A sanitizer's frames need the stack that jlt asks for. */
    struct rlimit stack;
    ck_assert_int_eq(getrlimit(RLIMIT_STACK, &stack), 0);
    stack.rlim_cur = stack.rlim_max < (64 << 20) ? stack.rlim_max : 64 << 20;
    ck_assert_int_eq(setrlimit(RLIMIT_STACK, &stack), 0);
    jlt_runtime rt = {0};
    jlt_runtime_init(&rt, stdout);
    for (size_t i = 0; i < COUNT(openings); i++) {
        char *text = jlt_heap_alloc(&rt, 50000 * strlen(openings[i]) + 2), *end = text;
        for (int k = 0; k < 50000; k++)
            end = stpcpy(end, openings[i]);
        test_assert_contains(parse(&rt, text), "code nested more than 1000 deep");
    }
}
END_TEST

TEST(a_full_stack_is_reported_with_its_place) {
    jlt_runtime rt = {0};
    jlt_runtime_init(&rt, stdout);
    rt.stack_limit = UINTPTR_MAX;
    test_assert_contains(parse(&rt, "\n  (1)"), "3: StackOverflowError");
}
END_TEST

#define PICK(seed, array) (array)[test_random(seed) % COUNT(array)]

static const char *random_line(uint64_t *seed, int depth) {
    static const char *const atoms[] = {"a", "b", "T", "2", "1.5", "3x", "a.f", "()"};
    // clang-format off
    static const char *const infix[] = {
        "+", "-", "*", "/", "%", "÷", "^", "&", "|", "⊻", "<<", ">>", ">>>", ":", "<", "==",
        "<:", "&&", "||", "=", "+=", ">>>=", "⊻=", "->", "::", ",", " where ", " isa ", " in "};
    // clang-format on
    // clang-format off
    static const char *const around[][2] = {
        {"(", ")"}, {"f(", ")"}, {"-", ""}, {"+", ""}, {"!", ""}, {"~", ""}, {"", "..."},
        {"2(", ")"}, {"v[", "]"}, {"[", "]"}, {"T{", "}"}, {"c ? ", " : d"}, {"c ? d : ", ""},
        {"-(", ")"}, {"T{<:V{", "}}"}, {"return ", ""}, {"(", ")x"}};
    // clang-format on
    static const char *const spaces[] = {"", " ", " "};
    uint64_t form = depth ? test_random(seed) % 8 : 0;
    if (form == 0)
        return PICK(seed, atoms);
    const char *left = random_line(seed, depth - 1);
    if (form < 4) {
        const char *const *pair = PICK(seed, around);
        return test_format("%s%s%s", pair[0], left, pair[1]);
    }
    const char *space = PICK(seed, spaces), *op = PICK(seed, infix);
    return test_format("%s%s%s%s%s", left, space, op, space, random_line(seed, depth - 1));
}

/* Whatever is accepted has the tree that Julia gives it. */
TEST(random_expressions_parse_as_in_julia) {
    enum { LINES = 5000 };
    const char *julia = need_julia(), *lines[LINES];
    uint64_t seed = 6;
    FILE *file = create_program("lines");
    for (int i = 0; i < LINES; i++)
        (void)fprintf(file, "%s\n", lines[i] = random_line(&seed, 2 + i % 2));
    ck_assert_int_eq(fclose(file), 0);
    char *julias = test_output("%s " TEST_SOURCE_DIR "/test/language/print_trees.jl lines", julia);
    jlt_runtime rt = {0};
    jlt_runtime_init(&rt, stdout);
    int accepted = 0;
    for (int i = 0; i < LINES; i++) {
        const char *ours = parse(&rt, lines[i]), *theirs = strsep(&julias, "\n");
        if (strstr(ours, ": unsupported: ") || strstr(ours, ": ParseError: ") ||
            strstr(ours, "Base.__"))
            continue;
        ck_assert_msg(strcmp(ours, theirs) == 0, "%s\nours:  %s\nJulia: %s", lines[i], ours,
                      theirs);
        accepted++;
    }
    ck_assert_int_gt(accepted, LINES * 3 / 4);
}
END_TEST
