package dev.toolhost.api;

/** Whether a call may run, from the most permissive to the least. */
public enum Permission {
  ALLOW,
  ASK,
  DENY
}
