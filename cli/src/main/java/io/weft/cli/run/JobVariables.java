package io.weft.cli.run;

import io.weft.cli.program.LaunchException;
import io.weft.internal.config.McaParameters;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The variables that the options set for the ranks, or pass on to other hosts. */
final class JobVariables {
    /** The variables that reach other hosts without {@code -x}. */
    private static final List<String> PASSED_ON = List.of("WEFT_*", "UCX_*", "SHMEM_*", "OMPI_MCA_*", "CLASSPATH");

    /** These describe the launcher's host or its own job, and reach other hosts only by name. */
    private static final List<String> LOCAL = List.of(
            Settings.JOB_VARIABLE_PREFIX + "*",
            "WEFT_JAVA_HOME",
            "HOST",
            "HOSTNAME",
            "PWD",
            "DISPLAY",
            "TMPDIR",
            "SSH_*",
            "SLURM*",
            "PMI*",
            "CUDA_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "HIP_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ZE_AFFINITY_MASK");

    /** {@code bin/weft} sets these for the ranks' JVMs. */
    private static final List<String> FOR_THE_JVM =
            List.of("_JAVA_SR_SIGNUM", "LC_ALL", "LC_CTYPE", "LANG", "MALLOC_ARENA_MAX");

    private static final String EXPORT_LIST = McaParameters.PREFIX + "mca_base_env_list";

    private final Options job;
    private final Map<String, String> environment = System.getenv();
    private final Map<String, String> common = new HashMap<>();

    /** The first program's {@code -x} holds for all. */
    JobVariables(Options job, Options first) {
        this.job = job;
        boolean all = job.has(Option.EXPORT_ALL) || JobLayout.isForHydra(first);
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            String name = variable.getKey();
            if ((all || matches(name, PASSED_ON)) && !matches(name, LOCAL) && !isRemoved(name)) {
                common.put(name, variable.getValue());
            }
        }
        readParameters();
        export(job.items(Option.EXPORT_ONLY), common);
        String list = common.remove(EXPORT_LIST);
        export(list == null || list.isBlank() ? List.of() : List.of(list.split(";+", 0)), common);
        putPairs(job.all(Option.JOB_VARIABLE), common);
        export(first.all(Option.EXPORT), common);
        extend(Option.PREPEND);
        extend(Option.APPEND);
        readSettings();
    }

    Map<String, String> common() {
        return common;
    }

    /** Returns the launcher's environment as the options change it. */
    Map<String, String> ofLauncher() {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(common);
        for (String file : job.all(Option.DEFAULT_HOSTFILE)) {
            all.put(McaParameters.PREFIX + "orte_default_hostfile", file);
        }
        return all;
    }

    Map<String, String> of(Options program, boolean isFirst) {
        Map<String, String> own = new HashMap<>(common);
        export(isFirst ? List.of() : program.all(Option.EXPORT), own);
        putPairs(program.all(Option.PROGRAM_VARIABLE), own);
        return own;
    }

    /** Returns the launcher's variables that ranks must not inherit, unless their program sets them. */
    List<String> removed() {
        List<String> names = new ArrayList<>();
        for (String name : environment.keySet()) {
            if (isRemoved(name)) {
                names.add(name);
            }
        }
        return names;
    }

    private boolean isRemoved(String name) {
        return (job.has(Option.EXPORT_ONLY) && !FOR_THE_JVM.contains(name)) || matches(name, job.all(Option.UNSET));
    }

    private static boolean matches(String name, List<String> patterns) {
        for (String pattern : patterns) {
            if (pattern.endsWith("*")
                    ? name.startsWith(pattern.substring(0, pattern.length() - 1))
                    : name.equals(pattern)) {
                return true;
            }
        }
        return false;
    }

    private void readParameters() {
        List<String> words = job.all(Option.MCA);
        for (int i = 0; i < words.size(); i += 2) {
            if (!words.get(i).matches("\\w+")) {
                throw LaunchException.usage("'" + words.get(i) + "' is no name of an MCA parameter");
            }
            common.put(McaParameters.PREFIX + words.get(i), words.get(i + 1));
        }
    }

    private void export(List<String> words, Map<String, String> variables) {
        for (String word : words) {
            String[] parts = word.split("=", 2);
            if (parts.length == 2 || word.isEmpty()) {
                putPairs(List.of(parts[0], parts[parts.length - 1]), variables);
                continue;
            }
            List<String> names = environment.keySet().stream()
                    .filter(name -> matches(name, List.of(word)))
                    .toList();
            names.forEach(name -> variables.put(name, environment.getOrDefault(name, "")));
            if (names.isEmpty() && !word.endsWith("*")) {
                System.err.println("weft: -x " + word + " has no effect, since that variable is not set");
            }
        }
    }

    private static void putPairs(List<String> words, Map<String, String> variables) {
        for (int i = 0; i < words.size(); i += 2) {
            if (words.get(i).isEmpty()) {
                throw LaunchException.usage("=" + words.get(i + 1) + " names no variable");
            }
            variables.put(words.get(i), words.get(i + 1));
        }
    }

    private void extend(Option option) {
        List<String> words = job.all(option);
        for (int i = 0; i < words.size(); i += 2) {
            String[] parts = words.get(i).split("[\\[\\]]", 0);
            if (parts.length != 2 || !parts[0].matches("\\w+")) {
                throw LaunchException.usage(option.title() + " takes a name with its separator, such as PATH[:]");
            }
            String old = common.getOrDefault(parts[0], environment.getOrDefault(parts[0], ""));
            String more = words.get(i + 1);
            common.put(
                    parts[0],
                    old.isEmpty() ? more : option == Option.PREPEND ? more + parts[1] + old : old + parts[1] + more);
        }
    }

    private void readSettings() {
        if (job.has(Option.CHECK)) {
            common.put(Setting.CHECK.variable(), "on");
        }
        if (job.has(Option.TRACE)) {
            common.put(Setting.TRACE.variable(), "on");
        }
        String tolerance = job.last(Option.TOLERANCE, "").toLowerCase(Locale.ROOT);
        switch (tolerance) {
            case "" -> {}
            case "ulfm", "mpi", "yes", "true" -> common.put(Setting.FAULT_TOLERANCE.variable(), "ulfm");
            case "no", "false" -> common.put(Setting.FAULT_TOLERANCE.variable(), "none");
            default -> throw LaunchException.usage("--with-ft is ulfm or no, not " + tolerance);
        }
        String launcher = job.last(Option.LAUNCHER, "");
        switch (launcher) {
            case "", "fork", "slurm", "lsf", "sge", "pbs" -> {}
            case "ssh", "rsh" -> common.putIfAbsent(Setting.LAUNCH_AGENT.variable(), launcher);
            default ->
                throw LaunchException.usage("-launcher is ssh, rsh, fork, slurm, lsf, sge or pbs, not " + launcher);
        }
    }
}
