package aloft.server.execution.worker;

import static aloft.server.platform.ApiException.Reason.CREDENTIAL_NOT_FOUND;

import aloft.api.Notebook.Credential;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Presents a user's credentials as secrets, each of which has a scope and a key. A credential named
 * {@code scope/key} is that one secret. Any other is a scope of its own, with the keys {@code user}
 * and {@code password}. Its user name is a further key for the password.
 */
record SecretScopes(Map<String, Credential> credentials) {
  String get(String scope, String key) {
    String secret = scopes().getOrDefault(scope, Map.of()).get(key);
    if (secret == null) {
      throw CREDENTIAL_NOT_FOUND.because(
          "You have no secret with the scope '%s' and the key '%s'. Store a credential named %1$s/%2$s, with the secret as its password."
              .formatted(scope, key));
    }
    return secret;
  }

  Map<String, List<String>> keys() {
    Map<String, List<String>> keys = new TreeMap<>();
    scopes().forEach((scope, secrets) -> keys.put(scope, List.copyOf(secrets.keySet())));
    return keys;
  }

  private Map<String, Map<String, String>> scopes() {
    Map<String, Map<String, String>> scopes = new TreeMap<>();
    credentials.forEach(
        (name, credential) -> {
          String[] parts = name.split("/", 2);
          Map<String, String> secrets = scopes.computeIfAbsent(parts[0], scope -> new TreeMap<>());
          if (parts.length == 2) {
            secrets.put(parts[1], credential.password());
          } else {
            secrets.putIfAbsent("user", credential.user());
            secrets.putIfAbsent("password", credential.password());
            secrets.putIfAbsent(credential.user(), credential.password());
          }
        });
    return scopes;
  }
}
