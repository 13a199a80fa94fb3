#include "hooks/julia/signature.h"

#include "hooks/julia/code_names.h"
#include "hooks/julia/host.h"
#include "hooks/julia/type_names.h"
#include "jl_timing/known_names.h"

#include <pthread.h>

static int (*generating_output)(void);

static void find_function(void) {
    const elf_import imports[] = {{"jl_generating_output", &generating_output}};
    HOST_IMPORT(imports);
}

/* What a worker compiles is in the image already, or is of use to the worker alone. */
static bool is_worker(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_function);
    return generating_output && generating_output();
}

/* Returns why there is no signature, or NULL. */
static const char *show_signature(jlt_buffer *out, object instance) {
    object method = object_get(instance, INSTANCE_DEF);
    if (object_kind_of(method) != IS_METHOD)
        return "it is top-level code";
    const bool *is_opaque = object_address_named(method, "is_for_opaque_closure");
    if (is_opaque && *is_opaque)
        return "it is an opaque closure";
    code_style style = {0};
    show_code = &style;
    show_type(out, object_get(instance, INSTANCE_TYPES));
    if (out->size > JLT_MAX_NAME_BYTES) /* the profile would cut it */
        code_refuse(CODE_TOO_LARGE);
    show_code = NULL;
    jlt_put_string(out, "");
    return out->failed ? "memory ran out while it was recorded" : style.refusal;
}

void signature_note(object instance, jlt_subject subject) {
    if (!instance || !subject || !jlt_profile_is_open())
        return;
    int saved_errno = errno;
    if (!is_worker()) {
        jlt_buffer text = {0};
        const char *refusal = show_signature(&text, instance);
        if (refusal)
            jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_NO_SIGNATURE, refusal);
        else
            jlt_subject_add_attribute(subject, JLT_ATTRIBUTE_SIGNATURE, (char *)text.data);
        free(text.data);
    }
    errno = saved_errno;
}
