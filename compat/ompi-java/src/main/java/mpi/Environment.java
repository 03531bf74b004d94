package mpi;

import io.weft.mpi.Mpi;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Fills {@link MPI#INFO_ENV}, with the keys of the standard and those that Open MPI adds. */
final class Environment {
    private Environment() {}

    static void describe(Mpi mpi, Info info) {
        // Only a spawned job can have several programs.
        List<Integer> programs = mpi.parent().isPresent()
                ? mpi.world().allGatherObjects(mpi.programNumber())
                : Collections.nCopies(mpi.world().size(), 0);
        String[] command = System.getProperty("sun.java.command", "").split(" ", 2);
        StringJoiner sizes = new StringJoiner(" ");
        StringJoiner firsts = new StringJoiner(" ");
        for (int program = 0; program <= programs.getLast(); program++) {
            sizes.add(Integer.toString(Collections.frequency(programs, program)));
            firsts.add(Integer.toString(programs.indexOf(program)));
        }
        info.setAll(new TreeMap<>(Map.of(
                "command",
                command[0],
                "argv",
                command.length > 1 ? command[1] : "",
                "maxprocs",
                Integer.toString(Collections.frequency(programs, mpi.programNumber())),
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
                firsts.toString())));
    }
}
