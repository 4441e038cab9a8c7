package aloft.server.app.cli;

import aloft.server.notes.format.Engine;
import aloft.server.platform.ApiException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The option of the commands that read a notebook of another program. */
final class EngineOption {
  @Option(
      names = "--engine",
      paramLabel = "spark|jdbc",
      converter = ByName.class,
      description = "What runs the SQL, Python and R of a notebook that does not say so itself.")
  private @Nullable Engine engine;

  static final class ByName implements ITypeConverter<Engine> {
    @Override
    public Engine convert(String name) {
      try {
        return Engine.named(name);
      } catch (ApiException unknown) {
        throw new TypeConversionException(unknown.getMessage());
      }
    }
  }

  Optional<Engine> chosen() {
    return Optional.ofNullable(engine);
  }
}
