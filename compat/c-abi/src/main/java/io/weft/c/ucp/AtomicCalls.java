package io.weft.c.ucp;

import io.weft.c.C;
import io.weft.c.Cell;
import io.weft.internal.ucp.UcsStatus;
import io.weft.internal.ucp.UcxEndpoint;
import io.weft.internal.ucp.UcxRequest;
import io.weft.messaging.AtomicOp;

/** Atomics. The opcodes of {@code ucp_atomic_fetch_nb} have the numbers of those of {@code ucp_atomic_op_nbx}. */
final class AtomicCalls {
    /** A word of a peer. */
    record Target(long address, MemoryCalls.Key key) {}

    private AtomicCalls() {}

    static long apply(EndpointHandle endpoint, int opcode, Data operand, Target target, Options options) {
        long width = operand.count() == 1 ? Data.elementBytes(options.datatype()) : 0;
        boolean wide = UcxEndpoint.isWide(width);
        UcxRequest request = start(
                endpoint, opcode, new Cell(operand.address(), wide).get(), new Cell(options.reply(), wide), target);
        return Requests.submit(endpoint.worker, options, Requests.Kind.SEND, request);
    }

    static void post(EndpointHandle endpoint, int opcode, long operand, long width, Target target) {
        AtomicOp op = switch (opcode) {
            case Constants.UCP_ATOMIC_POST_OP_ADD -> AtomicOp.ADD;
            case Constants.UCP_ATOMIC_POST_OP_AND -> AtomicOp.AND;
            case Constants.UCP_ATOMIC_POST_OP_OR -> AtomicOp.OR;
            case Constants.UCP_ATOMIC_POST_OP_XOR -> AtomicOp.XOR;
            default -> throw Errors.invalid("there is no atomic " + opcode);
        };
        var _ = endpoint.endpoint.update(op, operand, width, target.address, target.key.key);
    }

    static long fetch(
            EndpointHandle endpoint, int opcode, long operand, long result, long width, Target target, long callback) {
        UcxRequest request =
                start(endpoint, opcode, operand, new Cell(C.checked(result), UcxEndpoint.isWide(width)), target);
        return Requests.submit(endpoint.worker, Options.of(callback), Requests.Kind.SEND, request);
    }

    static void add32(EndpointHandle endpoint, long operand, Target target) {
        post(endpoint, Constants.UCP_ATOMIC_POST_OP_ADD, operand, Integer.BYTES, target);
    }

    static void add64(EndpointHandle endpoint, long operand, Target target) {
        post(endpoint, Constants.UCP_ATOMIC_POST_OP_ADD, operand, Long.BYTES, target);
    }

    static long fetchAndAdd(EndpointHandle endpoint, long operand, Target target, Cell result) {
        return start(endpoint, Constants.UCP_ATOMIC_OP_ADD, operand, result, target)
                .await()
                .code;
    }

    static long swap(EndpointHandle endpoint, long operand, Target target, Cell result) {
        return start(endpoint, Constants.UCP_ATOMIC_OP_SWAP, operand, result, target)
                .await()
                .code;
    }

    static long compareAndSwap(EndpointHandle endpoint, long expected, long value, Target target, Cell result) {
        result.set(result.wide() ? value : (int) value);
        return start(endpoint, Constants.UCP_ATOMIC_OP_CSWAP, expected, result, target)
                .await()
                .code;
    }

    /** The reply, which may be null, gets the old value. For a compare-and-swap it holds the new one before. */
    private static UcxRequest start(EndpointHandle endpoint, int opcode, long operand, Cell reply, Target target) {
        long width = reply.wide() ? Long.BYTES : Integer.BYTES;
        UcxRequest request = opcode == Constants.UCP_ATOMIC_OP_CSWAP
                ? endpoint.endpoint.compareAndSwap(operand, reply.get(), width, target.address, target.key.key)
                : endpoint.endpoint.update(opOf(opcode), operand, width, target.address, target.key.key);
        return request.then(ended -> {
            if (!reply.isNull() && ended.outcome() == UcsStatus.OK) {
                reply.set(ended.value());
            }
        });
    }

    private static AtomicOp opOf(int opcode) {
        return switch (opcode) {
            case Constants.UCP_ATOMIC_OP_ADD -> AtomicOp.ADD;
            case Constants.UCP_ATOMIC_OP_SWAP -> AtomicOp.SWAP;
            case Constants.UCP_ATOMIC_OP_AND -> AtomicOp.AND;
            case Constants.UCP_ATOMIC_OP_OR -> AtomicOp.OR;
            case Constants.UCP_ATOMIC_OP_XOR -> AtomicOp.XOR;
            default -> throw Errors.invalid("there is no atomic " + opcode);
        };
    }
}
