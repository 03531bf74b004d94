package io.weft.cli.launch;

import io.weft.cli.hosts.Scheduler;
import io.weft.cli.program.SearchPath;
import io.weft.internal.config.McaParameters;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The command that starts a daemon on another host. It must carry the daemon's standard input and output, which the
 * task manager of PBS and Torque does not.
 *
 * @param shell the words before the host's name, or none for srun
 * @param wrapper the words before the daemon's, on that host
 * @param nests whether a daemon may use it to start further daemons
 */
record LaunchAgent(List<String> shell, List<String> wrapper, boolean nests) {
    private static final List<String> OPEN_MPI_ARGUMENTS =
            List.of("OMPI_MCA_plm_rsh_args", "OMPI_MCA_plm_ssh_args", "PRTE_MCA_plm_ssh_args");

    /** The second is how Kubeflow's MPI operator spells the first. */
    private static final List<String> HYDRA_ARGUMENTS =
            List.of("HYDRA_LAUNCHER_EXTRA_ARGS", "HYDRA_LAUNCH_EXTRA_ARGS", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS");

    private static final String PBS_PREFIX = "PBS_EXEC=";

    static LaunchAgent of(Settings settings, Map<String, String> environment) {
        Optional<List<String>> chosen = settings.get(Setting.LAUNCH_AGENT);
        if (chosen.isPresent()) {
            // Open MPI needs no spaces around the colons. Weft's own setting may have one in an argument.
            boolean ofOpenMpi = settings.assignment(Setting.LAUNCH_AGENT).startsWith(McaParameters.PREFIX);
            List<String> shell =
                    firstInstalled(String.join(" ", chosen.get()).split(ofOpenMpi ? ":" : " : ", -1), environment);
            return new LaunchAgent(withArguments(shell, environment), List.of(), true);
        }
        return switch (Scheduler.of(environment)) {
            case SLURM -> new LaunchAgent(List.of(), List.of(), true);
            case PBS -> ssh(pbsAttach(environment), environment);
            case LSF -> ofScheduler("blaunch", environment.getOrDefault("LSF_BINDIR", ""), List.of(), environment);
            case GRID_ENGINE ->
                ofScheduler(
                        "qrsh",
                        environment.getOrDefault("SGE_ROOT", "") + "/bin/" + environment.getOrDefault("ARC", ""),
                        List.of("-inherit", "-V"),
                        environment);
            case NONE -> ssh(List.of(), environment);
        };
    }

    private static List<String> firstInstalled(String[] commands, Map<String, String> environment) {
        for (String command : commands) {
            List<String> words = words(command);
            if (!words.isEmpty() && find(words.getFirst(), "", environment).isPresent()) {
                return words;
            }
        }
        // The attempt to start it says what is missing.
        return words(String.join(":", commands));
    }

    /** Of two values for an option ssh takes the first, so the user's come before Weft's. */
    private static LaunchAgent ssh(List<String> wrapper, Map<String, String> environment) {
        List<String> shell = withArguments(List.of("ssh", "-T"), environment);
        shell.addAll(List.of("-o", "BatchMode=yes", "-o", "ServerAliveInterval=20"));
        return new LaunchAgent(shell, wrapper, true);
    }

    private static List<String> withArguments(List<String> shell, Map<String, String> environment) {
        List<String> variables = new ArrayList<>(OPEN_MPI_ARGUMENTS);
        // Slurm sets Hydra's variables to options of srun.
        if (Scheduler.of(environment) != Scheduler.SLURM) {
            variables.addAll(HYDRA_ARGUMENTS);
        }
        List<String> all = new ArrayList<>(shell);
        for (String variable : variables) {
            all.addAll(words(environment.getOrDefault(variable, "")));
        }
        return all;
    }

    private static LaunchAgent ofScheduler(
            String command, String folder, List<String> options, Map<String, String> environment) {
        Optional<String> file = find(command, folder, environment);
        if (file.isEmpty()) {
            return ssh(List.of(), environment);
        }
        List<String> shell = new ArrayList<>(options);
        shell.addFirst(file.get());
        return new LaunchAgent(shell, List.of(), false);
    }

    /** Makes the daemon and its ranks part of the job, which PBS then accounts for and ends. Torque has no such command. */
    private static List<String> pbsAttach(Map<String, String> environment) {
        return find("pbs_attach", pbsCommands(environment), environment)
                .map(file -> List.of(file, "-j", environment.getOrDefault("PBS_JOBID", "")))
                .orElse(List.of());
    }

    private static String pbsCommands(Map<String, String> environment) {
        try {
            return Files.readAllLines(Path.of(environment.getOrDefault("PBS_CONF_FILE", "/etc/pbs.conf"))).stream()
                    .filter(line -> line.startsWith(PBS_PREFIX))
                    .map(line -> line.substring(PBS_PREFIX.length()).strip() + "/bin")
                    .findFirst()
                    .orElse("");
        } catch (IOException e) {
            return "";
        }
    }

    /** Looks in a folder unless that is empty, and then on the PATH. */
    private static Optional<String> find(String command, String folder, Map<String, String> environment) {
        String path = environment.getOrDefault("PATH", "/usr/bin");
        return SearchPath.find(command, folder.isEmpty() ? path : folder + File.pathSeparator + path, Path.of(""));
    }

    private static List<String> words(String text) {
        return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1));
    }
}
