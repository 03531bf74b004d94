package io.weft.internal.bootstrap.pmi;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.internal.os.Headers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PmixHeadersTest {
    @Test
    void layoutsAndConstantsAreThoseOfTheHeader(@TempDir Path folder) throws IOException, InterruptedException {
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        Path header = Path.of("/usr/lib/" + architecture + "-linux-gnu/pmix2/include/pmix.h");
        assumeTrue(Files.exists(header), "needs Debian's libpmix-dev");
        Headers.assertFacts(
                folder,
                Map.of(
                        "sizeof(pmix_proc_t)", Pmix.PROC_BYTES,
                        "offsetof(pmix_proc_t, rank)", Pmix.PROC_RANK,
                        "sizeof(pmix_value_t)", Pmix.VALUE_BYTES,
                        "offsetof(pmix_value_t, data)", Pmix.VALUE_DATA,
                        "PMIX_STRING", Pmix.STRING,
                        "PMIX_UINT32", Pmix.UINT32,
                        "PMIX_GLOBAL", Pmix.GLOBAL,
                        "(int) (PMIX_RANK_WILDCARD)", Pmix.WHOLE_JOB,
                        "sizeof(pmix_data_type_t) * 10 + sizeof(pmix_scope_t)", Short.BYTES * 10 + Byte.BYTES,
                        "sizeof(pmix_status_t) * 10 + sizeof(pmix_rank_t)", Integer.BYTES * 10 + Integer.BYTES),
                header.toString());
        Headers.assertFacts(
                folder,
                Map.of(
                        "offsetof(pmix_info_t, value)",
                        Pmix.INFO_VALUE,
                        "sizeof(pmix_info_t)",
                        Pmix.INFO_VALUE + Pmix.VALUE_BYTES,
                        "PMIX_BOOL",
                        Pmix.BOOL),
                header.toString());
    }
}
