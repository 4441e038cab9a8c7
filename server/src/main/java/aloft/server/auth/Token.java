package aloft.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.common.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The secret that makes its holder the server's admin. */
public final class Token {
  public static final String VARIABLE = "ALOFT_TOKEN";

  private final String value;

  public Token(String value) {
    this.value = value;
  }

  /** Made on the first start and then kept, so that open pages outlast a restart. */
  public static Token stored(Path file) throws IOException {
    if (Files.notExists(file) || Files.readString(file).isBlank()) {
      Files.deleteIfExists(file);
      PrivateFiles.createFile(file);
      Files.writeString(file, randomSecret() + "\n");
    }
    return new Token(Files.readString(file).strip());
  }

  public static Optional<Token> fromEnvironment() {
    return Optional.ofNullable(System.getenv(VARIABLE))
        .map(String::strip)
        .filter(given -> !given.isEmpty())
        .map(Token::new);
  }

  public static String randomSecret() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  boolean matches(String offered) {
    return MessageDigest.isEqual(offered.getBytes(UTF_8), value.getBytes(UTF_8));
  }

  public String reveal() {
    return value;
  }
}
