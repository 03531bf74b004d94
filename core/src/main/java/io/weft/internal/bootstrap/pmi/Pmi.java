package io.weft.internal.bootstrap.pmi;

import io.weft.internal.bootstrap.Placement;
import io.weft.internal.os.Descriptor;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The wire protocol of PMI-1, which Hydra and {@code srun --mpi=pmi2} serve: lines of {@code key=value} on an inherited socket. */
final class Pmi implements KeyValueStore {
    static final String DESCRIPTOR = "PMI_FD";

    /** With the rest of its request, a piece stays under the 1,024 bytes of a line. */
    private static final int PIECE_CHARS = 512;

    /** Ends every piece of a text but the last. */
    private static final String MORE = ".";

    private final Descriptor socket;
    private final BufferedReader replies;
    private final int rank;
    private final int size;
    private final String store;

    Pmi(Map<String, String> environment) throws IOException {
        this.rank = Integer.parseInt(environment.getOrDefault("PMI_RANK", "PMI_RANK is not set"));
        this.size = Integer.parseInt(environment.getOrDefault("PMI_SIZE", "PMI_SIZE is not set"));
        this.socket = new Descriptor(Integer.parseInt(environment.getOrDefault(DESCRIPTOR, "")));
        this.replies = new BufferedReader(new InputStreamReader(socket, StandardCharsets.US_ASCII));
        require("cmd=init pmi_version=1 pmi_subversion=1", "cmd");
        this.store = require("cmd=get_my_kvsname", "kvsname");
    }

    @Override
    public String name() {
        return "PMI";
    }

    @Override
    public Membership membership() throws IOException {
        // Slurm says -1.
        int program = Math.max(0, Integer.parseInt(require("cmd=get_appnum", "appnum")));
        String mapping =
                ask("cmd=get kvsname=" + store + " key=PMI_process_mapping").getOrDefault("value", "");
        Placement hosts = mapping.startsWith("(vector,") ? Placement.parse(mapping) : Placement.apart(size);
        return new Membership(rank, size, program, hosts);
    }

    @Override
    public void share(String key, String text) throws IOException {
        for (int piece = 0; piece * PIECE_CHARS < text.length(); piece++) {
            int end = Math.min(text.length(), (piece + 1) * PIECE_CHARS);
            String value = text.substring(piece * PIECE_CHARS, end) + (end < text.length() ? MORE : "");
            require("cmd=put " + place(rank, key, piece) + " value=" + value, "cmd");
        }
        require("cmd=barrier_in", "cmd");
    }

    @Override
    public String get(int owner, String key) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int piece = 0; ; piece++) {
            String value = require("cmd=get " + place(owner, key, piece), "value");
            text.append(value.replace(MORE, ""));
            if (!value.endsWith(MORE)) {
                return text.toString();
            }
        }
    }

    private String place(int owner, String key, int piece) {
        return "kvsname=" + store + " key=" + key + "-" + owner + "-" + piece;
    }

    @Override
    public void finish() throws IOException {
        require("cmd=finalize", "cmd");
    }

    @Override
    public void abort(int status, String reason) throws IOException {
        send("cmd=abort exitcode=" + status);
    }

    /** Returns one field of the reply. Not every reply has a code. */
    private String require(String request, String field) throws IOException {
        Map<String, String> reply = ask(request);
        String value = reply.get(field);
        if (value == null || !reply.getOrDefault("rc", "0").equals("0")) {
            throw new IOException("the answer to " + request.split(" ", 2)[0] + " was " + reply);
        }
        return value;
    }

    private Map<String, String> ask(String request) throws IOException {
        send(request);
        String line = replies.readLine();
        if (line == null) {
            throw new EOFException("the launcher has closed " + DESCRIPTOR);
        }
        Map<String, String> fields = new HashMap<>();
        for (String word : line.split(" ", -1)) {
            String[] pair = word.split("=", 2);
            fields.put(pair[0], pair[pair.length - 1]);
        }
        return fields;
    }

    /** Servers read a request with one call. */
    private void send(String request) throws IOException {
        socket.write((request + "\n").getBytes(StandardCharsets.US_ASCII));
    }
}
