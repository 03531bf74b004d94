package io.weft.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.WeftException;
import io.weft.internal.util.ErrorHints;
import io.weft.memory.Buf;
import io.weft.mpi.Mpi;
import io.weft.mpi.io.FileMode;
import io.weft.mpi.io.ParallelFile;
import io.weft.mpi.io.Place;
import io.weft.testing.Command;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The system's errors are told apart in any language. */
public class LocaleTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "ISO-8859-1"})
    void errorsKeepTheirClassAndAdviceInGerman(String encoding, @TempDir Path locales) {
        assumeTrue(
                Files.exists(Path.of("/usr/share/i18n/locales/de_DE"))
                        && Files.exists(Path.of("/usr/share/locale/de/LC_MESSAGES/libc.mo")),
                "needs Debian's locales and libc-l10n");
        String locale = "de_DE." + encoding;
        Command.of(
                        "/usr/bin/localedef",
                        "-i",
                        "de_DE",
                        "-f",
                        encoding,
                        locales.resolve(locale).toString())
                .run()
                .succeeded();
        assertThat(Command.shell(
                                "ulimit -n 200 && exec \"$@\"",
                                System.getProperty("java.home") + "/bin/java",
                                "--enable-native-access=ALL-UNNAMED",
                                "-XX:+PerfDisableSharedMem",
                                Command.QUICK_START,
                                "-cp",
                                System.getProperty("java.class.path"),
                                LocaleTest.class.getName())
                        .with("LOCPATH", locales.toString())
                        .with("LC_ALL", locale)
                        .without("LANGUAGE")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly(
                        "NO_SPACE, in German",
                        "BAD_FILE, in German",
                        "BAD_FILE, in German",
                        "raise the limit with ulimit -n");
    }

    public static void main(String[] arguments) throws IOException {
        try (Mpi mpi = Mpi.init();
                ParallelFile full = ParallelFile.open(mpi.world(), Path.of("/dev/full"), FileMode.WRITE)) {
            classify(() -> full.write(Buf.of(new int[1]), Place.OWN), "Speicherplatz");
            classify(
                    () -> ParallelFile.open(mpi.world(), Path.of("/dev/null/x"), FileMode.WRITE, FileMode.CREATE),
                    "Verzeichnis");
            classify(() -> ParallelFile.open(mpi.world(), Path.of("x".repeat(300)), FileMode.READ), "Dateiname");
        }
        System.out.println(ErrorHints.on(outOfDescriptors()).replaceFirst(".*; ", ""));
    }

    private static void classify(Runnable call, String germanWord) {
        try {
            call.run();
        } catch (WeftException e) {
            boolean german = String.valueOf(e.getCause()).contains(germanWord);
            System.out.println(e.errorClass() + (german ? ", in German" : ", but " + e.getCause()));
        }
    }

    private static IOException outOfDescriptors() throws IOException {
        List<SocketChannel> open = new ArrayList<>();
        try {
            while (true) {
                open.add(SocketChannel.open());
            }
        } catch (IOException e) {
            for (SocketChannel socket : open) {
                socket.close();
            }
            return e;
        }
    }
}
