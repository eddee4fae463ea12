#include "warpsim/ptx/calls.h"

typedef struct {
    const ptx_module *module;
    bool *reached;
    LIST(size_t) waiting;
} search;

static void reach(search *s, size_t number)
{
    const ptx_function *function = &s->module->functions.items[number];
    if (s->reached[number] || !function->is_defined || function->is_kernel) return;
    s->reached[number] = true;
    LIST_PUSH(&s->waiting, number);
}

bool *functions_called_from(const ptx_module *module, size_t from)
{
    search s = {.module = module, .reached = NEW_ARRAY(bool, module->functions.count)};
    bool followed_pointers = false;
    LIST_PUSH(&s.waiting, from);
    while (s.waiting.count) {
        const ptx_function *caller = &module->functions.items[s.waiting.items[--s.waiting.count]];
        LIST_EACH (call, &caller->statements) {
            if (call->form.role != ROLE_CALL) continue;
            if (call->in[0].kind == OPERAND_FUNCTION) {
                reach(&s, call->in[0].index);
            } else if (!followed_pointers) {
                followed_pointers = true;
                for (size_t i = 0; i < module->functions.count; i++)
                    if (module->functions.items[i].address_taken) reach(&s, i);
            }
        }
    }
    LIST_FREE(&s.waiting);
    return s.reached;
}
