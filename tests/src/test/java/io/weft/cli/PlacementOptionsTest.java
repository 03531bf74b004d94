package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.HostLists;
import io.weft.cli.hosts.MapPolicy;
import io.weft.cli.hosts.Mapper;
import io.weft.cli.hosts.RankPlace;
import io.weft.cli.hosts.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hostfiles and {@code --map-by}. */
class PlacementOptionsTest {
    private static final Topology TWO_CORES = new Topology(
            List.of(
                    new Topology.Processor(List.of(0, 0, 0, 0, 0, 0, 0, 0)),
                    new Topology.Processor(List.of(0, 0, 0, 0, 1, 1, 1, 1))),
            2);

    @TempDir
    Path folder;

    private List<Host> read(String text) throws IOException {
        return HostLists.ofFile(Files.writeString(folder.resolve("hosts"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a slots=2\nb\n",
                "a:2\nb",
                "a\nb\na\n",
                "\uFEFFa\tslots=2\r\n\r\n# no\r\n  b  # yes\r\n",
                "a slots = 2\rb\r",
                "a cpu=2\nb",
                "a count=2\nb",
                "a SLOTS=2\nb:auto",
                "a\u00a0slots=2\nb\u00a0\n"
            })
    void aHostfileReadsTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text))
                .containsExactly(new Host("a", 2, Host.NO_LIMIT), new Host("b", Host.ITS_CORES, Host.NO_LIMIT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b slots=two",
                "b slot=2",
                "b:",
                "-oProxyCommand=x",
                "b;c",
                "b slots=-1",
                "b port=65536",
                "b user=-x",
                "b\0"
            })
    void aBadLineIsNamed(String line) {
        assertThatThrownBy(() -> read("a\n\n" + line)).hasMessageContaining("hosts, line 3: '");
    }

    @ParameterizedTest
    @CsvSource({
        "slot, , aaabcc",
        "core, 4, aaab",
        "slot, 8, aaaabbcc",
        "node, , abcaca",
        "node, 8, abcacaab",
        "ppr:2:node, , aabbcc",
        "ppr:2:node, 3, aab"
    })
    void ranksAreDealtAsThePolicySays(String policy, Integer ranks, String expected) {
        List<Host> hosts = HostLists.ofOption(List.of("a:3,b", "c,c"));
        assertThat(map(new Mapper(_ -> TWO_CORES), policy, ranks, hosts)).isEqualTo(expected);
    }

    @Test
    void aLaterProgramGetsTheSlotsThatAreLeft() throws IOException {
        List<Host> hosts = read("a\nb slots=1 max_slots=2\nc slots=0");
        Mapper mapper = new Mapper(_ -> TWO_CORES);
        assertThat(map(mapper, "slot", 1, hosts)).isEqualTo("a");
        assertThat(map(mapper, "slot", null, hosts)).isEqualTo("ab");
        assertThat(map(mapper, "slot", 4, hosts)).isEqualTo("aaab");
        assertThatThrownBy(() -> map(new Mapper(_ -> TWO_CORES), "slot", 3, hosts.subList(1, 3)))
                .hasMessageContaining("allow 2 ranks, not 3");
    }

    @Test
    void aLineMayHaveAPortAUserAndABinding() throws IOException {
        assertThat(read("a:2 port=2222 user=ann binding=user:0,1"))
                .containsExactly(new Host("ann@a", 2, Host.NO_LIMIT, 2222, "user:0,1"));
    }

    @Test
    void aListChoosesAmongAFilesHostsAndMayChangeTheirSlots() throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "a slots=8\nb slots=8\nc");
        assertThat(HostLists.choose(List.of("b,a:2"), file))
                .containsExactly(new Host("b", 8, Host.NO_LIMIT), new Host("a", 2, Host.NO_LIMIT));
    }

    private static String map(Mapper mapper, String policy, Integer ranks, List<Host> hosts) {
        Mapper.Request request = new Mapper.Request(ranks, hosts, false, new MapPolicy(List.of(policy)), "", "");
        return mapper.place(request, mapper.chooseHosts(request)).stream()
                .map(RankPlace::host)
                .collect(Collectors.joining());
    }
}
