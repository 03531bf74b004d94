package io.weft.internal.config;

import io.weft.ErrorClass;
import io.weft.WeftException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Open MPI's MCA parameters mean here. They reach a rank as variables. */
public final class McaParameters {
    public static final String PREFIX = "OMPI_MCA_";

    /** These say how to reach the same result, or steer between components that are one in Weft. */
    private static final Set<String> ACCEPTED = Set.of("pml", "coll_tuned_use_dynamic_rules", "btl_openib_allow_ib");

    /** These steer a launcher, and mean nothing to a rank. */
    private static final String OF_LAUNCHER =
            "(orte|prte)_(default_hostfile|keep_fqdn_hostnames|set_default_slots)|plm_(rsh|ssh)_args"
                    + "|rmaps_(base|default)_(mapping|ranking)_policy|rmaps_base_oversubscribe|hwloc_(base|default)_binding_policy";

    private static final Map<String, String> TRANSPORTS =
            Map.of("self", "self", "sm", "shm", "vader", "shm", "tcp", "tcp");

    /** Open MPI's algorithms in the order of their numbers from 1, each with the nearest of Weft's. */
    private static final List<Algorithms> ALGORITHMS = List.of(
            new Algorithms(
                    "barrier",
                    Setting.BARRIER,
                    "linear=dissemination double_ring=dissemination recursive_doubling=dissemination bruck=dissemination two_proc=dissemination tree=dissemination"),
            new Algorithms(
                    "bcast",
                    Setting.BROADCAST,
                    "basic_linear=tree chain=tree pipeline=tree split_binary_tree=tree binary_tree=tree binomial=tree knomial=tree scatter_allgather=scatter_allgather scatter_allgather_ring=scatter_allgather"),
            new Algorithms(
                    "reduce",
                    Setting.REDUCE,
                    "linear=tree chain=tree pipeline=tree binary=tree binomial=tree in-order_binary=tree rabenseifner=scatter_gather"),
            new Algorithms(
                    "allreduce",
                    Setting.ALLREDUCE,
                    "basic_linear=doubling nonoverlapping=doubling recursive_doubling=doubling ring=halving segmented_ring=halving rabenseifner=halving"),
            new Algorithms(
                    "reduce_scatter",
                    Setting.REDUCE_SCATTER,
                    "non-overlapping=tree recursive_halving=pairwise ring=pairwise butterfly=pairwise"),
            new Algorithms("gather", Setting.GATHER, "basic_linear=linear binomial=tree linear_sync=linear"),
            new Algorithms("scatter", Setting.SCATTER, "basic_linear=linear binomial=tree linear_nb=linear"),
            new Algorithms(
                    "allgather",
                    Setting.ALLGATHER,
                    "linear=ring bruck=bruck recursive_doubling=bruck ring=ring neighbor=ring two_proc=ring sparbit=bruck"),
            new Algorithms(
                    "alltoall",
                    Setting.ALLTOALL,
                    "linear=pairwise pairwise=pairwise modified_bruck=bruck linear_sync=pairwise two_proc=pairwise"));

    /** The value that a variable gives to a setting. */
    record Meaning(Setting<?> setting, String variable, String value) {}

    private record Algorithms(String collective, Setting<Algorithm> setting, String pairs) {
        String parameter() {
            return "coll_tuned_" + collective + "_algorithm";
        }

        String nearest(String given) {
            String[] all = ("ignore=auto " + pairs).split(" ", -1);
            for (int number = 0; number < all.length; number++) {
                String[] pair = all[number].split("=", 2);
                if (given.equals(pair[0]) || given.equals(Integer.toString(number))) {
                    return pair[1];
                }
            }
            throw new WeftException(ErrorClass.SETTING, "Open MPI has no algorithm " + given + " for " + parameter());
        }
    }

    private McaParameters() {}

    static List<Meaning> read(Map<String, String> environment) {
        boolean onUcx = environment.getOrDefault(PREFIX + "pml", "").strip().equals("ucx");
        // A choice of interfaces for TCP rules out no RDMA port.
        String tcpOnly = PREFIX + "btl_tcp_if_include";
        Stream<Meaning> first = !onUcx && environment.containsKey(tcpOnly)
                ? Stream.of(new Meaning(Setting.RDMA_DEVICES, tcpOnly, "all"))
                : Stream.empty();
        return Stream.concat(
                        first,
                        environment.keySet().stream()
                                .filter(variable -> variable.startsWith(PREFIX))
                                .filter(variable -> !onUcx || !variable.startsWith(PREFIX + "btl"))
                                .sorted()
                                .flatMap(variable -> meaning(variable, environment)))
                .toList();
    }

    /** Returns the parameters in an environment that mean nothing here. */
    public static List<String> ignored(Map<String, String> environment) {
        return environment.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(PREFIX))
                .filter(entry -> meaning(entry.getKey(), environment).findAny().isEmpty())
                .map(entry -> entry.getKey().substring(PREFIX.length()))
                .filter(name -> !ACCEPTED.contains(name) && !name.matches(OF_LAUNCHER))
                .sorted()
                .toList();
    }

    private static Stream<Meaning> meaning(String variable, Map<String, String> environment) {
        String value = environment.getOrDefault(variable, "").strip();
        String name = variable.substring(PREFIX.length());
        return switch (name) {
            case "btl" -> Stream.of(new Meaning(Setting.TLS, variable, transports(value, environment)));
            case "btl_openib_if_include" -> Stream.of(new Meaning(Setting.RDMA_DEVICES, variable, value));
            case "btl_openib_if_exclude" -> Stream.of(new Meaning(Setting.RDMA_DEVICES, variable, "^" + value));
            case "btl_tcp_if_include" -> Stream.of(new Meaning(Setting.NET_DEVICES, variable, value));
            case "btl_tcp_if_exclude" -> Stream.of(new Meaning(Setting.NET_DEVICES, variable, "^" + value));
            case "plm_rsh_agent", "plm_ssh_agent" -> Stream.of(new Meaning(Setting.LAUNCH_AGENT, variable, value));
            default ->
                ALGORITHMS.stream()
                        .filter(algorithms -> algorithms.parameter().equals(name))
                        .map(algorithms -> new Meaning(algorithms.setting, variable, algorithms.nearest(value)));
        };
    }

    /** A component that Weft has no twin of selects nothing, as {@code self} does. Without {@code openib}, Open MPI still has RDMA through UCX, unless {@code pml} rules that out. */
    private static String transports(String components, Map<String, String> environment) {
        boolean excludes = components.startsWith("^");
        String pml = environment.getOrDefault(PREFIX + "pml", "").strip();
        boolean mayUseUcx = pml.isEmpty() || pml.startsWith("^") != pml.contains("ucx");
        String openib = !excludes ? "rc" : mayUseUcx ? "self" : "ib";
        return Arrays.stream(components.substring(excludes ? 1 : 0).split(",", -1))
                .map(String::strip)
                .map(component -> component.equals("openib") ? openib : TRANSPORTS.getOrDefault(component, "self"))
                .collect(Collectors.joining(",", excludes ? "^" : "", ""));
    }
}
