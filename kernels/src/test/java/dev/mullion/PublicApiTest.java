package dev.mullion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules for the sources of the four public packages. */
class PublicApiTest {
    private static final Pattern INTERNAL_IMPORT =
            Pattern.compile("dev\\.mullion\\.(?!(?:model|io|spark)\\.[A-Z])[a-z][\\w.]*\\.(\\w+)");

    /** A type, method or field that callers can see. The signature is all of its declaration that they depend on. */
    private record Member(String signature, boolean documented, List<String> internalImports) {}

    /** Doclint can ask for a comment only together with a tag for every parameter and result. */
    @ParameterizedTest
    @ValueSource(strings = {"kernels:", "kernels:model", "arrow-io:io", "spark:spark"})
    void everyMemberHasJavadoc(String place) throws IOException {
        assertThat(members(place))
                .isNotEmpty()
                .filteredOn(member -> !member.documented())
                .extracting(Member::signature)
                .isEmpty();
    }

    /** The comparison with a release skips internal packages, which is sound only while no caller can reach them. */
    @ParameterizedTest
    @ValueSource(strings = {"kernels:", "kernels:model", "arrow-io:io", "spark:spark"})
    void noSignatureNamesAnInternalType(String place) throws IOException {
        assertThat(members(place)).isNotEmpty().allSatisfy(member -> {
            assertThat(member.signature()).doesNotContainPattern(INTERNAL_IMPORT);
            assertThat(member.signature().split("\\W+", -1)).noneMatch(member.internalImports()::contains);
        });
    }

    /** The place is a module and a package under dev.mullion. */
    private static List<Member> members(String place) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<Member> members = new ArrayList<>();
        try (Stream<Path> folder = Files.list(Path.of("..", place.replace(":", "/src/main/java/dev/mullion/")));
                StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            List<Path> sources =
                    folder.filter(file -> file.toString().endsWith(".java")).toList();
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            for (CompilationUnitTree unit : task.parse()) {
                collect(new TreePath(unit), unit.getTypeDecls(), Trees.instance(task), members);
            }
        }
        return members;
    }

    private static void collect(TreePath owner, List<? extends Tree> declarations, Trees trees, List<Member> members) {
        List<String> internalImports = owner.getCompilationUnit().getImports().stream()
                .flatMap(line -> INTERNAL_IMPORT.matcher(line.toString()).results())
                .map(match -> match.group(1))
                .toList();
        for (Tree tree : declarations) {
            TreePath path = new TreePath(owner, tree);
            boolean documented = trees.getDocComment(path) != null;
            if (tree instanceof ClassTree type && isVisible(type.getModifiers(), owner)) {
                String signature = "%s<%s> extends %s implements %s"
                        .formatted(
                                type.getSimpleName(),
                                type.getTypeParameters(),
                                type.getExtendsClause(),
                                type.getImplementsClause());
                members.add(new Member(signature, documented, internalImports));
                collect(path, type.getMembers(), trees, members);
            } else if (tree instanceof MethodTree method && isVisible(method.getModifiers(), owner)) {
                String signature = "<%s> %s %s(%s) throws %s"
                        .formatted(
                                method.getTypeParameters(),
                                method.getReturnType(),
                                method.getName(),
                                method.getParameters(),
                                method.getThrows());
                boolean inherits = method.getModifiers().toString().contains("@Override");
                members.add(new Member(signature, documented || inherits, internalImports));
            } else if (tree instanceof VariableTree field && isVisible(field.getModifiers(), owner)) {
                members.add(new Member(field.getType() + " " + field.getName(), documented, internalImports));
            }
        }
    }

    private static boolean isVisible(ModifiersTree modifiers, TreePath owner) {
        return owner.getLeaf().getKind() == Tree.Kind.INTERFACE
                ? !modifiers.getFlags().contains(Modifier.PRIVATE)
                : modifiers.getFlags().contains(Modifier.PUBLIC)
                        || modifiers.getFlags().contains(Modifier.PROTECTED);
    }
}
