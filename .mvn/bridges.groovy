// What a public class inherits from a hidden one shows as a bridge method. japicmp takes a bridge that has become the method itself
// for a removed one.
jApiClasses.each { type ->
    def present = type.newClass.map { declared ->
        declared.methods.findAll { java.lang.reflect.Modifier.isPublic(it.modifiers) }.collect { it.name + it.signature }
    }.orElse([])
    type.methods.removeIf { method ->
        method.newMethod.isEmpty() && method.oldMethod.get().with { name + signature } in present
    }
}
return jApiClasses
