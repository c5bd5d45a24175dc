package dev.toolhost.mcp.transport;

/** Carries a fault out of the HTTP code. */
final class FaultException extends Exception {
  private final Fault fault;

  FaultException(Fault fault) {
    super(fault.clause());
    this.fault = fault;
  }

  Fault fault() {
    return fault;
  }
}
