package io.weft.internal.buffer.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.internal.buffer.Reducer;
import io.weft.internal.os.Headers;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds Weft and the stand-in for libcuda to the CUDA toolkit whose nvcc is on the PATH. It needs no device. */
@Tag("extended")
class ToolkitTest {
    private static final Path STAND_IN =
            Path.of("../tests/src/test/c/cuda/stand_in.c").toAbsolutePath();

    @TempDir
    private static Path folder;

    private static Path header;
    private static Path assembler;

    @BeforeAll
    static void findTheToolkit() throws IOException, InterruptedException {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        Files.writeString(folder.resolve("probe.c"), "#include <cuda.h>\n");
        // The nvcc on the PATH may be a script, so it is asked where its own files are.
        String output = run("sh", "-c", "! command -v nvcc || { nvcc --dryrun -c probe.c && nvcc -M probe.c; }");
        assumeTrue(!output.isEmpty(), "needs nvcc");
        header = Path.of(find("(\\S+/cuda\\.h)\\b", output));
        assembler = Path.of(find("_HERE_=(.*)", output), "ptxas");
    }

    private static String find(String pattern, String text) {
        Matcher found = Pattern.compile(pattern).matcher(text);
        assertThat(found.find()).as("%s in %s", pattern, text).isTrue();
        return found.group(1);
    }

    private static String run(String... words) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = process.inputReader().readAllAsString();
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    @Test
    void eachConstantIsTheHeaders() throws Exception {
        Headers.assertFacts(folder, Headers.factsOf(CudaHeader.class), header.toString());
    }

    /** The stand-in defines its functions by their plain names, so cuda.h chooses their symbols and checks their prototypes. */
    @Test
    void eachSymbolAndPrototypeIsTheHeaders() throws Exception {
        run(
                "cc",
                "-c",
                "-Wall",
                "-Werror",
                "-DTOOLKIT",
                "-I" + header.getParent(),
                "-o",
                "theirs.o",
                STAND_IN.toString());
        run("cc", "-c", "-o", "ours.o", STAND_IN.toString());
        List<String> symbols = symbolsOf("theirs.o");
        assertThat(symbols)
                .isEqualTo(symbolsOf("ours.o"))
                .containsAll(Arrays.stream(DriverFunction.values())
                        .map(function -> function.symbol)
                        .toList());
    }

    private static List<String> symbolsOf(String file) throws IOException, InterruptedException {
        return run("nm", "--extern-only", "--defined-only", "--just-symbols", file)
                .lines()
                .toList();
    }

    @Test
    void eachKernelAssemblesForTheDefaultDeviceAndForHopper() throws Exception {
        List<Ptx> kernels = new ArrayList<>();
        IntStream.of(1, 2, 4, 8).forEach(width -> kernels.add(new Ptx.Copy(width)));
        for (ElementType type : ElementType.values()) {
            Arrays.stream(Op.Builtin.values())
                    .filter(op -> Reducer.supports(op, type))
                    .forEach(op -> kernels.add(new Ptx.Reduction(op.name(), type.javaType())));
        }
        assertThat(kernels).hasSize(4 + 5 * 10 + 2 * 4 + 6);
        // One module of them all spares the assembler many starts.
        Files.writeString(
                folder.resolve("all.ptx"),
                IntStream.range(0, kernels.size())
                        .mapToObj(i ->
                                kernels.get(i).text().replace(Ptx.HEADER, "").replace(Ptx.ENTRY, Ptx.ENTRY + i))
                        .collect(Collectors.joining("", Ptx.HEADER, "")));
        assertThat(run(assembler.toString(), "--warning-as-error", "all.ptx")).isEmpty();
        assertThat(run(assembler.toString(), "--warning-as-error", "--gpu-name=sm_90", "all.ptx"))
                .isEmpty();
    }
}
