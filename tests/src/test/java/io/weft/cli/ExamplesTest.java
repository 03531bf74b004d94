package io.weft.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExamplesTest {
    @TempDir
    Path folder;

    private Outcome run(int ranks, String example, String... arguments) {
        List<String> words = new ArrayList<>(List.of(
                "run",
                "-np",
                Integer.toString(ranks),
                Command.ROOT.resolve("examples/" + example).toString()));
        words.addAll(List.of(arguments));
        return Command.of("bin/weft", words).in(folder).run();
    }

    @Test
    void everyRankSaysHello() {
        assertThat(run(2, "Hello.java").succeeded().lines())
                .containsExactlyInAnyOrder("Hello from rank 0 of 2", "Hello from rank 1 of 2", "The ranks add up to 1");
    }

    @Test
    void heatIsTheSameOnAnyNumberOfRanks() throws IOException {
        String alone = run(1, "Heat.java", "50", "400").succeeded();
        assertThat(alone).contains("step    400 of 400", "mean temperature");
        byte[] picture = Files.readAllBytes(folder.resolve("heat.png"));
        for (int ranks : new int[] {3, 4}) {
            Files.delete(folder.resolve("heat.png"));
            assertThat(run(ranks, "Heat.java", "50", "400").succeeded()).isEqualTo(alone);
            assertThat(folder.resolve("heat.png")).hasBinaryContent(picture);
        }
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(picture));
        assertThat(image.getRGB(0, 0)).as("the cold rim").isEqualTo(0xFF000000);
        assertThat(image.getRGB(16, 18)).as("a heater").isEqualTo(0xFFFFFFFF);
    }

    @Test
    void kMeansFindsTheClustersOfAFileThatASpreadsheetHasSaved() throws IOException {
        Files.writeString(
                folder.resolve("plots.csv"),
                "\uFEFFPlots\r\nX;name; Y\r\n0;\"a; b\";0\r\n100;c;50\r\n2;d;4\r\n104;e;52\r\n1;f;2\r\n;;\r\n207;Total;108\r\n");
        assertThat(kMeans(3, "plots.csv", "2", "x", "y").succeeded().lines())
                .containsExactly("3 rows around 1.00000, 2.00000", "2 rows around 102.000, 51.0000");
        assertThat(kMeans(1, "plots.csv", "2", "x", "name").failedWith(2))
                .contains("plots.csv, line 3: name is \"a; b\", which is no number");
    }

    private Outcome kMeans(int ranks, String... arguments) {
        List<String> words = new ArrayList<>(List.of(
                "-np",
                Integer.toString(ranks),
                "-cp",
                Command.ROOT + "/examples/lib/*",
                Command.ROOT + "/examples/KMeans.java"));
        words.addAll(List.of(arguments));
        return Command.of("bin/mpirun", words).in(folder).run();
    }

    @Test
    void wordsAreCountedOverFilesAndFolders() throws IOException {
        Files.writeString(folder.resolve("a.txt"), "\uFEFFWarp and weft,\r\nweft and caf\u00e9");
        Path linked = Files.createDirectory(folder.resolve("linked"));
        Files.writeString(linked.resolve("b c.txt"), "WEFT ca\u00ADfe\u0301\n");
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("more")).resolve("link"), linked);
        assertThat(run(3, "WordCount.java", "a.txt", "more").succeeded().lines().map(String::strip))
                .startsWith("8 words, 4 different", "3 weft", "2 and")
                .endsWith("1 warp");
    }

    @Test
    void aFileThatIsNotUtf8IsNamed() throws IOException {
        Files.writeString(folder.resolve("old.txt"), "caf\u00e9", StandardCharsets.ISO_8859_1);
        assertThat(run(2, "WordCount.java", "old.txt").failedWith(2)).contains("old.txt is not UTF-8");
    }

    @Test
    void theSampleSortAgreesWithASerialSort() throws IOException {
        long[] keys = new Random(1).longs(3001, -400, 400).toArray();
        Files.write(
                folder.resolve("keys.txt"),
                LongStream.of(keys).mapToObj(Long::toString).toList());
        Arrays.sort(keys);
        assertThat(run(3, "SampleSort.java", "keys.txt")
                        .succeeded()
                        .lines()
                        .mapToLong(Long::parseLong)
                        .toArray())
                .isEqualTo(keys);
    }

    @Test
    void theSparseProductAgreesWithASerialOne() {
        int size = 1001;
        double[] product = new double[size];
        for (int entry = 0; entry < 4 * size; entry++) {
            product[entry / 4] += (entry % 5) * ((entry * entry % size) / 2.0);
        }
        assertThat(run(3, "SparseProduct.java", "1001")
                        .succeeded()
                        .lines()
                        .mapToDouble(Double::parseDouble)
                        .toArray())
                .isEqualTo(product);
    }

    @Test
    void particlesEndWhereSerialCodePutsThemAndOnTheRankOfTheirArc() {
        List<String> expected = IntStream.range(0, 200)
                .mapToObj(id -> {
                    double x = id * 0.618 % 1;
                    for (int step = 0; step < 40; step++) {
                        x = (x + (id % 7 - 3) / 100.0 + 1) % 1;
                    }
                    return id + " " + x;
                })
                .toList();
        assertThat(run(3, "Particles.java", "200", "40").succeeded().lines())
                .containsExactlyInAnyOrderElementsOf(expected)
                .isSortedAccordingTo(Comparator.comparingInt(
                        line -> (int) (3 * Double.parseDouble(line.substring(line.indexOf(' '))))));
    }

    @Test
    void shmemHelloNamesEachPe() {
        assertThat(Command.of(
                                "bin/oshrun",
                                "-n",
                                "2",
                                Command.ROOT.resolve("examples/ShmemHello.java").toString())
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("PE 0 of 2", "PE 1 of 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sm", "tcp", "ud"})
    void gupsVerifiesItsTable(String transport) {
        assertThat(Command.of(
                                "bin/oshrun",
                                "-n",
                                "3",
                                Command.ROOT.resolve("examples/Gups.java").toString(),
                                "100",
                                "20000")
                        .with("UCX_TLS", transport)
                        .run()
                        .succeeded())
                .contains("60000 updates of 300 words", "the table is right");
    }
}
