package io.weft.c.shmem;

import java.util.List;
import java.util.stream.Stream;

/** The standard's tables of types, by the names that the types have in the names of routines. */
enum TypeSet {
    UNTYPED(""),
    MEMORY("mem"),
    WORDS("32 64"),
    BITS("8 16 32 64 128"),
    SIZES(BITS.names + " mem"),
    OLD_AMO("int long longlong"),
    OLD_EXTENDED_AMO(OLD_AMO.names + " float double"),
    BITWISE_AMO("uint ulong ulonglong int32 int64 uint32 uint64"),
    AMO(OLD_AMO.names + " " + BITWISE_AMO.names + " size ptrdiff"),
    EXTENDED_AMO(AMO.names + " float double"),
    SYNCHRONIZATION(AMO.names + " short ushort"),
    INTEGERS(SYNCHRONIZATION.names + " char schar uchar int8 int16 uint8 uint16"),
    RMA(INTEGERS.names + " float double longdouble"),
    NUMBERS(RMA.names + " complexf complexd"),
    OLD_INTEGERS("short int long longlong uchar ushort uint ulong ulonglong"),
    OLD_REALS(OLD_INTEGERS.names + " float double longdouble"),
    OLD_NUMBERS(OLD_REALS.names + " complexf complexd");

    private final String names;

    /** A type, or a size of elements that have none. */
    record Type(String name) {
        boolean isSize() {
            return name.matches("\\d*|mem");
        }

        String declaration() {
            return switch (name) {
                case "longlong" -> "long long";
                case "longdouble" -> "long double";
                case "schar" -> "signed char";
                case "uchar", "ushort", "uint", "ulong", "ulonglong" ->
                    "unsigned " + new Type(name.substring(1)).declaration();
                case "complexf", "complexd" -> "weft_" + name;
                case "char", "short", "int", "long", "float", "double" -> name;
                default -> isSize() ? "void" : name + "_t";
            };
        }

        String bytes() {
            return !isSize() ? "sizeof(" + declaration() + ")" : name.equals("mem") ? "1" : name + " / 8";
        }

        /** Returns the name of the type that this one is a typedef of on 64-bit Linux, or else its own. */
        String basicName() {
            return switch (name) {
                case "int8" -> "schar";
                case "int16" -> "short";
                case "int32" -> "int";
                case "int64", "ptrdiff" -> "long";
                case "uint8" -> "uchar";
                case "uint16" -> "ushort";
                case "uint32" -> "uint";
                case "uint64", "size" -> "ulong";
                default -> name;
            };
        }
    }

    TypeSet(String names) {
        this.names = names;
    }

    List<Type> all() {
        return Stream.of(names.split(" ", -1)).map(Type::new).toList();
    }

    /** Returns one name for each type that a compiler can tell from the others. */
    List<Type> distinct() {
        return all().stream()
                .filter(type -> type.name.equals(type.basicName()) || !all().contains(new Type(type.basicName())))
                .toList();
    }
}
