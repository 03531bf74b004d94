package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.cli.hosts.Host;
import io.weft.cli.hosts.HostLists;
import io.weft.cli.hosts.Mapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hostfiles and {@code --map-by}. */
class PlacementOptionsTest {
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
                "a\u00a0slots=2\nb\u00a0\n"
            })
    void aHostfileReadsTheSameHoweverItWasSaved(String text) throws IOException {
        assertThat(read(text))
                .containsExactly(new Host("a", 2, Host.NO_LIMIT), new Host("b", Host.ITS_CORES, Host.NO_LIMIT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"b slots=two", "b slot=2", "b:", "-oProxyCommand=x", "b;c", "b slots=-1", "b\0"})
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
        assertThat(String.join("", new Mapper(policy).map(ranks, hosts, _ -> 0)))
                .isEqualTo(expected);
    }

    @Test
    void aLaterProgramGetsTheSlotsThatAreLeft() throws IOException {
        List<Host> hosts = read("a\nb slots=1 max_slots=2\nc slots=0");
        Mapper mapper = new Mapper("slot");
        assertThat(mapper.map(1, hosts, _ -> 2)).containsExactly("a");
        assertThat(mapper.map(null, hosts, _ -> 2)).containsExactly("a", "b");
        assertThat(mapper.map(4, hosts, _ -> 2)).containsExactly("a", "a", "a", "b");
        assertThatThrownBy(() -> new Mapper("slot").map(3, hosts.subList(1, 3), _ -> 2))
                .hasMessageContaining("allow 2 ranks, not 3");
    }
}
