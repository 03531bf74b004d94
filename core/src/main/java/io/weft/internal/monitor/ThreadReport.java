package io.weft.internal.monitor;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * Where one thread of a rank is.
 *
 * @param call the call of Weft that it is in, or the empty string
 * @param frames the program's own frames, the innermost first
 * @param closing whether it is closing something, as a thread does while an exception passes through it
 * @param needs what it waits for, once it has waited for a while
 * @param nearMisses messages that have come, and would do but for one thing
 */
public record ThreadReport(
        String call, List<String> frames, boolean closing, List<Phrase> needs, List<Phrase> nearMisses)
        implements Wire.Writable {
    static ThreadReport read(DataInputStream in) throws IOException {
        return new ThreadReport(
                Wire.text(in),
                Wire.list(in, Wire::text),
                in.readBoolean(),
                Wire.list(in, Phrase::read),
                Wire.list(in, Phrase::read));
    }

    @Override
    public void writeTo(DataOutputStream out) throws IOException {
        Wire.write(out, call, frames, closing, needs, nearMisses);
    }
}
