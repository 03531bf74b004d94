package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.os.Struct;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxRequest;
import io.weft.memory.Buf;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;

/** A datatype whose data the program packs. A message of it passes through one temporary buffer of its whole size. */
final class GenericType extends Handle {
    private final MemorySegment functions = Layouts.GENERIC.allocate(Arena.ofAuto());
    private final long context;

    private GenericType(long table, long context) {
        this.functions.copyFrom(Layouts.GENERIC.at(table));
        this.context = context;
    }

    static void create(long table, long context, Cell result) {
        result.set(new GenericType(C.checked(table), context).number | Constants.UCP_DATATYPE_GENERIC);
    }

    static GenericType of(long datatype) {
        return Handle.get(datatype & ~(long) Constants.UCP_DATATYPE_CLASS_MASK, GenericType.class);
    }

    static void destroy(long datatype) {
        if (Data.kindOf(datatype) == Constants.UCP_DATATYPE_GENERIC) {
            of(datatype).release();
        }
    }

    private long call(Struct.Field function, long... arguments) {
        return C.call(function.get(functions), arguments);
    }

    long packedBytes(Data data) {
        long state = call(Layouts.GENERIC_START_PACK, context, data.address(), data.count());
        long bytes = call(Layouts.GENERIC_PACKED_SIZE, state);
        long _ = call(Layouts.GENERIC_FINISH, state);
        return bytes;
    }

    UcxRequest send(Data data, Function<Buf, UcxRequest> operation) {
        long state = call(Layouts.GENERIC_START_PACK, context, data.address(), data.count());
        return stage(state, packed -> {
            for (long done = 0; done < packed.byteSize(); ) {
                long piece = call(Layouts.GENERIC_PACK, state, done, packed.address() + done, packed.byteSize() - done);
                if (piece <= 0) {
                    throw Errors.invalid("a datatype has packed " + done + " of its " + packed.byteSize() + " bytes");
                }
                done += piece;
            }
            return operation.apply(Buf.of(packed));
        });
    }

    /** A get fills the whole buffer, and the other operations say how much they have. */
    UcxRequest receive(Data data, boolean whole, Function<Buf, UcxRequest> operation) {
        long state = call(Layouts.GENERIC_START_UNPACK, context, data.address(), data.count());
        return stage(
                state,
                packed -> operation.apply(Buf.of(packed)).then(request -> {
                    long bytes = whole ? packed.byteSize() : request.value();
                    if (request.outcome() == UcsStatus.OK && bytes > 0) {
                        request.setOutcome(
                                UcsStatus.of((byte) call(Layouts.GENERIC_UNPACK, state, 0, packed.address(), bytes)));
                    }
                }));
    }

    private UcxRequest stage(long state, Function<MemorySegment, UcxRequest> operation) {
        long bytes = call(Layouts.GENERIC_PACKED_SIZE, state);
        long buffer = NativeMemory.allocate(bytes);
        Runnable finish = () -> {
            NativeMemory.free(buffer);
            long _ = call(Layouts.GENERIC_FINISH, state);
        };
        try {
            return operation.apply(NativeMemory.at(buffer, bytes)).then(_ -> finish.run());
        } catch (RuntimeException e) {
            finish.run();
            throw e;
        }
    }
}
