/* Each of meshoptimizer's own allocations fails in turn, as operator new fails: by throwing. */
#include "support/ledger.h"

#include <meshoptimizer.h>

enum { SIDE = 16, VERTICES = SIDE * SIDE, MOST_INDICES = 6 * VERTICES };

/* std::__throw_bad_alloc of libstdc++, since C has no other way to throw. */
_Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

static ledger scratch;

static void *allocate_scratch(size_t size) {
    trl_host host = ledger_host(&scratch);
    void *block = host_resize(&host, NULL, 1, size);
    if (!block)
        throw_bad_alloc();
    return block;
}

static void free_scratch(void *block) {
    trl_host host = ledger_host(&scratch);
    host_free(&host, block);
}

static float positions[VERTICES][3];
static uint32_t indices[MOST_INDICES];

static trl_mesh_desc crumpled_sheet(void) {
    static const uint32_t corners[6] = {0, 1, SIDE, 1, SIDE + 1, SIDE};
    size_t count = 0;
    for (uint32_t k = 0; k < VERTICES; k++) {
        uint32_t x = k % SIDE;
        uint32_t y = k / SIDE;
        vector_store_floats((vector){x, y, sin(k)}, positions[k]);
        for (int corner = 0; corner < 6 && x + 1 < SIDE && y + 1 < SIDE; corner++)
            indices[count++] = k + corners[corner];
    }
    return (trl_mesh_desc){.struct_size = sizeof(trl_mesh_desc),
                           .positions = positions,
                           .vertex_count = VERTICES,
                           .indices = indices,
                           .index_count = count,
                           .lod_levels = 3};
}

static void fail_each_allocation(const trl_mesh_desc *desc) {
    meshopt_setAllocator(allocate_scratch, free_scratch);
    for (long failing = 1;; failing++) {
        scratch = (ledger){.fail_at = failing};
        ledger own = {0};
        trl_host host = ledger_host(&own);
        trl_mesh_pool *pool;
        OK(trl_mesh_pool_create(&host, &pool, &error));
        trl_mesh mesh;
        trl_error error = {0};
        trl_status status = trl_mesh_pool_append(pool, desc, &mesh, &error);
        trl_mesh_pool_destroy(pool);
        CHECK(scratch.blocks == 0 && own.blocks == 0,
              "allocation %ld leaked %ld of meshoptimizer's blocks and %ld of the host's", failing,
              (long)scratch.blocks, (long)own.blocks);
        if (scratch.calls < failing) {
            print_message("%ld allocations\n", (long)scratch.calls);
            assert_int_equal(status, TRL_OK);
            assert_true(scratch.calls > 10);
            return;
        }
        CHECK(status == TRL_ERROR_MEMORY && strstr(error.message, "out of memory"),
              "allocation %ld gave status %d: %s", failing, status, error.message);
    }
}

TEST(a_sheet_is_simplified_or_memory_is_blamed) {
    trl_mesh_desc desc = crumpled_sheet();
    fail_each_allocation(&desc);
}

/* No edge of triangles joined at random can collapse, which leaves them to the sloppy simplifier.
 */
TEST(so_is_a_tangle) {
    trl_mesh_desc desc = crumpled_sheet();
    for (size_t k = 0; k < desc.index_count; k++)
        indices[k] = (uint32_t)(hash_pair(1, k) % VERTICES);
    fail_each_allocation(&desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_sheet_is_simplified_or_memory_is_blamed),
                                       cmocka_unit_test(so_is_a_tangle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
