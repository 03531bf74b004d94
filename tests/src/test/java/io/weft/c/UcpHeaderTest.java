package io.weft.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.internal.os.Struct;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxActiveMessage;
import io.weft.internal.ucp.UcxActiveMessages;
import io.weft.internal.ucp.UcxContext;
import io.weft.testing.Command;
import io.weft.testing.Ucx;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares what libucp and JUCX assume with UCX's headers. */
@Tag("extended")
class UcpHeaderTest {
    private static final String HEADERS =
            "#include <string.h>\n#include <ucp/api/ucp.h>\n#include <ucp/api/device/ucp_host.h>\n";

    @TempDir
    Path folder;

    private final List<String> claims = new ArrayList<>();

    @BeforeAll
    static void needsUcx() {
        Ucx.require();
    }

    private void claim(String expression, Object value) {
        claims.add(expression + " == " + value);
    }

    private static Map<String, Object> fields(Class<?> type, Object owner) throws IllegalAccessException {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            values.put(field.getName(), field.get(owner));
        }
        return values;
    }

    private void claimLayout(Object part) throws IllegalAccessException {
        if (part instanceof Struct struct) {
            claim("sizeof(" + struct.name() + ")", struct.bytes());
        } else if (part instanceof Struct.Field field) {
            claim("offsetof(" + field.struct().name() + ", " + field.member() + ")", field.offset());
            claim("sizeof(((" + field.struct().name() + " *) 0)->" + field.member() + ")", field.width());
        } else {
            Map<String, Object> member = fields(part.getClass(), part);
            claimLayout(member.get("field"));
            claim((String) member.get("flag"), "1u << " + member.get("bit"));
        }
    }

    @Test
    void layoutsConstantsAndTextsAreThoseOfUcx() throws IOException, ReflectiveOperationException {
        URL[] jars = {
            CCompiler.TARGET.resolve("lib/weft-c-abi.jar").toUri().toURL(),
            Command.ROOT.resolve("cli/target/lib/weft-jucx.jar").toUri().toURL()
        };
        try (URLClassLoader loader = new URLClassLoader(jars, getClass().getClassLoader())) {
            for (Object part :
                    fields(loader.loadClass("io.weft.c.ucp.Layouts"), null).values()) {
                claimLayout(part);
            }
            String ucs = "org.openucx.jucx.ucs.UcsConstants$";
            for (String constants : List.of(
                    "io.weft.c.ucp.Constants",
                    "org.openucx.jucx.ucp.UcpConstants",
                    ucs + "STATUS",
                    ucs + "ThreadMode",
                    ucs + "MEMORY_TYPE")) {
                fields(loader.loadClass(constants), null).forEach(this::claim);
            }
        }
        for (UcsStatus status : UcsStatus.values()) {
            claim("strcmp(ucs_status_string(" + status.code + "), \"" + status.text + "\")", 0);
        }
        claim("UCP_AM_RECV_ATTR_FIELD_REPLY_EP", UcxActiveMessage.HAS_REPLY_ENDPOINT);
        claim("UCP_AM_SEND_REPLY", UcxActiveMessages.REPLY);
        claim("strcmp(ucs_memory_type_names[" + UcxContext.UNKNOWN_MEMORY + "], \"unknown\")", 0);
        for (String op : List.of("FADD ADD", "SWAP SWAP", "CSWAP CSWAP", "FAND AND", "FOR OR", "FXOR XOR")) {
            claims.add("(int) UCP_ATOMIC_FETCH_OP_" + op.replace(" ", " == (int) UCP_ATOMIC_OP_"));
        }
        assertThat(claims).hasSizeGreaterThan(350);

        StringBuilder program =
                new StringBuilder(HEADERS + "#define CHECK(claim) if (!(claim)) puts(#claim);\nint main(void) {\n");
        claims.forEach(claim -> program.append("CHECK(" + claim + ")\n"));
        Path source = Files.writeString(folder.resolve("claims.c"), program + "puts(\"checked\"); }");
        assertThat(Command.of(Ucx.build(source, folder, true)).run().succeeded())
                .isEqualTo("checked\n");
    }

    /** The compiler refuses a second declaration that differs from the first. */
    @Test
    void theLibraryHasEveryFunctionOfTheHeadersWithItsPrototype() throws IOException {
        List<String> prototypes = Files.readAllLines(CCompiler.TARGET.resolve("c/ucp/ucp_table.h")).stream()
                .filter(line -> line.endsWith(");"))
                .toList();
        assertThat(prototypes).hasSizeGreaterThan(100);
        Path source = Files.writeString(
                folder.resolve("table.c"), HEADERS + String.join("\n", prototypes) + "int main(void) {}");
        Ucx.build(source, folder, true);

        Files.writeString(source, HEADERS);
        String headers = Command.of("/usr/bin/cc", "-E", "-I" + Ucx.HOME + "/include", source.toString())
                .run()
                .succeeded();
        String exported = Command.of("/usr/bin/nm", "-D", "--defined-only", CCompiler.TARGET + "/lib/ucx/libucp.so.0")
                .run()
                .succeeded();
        assertThat(Pattern.compile("\\b(ucp_\\w+)\\(")
                        .matcher(headers)
                        .results()
                        .map(found -> found.group(1)))
                .contains("ucp_tag_send_nbx", "ucp_device_counter_read")
                .allMatch(name -> name.equals("ucp_init") || exported.contains(" " + name + "\n"));
    }
}
