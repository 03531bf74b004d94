package io.weft.cli.launch;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.Slurm;
import io.weft.cli.program.Installation;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.Unpacker;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How a daemon is started on another host, where Weft must lie at the same path.
 *
 * @param shell the words before the host's name, or none for srun
 * @param daemon the words to run there
 * @param nodes for srun, the names that Slurm has for the job's hosts
 * @param ports the port of ssh for each host that has its own
 * @param timeout the setting of the time limit, as the user wrote it
 * @param silence the same for the time that a host may be silent
 */
public record RemoteShell(
        List<String> shell,
        List<String> daemon,
        List<String> nodes,
        Map<String, String> ports,
        int fanout,
        long timeoutNanos,
        String timeout,
        long silenceNanos,
        String silence) {
    /**
     * With any of these, srun ignores --whole and confines a node's daemon and all its ranks to the CPUs of one task. So
     * they are hidden from srun, and set again for the ranks.
     */
    private static final List<String> TASK_SIZES = List.of(
            "SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_CPUS_PER_GPU", "SLURM_EXACT");

    public static RemoteShell of(Settings settings, Map<String, String> environment) {
        LaunchAgent agent = LaunchAgent.of(settings, environment);
        boolean bySrun = agent.shell().isEmpty();
        // The JDK is only a first guess. The locale decides how a JVM encodes the ranks' arguments.
        List<String> daemon = new ArrayList<>(agent.wrapper());
        daemon.addAll(List.of("env", "JAVA_HOME=" + System.getProperty("java.home")));
        List<String> passedOn = new ArrayList<>(List.of("LANG", "LC_ALL", "LC_CTYPE"));
        if (bySrun) {
            passedOn.addAll(TASK_SIZES);
        }
        for (String name : passedOn) {
            if (environment.containsKey(name)) {
                daemon.add(name + "=" + environment.get(name));
            }
        }
        daemon.addAll(List.of(Installation.file("bin", "weft").toString(), "agent"));
        return new RemoteShell(
                agent.shell(),
                daemon,
                bySrun ? Slurm.nodes(environment) : List.of(),
                Map.of(),
                agent.nests()
                        ? Math.clamp(settings.get(Setting.LAUNCH_FANOUT), 1, Integer.MAX_VALUE)
                        : Integer.MAX_VALUE,
                settings.get(Setting.LAUNCH_TIMEOUT),
                settings.assignment(Setting.LAUNCH_TIMEOUT),
                settings.get(Setting.HOST_TIMEOUT),
                settings.assignment(Setting.HOST_TIMEOUT));
    }

    /**
     * Tells whether srun starts the daemons. Slurm accounts only for what srun starts, so the launcher's host then gets
     * a daemon too.
     */
    boolean isSlurm() {
        return shell.isEmpty();
    }

    RemoteShell withPortsOf(Collection<Host> hosts) {
        Map<String, String> all = new HashMap<>();
        for (Host host : hosts) {
            if (host.port() != 0) {
                all.put(host.name(), Integer.toString(host.port()));
            }
        }
        return new RemoteShell(shell, daemon, nodes, all, fanout, timeoutNanos, timeout, silenceNanos, silence);
    }

    ControlMessage assignTo(List<String> hosts) {
        return ControlMessage.of(
                ControlMessage.Kind.ASSIGN,
                0,
                hosts,
                shell,
                daemon,
                nodes,
                ports,
                fanout,
                timeoutNanos,
                timeout,
                silenceNanos,
                silence);
    }

    /** Reads the fields that follow the hosts in an assignment. */
    static RemoteShell read(Unpacker in) throws IOException {
        return new RemoteShell(
                in.readStrings(),
                in.readStrings(),
                in.readStrings(),
                in.readMap(Unpacker::readString),
                in.readInt(1, Integer.MAX_VALUE),
                in.readLong(),
                in.readString(),
                in.readLong(),
                in.readString());
    }

    List<String> command(String host) {
        List<String> words = new ArrayList<>(shell);
        if (isSlurm()) {
            words.add("env");
            TASK_SIZES.forEach(variable -> words.addAll(List.of("-u", variable)));
            words.addAll(List.of(
                    "srun",
                    "--nodes=1",
                    "--ntasks=1",
                    "--ntasks-per-node=1",
                    "--nodelist=" + nodeOf(host),
                    "--overlap",
                    "--whole",
                    "--mpi=none",
                    "--cpu-bind=none",
                    "--export=ALL"));
            words.addAll(daemon);
        } else {
            if (ports.containsKey(host)) {
                words.addAll(List.of("-p", ports.get(host)));
            }
            words.add(host);
            words.add(daemon.stream()
                    .map(word -> "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" ")));
        }
        return words;
    }

    /** srun knows a node by one name only, and either that or the user's may have a domain. */
    private String nodeOf(String host) {
        return nodes.contains(host)
                ? host
                : nodes.stream()
                        .filter(node -> node.startsWith(host + ".") || host.startsWith(node + "."))
                        .findFirst()
                        .orElse(host);
    }
}
