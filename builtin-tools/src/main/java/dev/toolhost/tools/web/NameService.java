package dev.toolhost.tools.web;

import java.net.InetAddress;
import java.net.UnknownHostException;

/** Looks up the addresses of a host. */
@FunctionalInterface
interface NameService {
  NameService SYSTEM = InetAddress::getAllByName;

  InetAddress[] lookUp(String host) throws UnknownHostException;
}
