package dev.toolhost.app.serve;

import java.security.SecureRandom;
import java.util.Base64;

/** Makes tokens, session ids and request states. */
final class Unguessable {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Unguessable() {}

  /** 256 random bits, in characters that are safe in a header. */
  static String text() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
