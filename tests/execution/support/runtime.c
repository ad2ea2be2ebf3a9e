/* Runs a grid on the host: one block after another, with one fibre for each thread.
 *
 * The argument names a file that is the device's memory. Each line of standard input is a command,
 * and its output ends with a form feed on a line of its own:
 *   launch KERNEL GRID-X Y Z BLOCK-X Y Z    the parameters are at the start of memory
 *   fill GLOBAL SIZE                        copies from the start of memory
 * Shared, constant and local pointers have 32 bits, so everything lies below 4 GiB. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { WARP_SIZE = 32, MOST_THREADS = 1024, STACK_BYTES = 1 << 17, MOST_SECONDS = 30 };

typedef enum { RETURNED, RUNNABLE, AT_BARRIER, AT_WARP_OP } State;

typedef struct {
    ucontext_t context;
    State state;
    uint32_t members;
    uint64_t offered;
    uint64_t seen[WARP_SIZE];
} Thread;

typedef struct {
    unsigned x, y, z;
} Extent;

static void *const memory = (void *)0xc0000000;
static char *stacks;
static void (*kernel)(void *parameters);
static Extent grid, block;
static unsigned block_number, thread_number;
static Thread threads[MOST_THREADS];
static ucontext_t scheduler;

static void require(bool condition, const char *complaint) {
    if (!condition) {
        puts(complaint);
        exit(EXIT_FAILURE);
    }
}

static unsigned volume(Extent extent) {
    return extent.x * extent.y * extent.z;
}

static Extent place(unsigned number, Extent extent) {
    return (Extent){number % extent.x, number / extent.x % extent.y, number / extent.x / extent.y};
}

#define REGISTER(name, value)                                                                      \
    unsigned nvvm_read_ptx_sreg_##name(void) {                                                     \
        return value;                                                                              \
    }
#define REGISTERS(name, extent)                                                                    \
    REGISTER(name##_x, (extent).x) REGISTER(name##_y, (extent).y) REGISTER(name##_z, (extent).z)

REGISTERS(tid, place(thread_number, block))
REGISTERS(ntid, block)
REGISTERS(ctaid, place(block_number, grid))
REGISTERS(nctaid, grid)
REGISTER(laneid, thread_number % WARP_SIZE)

static void wait_in(State state) {
    threads[thread_number].state = state;
    swapcontext(&threads[thread_number].context, &scheduler);
}

void nvvm_barrier_cta_sync_aligned_all(unsigned barrier) {
    require(barrier == 0, "only barrier 0 is modelled");
    wait_in(AT_BARRIER);
}

/* Waits for the members of the warp, and gives what each lane offered. */
static const uint64_t *meet(uint32_t members, uint64_t offered) {
    require(members >> thread_number % WARP_SIZE & 1, "a thread is not in its own member mask");
    Thread *thread = &threads[thread_number];
    thread->members = members;
    thread->offered = offered;
    wait_in(AT_WARP_OP);
    return thread->seen;
}

void nvvm_bar_warp_sync(uint32_t members) {
    meet(members, 0);
}

/* The members that have not returned and that offered `wanted`. */
static uint32_t offering(uint32_t members, uint64_t offered, uint64_t wanted) {
    const uint64_t *seen = meet(members, offered);
    uint32_t lanes = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        lanes |= (uint32_t)(seen[lane] == wanted) << lane;
    return lanes & threads[thread_number].members;
}

/* An i1 arrives with only its lowest bit defined. */
uint32_t nvvm_vote_ballot_sync(uint32_t members, uint8_t condition) {
    return offering(members, condition & 1, 1);
}

bool nvvm_vote_any_sync(uint32_t members, uint8_t condition) {
    return offering(members, condition & 1, 1) != 0;
}

bool nvvm_vote_all_sync(uint32_t members, uint8_t condition) {
    return offering(members, condition & 1, 0) == 0;
}

uint32_t nvvm_match_any_sync_i32(uint32_t members, uint32_t value) {
    return offering(members, value, value);
}

uint32_t nvvm_match_any_sync_i64(uint32_t members, uint64_t value) {
    return offering(members, value, value);
}

typedef enum { UP, DOWN, BUTTERFLY, INDEX } ShuffleMode;

/* As the PTX manual describes shfl.sync. */
static int source_lane(ShuffleMode mode, int operand, int control) {
    int lane = thread_number % WARP_SIZE;
    int segment = control >> 8 & 31;
    int first = lane & segment;
    int bound = first | (control & 31 & ~segment);
    const int sources[] = {lane - operand, lane + operand, lane ^ operand,
                           first | (operand & ~segment)};
    bool is_inside = mode == UP ? sources[mode] >= bound : sources[mode] <= bound;
    return is_inside ? sources[mode] : lane;
}

#define SHUFFLE(name, type, mode)                                                                  \
    type nvvm_shfl_sync_##name(uint32_t members, type value, int operand, int control) {           \
        uint64_t bits = 0;                                                                         \
        memcpy(&bits, &value, sizeof value);                                                       \
        memcpy(&value, &meet(members, bits)[source_lane(mode, operand & 31, control)],             \
               sizeof value);                                                                      \
        return value;                                                                              \
    }

SHUFFLE(up_i32, uint32_t, UP)
SHUFFLE(down_i32, uint32_t, DOWN)
SHUFFLE(bfly_i32, uint32_t, BUTTERFLY)
SHUFFLE(idx_i32, uint32_t, INDEX)
SHUFFLE(down_f32, float, DOWN)
SHUFFLE(bfly_f32, float, BUTTERFLY)

static void release_if_met(Thread *warp, uint32_t members) {
    uint32_t present = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        if (!(members >> lane & 1) || warp[lane].state == RETURNED)
            continue;
        if (warp[lane].state != AT_WARP_OP || warp[lane].members != members)
            return;
        present |= 1U << lane;
    }
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        if (!(present >> lane & 1))
            continue;
        for (unsigned other = 0; other < WARP_SIZE; other++)
            warp[lane].seen[other] = present >> other & 1 ? warp[other].offered : 0xdeadbeef;
        warp[lane].members = present;
        warp[lane].state = RUNNABLE;
    }
}

/* Gives whether any thread ran. */
static bool run_runnable(void) {
    bool has_run = false;
    for (thread_number = 0; thread_number < volume(block); thread_number++) {
        Thread *thread = &threads[thread_number];
        if (thread->state != RUNNABLE)
            continue;
        has_run = true;
        swapcontext(&scheduler, &thread->context);
        Thread *warp = thread - thread_number % WARP_SIZE;
        /* A thread that returns may be the last that others were waiting for. */
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            if (warp[lane].state == AT_WARP_OP)
                release_if_met(warp, warp[lane].members);
    }
    return has_run;
}

/* Gives whether any thread was waiting. */
static bool release_barrier(void) {
    bool has_released = false;
    for (unsigned i = 0; i < volume(block); i++) {
        require(threads[i].state != AT_WARP_OP, "deadlock at a warp op");
        if (threads[i].state == AT_BARRIER) {
            threads[i].state = RUNNABLE;
            has_released = true;
        }
    }
    return has_released;
}

static void run_thread(void) {
    kernel(memory);
    threads[thread_number].state = RETURNED;
}

static void run_block(void) {
    for (unsigned i = 0; i < volume(block); i++) {
        ucontext_t *context = &threads[i].context;
        getcontext(context);
        context->uc_stack =
            (stack_t){.ss_sp = stacks + (size_t)i * STACK_BYTES, .ss_size = STACK_BYTES};
        context->uc_link = &scheduler;
        makecontext(context, run_thread, 0);
        threads[i].state = RUNNABLE;
    }
    while (run_runnable() || release_barrier())
        continue;
}

static void *find(const char *name) {
    void *address = dlsym(RTLD_DEFAULT, name);
    require(address, "no such symbol");
    return address;
}

static unsigned read_number(void) {
    char word[16];
    char *end = NULL;
    require(scanf("%15s", word) == 1, "a number is missing");
    unsigned number = (unsigned)strtoul(word, &end, 10);
    require(*end == 0, "bad number");
    return number;
}

static Extent read_extent(void) {
    unsigned x = read_number();
    unsigned y = read_number();
    return (Extent){x, y, read_number()};
}

static void launch(const char *name) {
    grid = read_extent();
    block = read_extent();
    require(volume(block) <= MOST_THREADS, "too many threads");
    kernel = find(name);
    alarm(MOST_SECONDS);
    for (block_number = 0; block_number < volume(grid); block_number++)
        run_block();
    alarm(0);
}

static void fill(const char *name) {
    memcpy(find(name), memory, read_number());
}

static void map_memory(const char *path) {
    int file = open(path, O_RDWR);
    require(file >= 0, "cannot open the device's memory");
    require(mmap(memory, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_FIXED_NOREPLACE, file, 0) == memory,
            "cannot map the device's memory");
    stacks = mmap(NULL, (size_t)MOST_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT | MAP_NORESERVE, -1, 0);
    require(stacks != MAP_FAILED, "cannot map the stacks");
}

int main(int count, char **arguments) {
    require(count == 2, "usage: runtime MEMORY-FILE");
    setlinebuf(stdout);
    map_memory(arguments[1]);
    char command[16], name[256];
    while (scanf("%15s%255s", command, name) == 2) {
        (strcmp(command, "fill") == 0 ? fill : launch)(name);
        puts("\f");
    }
    return EXIT_SUCCESS;
}
