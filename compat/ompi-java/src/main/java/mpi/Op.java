package mpi;

import io.weft.ErrorClass;
import io.weft.WeftException;
import org.jspecify.annotations.Nullable;

/** A reduction: one of the constants of {@link MPI}, or a {@link UserFunction}. It may be used any number of times. */
public final class Op implements Freeable {
    /** Null for a function of the program, and for the operations that only windows take. */
    final io.weft.memory.@Nullable Op builtin;

    private final boolean predefined;
    private final boolean commute;
    private @Nullable UserFunction function;

    Op(io.weft.memory.@Nullable Op builtin) {
        this.predefined = true;
        this.builtin = builtin;
        this.commute = true;
    }

    /** Makes a reduction of a function, which must be associative. Operands come in rank order either way. */
    public Op(UserFunction function, boolean commute) {
        this.builtin = null;
        this.predefined = false;
        this.function = function;
        this.commute = commute;
    }

    /** Tells whether the operands may change places. */
    public boolean isCommutative() {
        return commute;
    }

    @Override
    public void free() throws MPIException {
        if (predefined) {
            throw new MPIException(MPI.ERR_OP, "a predefined operation cannot be freed");
        }
        function = null;
    }

    /** Tells whether it has been freed. */
    public boolean isNull() {
        return !predefined && function == null;
    }

    static io.weft.memory.Op resolve(@Nullable Op op, Datatype type) {
        if (op != null && op.builtin != null) {
            return op.builtin;
        }
        UserFunction user = op == null ? null : op.function;
        if (user == null) {
            throw Session.error(ErrorClass.OPERATION, "the operation is null, has been freed, or is only for windows");
        }
        return io.weft.memory.Op.ofItems(Datatype.layoutOf(type), (left, right, count) -> {
            try {
                user.combine(left, right, (int) count, type);
            } catch (MPIException e) {
                throw new WeftException(ErrorClass.OPERATION, "the user's operation failed: " + e.getMessage(), e);
            }
        });
    }
}
