package io.weft.internal.bootstrap.launcher;

import io.weft.internal.bootstrap.SpawnRequest;
import java.io.IOException;
import java.net.ProtocolException;

/** The layout of a {@link SpawnRequest}. */
public final class SpawnCodec {
    private SpawnCodec() {}

    static byte[] encode(SpawnRequest request) {
        Packer out = new Packer()
                .add(request.port(), request.classPath(), request.parts().size());
        for (SpawnRequest.Part part : request.parts()) {
            out.add(part.ranks(), part.command(), part.folder());
        }
        return out.toBytes();
    }

    public static SpawnRequest decode(byte[] bytes) throws IOException {
        Unpacker in = new Unpacker(bytes);
        SpawnRequest request = new SpawnRequest(
                in.readString(),
                in.readString(),
                in.readList(_ ->
                        new SpawnRequest.Part(in.readInt(1, Integer.MAX_VALUE), in.readStrings(), in.readString())));
        if (request.parts().isEmpty()
                || request.parts().stream().anyMatch(part -> part.command().isEmpty())) {
            throw new ProtocolException("a spawn request lacks a command");
        }
        return request;
    }
}
