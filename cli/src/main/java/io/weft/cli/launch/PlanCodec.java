package io.weft.cli.launch;

import io.weft.cli.program.MpiBinding;
import io.weft.cli.program.Program;
import io.weft.internal.bootstrap.launcher.ControlMessage;
import io.weft.internal.bootstrap.launcher.Packer;
import io.weft.internal.bootstrap.launcher.Unpacker;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The layout of a {@link LaunchPlan}. */
final class PlanCodec {
    private PlanCodec() {}

    static ControlMessage encode(LaunchPlan plan) {
        Packer out = new Packer().add(plan.id(), plan.secret(), plan.programs().size());
        plan.programs().forEach(program -> write(out, program));
        out.add(plan.placements().size());
        for (LaunchPlan.RankPlacement rank : plan.placements()) {
            out.add(
                    rank.hostName(),
                    rank.host(),
                    rank.process(),
                    rank.program(),
                    rank.processors().size());
            out.add(rank.processors().toArray());
        }
        LaunchOptions options = plan.options();
        out.add(options.ranksPerJvm(), options.inputRank());
        out.add(options.debuggedRank(), options.debugPort(), options.removedVariables());
        out.add(plan.networked(), plan.interactive(), plan.tolerant(), plan.traced());
        out.add(plan.parentPort(), plan.otherLocalRanks());
        return new ControlMessage(ControlMessage.Kind.PLAN, 0, out.toBytes());
    }

    static LaunchPlan decode(Unpacker in) throws IOException {
        int id = in.readInt();
        String secret = in.readString();
        List<Program> programs = in.readList(PlanCodec::readProgram);
        List<LaunchPlan.RankPlacement> placements = in.readList(_ -> new LaunchPlan.RankPlacement(
                in.readString(),
                in.readInt(),
                in.readInt(),
                in.readInt(0, programs.size() - 1),
                in.readList(Unpacker::readInt)));
        LaunchOptions options =
                new LaunchOptions(in.readInt(), in.readInt(), in.readInt(), in.readInt(), in.readStrings());
        return new LaunchPlan(
                id,
                secret,
                programs,
                placements,
                options,
                in.readBoolean(),
                in.readBoolean(),
                in.readBoolean(),
                in.readBoolean(),
                in.readString(),
                in.readInt());
    }

    private static void write(Packer out, Program program) {
        out.add(program.binding() == MpiBinding.MPJ_EXPRESS, program.words());
        writeOptional(out, program.classPath());
        out.add(program.jvmOptions(), program.variables(), program.origin());
        writeOptional(out, program.folder());
        Program.Compiled compiled = program.compiled();
        out.add(compiled != null);
        if (compiled != null) {
            out.add(compiled.mainClass(), compiled.files());
        }
    }

    private static void writeOptional(Packer out, @Nullable String text) {
        out.add(text != null);
        if (text != null) {
            out.add(text);
        }
    }

    private static Program readProgram(Unpacker in) throws IOException {
        return new Program(
                in.readBoolean() ? MpiBinding.MPJ_EXPRESS : MpiBinding.OPEN_MPI,
                in.readStrings(),
                in.readBoolean() ? in.readString() : null,
                in.readStrings(),
                in.readMap(Unpacker::readString),
                in.readString(),
                in.readBoolean() ? in.readString() : null,
                in.readBoolean() ? new Program.Compiled(in.readString(), in.readMap(Unpacker::readBytes)) : null);
    }
}
