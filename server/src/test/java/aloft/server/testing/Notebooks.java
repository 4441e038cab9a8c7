package aloft.server.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.platform.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes the files of other notebook products. */
public final class Notebooks {
  private Notebooks() {}

  /** Single quotes stand for double ones. */
  public static byte[] json(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  /** The metadata is JSON in single quotes. */
  public static byte[] ipynb(String metadata, String... sources) {
    Object cells =
        Arrays.stream(sources).map(each -> Map.of("cell_type", "code", "source", each)).toList();
    return Json.MAPPER.writeValueAsBytes(
        Map.of("nbformat", 4, "metadata", Json.parseFile(json(metadata), "It"), "cells", cells));
  }

  /** Names and contents alternate. */
  public static byte[] archive(Object... files) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int index = 0; index < files.length; index += 2) {
        zip.putNextEntry(new ZipEntry((String) files[index]));
        zip.write(files[index + 1] instanceof byte[] raw ? raw : json((String) files[index + 1]));
      }
    }
    return bytes.toByteArray();
  }

  /** A notebook of one cell, as an archive has it. */
  public static String archived(String language, String command) {
    return "{'version': 'NotebookV1', 'language': '%s', 'commands': [{'command': '%s'}]}"
        .formatted(language, command);
  }
}
