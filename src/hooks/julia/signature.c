#include "hooks/julia/signature.h"

#include "hooks/julia/code_names.h"
#include "hooks/julia/frames.h"
#include "hooks/julia/host.h"
#include "hooks/julia/type_names.h"
#include "jl_timing/known_names.h"
#include "jl_timing/window.h"

#include <errno.h>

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
    if (!instance || !subject || !(jlt_profile_is_open() || jlt_window_is_open()))
        return;
    FRAMES_OWN_COST(names);
    int saved_errno = errno;
    /* What a worker compiles is in the image already, or is of use to the worker alone. */
    if (!host_is_worker()) {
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
