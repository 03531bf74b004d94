package io.weft.internal.bootstrap.sharedjvm;

import io.weft.internal.bootstrap.launcher.LaunchEnvironment;
import io.weft.internal.bootstrap.launcher.LaunchedJob;
import io.weft.internal.transport.local.LocalRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Loads the program of one rank in a {@link SharedJvm}. A thread's context class loader shows which rank it belongs to.
 */
public final class RankLoader extends URLClassLoader {
    private static final ClassDesc SHARED_JVM = ClassDesc.of(SharedJvm.class.getName());

    final int rank;

    /** Completes when the rank has ended: with true if it called {@code exit}. */
    final CompletableFuture<Boolean> exited = new CompletableFuture<>();

    private final LaunchEnvironment environment;
    private final LocalRegistry registry;
    private volatile @Nullable LaunchedJob job;

    RankLoader(URL[] classPath, LaunchEnvironment environment, int rank, LocalRegistry registry) {
        super(classPath, RankLoader.class.getClassLoader());
        this.environment = environment;
        this.rank = rank;
        this.registry = registry;
    }

    public static Optional<RankLoader> of(Thread thread) {
        for (ClassLoader loader = thread.getContextClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof RankLoader own) {
                return Optional.of(own);
            }
        }
        return Optional.empty();
    }

    public LaunchedJob join() {
        LaunchedJob joined = new LaunchedJob(environment, rank, registry);
        job = joined;
        return joined;
    }

    /** Tells the launcher, which would otherwise learn of it only when the whole JVM ends. */
    void end(boolean byExit) {
        if (!exited.isDone()) {
            LaunchedJob.reportReturn(environment, rank);
            exited.complete(byExit);
        }
    }

    /** Returns the rank's job, and joins it first if the rank has failed before joining. */
    LaunchedJob job() {
        LaunchedJob joined = job;
        return joined != null ? joined : join();
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            ClassModel model = in == null ? null : ClassFile.of().parse(in.readAllBytes());
            if (model == null
                    || StreamSupport.stream(model.constantPool().spliterator(), false)
                            .noneMatch(entry -> entry instanceof MemberRefEntry member && isExit(member))) {
                return super.findClass(name);
            }
            byte[] bytes = withOwnExit(model);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private byte[] withOwnExit(ClassModel model) {
        ClassHierarchyResolver hierarchy = ClassHierarchyResolver.ofResourceParsing(this);
        return ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy))
                .transformClass(model, ClassTransform.transformingMethodBodies((code, element) -> {
                    if (element instanceof InvokeInstruction call && isExit(call.method())) {
                        MethodTypeDesc type = call.opcode() == Opcode.INVOKESTATIC
                                ? call.typeSymbol()
                                : call.typeSymbol()
                                        .insertParameterTypes(0, call.owner().asSymbol());
                        code.invokestatic(SHARED_JVM, "exit", type);
                    } else if (element instanceof InvokeDynamicInstruction call) {
                        code.invokedynamic(DynamicCallSiteDesc.of(
                                call.bootstrapMethod(),
                                call.name().stringValue(),
                                call.typeSymbol(),
                                call.bootstrapArgs().stream()
                                        .map(RankLoader::withOwnExit)
                                        .toArray(ConstantDesc[]::new)));
                    } else {
                        code.with(element);
                    }
                }));
    }

    /** Redirects a method reference such as {@code System::exit}. */
    private static ConstantDesc withOwnExit(ConstantDesc constant) {
        return constant instanceof DirectMethodHandleDesc method && isExit(method.owner(), method.methodName())
                ? MethodHandleDesc.ofMethod(
                        DirectMethodHandleDesc.Kind.STATIC, SHARED_JVM, "exit", method.invocationType())
                : constant;
    }

    private static boolean isExit(MemberRefEntry member) {
        return isExit(member.owner().asSymbol(), member.name().stringValue());
    }

    private static boolean isExit(ClassDesc owner, String method) {
        return method.equals("exit")
                && Set.of("Ljava/lang/System;", "Ljava/lang/Runtime;").contains(owner.descriptorString());
    }
}
