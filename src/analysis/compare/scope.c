#include "analysis/compare/scope.h"

const char *const jlt_scope_words[JLT_SCOPES][2] = {
    [JLT_SCOPE_CELL] = {"cell", "cells"},
    [JLT_SCOPE_INSTANCE] = {"instance", "instances"},
    [JLT_SCOPE_METHOD] = {"method", "methods"},
    [JLT_SCOPE_PACKAGE] = {"package", "packages"},
    [JLT_SCOPE_FILE] = {"file", "files"},
    [JLT_SCOPE_PASS] = {"pass", "passes"},
    [JLT_SCOPE_SUBSYSTEM] = {"subsystem", "subsystems"},
};
