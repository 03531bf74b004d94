/* Opens a library and calls a function of it with null arguments: loader LIBRARY [FUNCTION]... */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv) {
    void *library = dlopen(argv[1], RTLD_NOW);
    for (int i = 2; library != NULL && i < argc; i++) {
        int (*function)(void *, void *) = dlsym(library, argv[i]);
        function(NULL, NULL);
    }
    return library == NULL ? 2 : 0;
}
