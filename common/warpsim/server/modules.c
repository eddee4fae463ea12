/**
 * @file modules.c
 * @brief Loads PTX, and finds kernels and variables in it.
 */
#include "support/text.h"
#include "warpsim/ptx/addresses.h"
#include "warpsim/ptx/demangle.h"
#include "warpsim/server/simulator.h"

enum { MAX_MODULES = 1024 };

_Static_assert(sizeof(parameter_place) == sizeof(ptx_parameter), "the list is sent as it is");

cuda_status load_module(call *c)
{
    warpsim *sim = c->sim;
    // A program that forks loads the same text in each child.
    const size_t length = strlen(c->payload);
    table *known = &sim->module_by_text[c->request.device];
    if ((c->reply.values[0] = table_get(known, c->payload, length))) return STATUS_OK;
    if (sim->modules.count == MAX_MODULES || (sim->loaded_bytes += length) > MAX_PAYLOAD_BYTES) {
        report_unsupported(&sim->log, c->where,
                           "more than 128 MiB of PTX, or more than 1024 files");
        return STATUS_NOT_SUPPORTED;
    }
    char *error = NULL;
    ptx_module *ptx = ptx_parse(c->payload, &error);
    if (!ptx) {
        report_unsupported(&sim->log, c->where, phrase_format("the PTX at `%s`", error).text);
        free(error);
        return STATUS_NOT_SUPPORTED;
    }
    LIST_PUSH(&sim->modules,
              (loaded_module){ptx, NEW_ARRAY(uint64_t, ptx->variables.count),
                              NEW_ARRAY(uint64_t, ptx->functions.count),
                              .text = text_copy(c->payload), .device = c->request.device,
                              .max_registers = c->request.load.max_registers});
    c->reply.values[0] = *table_at(known, c->payload, length) = sim->modules.count;
    return STATUS_OK;
}

static loaded_module *module_of(const call *c)
{
    const uint64_t number = c->request.find.module - 1;
    return number < c->sim->modules.count ? &c->sim->modules.items[number] : NULL;
}

uint64_t kernel_handle(warpsim *sim, size_t module, size_t function)
{
    const loaded_module *owner = &sim->modules.items[module];
    if (owner->kernels[function]) return owner->kernels[function];
    char *name = demangle(owner->ptx->functions.items[function].name);
    LIST_PUSH(&sim->kernels, (loaded_kernel){module, function, name, .carveout = -1});
    return owner->kernels[function] = sim->kernels.count;
}

cuda_status find_kernel(call *c)
{
    warpsim *sim = c->sim;
    const loaded_module *module = module_of(c);
    for (size_t i = 0; module && i < module->ptx->functions.count; i++) {
        const ptx_function *function = &module->ptx->functions.items[i];
        if (!function->is_kernel || !text_equal(function->name, c->payload)) continue;
        c->reply.values[0] = kernel_handle(sim, module - sim->modules.items, i);
        c->reply_payload = function->parameters.items;
        c->reply.payload_size = function->parameters.count * sizeof(parameter_place);
        return STATUS_OK;
    }
    return STATUS_INVALID_FUNCTION;
}

static void adopt(loaded_module *module, size_t number, region *r)
{
    r->is_lent = true;
    r->device = module->device;
    free(r->name);
    r->name = text_copy(module->ptx->variables.items[number].name);
    module->addresses[number] = r->base;
}

static void report_large_variable(warpsim *sim, const ptx_variable *variable)
{
    finding *found = report_memory_limit(&sim->log, NULL, &sim->machine.memory, variable->size);
    AUTO_FREE char *name = demangle(variable->name);
    if (found) finding_note(found, "the bytes are for the `__device__` variable `%.100s`", name);
}

static bool place_variables(warpsim *sim, loaded_module *module)
{
    for (size_t i = 0; i < module->ptx->variables.count; i++) {
        const ptx_variable *variable = &module->ptx->variables.items[i];
        if (variable->space == SPACE_SHARED || module->addresses[i]) continue;
        const region_kind kind = variable->space == SPACE_CONST ? REGION_CONSTANT : REGION_VARIABLE;
        region *r = region_allocate(&sim->machine, kind, variable->size, NULL);
        if (!r) {
            report_large_variable(sim, variable);
            return false;
        }
        adopt(module, i, r);
    }
    return true;
}

static void initialise(warpsim *sim, const loaded_module *module, size_t number)
{
    const ptx_variable *variable = &module->ptx->variables.items[number];
    region *r = region_at(sim, module->addresses[number]);
    if (r->is_mapped && !variable->initial.count && !variable->relocations.count) {
        lazy_set(&sim->lazy, r, 0, r->size, (array_contents){0});
        return;
    }
    memset(bytes_at(sim, r, 0, r->size, true), 0, r->size);
    if (variable->initial.count) memcpy(r->bytes, variable->initial.items, variable->initial.count);
    LIST_EACH (part, &variable->relocations) {
        const ptx_operand *to = &part->address;
        const uint64_t base = to->kind == OPERAND_FUNCTION ? FUNCTION_WINDOW + to->index
                                                           : module->addresses[to->index];
        const uint64_t value = (base + to->value) >> part->shift;
        memcpy(r->bytes + part->offset, &value, part->size);
    }
}

static bool ready_variables(warpsim *sim, loaded_module *module)
{
    if (module->is_initialised) return true;
    if (!place_variables(sim, module)) return false;
    for (size_t i = 0; i < module->ptx->variables.count; i++) {
        // The host may have written to a managed one already.
        const region *r = region_at(sim, module->addresses[i]);
        if (r && (r->kind != REGION_MANAGED || module->ptx->variables.items[i].relocations.count))
            initialise(sim, module, i);
    }
    return module->is_initialised = true;
}

static cuda_status bind_managed(call *c, loaded_module *module, size_t number)
{
    region *r = region_at(c->sim, c->request.find.managed_at);
    if (!r || r->kind != REGION_MANAGED || module->addresses[number] ||
        r->size != module->ptx->variables.items[number].size)
        return STATUS_INVALID_VALUE;
    // All devices share one copy of a managed variable.
    const bool is_new = !r->is_lent;
    adopt(module, number, r);
    if (is_new) initialise(c->sim, module, number);
    return STATUS_OK;
}

cuda_status find_variable(call *c)
{
    loaded_module *module = module_of(c);
    for (size_t i = 0; module && i < module->ptx->variables.count; i++) {
        const ptx_variable *variable = &module->ptx->variables.items[i];
        if (variable->space == SPACE_SHARED || !text_equal(variable->name, c->payload)) continue;
        if (c->request.find.managed_at) return bind_managed(c, module, i);
        if (!ready_variables(c->sim, module)) return STATUS_OUT_OF_MEMORY;
        c->reply.values[0] = module->addresses[i];
        c->reply.values[1] = variable->size;
        return STATUS_OK;
    }
    finding *found = module ? NULL : open_host_error(c, FINDING_BAD_COPY);
    if (found) {
        finding_say(found,
                    "the symbol in this call is not a `__device__` or `__constant__` variable");
        finding_label(found, c->where, "this call fails");
        finding_help(found, "pass the variable itself: not its address, its name in quotes, or a "
                            "pointer from cudaMalloc()");
    }
    return STATUS_INVALID_SYMBOL;
}

static void find_resources(const assembler *ptxas, loaded_module *module, program *code)
{
    if (!module->is_assembled)
        module->report = assemble(ptxas, module->text, module->max_registers, NULL);
    module->is_assembled = true;
    if (take_resources(code, module->report)) return;
    // One kernel that no card can run, such as one with too much shared memory, fails them all.
    AUTO_FREE char *alone =
        module->report ? assemble(ptxas, module->text, module->max_registers, code->kernel->name)
                       : NULL;
    if (!take_resources(code, alone) && ptxas->is_strict && !code->unsupported)
        code->unsupported = "a kernel that ptxas could not assemble for an H100";
}

loaded_kernel *ready_kernel(warpsim *sim, uint64_t handle)
{
    if (handle - 1 >= sim->kernels.count) return NULL;
    loaded_kernel *kernel = &sim->kernels.items[handle - 1];
    loaded_module *module = &sim->modules.items[kernel->module];
    if (!ready_variables(sim, module)) return NULL;
    if (!kernel->code) {
        kernel->code = program_link(module->ptx, kernel->function, module->addresses);
        find_resources(&sim->options.ptxas, module, kernel->code);
        machine_prepare(kernel->code);
        kernel->dynamic_shared_limit =
            DEFAULT_SHARED_LIMIT - MIN(kernel->code->static_shared_bytes, DEFAULT_SHARED_LIMIT);
    }
    return kernel;
}

void modules_free(warpsim *sim)
{
    LIST_EACH (kernel, &sim->kernels) {
        program_destroy(kernel->code);
        free(kernel->name);
    }
    LIST_EACH (module, &sim->modules) {
        ptx_module_destroy(module->ptx);
        free(module->addresses);
        free(module->kernels);
        free(module->text);
        free(module->report);
    }
    LIST_FREE(&sim->kernels);
    LIST_FREE(&sim->modules);
    for (int i = 0; i < MAX_DEVICES; i++) table_free(&sim->module_by_text[i]);
}
