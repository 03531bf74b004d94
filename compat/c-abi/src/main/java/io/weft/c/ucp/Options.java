package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.ucp.UcxContext;

/**
 * A {@code ucp_request_param_t}, or what an older function's arguments say in its place. A pointer that is not given is 0.
 *
 * @param result where a receive that ends at once is described
 */
record Options(
        long mask, long flags, long request, long callback, long datatype, long userData, long reply, long result) {
    static final long BYTES = 1L << Constants.UCP_DATATYPE_SHIFT | Constants.UCP_DATATYPE_CONTIG;

    static Options read(long params) {
        UcxContext.requireHostMemory((int) Layouts.OP_MEMORY_TYPE.get(params, UcxContext.HOST_MEMORY));
        return new Options(
                Cell.ofInts(params).get(),
                Layouts.OP_FLAGS.get(params),
                Layouts.OP_REQUEST.get(params),
                Layouts.OP_CB.get(params),
                Layouts.OP_DATATYPE.get(params, BYTES),
                Layouts.OP_USER_DATA.get(params),
                Layouts.OP_REPLY_BUFFER.get(params),
                Layouts.OP_RECV_INFO.get(params));
    }

    /** An older callback only lacks the last argument of the new one. */
    static Options of(long callback) {
        return of(callback, BYTES);
    }

    static Options of(long callback, long datatype) {
        return new Options(0, 0, 0, callback, datatype, 0, 0, 0);
    }

    static Options inRequest(long request, long datatype) {
        return new Options(0, 0, C.checked(request), 0, datatype, 0, 0, 0);
    }

    Options withFlags(long other) {
        return new Options(mask, other, request, callback, datatype, userData, reply, result);
    }

    Options withResult(long other) {
        return new Options(mask, flags, request, callback, datatype, userData, reply, other);
    }

    Options neverAtOnce() {
        return new Options(
                Constants.UCP_OP_ATTR_FLAG_NO_IMM_CMPL, flags, request, callback, datatype, userData, reply, result);
    }

    boolean mayEndAtOnce() {
        return (mask & Constants.UCP_OP_ATTR_FLAG_NO_IMM_CMPL) == 0;
    }

    boolean mustEndAtOnce() {
        return (mask & Constants.UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL) != 0;
    }
}
