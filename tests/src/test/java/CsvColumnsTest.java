import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The reader of {@code examples/KMeans.java}, which has no package. */
class CsvColumnsTest {
    @TempDir
    Path folder;

    private double[] read(String text) throws IOException {
        return CsvColumns.read(Files.writeString(folder.resolve("a.csv"), text).toString(), List.of("x", "y"));
    }

    @AfterEach
    void clearOptions() {
        System.clearProperty("decimal");
        System.clearProperty("totals");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,x,y\na,1.5,-2\nb,1200.25,4\n",
                "\uFEFF\"Name\";\"X\";\"Y\"\r\n\"a;b\";1.5;-2\r\nb;1200.25;4\r\n;;\r\n",
                "name\tx\ty\n\t1.5\t-2\nb\t1200.25\t4",
                "Plots, by \"area\"\n\nname,x,y\na,1.5,-2\nb,\"1,200.25\",4\n",
                "sep=;\nname;y;x\na;\u22122;1,5\nb;4;1.200,25\n",
                "name;x;y\na;1,5;-2\nb;1\u00A0200,25;4\n",
                "name,x,y\na,1.5,-2,\nb,1200.25,4,\n",
                "name,x,y\na,1.5,-2\nname,x,y\nb,1200.25,4\n",
                "X,x,y\n7,1.5,-2\n8,1200.25,4\n",
                "name,x,y\na,1.5,-2\nb,1200.25,4\nTotal,1201.75,2\n"
            })
    void aFileAsUsersSaveItGivesTheCleanFilesNumbers(String text) throws IOException {
        assertThat(read(text)).containsExactly(1.5, -2, 1200.25, 4);
    }

    static Stream<Arguments> doubtfulFiles() {
        return Stream.of(
                Arguments.of("name,x,y\na,1,2\nb,3,5,4\n", "line 3: [b, 3, 5, 4] has 4 cells, not 3"),
                Arguments.of("name,x,y\na,1,5,2\nb,3,4\n", "line 2: [a, 1, 5, 2] has 4 cells, not 3"),
                Arguments.of("x,y,note\n1,2,\n3,5,4,\n", "line 3: [3, 5, 4, ] has 4 cells, not 3"),
                Arguments.of("x,y,note\n1,5,2,\n3,4,\n", "line 3: [3, 4, ] has 3 cells"),
                Arguments.of("id,x,y,z\n1,2,3,4\n5,6,7\n", "line 3: [5, 6, 7] has 3 cells, not 4"),
                Arguments.of("name,x,y\na,1,2\nb,3,5\nSumme,4,7\n", "line 4: [4, 7] looks like a row of totals"),
                Arguments.of("name,x,y\na,1,2\nb,3,4\nAverage,2,3\n", "line 4: [2, 3] looks like a row of totals"),
                Arguments.of("x;y\n1.234;2\n", "line 2: 1.234 may have decimals or thousands"),
                Arguments.of("x;y\n1,5;2.5\n", "line 2: y is \"2.5\", which is no number like 12,5"),
                Arguments.of("x,y\n1,NaN\n", "line 2: y is \"NaN\""),
                Arguments.of("x,y\n1,1e999\n", "line 2: y is \"1e999\""),
                Arguments.of("x,x,y\n1,2,3\n", "has 2 columns named x"),
                Arguments.of("a,b\n1,2\n", "has no header with the columns [x, y]"));
    }

    @ParameterizedTest
    @MethodSource("doubtfulFiles")
    void aDoubtfulFileIsAnErrorThatNamesTheCause(String text, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(text)).withMessageContaining(cause);
    }

    @Test
    void optionsSettleTheDoubts() throws IOException {
        System.setProperty("decimal", "comma");
        System.setProperty("totals", "none");
        assertThat(read("x;y\n1.000;1\n2.000;2\n3.000;3\n")).containsExactly(1000, 1, 2000, 2, 3000, 3);
    }
}
