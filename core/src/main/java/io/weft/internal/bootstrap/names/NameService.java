package io.weft.internal.bootstrap.names;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.internal.util.Machine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Publishes texts under names for all jobs of this user, as files that only the user can read. A file holds the machine
 * and the process of its publisher and then the text, one to a line, so that a dead publisher's name is free again.
 */
public final class NameService {
    private final Path folder;
    private final Set<String> published = ConcurrentHashMap.newKeySet();

    public NameService(Settings settings) {
        this.folder = settings.get(Setting.NAME_DIRECTORY);
    }

    public void publish(String name, String text) {
        try {
            var _ = read(name);
            Path draft = Files.createTempFile(Files.createDirectories(folder), "draft", null);
            try {
                Files.write(
                        draft,
                        List.of(
                                Machine.name(),
                                Long.toString(ProcessHandle.current().pid()),
                                text));
                Files.createLink(file(name), draft);
            } finally {
                Files.delete(draft);
            }
            published.add(name);
        } catch (IOException e) {
            throw failure(
                    "publish",
                    name,
                    e instanceof FileAlreadyExistsException taken && taken.getOtherFile() != null
                            ? "it is published already"
                            : e.toString());
        }
    }

    public String lookUp(String name) {
        try {
            return read(name).orElseThrow(() -> failure("look up", name, "nobody has published it in " + folder));
        } catch (IOException e) {
            throw failure("look up", name, e.toString());
        }
    }

    public void withdraw(String name) {
        if (!published.remove(name)) {
            throw failure("withdraw", name, "this rank has not published it");
        }
        try {
            Files.deleteIfExists(file(name));
        } catch (IOException e) {
            throw failure("withdraw", name, e.toString());
        }
    }

    public void withdrawAll() {
        published.forEach(this::withdraw);
    }

    private Optional<String> read(String name) throws IOException {
        try {
            List<String> lines = Files.readAllLines(file(name));
            if (lines.size() == 3
                    && (!lines.get(0).equals(Machine.name())
                            || ProcessHandle.of(Long.parseLong(lines.get(1))).isPresent())) {
                return Optional.of(lines.get(2));
            }
            Files.delete(file(name));
            return Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private Path file(String name) {
        return folder.resolve(
                UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).toString());
    }

    private static WeftException failure(String verb, String name, String reason) {
        return new WeftException(ErrorClass.NAME, "cannot " + verb + " the name " + name + ": " + reason);
    }
}
