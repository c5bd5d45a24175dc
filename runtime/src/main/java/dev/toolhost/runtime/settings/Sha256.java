package dev.toolhost.runtime.settings;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * The hash in trust records and the audit log. Its first use loads the security providers, which is
 * slow.
 */
public final class Sha256 {
  private Sha256() {}

  public static MessageDigest create() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }
}
