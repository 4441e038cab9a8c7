package aloft.scalding.link;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** The build's step that writes Scalding's classes, relinked, to a folder: FOLDER JAR... */
public final class Relink {
  /** These need HBase, in a version from 2012. */
  private static final String LEFT_OUT = "com/twitter/maple/hbase/";

  private Relink() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Paths.get(arguments[0]);
    for (String jar : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      try (ZipInputStream entries = new ZipInputStream(Files.newInputStream(Paths.get(jar)))) {
        for (ZipEntry entry; (entry = entries.getNextEntry()) != null; ) {
          if (entry.getName().endsWith(".class") && !entry.getName().startsWith(LEFT_OUT)) {
            write(folder.resolve(entry.getName()), relinked(new ClassReader(entries)));
          }
        }
      }
    }
  }

  private static byte[] relinked(ClassReader original) {
    ClassNode type = new ClassNode();
    original.accept(type, 0);
    CascadingChanges.applyTo(type);
    Corrections.applyTo(type);
    ClassWriter writer = new ClassWriter(original, ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** A file that is touched has all that depends on it compiled again. */
  private static void write(Path file, byte[] content) throws IOException {
    if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), content)) {
      Files.createDirectories(file.getParent());
      Files.write(file, content);
    }
  }
}
