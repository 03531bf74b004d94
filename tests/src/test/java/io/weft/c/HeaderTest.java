package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds Weft's {@code mpi.h} and exports against MPICH's header of the standard ABI. */
class HeaderTest {
    private static final String FUNCTION = "(?m)^\\w+ (P?MPIX?_\\w+)\\(.*\\);";

    private static final String BEYOND_THE_ABI = ".*_((c|f|f08)2(c|f|f08)|P(send|recv)_init_c|Query_cuda_support"
            + "|Comm_(i?agree|i?shrink|revoke|is_revoked|(ack|get)_failed|failure_.*))";
    private static final String FORTRAN_TYPES = "typedef int MPI_Fint;\ntypedef MPI_Status MPI_F08_status;\n";

    private static CCompiler c;
    private static Path ours;
    private static Path theirs;

    @BeforeAll
    static void findHeaders(@TempDir Path folder) {
        CCompiler.require();
        c = new CCompiler(folder);
        ours = CCompiler.TARGET.resolve("include/mpi.h");
        theirs = CCompiler.mpich().resolve("include/mpi_abi.h");
    }

    private static List<String> find(Path header, String pattern, int group) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(header))
                .results()
                .map(match -> match.group(group))
                .toList();
    }

    private static String outputOf(Path header, String code) throws IOException {
        Files.writeString(
                c.folder().resolve("probe.c"),
                "#include <stddef.h>\n#include <stdio.h>\n#include \"" + header + "\"\n" + code);
        return Command.of(c.make("/usr/bin/cc", "probe", "probe.c")).run().succeeded();
    }

    @Test
    void everyConstantAndSizeIsTheStandards() throws IOException {
        List<String> values = new ArrayList<>(find(theirs, "(?m)^(?:#define| +) *(MPI_[A-Z0-9_]+) +(?:= |[(\\dM])", 1));
        values.remove("MPI_SOURCE");
        assertThat(values)
                .hasSizeGreaterThan(350)
                .contains("MPI_2INT", "MPI_ERR_ABI", "MPI_T_CB_REQUIRE_NONE", "MPI_C_COMPLEX");
        Stream.of("Status", "Aint", "Count", "Offset", "Comm").forEach(type -> values.add("sizeof(MPI_" + type + ")"));
        Stream.of("SOURCE", "TAG", "ERROR").forEach(field -> values.add("offsetof(MPI_Status, MPI_" + field + ")"));
        String code = values.stream()
                .map(value -> "printf(\"%s %%ld\\n\", (long) %<s);\n".formatted(value))
                .collect(Collectors.joining("", "int main(void) {\n", "}\n"));
        assertThat(outputOf(ours, code)).isEqualTo(outputOf(theirs, code));
    }

    /** C refuses a second declaration that differs from the first. */
    @Test
    void everyFunctionAndCallbackIsDeclaredAsTheStandardsAndExported() throws IOException {
        List<String> names = find(theirs, FUNCTION, 1).stream()
                .filter(name -> !name.contains("MPIX_"))
                .toList();
        List<String> declared = find(ours, FUNCTION, 1);
        assertThat(names).hasSize(2 * 662);
        assertThat(declared)
                .filteredOn(name -> !name.matches(BEYOND_THE_ABI))
                .containsExactlyInAnyOrderElementsOf(names);
        String declarations = String.join("\n", find(ours, FUNCTION + "|^typedef \\w+ \\w+\\([^;]*;", 0));
        assertThat(outputOf(theirs, FORTRAN_TYPES + declarations + "\nint main(void) { return 0; }\n"))
                .isEmpty();
        assertThat(Command.of(
                                "/usr/bin/nm",
                                "--dynamic",
                                "--defined-only",
                                "--just-symbols",
                                CCompiler.TARGET + "/lib/libmpi_abi.so.1")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(declared);
    }

    @Test
    void theConversionsForFortranAreDeclaredAsInMpichsOwnHeader() throws IOException {
        Path own = theirs.resolveSibling("mpi_proto.h");
        String conversion = "(?m)^\\w+ (MPI_\\w+_(?:c|f|f08)2(?:c|f|f08))\\([^)]*\\)";
        assertThat(find(ours, conversion, 0)).hasSize(28).containsExactlyInAnyOrderElementsOf(find(own, conversion, 0));
    }
}
