package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.internal.os.Struct;
import io.weft.internal.ucp.NativeMemory;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxRequest;
import io.weft.memory.Buf;
import java.util.Arrays;
import java.util.function.Function;

/** A buffer and a count of the items of a datatype. */
record Data(long address, long count) {
    /** A longer send might wait for its receive. */
    private static final long MOST_BYTES_AT_ONCE = 8192;

    static long kindOf(long datatype) {
        return datatype & Constants.UCP_DATATYPE_CLASS_MASK;
    }

    /** Returns 1 unless it is contiguous. */
    static long elementBytes(long datatype) {
        return kindOf(datatype) == Constants.UCP_DATATYPE_CONTIG ? datatype >>> Constants.UCP_DATATYPE_SHIFT : 1;
    }

    /** Starts an operation that reads it, and returns a {@code ucs_status_ptr_t}. */
    long send(WorkerHandle worker, Options options, Function<Buf, UcxRequest> operation) {
        if (options.mustEndAtOnce() && packedBytes(options.datatype()) > MOST_BYTES_AT_ONCE) {
            return UcsStatus.NO_RESOURCE.code;
        }
        UcxRequest started = kindOf(options.datatype()) == Constants.UCP_DATATYPE_GENERIC
                ? GenericType.of(options.datatype()).send(this, operation)
                : operation.apply(view(options.datatype()));
        return Requests.submit(worker, options, Requests.Kind.SEND, started);
    }

    /** Starts an operation that fills it, and returns a {@code ucs_status_ptr_t}. */
    long receive(WorkerHandle worker, Options options, Requests.Kind kind, Function<Buf, UcxRequest> operation) {
        UcxRequest started = kindOf(options.datatype()) == Constants.UCP_DATATYPE_GENERIC
                ? GenericType.of(options.datatype()).receive(this, kind == Requests.Kind.SEND, operation)
                : operation.apply(view(options.datatype()));
        return Requests.submit(worker, options, kind, started);
    }

    Buf view(long datatype) {
        if (kindOf(datatype) == Constants.UCP_DATATYPE_CONTIG) {
            return NativeMemory.buffer(address, Math.multiplyExact(count, elementBytes(datatype)));
        } else if (kindOf(datatype) != Constants.UCP_DATATYPE_IOV) {
            throw Errors.unsupported("datatypes of the class " + kindOf(datatype));
        }
        return NativeMemory.buffer(column(Layouts.IOV_BUFFER), column(Layouts.IOV_LENGTH));
    }

    private long[] column(Struct.Field field) {
        long[] values = new long[Math.toIntExact(count)];
        Arrays.setAll(values, i -> field.get(C.checked(address) + i * Layouts.IOV.bytes()));
        return values;
    }

    private long packedBytes(long datatype) {
        if (kindOf(datatype) == Constants.UCP_DATATYPE_GENERIC) {
            return GenericType.of(datatype).packedBytes(this);
        }
        return kindOf(datatype) == Constants.UCP_DATATYPE_CONTIG
                ? count * elementBytes(datatype)
                : view(datatype).byteSize();
    }

    static void query(long datatype, long attributes) {
        Data data =
                new Data(Layouts.DATATYPE_ATTR_BUFFER.get(attributes), Layouts.DATATYPE_ATTR_COUNT.get(attributes, 1));
        if (Layouts.DATATYPE_ATTR_PACKED_SIZE.isIn(attributes)) {
            Layouts.DATATYPE_ATTR_PACKED_SIZE.set(attributes, data.packedBytes(datatype));
        }
    }
}
