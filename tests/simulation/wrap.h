/* With the linker's --wrap, every call of `name` goes to wrapped_name, and real_name is the C
 * library's. */
#ifndef OG_TESTS_SIMULATION_WRAP_H
#define OG_TESTS_SIMULATION_WRAP_H

#define WRAP(type, name, ...)                                                                      \
    type real_##name(__VA_ARGS__) __asm__("__real_" #name);                                        \
    type wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                     \
    type wrapped_##name(__VA_ARGS__)

#endif
