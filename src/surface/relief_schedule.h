/* Included first by each form of the relief. The rules need far more registers than there are, and
 * GCC spills fewer if it schedules before it assigns them. No result changes. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off", "no-math-errno")
#endif
