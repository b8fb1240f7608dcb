/* A Linux program for qemu-xtensa that calls a piece of compiled kernels as MicroPython would.
   It reads a request, makes the call, and writes the request back with its results. */

static struct {
    int count, size, result, stack_bytes, arguments[12];
    char buffers[0xD0000];
} request __attribute__((section(".request")));
enum { HEADER = 64, READ = 12, WRITE = 13, EXIT = 118, STACK_WORDS = 2048 };

int stack[STACK_WORDS + 16] __attribute__((aligned(16)));
extern char code[];

/* The first frame needs a caller's stack pointer below its own, for when its window is spilled. */
__asm__(".text\n.align 4\n.literal_position\n.literal .Ltop, stack + 8192\n"
        ".global _start\n_start:\n"
        "l32r sp, .Ltop\naddi a2, sp, -16\naddi a3, sp, 48\ns32i a3, a2, 4\ncall8 serve\n"
        ".align 4\n.global code\ncode:\n.incbin \"code\"\n.align 4\n");

static int system_call(int number, int file, char *data, int size) {
    register int a2 __asm__("a2") = number, a6 __asm__("a6") = file, a4 __asm__("a4") = size;
    register char *a3 __asm__("a3") = data;
    __asm__ volatile("syscall" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4) : "memory");
    return a2;
}

static void transfer(int number, char *data, int size) {
    for (int done; size; data += done, size -= done) {
        done = system_call(number, number == WRITE, data, size);
        if (done <= 0) system_call(EXIT, 0, 0, 0);
    }
}

static int unchanged(int value) { return value; }

static const void *runtime[] = {(void *)0x7FFF0001, 0, 0, unchanged, unchanged};
static const void *constants[] = {runtime};
static const void *module[] = {0, 0, 0, constants};
static const void *function[] = {0, module};

void serve(void) {
    int (*volatile entry)(const void *, int, int, int *) = (void *)code;
    for (;;) {
        transfer(READ, (char *)&request, HEADER);
        transfer(READ, request.buffers, request.size);
        request.result = entry(function, request.count, 0, request.arguments);
        int untouched = 0;
        while (!stack[untouched]) untouched++;
        request.stack_bytes = 4 * (STACK_WORDS - untouched);
        transfer(WRITE, (char *)&request, HEADER + request.size);
    }
}
