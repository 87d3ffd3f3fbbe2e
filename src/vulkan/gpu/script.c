#include "vulkan/gpu/recorder.h"

#include "vulkan/gpu/copies.comp.h"
#include "vulkan/gpu/copies_types.h"

#define PIECE_BYTES (COPY_PIECE_WORDS * sizeof(uint32_t))

static const program copies_program = {.compute = SHADER_CODE(copies_comp)};
static const shader copies = {&copies_program, 0};

/* A script's commands as far as its next barrier. */
typedef struct step {
    const noted_command *first, *end;
} step;

static step next_step(const script *s) {
    size_t end = s->played;
    while (end < s->commands.count && s->commands.items[end].kind != COMMAND_BARRIER)
        end++;
    return (step){s->commands.items + s->played, s->commands.items + end};
}

static trl_status play_kind(const script *s, command_kind kind, recorder *to, trl_error *error) {
    step own = next_step(s);
    for (const noted_command *command = own.first; command < own.end; command++) {
        if (command->kind != kind)
            continue;
        if (kind == COMMAND_DISPATCH)
            recorder_switch(to, s->set, s->features);
        TRY(record_command(to, command, error));
    }
    return TRL_OK;
}

/* Gives their number. With no `pieces` it only counts them. Every copy is of whole words. */
static uint32_t list_pieces(script *const *scripts, size_t count, gpu_copy_piece *pieces) {
    uint32_t listed = 0;
    for (size_t k = 0; k < count; k++) {
        step own = next_step(scripts[k]);
        for (const noted_command *command = own.first; command < own.end; command++) {
            const transfer *t = &command->transfer;
            uint64_t size = command->kind == COMMAND_COPY ? t->region.size : 0;
            for (uint64_t done = 0; done < size; done += PIECE_BYTES, listed++) {
                if (pieces)
                    pieces[listed] = (gpu_copy_piece){
                        .source = t->from_address + t->region.srcOffset + done,
                        .target = t->to_address + t->region.dstOffset + done,
                        .word_count = (uint32_t)(MIN(size - done, PIECE_BYTES) / sizeof(uint32_t))};
            }
        }
    }
    return listed;
}

/* A GPU's own copies run one after another, and each waits for the bus. A shader's overlap. */
static trl_status play_copies(script *const *scripts, size_t count, recorder *to,
                              trl_error *error) {
    copies_push values = {.piece_count = list_pieces(scripts, count, NULL)};
    if (!values.piece_count)
        return TRL_OK;
    staged space;
    TRY(commands_stage(&to->gpu->commands, values.piece_count * sizeof(gpu_copy_piece), &space,
                       error));
    list_pieces(scripts, count, (gpu_copy_piece *)(void *)space.bytes);
    values.pieces = space.buffer_address + space.offset;
    return record_dispatch(to, copies, PUSH(values), groups_of(values.piece_count), error);
}

/* A GPU may drain its work when it changes between fills and dispatches. */
static trl_status play_step(script *const *scripts, size_t count, recorder *to, trl_error *error) {
    record_alongside(to);
    for (size_t k = 0; k < count; k++)
        TRY(play_kind(scripts[k], COMMAND_FILL, to, error));
    TRY(play_copies(scripts, count, to, error));
    for (size_t k = 0; k < count; k++)
        TRY(play_kind(scripts[k], COMMAND_DISPATCH, to, error));
    record_in_turn(to);
    return play_kind(scripts[0], COMMAND_TIME, to, error);
}

/* False if the script has ended. */
static bool pass_barrier(script *s) {
    while (s->played < s->commands.count)
        if (s->commands.items[s->played++].kind == COMMAND_BARRIER)
            return true;
    return false;
}

trl_status scripts_play(script *const *scripts, size_t count, recorder *to, trl_error *error) {
    for (size_t k = 0; k < count; k++)
        if (scripts[k]->out_of_memory)
            return FAIL_MEMORY(error);
    for (bool has_more = true; has_more;) {
        TRY(play_step(scripts, count, to, error));
        has_more = false;
        for (size_t k = 0; k < count; k++)
            has_more |= pass_barrier(scripts[k]);
    }
    return TRL_OK;
}
