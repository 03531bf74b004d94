package io.weft.internal.bootstrap.launcher;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Ancestors;
import io.weft.internal.bootstrap.Placement;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Secret;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The environment variables that Weft's launcher gives a process. Only the same user can read them.
 *
 * @param ranks the ranks that the process runs
 * @param processors for each of them the processors to bind it to, or the empty list
 * @param port where the launcher or its daemon listens, on loopback
 * @param networked whether the job, or one that spawned it, has ranks on another host than the launcher's
 */
public record LaunchEnvironment(
        int id,
        List<Integer> ranks,
        List<List<Integer>> processors,
        int size,
        Placement hosts,
        Placement processes,
        boolean networked,
        int port,
        Secret secret,
        int program,
        String parentPort) {
    public static final String ID = Settings.JOB_VARIABLE_PREFIX + "ID";

    /** Tells whether the launcher has given its variables to this process, and not to a rank that it descends from. */
    public static boolean isIn(Map<String, String> environment) {
        String id = environment.get(ID);
        return id != null && !Ancestors.isFromRank(ID, id);
    }

    public static LaunchEnvironment read(Map<String, String> environment) {
        UnaryOperator<String> field = name -> environment.getOrDefault(Settings.JOB_VARIABLE_PREFIX + name, "");
        try {
            return new LaunchEnvironment(
                    Integer.parseInt(field.apply("ID")),
                    numbers(field.apply("RANK")),
                    Arrays.stream(field.apply("PROCESSORS").split(";", -1))
                            .map(list -> list.isEmpty() ? List.<Integer>of() : numbers(list))
                            .toList(),
                    Integer.parseInt(field.apply("SIZE")),
                    Placement.parse(field.apply("HOSTS")),
                    Placement.parse(field.apply("PROCESSES")),
                    Boolean.parseBoolean(field.apply("NETWORKED")),
                    Integer.parseInt(field.apply("PORT")),
                    Secret.fromHex(field.apply("SECRET")),
                    Integer.parseInt(field.apply("PROGRAM")),
                    field.apply("PARENT"));
        } catch (IllegalArgumentException e) {
            throw new WeftException(
                    ErrorClass.SETTING,
                    ID + " is set, but the other variables of the launcher are missing or damaged",
                    e);
        }
    }

    public Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>();
        Map.<String, Object>ofEntries(
                        Map.entry("ID", id),
                        Map.entry("RANK", text(ranks)),
                        Map.entry(
                                "PROCESSORS",
                                processors.stream().map(LaunchEnvironment::text).collect(Collectors.joining(";"))),
                        Map.entry("SIZE", size),
                        Map.entry("HOSTS", hosts),
                        Map.entry("PROCESSES", processes),
                        Map.entry("NETWORKED", networked),
                        Map.entry("PORT", port),
                        Map.entry("SECRET", secret.toHex()),
                        Map.entry("PROGRAM", program),
                        Map.entry("PARENT", parentPort))
                .forEach((name, value) -> variables.put(Settings.JOB_VARIABLE_PREFIX + name, value.toString()));
        return variables;
    }

    private static List<Integer> numbers(String list) {
        return Arrays.stream(list.split(",", -1)).map(Integer::valueOf).toList();
    }

    public static String text(List<Integer> numbers) {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
