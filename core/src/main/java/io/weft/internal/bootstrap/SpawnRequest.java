package io.weft.internal.bootstrap;

import io.weft.internal.util.Encoding;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a rank asks its launcher to start, as a new job.
 *
 * @param port where the new job is to call
 */
public record SpawnRequest(String port, String classPath, List<Part> parts) {
    /** Some ranks that run one command in a folder. */
    public record Part(int ranks, List<String> command, String folder) {}

    public static SpawnRequest decode(byte[] bytes) throws IOException {
        DataInputStream in = Encoding.reader(bytes);
        String port = in.readUTF();
        String classPath = in.readUTF();
        List<Part> parts = new ArrayList<>();
        while (in.available() > 0) {
            int ranks = in.readInt();
            List<String> command = new ArrayList<>();
            for (int words = in.readInt(); words > 0; words--) {
                command.add(in.readUTF());
            }
            parts.add(new Part(ranks, command, in.readUTF()));
        }
        return new SpawnRequest(port, classPath, parts);
    }

    /** Throws {@link UncheckedIOException} if a word is longer than 65,535 bytes. */
    public byte[] encode() {
        return Encoding.of(out -> {
            out.writeUTF(port);
            out.writeUTF(classPath);
            for (Part part : parts) {
                out.writeInt(part.ranks);
                out.writeInt(part.command.size());
                for (String word : part.command) {
                    out.writeUTF(word);
                }
                out.writeUTF(part.folder);
            }
        });
    }
}
