package dev.toolhost.mcp.client;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What a server inherits by default: enough to start and reach the network, and no API keys. */
final class MinimalEnvironment {
  private static final Set<String> NAMES =
      Set.of(
          ("PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE TOOLHOST_SERVING"
                  + " HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY NODE_USE_ENV_PROXY"
                  + " SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE"
                  + " JAVA_HOME VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT GOPATH GOPROXY CARGO_HOME RUSTUP_HOME DOTNET_ROOT"
                  + " NVM_DIR VOLTA_HOME PNPM_HOME BUN_INSTALL DENO_DIR ASDF_DIR ASDF_DATA_DIR"
                  + " DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG"
                  + " SYSTEMROOT SYSTEMDRIVE COMSPEC PATHEXT TEMP TMP USERPROFILE USERNAME HOMEDRIVE HOMEPATH"
                  + " APPDATA LOCALAPPDATA PROGRAMFILES PROCESSOR_ARCHITECTURE")
              .split(" ", -1));
  private static final List<String> PREFIXES =
      List.of("LC_", "NPM_CONFIG_", "YARN_", "COREPACK_", "PIP_", "PIPX_", "UV_");
  private static final List<String> SECRET_WORDS =
      List.of("TOKEN", "PASSWORD", "SECRET", "AUTH", "_KEY");

  private MinimalEnvironment() {}

  static Map<String, String> of(Map<String, String> environment) {
    Map<String, String> kept = new HashMap<>();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (isInherited(variable.getKey().toUpperCase(Locale.ROOT))) {
        kept.put(variable.getKey(), variable.getValue());
      }
    }
    return kept;
  }

  private static boolean isInherited(String name) {
    if (NAMES.contains(name)
        || (name.startsWith("XDG_") && (name.endsWith("_HOME") || name.endsWith("_DIR")))) {
      return true;
    }
    for (String word : SECRET_WORDS) {
      if (name.contains(word)) {
        return false;
      }
    }
    for (String prefix : PREFIXES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
