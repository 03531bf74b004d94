package io.weft.internal.transport.verbs;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.internal.os.Headers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler compare all that Weft assumes of the two libraries with their installed headers. */
class VerbsHeadersTest {
    private static final String[] HEADERS = {"errno.h", "infiniband/verbs.h", "rdma/rdma_cma.h"};

    @TempDir
    private Path folder;

    @BeforeEach
    void requireHeaders() {
        assumeTrue(Files.exists(Path.of("/usr/include", HEADERS[2])), "needs Debian's librdmacm-dev");
    }

    @Test
    void everyConstantSizeAndOffsetIsThatOfTheHeader() throws Exception {
        Headers.assertFacts(folder, Headers.factsOf(VerbsHeader.class), HEADERS);
        Headers.assertFacts(folder, Headers.factsOf(RdmacmHeader.class), HEADERS);
    }

    @Test
    void whatAFunctionWritesThroughAPointerHasTheWidthThatIsReserved() throws Exception {
        Map<String, Integer> facts = new HashMap<>();
        BiConsumer<String, String> requireType = (function, type) ->
                facts.put("__builtin_types_compatible_p(__typeof__(" + function + "), " + type + ")", 1);
        Map.of(
                        "ibv_get_device_list", "struct ibv_device **(int *)",
                        "ibv_query_device", "int(struct ibv_context *, struct ibv_device_attr *)",
                        "_ibv_query_gid_ex",
                                "int(struct ibv_context *, uint32_t, uint32_t, struct ibv_gid_entry *, uint32_t, size_t)",
                        "ibv_get_cq_event", "int(struct ibv_comp_channel *, struct ibv_cq **, void **)",
                        "ibv_post_send", "int(struct ibv_qp *, struct ibv_send_wr *, struct ibv_send_wr **)",
                        "ibv_poll_cq", "int(struct ibv_cq *, int, struct ibv_wc *)",
                        "rdma_create_id",
                                "int(struct rdma_event_channel *, struct rdma_cm_id **, void *, enum rdma_port_space)",
                        "rdma_get_cm_event", "int(struct rdma_event_channel *, struct rdma_cm_event **)",
                        "rdma_get_src_port", "uint16_t(struct rdma_cm_id *)")
                .forEach(requireType);
        Map.of(
                        "ibv_query_pkey",
                        "int(struct ibv_context *, uint8_t, int, uint16_t *)",
                        "ibv_post_recv",
                        "int(struct ibv_qp *, struct ibv_recv_wr *, struct ibv_recv_wr **)",
                        "ibv_resize_cq",
                        "int(struct ibv_cq *, int)")
                .forEach(requireType);
        facts.put("sizeof(void *)", Long.BYTES);
        Headers.assertFacts(folder, facts, HEADERS);
    }
}
