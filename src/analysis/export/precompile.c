#include "analysis/export/precompile.h"

#include "analysis/gaps.h"
#include "analysis/text_table.h"
#include "jl_timing/julia_text.h"
#include "jl_timing/overwrite.h"

/*
 * The statements are quoted and then run one by one, so that one may fail. They get a module of
 * their own: the includer's names cannot hide Julia's there, and it gains no names. An anonymous
 * module would not do, because Julia forbids eval in one while it precompiles a package.
 * The file avoids @eval and @compiler_options, which Julia would first have to compile.
 */
static const char before_statements[] =
    "Core.eval(@__MODULE__, :(module $(gensym(:precompile))\n"
    "$(Expr(:meta, :compile, 3)) # compile=min: interpreting this file's own loops is quicker\n"
    "let statements = quote\n"
    "\n";

static const char after_statements[] =
    "\n"
    "    end\n"
    "    # Name each loaded package here, whether the includer imports it or not.\n"
    "    here = @__MODULE__\n"
    "    for package in Core.svec(Base.loaded_modules_array()...)\n"
    "        if package !== Core && package !== Base && package !== Main\n"
    "            Core.eval(here, Expr(:(=), nameof(package), package))\n"
    "        end\n"
    "    end\n"
    "    total, failed, place, first_failure = 0, 0, nothing, nothing\n"
    "    for statement in statements.args\n"
    "        if statement isa LineNumberNode\n"
    "            place = statement\n"
    "            continue\n"
    "        end\n"
    "        total += 1\n"
    "        try\n"
    "            Core.eval(here, statement) && continue\n"
    "            # precompile turns down some signatures that Julia compiles, as of a macro's "
    "varargs.\n"
    "            match = Base._which(Core.eval(here, statement.args[2]))\n"
    "            precompile(Core.Compiler.specialize_method(match)) && continue\n"
    "        catch problem\n"
    "            problem isa InterruptException && rethrow()\n"
    "        end\n"
    "        (failed += 1) == 1 && (first_failure = place)\n"
    "    end\n"
    "    failed > 0 && print(stderr, \"$failed of $total precompile statements failed, \" *\n"
    "                                \"the first at "
    "$(first_failure.file):$(first_failure.line)\\n\")\n"
    "end\n"
    "end))\n";

/* Text from a profile, for the rest of a comment's line. */
static void write_commented(const char *text, FILE *out) {
    enum { MAX_BYTES = 400 };
    const char *at = text;
    while (*at && at - text < MAX_BYTES) {
        size_t length = jlt_julia_character_length(at);
        if (length)
            fwrite(at, 1, length, out);
        else
            fprintf(out, "\\x%02x", (unsigned char)*at);
        at += length ? length : 1;
    }
    fputs(*at ? "..." : "", out);
}

void jlt_precompile_print_summary(const jlt_precompile_plan *plan, FILE *out) {
    size_t statements = JLT_ITEM_COUNT(plan->statements, jlt_precompile_item);
    size_t unnamed = JLT_ITEM_COUNT(plan->unnamed, jlt_precompile_item);
    fprintf(out, "%s %s %s of compile time", jlt_figure_count(statements).text,
            statements == 1 ? "statement covers" : "statements cover",
            jlt_figure_time(plan->covered_ns).text);
    if (unnamed)
        fprintf(out, "; %s %s with %s cannot be named", jlt_figure_count(unnamed).text,
                unnamed == 1 ? "instance" : "instances", jlt_figure_time(plan->unnamed_ns).text);
    fputs(".\n", out);
}

static void write_heading(const jlt_precompile_plan *plan, FILE *out) {
    fputs(JLT_PRECOMPILE_START ", costliest first, each with its recorded time.\n# ", out);
    jlt_precompile_print_summary(plan, out);
    if (plan->package) {
        fputs("# Include this file at the end of the module ", out);
        write_commented(plan->package, out);
        fputs(".\n", out);
    } else {
        fputs("# Include this file once the packages are loaded and the functions are defined.\n",
              out);
    }
    size_t count;
    const jlt_gap *gaps = jlt_gaps_list(plan->view->dataset, &count);
    for (size_t i = 0; i < count; i++) {
        if (!gaps[i].is_loss)
            continue;
        fputs("# " JLT_CSV_MISSING_INSTANCE " ", out);
        write_commented(gaps[i].text, out);
        fputc('\n', out);
    }
}

static void write_unnamed(const jlt_precompile_plan *plan, const jlt_precompile_item *item,
                          FILE *out) {
    const jlt_name *name = jlt_rollup_subject(&plan->view->rollup, item->subject);
    fprintf(out, "# %9s  ", jlt_figure_time(item->ns).text);
    write_commented(name->subject.instance, out);
    if (*name->subject.file) {
        /* The file is made to be passed on, so it has no folders of this machine. */
        fputs(" at ", out);
        write_commented(basename(name->subject.file), out);
        fprintf(out, ":%d", name->line);
    }
    fputs(": ", out);
    write_commented(item->text, out);
    fputc('\n', out);
}

void jlt_precompile_write(const jlt_precompile_plan *plan, FILE *out) {
    write_heading(plan, out);
    fputs(before_statements, out);
    const jlt_precompile_item *items = JLT_ITEMS(plan->statements, jlt_precompile_item);
    for (size_t i = 0; i < JLT_ITEM_COUNT(plan->statements, jlt_precompile_item); i++)
        fprintf(out, "precompile(%s) # %s\n", items[i].text, jlt_figure_time(items[i].ns).text);
    fputs(after_statements, out);
    if (plan->unnamed.size)
        fputs("\n# These cannot be named. Their times leave out the callees that are covered.\n",
              out);
    items = JLT_ITEMS(plan->unnamed, jlt_precompile_item);
    for (size_t i = 0; i < JLT_ITEM_COUNT(plan->unnamed, jlt_precompile_item); i++)
        write_unnamed(plan, &items[i], out);
}
