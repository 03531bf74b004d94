package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("extended")
class BenchTest {
    @TempDir
    Path folder;

    @Test
    void everyBenchmarkRunsOnGrowingSetsOfRanksAndIsSaved() throws IOException {
        String tables = Command.of(
                        "bin/weft",
                        "bench",
                        "-np",
                        "3",
                        "-msglog",
                        "1:2",
                        "-iter",
                        "5",
                        "--csv",
                        "a.csv",
                        "--plot",
                        "a.svg")
                .in(folder)
                .run()
                .succeeded();
        assertThat(tables)
                .containsPattern(
                        "# Benchmarking PingPong\n# #processes = 2\n# \\( 1 additional process waiting in MPI_Barrier\\)\n#-+\n"
                                + "       #bytes #repetitions      t\\[usec]   Mbytes/sec\n {12}0 {12}5 +\\d+\\.\\d\\d +0\\.00\n {12}2 ")
                .containsPattern(
                        "# Benchmarking Barrier\n# #processes = 3\n#-+\n #repetitions  t_min\\[usec]  t_max\\[usec]  t_avg\\[usec]\n");
        List<String> rows = Files.readAllLines(folder.resolve("a.csv"));
        assertThat(rows).hasSize(1 + 2 * 3 + 2 * (11 * 3 + 4 * 2 + 1)).allMatch(row -> row.split(",", -1).length == 8);
        assertThat(rows)
                .filteredOn(row -> row.startsWith("Allreduce,"))
                .extracting(row -> row.substring(10, 15))
                .containsExactly("2,0,5", "2,4,5", "3,0,5", "3,4,5");
        assertThat(Files.readString(folder.resolve("a.svg")))
                .contains(">Alltoallv<", ">3 ranks<")
                .doesNotContain("NaN");
    }

    @Test
    void underALauncherItIsARankAndLargeSizesAreRepeatedLess() {
        assertThat(Command.of(
                                "bin/mpirun",
                                "-np",
                                "2",
                                Command.ROOT + "/bin/weft",
                                "bench",
                                "pingpong",
                                "-msglog",
                                "19:19",
                                "-iter",
                                "100,2")
                        .run()
                        .succeeded())
                .containsOnlyOnce("Benchmarking")
                .containsPattern(" 0 +100 ")
                .containsPattern(" 524288 +4 ");
    }

    @ParameterizedTest
    @CsvSource({
        "PingPang, PingPong, no benchmark PingPang",
        "-msglog, 9:3, from 0 to 30",
        "-iter, 0, from 1 up",
        "-np, 1, at least 2 ranks"
    })
    void aBadWordIsNamed(String first, String second, String words) {
        assertThat(Command.of("bin/weft", "bench", first, second).run().failedWith(2))
                .contains(words);
    }
}
