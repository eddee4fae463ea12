#include "spec/invoke.h"

#include <dlfcn.h>
#include <ffi.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(MAX_ARGUMENTS % 2 == 0, "an invocation has no padding");

static ffi_type *const ffi_types[] = {
    [C_VOID] = &ffi_type_void,       [C_INT] = &ffi_type_sint,    [C_UNSIGNED] = &ffi_type_uint,
    [C_LONG] = &ffi_type_sint64,     [C_FLOAT] = &ffi_type_float, [C_DOUBLE] = &ffi_type_double,
    [C_POINTER] = &ffi_type_pointer,
};

void *function_named(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    if (function) return function;
    fprintf(stderr, "This program has no function `%s`.\n", name);
    exit(EXIT_FAILURE);
}

uint64_t invoke(void *function, invocation how)
{
    ffi_type *types[MAX_ARGUMENTS];
    void *values[MAX_ARGUMENTS];
    for (unsigned i = 0; i < how.count; i++) {
        types[i] = ffi_types[how.types[i]];
        values[i] = &how.values[i];
    }
    ffi_cif interface;
    if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, how.count, ffi_types[how.returns], types) !=
        FFI_OK)
        abort();
    uint64_t result = 0;
    ffi_call(&interface, FFI_FN(function), &result, values);
    return result;
}

const char *invoke_library(void)
{
    Dl_info found;
    if (!dladdr(dlsym(RTLD_DEFAULT, "ffi_call"), &found)) abort();
    return found.dli_fname;
}
