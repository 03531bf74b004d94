package io.weft.internal.transport.shm;

import io.weft.internal.os.CrossMemory;
import io.weft.internal.os.Libc;
import io.weft.internal.transport.ExposedBuffer;
import io.weft.internal.transport.Processes;
import io.weft.internal.transport.TransportContext;
import io.weft.internal.transport.ring.InboxMemory;
import io.weft.internal.transport.ring.RingLink;
import io.weft.internal.util.Log;
import io.weft.internal.util.SharedDoorbell;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A link to another process's inbox, which can also read that process's memory where the kernel allows it. */
final class ShmLink extends RingLink {
    private final Log log;
    private final MappedFile file;
    private final SharedDoorbell bell;
    private final long process;
    private @Nullable CrossMemory crossMemory;
    private boolean readable;

    ShmLink(TransportContext host, long peer, MappedFile file, InboxMemory inbox) {
        super(host.selfFor(peer), Processes.self(), inbox);
        this.log = host.log();
        this.file = file;
        this.bell = inbox.bell();
        this.process = file.maker();
        // An endpoint can be closed by force, which frees its buffers while the peer may still be reading them.
        this.readable = Libc.isAvailable()
                && Processes.isProcessId(process)
                && host.policy().trustsPeers();
    }

    @Override
    protected boolean isPeerAlive() {
        return Processes.isAlive(process);
    }

    @Override
    protected void detach() {
        file.close();
    }

    @Override
    protected void ring() {
        bell.ring();
    }

    @Override
    public Reading reading() {
        return readable ? Reading.WORTH_TIMING : Reading.IMPOSSIBLE;
    }

    @Override
    public @Nullable ExposedBuffer expose(MemorySegment memory, long offset, long length) {
        return readable ? ExposedBuffer.UNGUARDED : null;
    }

    @Override
    public boolean read(long address, long key, MemorySegment target, long offset, long length) {
        if (crossMemory == null) {
            crossMemory = new CrossMemory(process, Arena.ofAuto());
        }
        boolean whole = crossMemory.read(address, target, offset, length);
        readable = whole || crossMemory.isAllowed();
        if (!readable) {
            log.notice(
                    "process_vm_readv",
                    "process_vm_readv was refused, so large messages take two copies; allow it, or set single_copy=never to end this notice");
        }
        return whole;
    }
}
