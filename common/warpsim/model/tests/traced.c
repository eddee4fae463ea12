#include "warpsim/model/tests/traced.h"

#include "warpsim/ptx/addresses.h"

traced_launch trace_launch(const char *body, uint32_t blocks, uint32_t threads)
{
    static machine m = {.memory.capacity = TRACED_BYTES};
    static tracer *t;
    static region *data;
    if (!t) {
        tracer_switch(t = tracer_attach(&m), true);
        data = region_allocate(&m, REGION_DEVICE, TRACED_BYTES, NULL);
    }
    memset(data->bytes, 0, data->size);
    ptx_module *module = parse_kernel(isa_instructions, body);
    cr_assert_null(first_unsupported(module), "%s", first_unsupported(module));
    launch l = {link_kernel(module, true),
                "kernel",
                {blocks, 1, 1},
                {threads, 1, 1},
                .parameters = {(uint8_t *)&data->base, PARAMETER_WINDOW, sizeof data->base,
                               REGION_CONSTANT},
                .budget = 1 << 26};
    machine_run(&m, &l);
    cr_assert_eq(l.outcome, OUTCOME_OK);
    return (traced_launch){tracer_result(t), l.instructions};
}
