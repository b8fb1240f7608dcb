/* The greatest entry and its place, four at a time. It reads up to three words past the stage, which
   lie within the board's buffer, and takes them for 0. */
typedef int entries __attribute__((vector_size(16), aligned(4)));
int *first = (int *)(state + MOVES) + ((ptr16)node)[CURSOR];
int count = ((ptr16)node)[STAGE_END] - ((ptr16)node)[CURSOR]++;
entries best = {0}, where = {0}, places = {0, 1, 2, 3};
for (int at = 0; at < count; at += 4, places += 4) {
    entries four = *(entries *)(first + at) & (places < count), better = four > best;
    best = best & ~better | four & better;
    where = where & ~better | places & better;
}
int move = __builtin_reduce_max(best);
first[__builtin_reduce_max(where & (best == move))] = first[0];
first[0] = move;
return move & 0xFFFF;
