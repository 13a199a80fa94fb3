#include "runtime/value.h"

#include <inttypes.h>
#include <utf8proc.h>

static void show_string(jlt_runtime *rt, jlt_text *out, const jlt_string *string) {
    static const char special[] = "\a\b\t\n\v\f\r\033\"$\\", letters[] = "abtnvfre\"$\\";
    jlt_text_add(rt, out, "\"", 1);
    for (const char *at = string->bytes, *end = at + string->size; at < end;) {
        utf8proc_int32_t c;
        size_t size = (size_t)utf8proc_iterate((const uint8_t *)at, end - at, &c);
        int next = at + size < end ? at[size] : 0;
        bool hex_follows = next && strchr("0123456789abcdefABCDEF", next);
        const char *known = c > 0 && c < 0x80 ? strchr(special, c) : NULL;
        utf8proc_category_t category = utf8proc_category(c);
        if (known)
            jlt_text_format(rt, out, "\\%c", letters[known - special]);
        else if (c == 0)
            jlt_text_format(rt, out, "%s", next >= '0' && next <= '7' ? "\\x00" : "\\0");
        else if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ZS)
            jlt_text_add(rt, out, at, size);
        else if (c < 0x80)
            jlt_text_format(rt, out, "\\x%02x", (unsigned)c);
        else if (c <= 0xffff)
            jlt_text_format(rt, out, "\\u%0*x", hex_follows ? 4 : 2, (unsigned)c);
        else
            jlt_text_format(rt, out, "\\U%0*x", hex_follows ? 8 : 4, (unsigned)c);
        at += size;
    }
    jlt_text_add(rt, out, "\"", 1);
}

/* The objects that are being shown, innermost first. */
typedef struct enclosing {
    jlt_value object;
    const struct enclosing *outer;
} enclosing;

typedef struct shower {
    jlt_runtime *rt;
    jlt_text *out;
} shower;

/* `told` is the type that the reader has been led to expect. */
static void show(const shower *s, jlt_value value, const jlt_type *told, const enclosing *outer);

static void put(const shower *s, const char *text) {
    jlt_text_add(s->rt, s->out, text, strlen(text));
}

static void put_type(const shower *s, const jlt_type *type) {
    if (type->is_hidden)
        jlt_runtime_refuse(s->rt, NULL, "printing %s, which Julia names differently",
                           jlt_type_name(s->rt, type));
    put(s, jlt_type_printed(s->rt, type));
}

static bool is_circular(const shower *s, const enclosing *self) {
    int distance = 1;
    for (const enclosing *each = self->outer; each; each = each->outer, distance++) {
        if (each->object.type == self->object.type && each->object.bits == self->object.bits) {
            jlt_text_format(s->rt, s->out, "#= circular reference @-%d =#", distance);
            return true;
        }
    }
    return false;
}

static void show_stored(const shower *s, const jlt_type *as, const char *address,
                        const jlt_type *told, const enclosing *self) {
    ptrdiff_t mark = jlt_type_unset_mark(s->rt, as);
    if (mark >= 0 && !*(void *const *)(address + mark))
        put(s, "#undef");
    else
        show(s, jlt_value_load(s->rt, as, address), told, self);
}

/* ---- Arrays -------------------------------------------------------------------------------- */

/* Could a reader tell this element type from the elements alone? */
static bool is_implicit(jlt_runtime *rt, const jlt_type *type) {
    const jlt_types *t = &rt->types;
    if (!jlt_type_is_concrete(type))
        return false;
    if (type->family == t->array->family)
        return is_implicit(rt, type->params[0]);
    for (size_t i = 0; type->family == t->tuple->family; i++)
        if (i == type->count || !is_implicit(rt, type->params[i]))
            return i == type->count;
    return type == t->int64 || type == t->float64 || type == t->string ||
           jlt_type_is_empty(rt, type);
}

/* The element type that the reader expects of an array, or NULL. */
static const jlt_type *told_element(jlt_runtime *rt, const jlt_type *type, const jlt_type *told) {
    if (told == rt->types.any || told->kind != JLT_TYPE_DATA || !jlt_type_is_sub(rt, type, told))
        return NULL;
    while (jlt_type_super(rt, told) != rt->types.any)
        told = jlt_type_super(rt, told);
    return told->params[0];
}

static void show_array(const shower *s, const jlt_type *told, const enclosing *self) {
    jlt_value value = self->object;
    const jlt_array *array = value.pointer;
    const jlt_type *element = value.type->params[0];
    bool is_matrix = value.type->params[1]->value.bits == 2;
    if (is_matrix && !array->length) {
        put_type(s, value.type);
        jlt_text_format(s->rt, s->out, "(undef, %" PRId64 ", %" PRId64 ")", array->rows,
                        array->columns);
        return;
    }
    bool known = told_element(s->rt, value.type, told) == element;
    bool implicit = !known && array->length && is_implicit(s->rt, element);
    if (!known && !implicit)
        put_type(s, element);
    put(s, "[");
    int64_t columns = is_matrix ? array->columns : 1, rows = array->length / columns;
    for (int64_t i = is_circular(s, self) ? array->length : 0; i < array->length; i++) {
        put(s, i % columns ? " " : !i ? "" : is_matrix ? "; " : ", ");
        show_stored(s, element, jlt_array_element(s->rt, value, i % columns * rows + i / columns),
                    implicit ? told : element, self);
    }
    put(s, is_matrix && columns == 1 ? ";;]" : "]");
}

/* ---- Structs ------------------------------------------------------------------------------- */

static void show_fields(const shower *s, const jlt_type *told, const enclosing *self) {
    jlt_value value = self->object;
    const jlt_shape *shape = jlt_type_shape(s->rt, value.type);
    bool is_tuple = value.type->family == s->rt->types.tuple->family;
    bool told_fields = is_tuple && told->family == value.type->family &&
                       told->count == shape->fields.count && told != s->rt->types.tuple &&
                       jlt_type_is_sub(s->rt, value.type, told);
    if (!is_tuple)
        put_type(s, value.type);
    put(s, "(");
    bool circular = value.type->layout == JLT_LAYOUT_POINTER && is_circular(s, self);
    for (size_t i = 0; !circular && i < shape->fields.count; i++) {
        put(s, i ? ", " : "");
        show_stored(s, shape->fields.items[i],
                    (char *)((uintptr_t)value.pointer + shape->offsets.items[i]),
                    told_fields ? told->params[i] : s->rt->types.any, self);
    }
    put(s, is_tuple && shape->fields.count == 1 ? ",)" : ")");
}

/* The prelude's ranges begin with the fields that they are written with. */
static void show_range(const shower *s, jlt_value range) {
    size_t count = jlt_type_shape(s->rt, range.type)->fields.count;
    jlt_value step = jlt_value_field(s->rt, range, 1);
    enum { LENGTH = 5 }; /* of a StepRangeLen, the one kind whose step may be zero */
    bool stands_still = count > LENGTH && (step.type == s->rt->types.float32   ? step.single == 0
                                           : step.type == s->rt->types.float64 ? step.real == 0
                                                                               : step.bits == 0);
    put(s, stands_still ? "StepRangeLen(" : "");
    for (size_t i = 0; i < count && i < 3; i++) {
        put(s, !i ? "" : stands_still ? ", " : ":");
        jlt_value_show(s->rt, s->out,
                       jlt_value_field(s->rt, range, stands_still && i == 2 ? LENGTH : i));
    }
    put(s, stands_still ? ")" : "");
}

static const char *function_name(jlt_runtime *rt, const jlt_family *family) {
    if (!family->is_users && strncmp(family->function_name, "__", 2) == 0)
        jlt_runtime_refuse(rt, NULL, "printing the function `:`");
    return family->function_name;
}

/* Julia prints any Signed or Unsigned through its arithmetic. */
static bool has_digits(jlt_runtime *rt, const jlt_type *type) {
    return jlt_type_is_sub(rt, type, jlt_type_super(rt, rt->types.int64)) ||
           jlt_type_is_sub(rt, type, jlt_type_super(rt, rt->types.uint64));
}

static bool show_by_program(const shower *s, jlt_value value) {
    jlt_runtime *rt = s->rt;
    if (!rt->show.type || !value.type->family->is_users)
        return false;
    jlt_output *output = JLT_NEW(rt, jlt_output, .subject = value);
    jlt_value args[] = {rt->show, {.type = rt->output, .pointer = output}, value};
    rt->showing++;
    jlt_runtime_call(rt, args, 3, &(jlt_call_site){.place = rt->place});
    rt->showing--;
    jlt_text_add(rt, s->out, jlt_text_end(&output->text), output->text.size);
    return output->subject.type != NULL;
}

static void show(const shower *s, jlt_value value, const jlt_type *told, const enclosing *outer) {
    jlt_runtime *rt = s->rt;
    const jlt_types *t = &rt->types;
    const jlt_family *family = value.type->family;
    enclosing self = {value, outer};
    jlt_runtime_check_stack(rt);
    if (family->bytes) {
        const jlt_type *expected = value.type == t->boolean || value.type == t->float32
                                       ? jlt_type_narrow(rt, told, t->nothing, false)
                                       : told;
        jlt_number_write(rt, s->out, value,
                         expected == value.type ? JLT_NUMBER_ANNOUNCED : JLT_NUMBER_SHOWN);
    } else if (value.type == t->nothing) {
        put(s, "nothing");
    } else if (value.type == t->string) {
        show_string(rt, s->out, value.pointer);
    } else if (family == t->array->family) {
        show_array(s, told, &self);
    } else if (family == t->type->family) {
        put_type(s, value.type->params[0]);
    } else if (family->function_name && !(family->is_users && value.type->is_hidden)) {
        put(s, family->is_users ? "Main." : "");
        put(s, function_name(rt, family));
    } else if (!family->is_users && strstr(family->name, "Range")) {
        show_range(s, value);
    } else if (!show_by_program(s, value)) {
        if (has_digits(rt, value.type))
            jlt_runtime_refuse(rt, NULL, "the digits of a %s", jlt_type_name(rt, value.type));
        show_fields(s, told, &self);
    }
}

void jlt_value_show(jlt_runtime *rt, jlt_text *out, jlt_value value) {
    show(&(shower){rt, out}, value, rt->types.any, NULL);
}

void jlt_value_print(jlt_runtime *rt, jlt_text *out, jlt_value value) {
    const jlt_family *family = value.type->family;
    const jlt_string *string = value.pointer;
    if (value.type == rt->types.string)
        jlt_text_add(rt, out, string->bytes, string->size);
    else if (family->bytes)
        jlt_number_write(rt, out, value, JLT_NUMBER_PRINTED);
    else if (family->function_name)
        jlt_text_format(rt, out, "%s", function_name(rt, family));
    else
        jlt_value_show(rt, out, value);
}
