package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.LinuxTopology;
import io.weft.cli.hosts.MapPolicy;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.hosts.RankPlace;
import io.weft.cli.hosts.Rankfile;
import io.weft.cli.hosts.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Mapping, ranking and binding on two made-up hosts, a and b. Each has two sockets of two NUMA nodes of two cores. Core n has the
 * processors n and n + 8, and a place is written as its host and its cores, with ' for a core's second processor alone.
 */
class BindingTest {
    private static final List<Host> HOSTS =
            List.of(new Host("a", Host.ITS_CORES, Host.NO_LIMIT), new Host("b", Host.ITS_CORES, Host.NO_LIMIT));

    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    private static String around(int processor, int cores) {
        int first = processor % 8 / cores * cores;
        return "%d-%d,%d-%d".formatted(first, first + cores - 1, first + 8, first + cores + 7);
    }

    private Topology topology(String cpuset) throws IOException {
        write("proc/self/status", "Name:\tjava\nCpus_allowed_list:\t" + cpuset);
        write("sys/devices/system/cpu/online", "0-15");
        for (int processor = 0; processor < 16; processor++) {
            String folder = "sys/devices/system/cpu/cpu" + processor;
            write(folder + "/topology/core_siblings_list", around(processor, 4));
            write(folder + "/topology/thread_siblings_list", around(processor, 1));
            write("sys/devices/system/node/node" + processor % 8 / 2 + "/cpulist", around(processor, 2));
            for (int level = 1; level <= 3; level++) {
                write(folder + "/cache/index" + (level - 1) + "/level", Integer.toString(level));
                write(
                        folder + "/cache/index" + (level - 1) + "/shared_cpu_list",
                        around(processor, level == 3 ? 2 : 1));
            }
        }
        write("sys/devices/system/node/node4/cpulist", "");
        return Topology.decode(LinuxTopology.read(root, 16).encode());
    }

    private static String text(RankPlace place) {
        List<Integer> all = place.processors();
        return place.host()
                + all.stream()
                        .filter(processor -> processor < 8 || !all.contains(processor - 8))
                        .map(processor ->
                                processor % 8 + (processor < 8 ? all.contains(processor + 8) ? "" : "." : "'"))
                        .collect(Collectors.joining());
    }

    private String place(String cpuset, Integer ranks, String mapping, String ranking, String binding)
            throws IOException {
        Topology topology = topology(cpuset);
        Mapper mapper = new Mapper(_ -> topology);
        Mapper.Request request =
                new Mapper.Request(ranks, HOSTS, false, new MapPolicy(List.of(mapping)), binding, ranking);
        return mapper.place(request, mapper.chooseHosts(request)).stream()
                .map(BindingTest::text)
                .collect(Collectors.joining(" "));
    }

    /** The places are those that Open MPI 5.0.11 displays for the same topology. A dot marks a core's first processor alone. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            10 | core               | ""   | core     | a0 a1 a2 a3 a4 a5 a6 a7 b0 b1
            10 | slot               | ""   | core     | a0 a1 a2 a3 a4 a5 a6 a7 b0 b1
            6  | node               | ""   | core     | a0 b0 a1 b1 a2 b2
            6  | package            | ""   | core     | a0 a1 a2 a4 a5 a6
            10 | package            | ""   | core     | a0 a1 a2 a3 a4 a5 a6 a7 b0 b4
            6  | socket             | ""   | ""       | a0123 a0123 a0123 a4567 a4567 a4567
            6  | numa               | ""   | core     | a0 a1 a2 a3 a4 a6
            6  | l3cache            | ""   | ""       | a01 a01 a23 a23 a45 a67
            6  | package            | slot | core     | a0 a4 a1 a5 a2 a6
            10 | package            | span | core     | a0 a4 b0 b4 a1 a5 a2 a6 a3 a7
            10 | package            | node | core     | a0 b0 a4 b4 a1 a5 a2 a6 a3 a7
            6  | package:span       | ""   | core     | a0 a4 b0 b4 a1 a5
            6  | slot               | ""   | package  | a0123 a0123 a0123 a0123 a4567 a4567
            2  | ""                 | ""   | package  | a0123 a4567
            6  | ""                 | ""   | numa     | a01 a01 a23 a23 a45 a67
            6  | hwthread           | ""   | hwthread | a0. a0' a1. a1' a2. a2'
            6  | :HWTCPUS           | ""   | hwthread | a0. a0' a1. a1' a2. a2'
               | ppr:2:package      | ""   | core     | a0 a1 a4 a5 b0 b1 b4 b5
               | ppr:1:numa         | ""   | ""       | a01 a23 a45 a67 b01 b23 b45 b67
               | ppr:2:node:PE=3    | ""   | ""       | a012 a456 b012 b456
               | ppr:1:package:PE=2 | ""   | ""       | a01 a45 b01 b45
            6  | slot:PE=2          | ""   | ""       | a01 a23 a45 a67 b01 b23
            6  | node:PE=2          | ""   | ""       | a01 b01 a23 b23 a45 b45
            6  | package:PE=2       | ""   | ""       | a01 a23 a45 a67 b01 b45
               | slot:PE=2          | ""   | ""       | a01 a23 a45 a67 b01 b23 b45 b67
            """)
    void ranksGoWhereOpenMpiPutsThem(Integer ranks, String mapping, String ranking, String binding, String places)
            throws IOException {
        assertThat(place("0-15", ranks, mapping, ranking, binding)).isEqualTo(places);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0-255        |   | slot                 | ""            | a a a a a a a a b b b b b b b b
            2-5,10-13    |   | ppr:1:socket         | ""            | a23 a45 b23 b45
            2,3,11       | 3 | slot                 | core          | a2. a3 b2.
            0-15         | 2 | :PE-LIST=2,6         | ""            | a26 a26
            0-15         | 3 | :PE-LIST=2,6:ordered | ""            | a2 a6 b2
            0-15         | 3 | ""                   | core:2        | a01 a23 a45
            0-15         | 3 | ""                   | rr            | a0. a1. a2.
            0-15         | 3 | ""                   | user:0+8,15   | a0 a7' a0
            0-15         | 2 | socket:PE=2          | none          | a a
            0,1          | 6 | slot                 | core          | a0. a1. a0. b0. b1. b0.
            0,4          | 6 | socket               | ""            | a a a b b b
            """)
    void bindingStaysInsideTheCpusetAndTakesHydrasForms(
            String cpuset, Integer ranks, String mapping, String binding, String places) throws IOException {
        assertThat(place(cpuset, ranks, mapping, "", binding).split(" ", -1))
                .containsExactlyInAnyOrder(places.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({
        "ppr:1:socket, '', 5 ranks at 1 to a socket need 5 sockets",
        "socket:PE=5, '', PE=5 is more than the 4 cores",
        "ppr:3:node:PE=4, '', too few cores for 3 ranks",
        ":PE-LIST=8, '', has no core 8",
        "slot, user:16, may not use processor 16",
        "slot, gpu, --bind-to is none"
    })
    void whatCannotBeHonouredIsRefused(String mapping, String binding, String phrase) {
        assertThatThrownBy(() -> place("0-15", 5, mapping, "", binding)).hasMessageContaining(phrase);
    }

    @Test
    void aRankfileGivesEachRankItsHostAndCores() throws IOException {
        Topology topology = topology("0-15");
        write(
                "ranks",
                "\uFEFF# all\r\nrank 1=c slot=0:0,1\r\nRank 0 = +n1  slot = 1:0-2\r\nrank 2=c slot=1-2\nrank 3=d slot=0:3;1:*\nrank 4=d");
        Rankfile file = new Rankfile(root.resolve("ranks"), HOSTS);
        assertThat(IntStream.range(0, file.size())
                        .mapToObj(rank -> text(file.placeOf(rank, topology, new MapPolicy(List.of())))))
                .containsExactly("b456", "c01", "c12", "d34567", "d");
        assertThatThrownBy(() -> file.hostOf(5)).hasMessageContaining("no line for rank 5");
        write("ranks", "rank 0=a slot=0\nrank 0=a slot=1");
        assertThatThrownBy(() -> new Rankfile(root.resolve("ranks"), HOSTS))
                .hasMessageContaining("line 2: rank 0 has a line already");
    }
}
