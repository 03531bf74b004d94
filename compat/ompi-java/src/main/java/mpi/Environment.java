package mpi;

import io.weft.mpi.Mpi;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The entries of {@link MPI#INFO_ENV}: those of the standard and those that Open MPI adds. */
final class Environment {
    private final List<Integer> programs;
    private final int programNumber;

    /** In a spawned job, which alone can have several programs, this is a collective call. */
    Environment(Mpi mpi) {
        this.programNumber = mpi.programNumber();
        this.programs = mpi.parent().isPresent()
                ? mpi.world().allGatherObjects(programNumber)
                : Collections.nCopies(mpi.world().size(), 0);
    }

    Map<String, String> entries() {
        String[] command = System.getProperty("sun.java.command", "").split(" ", 2);
        StringJoiner sizes = new StringJoiner(" ");
        StringJoiner firsts = new StringJoiner(" ");
        for (int program = 0; program <= programs.getLast(); program++) {
            sizes.add(Integer.toString(Collections.frequency(programs, program)));
            firsts.add(Integer.toString(programs.indexOf(program)));
        }
        return new TreeMap<>(Map.of(
                "command",
                command[0],
                "argv",
                command.length > 1 ? command[1] : "",
                "maxprocs",
                Integer.toString(Collections.frequency(programs, programNumber)),
                "host",
                Mpi.hostName(),
                "arch",
                System.getProperty("os.arch"),
                "wdir",
                System.getProperty("user.dir"),
                "ompi_num_apps",
                Integer.toString(programs.getLast() + 1),
                "ompi_np",
                sizes.toString(),
                "ompi_first_rank",
                firsts.toString()));
    }
}
