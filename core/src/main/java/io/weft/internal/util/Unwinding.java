package io.weft.internal.util;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds out whether an exception is on its way out of the calling thread, and only waits for a resource to close or a
 * {@code finally} block to end. Java does not tell a {@code close} method that, but the bytecode does: such a call lies
 * in code that only an exception handler leads to, and that can only end by throwing.
 */
public final class Unwinding {
    private final CodeAttribute code;
    private final Map<Integer, Instruction> instructions = new HashMap<>();

    private Unwinding(CodeAttribute code) {
        this.code = code;
        int index = 0;
        for (CodeElement element : code) {
            if (element instanceof Instruction instruction) {
                instructions.put(index, instruction);
                index += instruction.sizeInBytes();
            }
        }
    }

    /** Reads the class files of the thread's stack, which takes milliseconds. A frame without one does not count. */
    public static boolean isUnderWay() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.anyMatch(frame -> codeOf(frame)
                        .filter(code -> new Unwinding(code).rethrowsAfter(frame.getByteCodeIndex()))
                        .isPresent()));
    }

    private static Optional<CodeAttribute> codeOf(StackWalker.StackFrame frame) {
        String file = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream bytes = frame.getDeclaringClass().getResourceAsStream(file)) {
            if (bytes == null) {
                return Optional.empty();
            }
            return ClassFile.of().parse(bytes.readAllBytes()).methods().stream()
                    .filter(method -> method.methodName().equalsString(frame.getMethodName())
                            && method.methodType().equalsString(frame.getDescriptor()))
                    .findFirst()
                    .flatMap(method -> method.findAttribute(Attributes.code()));
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    private boolean rethrowsAfter(int call) {
        if (!(instructions.get(call) instanceof InvokeInstruction)
                || reachableFrom(0).containsKey(call)) {
            return false;
        }
        var later = reachableFrom(call).values();
        return later.stream().anyMatch(ThrowInstruction.class::isInstance)
                && later.stream().noneMatch(ReturnInstruction.class::isInstance);
    }

    /** Returns what can run from an instruction on if nothing throws. */
    private Map<Integer, Instruction> reachableFrom(int start) {
        Map<Integer, Instruction> reached = new HashMap<>();
        Deque<Integer> next = new ArrayDeque<>(List.of(start));
        while (!next.isEmpty()) {
            int index = next.pop();
            Instruction instruction = instructions.get(index);
            if (instruction != null && reached.put(index, instruction) == null) {
                jumpsOf(instruction).map(code::labelToBci).forEach(next::push);
                if (fallsThrough(instruction)) {
                    next.push(index + instruction.sizeInBytes());
                }
            }
        }
        return reached;
    }

    private static Stream<Label> jumpsOf(Instruction instruction) {
        return switch (instruction) {
            case BranchInstruction branch -> Stream.of(branch.target());
            case TableSwitchInstruction table -> jumpsOf(table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup -> jumpsOf(lookup.cases(), lookup.defaultTarget());
            default -> Stream.empty();
        };
    }

    private static Stream<Label> jumpsOf(List<SwitchCase> cases, Label otherwise) {
        return Stream.concat(cases.stream().map(SwitchCase::target), Stream.of(otherwise));
    }

    private static boolean fallsThrough(Instruction instruction) {
        return switch (instruction.opcode().kind()) {
            case RETURN, THROW_EXCEPTION, TABLE_SWITCH, LOOKUP_SWITCH -> false;
            default -> instruction.opcode() != Opcode.GOTO && instruction.opcode() != Opcode.GOTO_W;
        };
    }
}
