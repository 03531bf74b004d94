package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CDatatypesTest {
    private static CCompiler c;

    @BeforeAll
    static void findCompiler(@TempDir Path folder) {
        CCompiler.require();
        c = new CCompiler(folder);
    }

    @Test
    void layoutsAreTheCompilersAndANumberIsOneElement() {
        assertThat(c.job(1, c.program("datatypes")).run().succeeded()).isEqualTo("passed on 1\n");
    }

    @Test
    void numbersThatJavaLacksAreReducedAsTheCompilerDoesAndAccumulated() {
        assertThat(c.job(2, c.program("numbers")).run().succeeded()).isEqualTo("passed on 2\n");
    }

    @Test
    void dataIsConvertedToExternal32AndToTheProgramsOwnForm() {
        assertThat(c.job(2, c.program("representations")).run().succeeded()).isEqualTo("passed on 2\n");
    }

    @Test
    void theStatusOfATruncatedReceiveNamesItsMessage() {
        assertThat(c.job(2, c.program("truncation")).run().succeeded()).isEqualTo("passed on 2\n");
    }
}
