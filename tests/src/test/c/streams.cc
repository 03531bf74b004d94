// Ends with text in a buffer of iostreams, in the way that the argument names.
#include <mpi.h>

#include <iostream>
#include <stdexcept>
#include <string>

int main(int argc, char **argv) {
    std::ios::sync_with_stdio(false);
    MPI_Init(&argc, &argv);
    std::cout << "last words";
    if (std::string(argv[1]) == "throw") {
        throw std::runtime_error("on purpose");
    }
    MPI_Abort(MPI_COMM_WORLD, 7);
}
