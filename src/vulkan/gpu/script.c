#include "vulkan/gpu/recorder.h"

#define KIND(kind) (1u << (kind))

/* Plays the commands of some kinds, as far as the script's next barrier. */
static trl_status play_step(const script *s, unsigned kinds, recorder *to, trl_error *error) {
    for (size_t k = s->played; k < s->commands.count; k++) {
        const noted_command *command = &s->commands.items[k];
        if (command->kind == COMMAND_BARRIER)
            break;
        if (!(kinds & KIND(command->kind)))
            continue;
        if (command->kind == COMMAND_DISPATCH)
            recorder_switch(to, s->set, s->features);
        TRY(record_command(to, command, error));
    }
    return TRL_OK;
}

/* False if the script has ended. */
static bool pass_barrier(script *s) {
    while (s->played < s->commands.count)
        if (s->commands.items[s->played++].kind == COMMAND_BARRIER)
            return true;
    return false;
}

trl_status scripts_play(script *const *scripts, size_t count, recorder *to, trl_error *error) {
    /* A GPU may drain its work when it changes between these. */
    static const unsigned in_order[] = {KIND(COMMAND_COPY), KIND(COMMAND_FILL),
                                        KIND(COMMAND_DISPATCH)};
    for (size_t k = 0; k < count; k++)
        if (scripts[k]->out_of_memory)
            return FAIL_MEMORY(error);
    for (bool has_more = true; has_more;) {
        record_alongside(to);
        for (size_t turn = 0; turn < COUNT_OF(in_order); turn++)
            for (size_t k = 0; k < count; k++)
                TRY(play_step(scripts[k], in_order[turn], to, error));
        record_in_turn(to);
        TRY(play_step(scripts[0], KIND(COMMAND_TIME), to, error));
        has_more = false;
        for (size_t k = 0; k < count; k++)
            has_more |= pass_barrier(scripts[k]);
    }
    return TRL_OK;
}
