package io.weft.internal.collective;

import io.weft.internal.buffer.Span;
import io.weft.internal.collective.algorithm.Butterfly;
import io.weft.internal.collective.algorithm.Trees;
import io.weft.internal.collective.schedule.Call;
import io.weft.internal.collective.schedule.Team;
import io.weft.internal.collective.shm.SharedSlots;
import io.weft.internal.tag.TagEngine;
import io.weft.internal.transport.SharedMemory;
import io.weft.internal.transport.Transport;
import io.weft.internal.transport.shm.ShmTransport;
import io.weft.internal.util.Encoding;
import io.weft.memory.Buf;
import io.weft.memory.ElementType;
import io.weft.memory.Op;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Sets up the shared memory for the collectives of a team, if all its members can map it. The first member offers memory by one transport after
 * another, and each offer is put to a vote.
 */
final class SharedMemorySetup {
    /** Every member reads every other's line in a step, which stops paying beyond the cores of a large machine. */
    private static final int MOST_MEMBERS = 256;

    /** Keeps a rank's shared memory bounded. Its further teams use messages. */
    private static final int MOST_REGIONS = 16;

    private static final int OFFER_BYTES = 512;

    private final Team team;
    private final CollectiveContext context;
    private final TagEngine engine;
    private final ScheduleRunner runner;
    private final int signature;

    /** Its messages name the kind of call that needs the memory. */
    SharedMemorySetup(Team team, CollectiveContext context, ScheduleRunner runner, int callSignature) {
        this.signature = Call.ofSetup(callSignature);
        this.runner = runner;
        this.team = team;
        this.context = context;
        this.engine = team.self().engine();
    }

    /** Is collective, and gives every member the memory or none. */
    @Nullable
    SharedMemory negotiate() {
        if (team.size() == 1 || team.size() > MOST_MEMBERS) {
            return null;
        }
        Iterator<Transport> transports = engine.transports().list().iterator();
        while (true) {
            byte[] offer = new byte[OFFER_BYTES];
            SharedMemory memory = team.rank() == 0 ? keep(makeOffer(transports, offer)) : null;
            Trees.broadcast(runner.begin(), 0, OFFER_BYTES);
            run(Buf.of(offer));
            if (Arrays.equals(offer, new byte[OFFER_BYTES])) {
                return null;
            }
            memory = team.rank() == 0 ? memory : keep(accept(offer));
            if (allAgree(memory != null && context.regions.size() <= MOST_REGIONS)) {
                return memory;
            }
            if (memory != null) {
                context.regions.remove(memory);
                memory.close();
            }
        }
    }

    private @Nullable SharedMemory makeOffer(Iterator<Transport> transports, byte[] offer) {
        while (transports.hasNext() && context.regions.size() < MOST_REGIONS) {
            Transport transport = transports.next();
            try {
                SharedMemory memory = transport.share(SharedSlots.bytesFor(team.size()), team.size());
                byte[] encoded = Encoding.of(out -> {
                    out.writeUTF(transport.name());
                    Encoding.writeField(out, memory.key());
                });
                if (encoded.length <= offer.length) {
                    System.arraycopy(encoded, 0, offer, 0, encoded.length);
                    return memory;
                }
                memory.close();
            } catch (IOException e) {
                if (transport instanceof ShmTransport) {
                    engine.log().notice(ShmTransport.NAME, "collectives use messages: " + e.getMessage());
                }
            }
        }
        return null;
    }

    private @Nullable SharedMemory accept(byte[] offer) {
        try (DataInputStream in = Encoding.reader(offer)) {
            String name = in.readUTF();
            for (Transport transport : engine.transports().list()) {
                if (transport.name().equals(name)) {
                    return transport.attach(Encoding.readField(in));
                }
            }
        } catch (IOException e) {
            engine.log().debug("cannot attach the shared memory of collectives: " + e.getMessage());
        }
        return null;
    }

    private boolean allAgree(boolean own) {
        boolean[] vote = {own};
        Butterfly.doubling(runner.begin(Op.AND, ElementType.BOOLEAN), vote.length);
        run(Buf.of(vote));
        return vote[0];
    }

    /** The rank frees what it keeps when it closes, also if the setup throws. */
    private @Nullable SharedMemory keep(@Nullable SharedMemory memory) {
        if (memory != null) {
            context.regions.add(memory);
        }
        return memory;
    }

    private void run(Buf buffer) {
        Span span = Span.of(buffer);
        runner.run(signature, span, span);
    }
}
