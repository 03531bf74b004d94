package io.weft.internal.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.internal.util.Encoding;
import io.weft.internal.util.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MappedFileTest {
    @TempDir
    Path folder;

    @Test
    @EnabledOnOs(OS.LINUX)
    void memoryIsSharedThoughItHasNoName() throws IOException {
        try (MappedFile made = MappedFile.create(folder, 4096);
                MappedFile attached = MappedFile.attach(made.key())) {
            Words.set(made.segment(), 4088, 42);
            assertThat(Words.get(attached.segment(), 4088)).isEqualTo(42);
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void aStaleKeyDoesNotLeadToTheFileThatTookItsDescriptor() throws IOException {
        byte[] stale;
        try (MappedFile first = MappedFile.create(folder, 4096)) {
            stale = first.key();
        }
        try (MappedFile _ = MappedFile.create(folder, 4096)) {
            assertThatThrownBy(() -> MappedFile.attach(stale)).hasMessageContaining("it has ended");
        }
    }

    @Test
    void aKeyCannotLeadToAFileThatWeftDidNotMake() throws IOException {
        Path other = Files.write(folder.resolve("other"), new byte[4096 + 16]);
        byte[] key = Encoding.of(out -> {
            out.writeLong(ProcessHandle.current().pid());
            out.writeLong(4096);
            out.write(new byte[16]);
            out.writeUTF(other.toString());
        });
        assertThatThrownBy(() -> MappedFile.attach(key)).isInstanceOf(IOException.class);
    }
}
