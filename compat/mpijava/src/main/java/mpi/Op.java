package mpi;

import static java.util.Objects.requireNonNull;

import io.weft.memory.Buf;
import io.weft.mpi.Packing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reduction: one of the constants of {@link MPI}, or a {@link User_function}. */
public class Op implements Freeable {
    final io.weft.memory.@Nullable Op builtin;
    private final @Nullable User_function function;

    Op(io.weft.memory.Op builtin) {
        this.builtin = builtin;
        this.function = null;
    }

    /** Makes a reduction of a function. Weft combines in rank order whether it commutes or not. */
    public Op(User_function function, boolean commute) {
        this.builtin = null;
        this.function = requireNonNull(function);
    }

    @Override
    public void free() {}

    /** Returns a region's memory as this reduction takes it. */
    final Buf operand(Region region) {
        Buf memory = region.memory();
        if (!(builtin instanceof io.weft.memory.Op.Located)) {
            return memory;
        }
        io.weft.memory.Datatype pair = switch (memory.elementType()) {
            case SHORT -> io.weft.memory.Datatype.SHORT_SHORT;
            case INT -> io.weft.memory.Datatype.INT_INT;
            case LONG -> io.weft.memory.Datatype.LONG_LONG;
            case FLOAT -> io.weft.memory.Datatype.FLOAT_FLOAT;
            case DOUBLE -> io.weft.memory.Datatype.DOUBLE_DOUBLE;
            default -> throw new MPIException("MINLOC and MAXLOC are not defined for " + memory.elementType() + "s");
        };
        if (region.type().Size() != 2) {
            throw new MPIException("MINLOC and MAXLOC take a type of pairs, such as MPI.INT2");
        }
        return memory.as(pair, region.count());
    }

    final io.weft.memory.Op resolve(Datatype type) {
        return builtin != null
                ? builtin
                : io.weft.memory.Op.ofItems(type.layout(), (left, right, count) -> {
                    Region in = Region.blank(type.base.element.javaType(), (int) count, type);
                    Region inOut = Region.blank(type.base.element.javaType(), (int) count, type);
                    Packing.unpack(Buf.of(left), in.memory());
                    Packing.unpack(Buf.of(right), inOut.memory());
                    call(in, inOut);
                    Packing.pack(inOut.memory(), Buf.of(right));
                });
    }

    /** Combines the objects of several ranks in order. The function gets arrays of the model's class. */
    final Object[] fold(List<Object[]> operands, Region model) {
        Class<?> component = requireNonNull(model.buffer()).getClass().getComponentType();
        return operands.stream()
                .map(objects ->
                        Region.blank(component, model.count(), model.type()).store(objects))
                .reduce((in, inOut) -> {
                    call(in, inOut);
                    return inOut;
                })
                .orElseThrow()
                .objects();
    }

    private void call(Region in, Region inOut) {
        if (function == null) {
            throw new MPIException("objects are reduced by a User_function, not by " + builtin);
        }
        function.Call(
                requireNonNull(in.buffer()),
                in.offset(),
                requireNonNull(inOut.buffer()),
                inOut.offset(),
                in.count(),
                in.type());
    }
}
