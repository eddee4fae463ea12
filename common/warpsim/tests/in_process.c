#include "warpsim/tests/in_process.h"

#include "support/text.h"
#include "warpsim/ptx/addresses.h"

ptx_module *parse_kernel(const isa_row *const *families, const char *body)
{
    char *text = text_format(
        ".version 9.0 .target sm_90 .address_size 64 .visible .entry kernel(.param .u64 data) {"
        ".reg .pred %%p<200>; .reg .b16 %%h<200>; .reg .b32 %%r<200>, %%me;"
        ".reg .b64 %%d<200>, %%data, %%mine;"
        "ld.param.u64 %%data, [data]; mov.u32 %%me, %%tid.x; mad.wide.u32 %%mine, %%me, 4, "
        "%%data;\n"
        "%s\n}",
        body);
    char *error = NULL;
    ptx_module *module = ptx_parse_using(families, text, &error);
    cr_assert_not_null(module, "stopped at `%s` in: %s", error, body);
    free(text);
    return module;
}

const char *first_unsupported(const ptx_module *module)
{
    LIST_EACH (s, &module->functions.items[0].statements)
        if (s->unsupported) return s->unsupported;
    return NULL;
}

program *link_kernel(ptx_module *module, bool with_vector_code)
{
    program *code = program_link(module, 0, NULL);
    if (with_vector_code) machine_prepare(code);
    return code;
}

launch_outcome run_warp(const program *code, uint32_t data[TEST_WORDS])
{
    machine m = {.memory.capacity = 1 << 20};
    region *r = region_allocate(&m, REGION_DEVICE, TEST_WORDS * sizeof *data, NULL);
    memcpy(r->bytes, data, r->size);
    launch l = {
        code,
        "kernel",
        {1, 1, 1},
        {WARP_SIZE, 1, 1},
        .parameters = {(uint8_t *)&r->base, PARAMETER_WINDOW, sizeof r->base, REGION_CONSTANT},
        .budget = 1 << 20};
    machine_run(&m, &l);
    memcpy(data, r->bytes, r->size);
    machine_free(&m);
    return l.outcome;
}

uint64_t next_number(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (*state ^ *state >> 32) * 0x9e3779b97f4a7c15 >> 8 ^ *state >> 40 << 40;
}
